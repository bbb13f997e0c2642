"""A tree as GitHub-flavoured markdown."""

import re
from functools import partial

from otto_dsl.content import markdown_syntax as syntax
from otto_dsl.content import tables
from otto_dsl.content.text import (
    LINE,
    MARKS,
    PARAGRAPH,
    SPACE,
    TextWriter,
    code_of,
    is_line_numbers,
    on_one_line,
)
from otto_dsl.content.tree import BLOCKS, HEADINGS, Element, is_within, text_of

# Stands before text that needs a backslash if it turns out to begin a line.
_RISKY = "\ufdd4"
_BEGINS_A_BLOCK = re.compile(r"#{1,6}( |$)|>|[-+]( |$)|\d{1,9}[.)]( |$)|[-=]+$")
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bhighlight-(?:source-|text-)?|brush: ?)([\w+#]+)")
# Emphasis is marked until the end, so that like neighbours can be joined: **a****b** is not markdown.
_STRONG, _STRESSED, _STRUCK = "\ufdd5\ufdd6\ufdd7"
_SPELLING = {_STRONG: "**", _STRESSED: "*", _STRUCK: "~~"}
_EMPHASIS = {"b": _STRONG, "strong": _STRONG, "i": _STRESSED, "em": _STRESSED, "del": _STRUCK, "s": _STRUCK}
_ICON_PIXELS = 32


class MarkdownWriter(TextWriter):
    def __init__(self) -> None:
        super().__init__()
        self._emphases: set[str] = set()
        self._item_depth = 0
        self._heading_links: dict[Element, str] = {}
        self.writers |= {
            **dict.fromkeys(HEADINGS, self._heading),
            **dict.fromkeys(("ul", "ol", "menu"), self._list),
            **dict.fromkeys(("code", "kbd", "samp", "tt"), self._code),
            **{tag: partial(self._emphasis, mark) for tag, mark in _EMPHASIS.items()},
            "a": self._link,
            "img": self._image,
            "pre": self._code_block,
            "blockquote": self._quotation,
            "table": self._table,
            "tr": self._division,
            "td": self._layout_cell,
            "th": self._layout_cell,
            "div": self._division,
            "li": lambda item: LINE + self._item("- ", item) + LINE,
            "dt": lambda term: PARAGRAPH + self._emphasis(_STRONG, term) + LINE,
            "hr": lambda rule: f"{PARAGRAPH}---{PARAGRAPH}",
            "sup": self._superscript,
            "math": self._formula,
            "input": self._checkbox,
        }

    def words(self, words: str) -> str:
        escaped = syntax.escape(super().words(words))
        return _RISKY + escaped if _BEGINS_A_BLOCK.match(escaped) else escaped

    def settled(self, gathered: str) -> str:
        text = super().settled(gathered)
        for mark, spelling in _SPELLING.items():
            text = text.replace(mark * 2, "").replace(mark, spelling)
        return re.sub(rf"(?m)^{_RISKY}(\d*)", r"\1\\", text).replace(_RISKY, "") if _RISKY in text else text

    def _division(self, element: Element) -> str:
        return self.line(element) if self._item_depth else self.block(element)

    def _heading(self, heading: Element) -> str:
        for anchor in list(heading.iter("a")):
            if anchor.get("href", "").startswith("#"):
                del anchor.attrib["href"]
                if not re.search(r"\w", text_of(anchor)):
                    anchor.text, anchor[:] = None, []  # a permalink's ¶
        text = on_one_line(self._without_emphasis(_STRONG, heading))
        if text and heading in self._heading_links:
            text = syntax.link(text, self._heading_links[heading])
        return f"{PARAGRAPH}{'#' * int(heading.tag[1])} {text}{PARAGRAPH}" if text else ""

    def _link(self, anchor: Element) -> str:
        url = anchor.get("href")
        heading = next((each for each in anchor.iter(*HEADINGS) if text_of(each).strip()), None)
        if url and heading is not None:
            self._heading_links[heading] = url  # a whole card that is one link
        if not url or heading is not None:
            return self.inner(anchor)
        before, label, after = _edges(self.inner(anchor))
        label = " ".join(on_one_line(label).split())
        label = label or syntax.escape(
            " ".join((anchor.get("aria-label") or anchor.get("title", "")).split())
        )
        if not label:
            return before
        # "!" before a link would make a picture of it, and two links must not run together.
        earlier, parent = anchor.getprevious(), anchor.getparent()
        text_before = earlier.tail if earlier is not None else None if parent is None else parent.text
        touches_link = earlier is not None and not text_before and next(earlier.iter("a"), None) is not None
        if touches_link or (text_before or "").endswith("!"):
            before += SPACE
        return before + syntax.link(label, url) + after

    def _image(self, image: Element) -> str:
        description = syntax.escape(" ".join(image.get("alt", "").split()))
        sizes = [image.get("width", ""), image.get("height", "")]
        is_icon = any(size.isdecimal() and len(size) < 3 and int(size) <= _ICON_PIXELS for size in sizes)
        is_decoration = image.get("alt") == "" and not is_within(image, "figure", "p")
        if is_icon or is_decoration or not image.get("src"):
            return SPACE + description + SPACE if description else ""
        return f"{SPACE}!{syntax.link(description, image.get('src', ''))}{SPACE}"

    def _emphasis(self, mark: str, element: Element) -> str:
        if mark in self._emphases:
            return self.inner(element)
        before, text, after = _edges(self._without_emphasis(mark, element))
        if LINE in text or PARAGRAPH in text or not re.search(r"\w", text):
            return before + text + after
        # A mark between punctuation and a letter is not read as one.
        if not after and not text[-1].isalnum() and (element.tail or "")[:1].isalnum():
            after = SPACE
        return before + mark + text + mark + after

    def _without_emphasis(self, mark: str, element: Element) -> str:
        outer = self._emphases
        self._emphases = outer | {mark}
        text = self.inner(element)
        self._emphases = outer
        return text

    def _code(self, code: Element) -> str:
        if code.find(".//pre") is not None:
            return self.inner(code)
        text = text_of(code)
        if code.get("data-flow") == "lines" and "\n" in text.strip():
            return self._code_block(code)
        span = syntax.code_span(" ".join(text.split())) if text.strip() else ""
        if len(code) == 1 and code[0].get("href") and text_of(code[0]) == text:
            span = syntax.link(span, code[0].get("href", ""))
        return SPACE * text[:1].isspace() + span + SPACE * text[-1:].isspace()

    def _code_block(self, block: Element) -> str:
        code = code_of(block)
        return PARAGRAPH + syntax.code_block(code, _language_of(block)) + PARAGRAPH if code else ""

    def _quotation(self, quotation: Element) -> str:
        lines = self.settled(self.inner(quotation)).split("\n")
        quoted = "\n".join(f"> {line}" if line else ">" for line in lines)
        return PARAGRAPH + quoted + PARAGRAPH if any(lines) else ""

    def _list(self, element: Element) -> str:
        start = element.get("start", "")
        number = int(start) if re.fullmatch(r"[0-9]{1,8}", start) else 1
        parts = [self.text(element.text or " ")]
        marker = ""
        for child in element:
            if child.tag == "li":
                marker = f"{number}. " if element.tag == "ol" else "- "
                number += 1
                parts.append(self._item(marker, child))
            elif child.tag in ("ul", "ol") and marker:  # belongs to the item before it
                parts.append(" " * len(marker) + _indented(self.settled(self.element(child)), len(marker)))
            else:
                parts.append(self.element(child).strip(MARKS))
            parts.append(self.text(child.tail or " "))
        edge = LINE if self._item_depth and start in ("", "1") else PARAGRAPH
        return edge + LINE.join(parts) + PARAGRAPH

    def _item(self, marker: str, item: Element) -> str:
        self._item_depth += 1
        text = self.settled(self.inner(item))
        self._item_depth -= 1
        return marker + _indented(text, len(marker)) if text else ""

    def _table(self, table: Element) -> str:
        if not tables.holds_data(table):
            return self.block(table)
        header, *rows = tables.grid_of(table, self._cell)
        lines = [syntax.table_row(header), syntax.table_rule(len(header)), *map(syntax.table_row, rows)]
        caption = "".join(self.block(each) for each in table.findall("caption"))
        return caption + PARAGRAPH + "\n".join(lines) + PARAGRAPH if header else caption

    def _cell(self, cell: Element) -> str:
        gathered = self._without_emphasis(_STRONG, cell) if cell.tag == "th" else self.inner(cell)
        return self.settled(gathered.replace(_RISKY, ""))

    def _layout_cell(self, cell: Element) -> str:
        if is_line_numbers(cell):
            return ""
        text = self.inner(cell)
        has_blocks = any(child.tag in BLOCKS for child in cell) and text.strip(MARKS)
        return text if has_blocks else SPACE + text.strip(MARKS) + SPACE

    def _superscript(self, element: Element) -> str:
        text = self.inner(element)
        # Without a mark, 10 to the 3rd would read as 103.
        return f"^{text}" if re.fullmatch(r"[-−+]?\d+|[a-z]", text) else text

    def _formula(self, formula: Element) -> str:
        tex = formula.findtext(".//annotation[@encoding='application/x-tex']") or formula.get("alttext")
        if not tex:
            return self.text(text_of(formula) or " ")
        mark = "$$" if formula.get("display") == "block" else "$"
        return mark + " ".join(tex.split()) + mark

    def _checkbox(self, field: Element) -> str:
        if field.get("type") != "checkbox" or not self._item_depth:
            return SPACE
        return ("[ ]" if field.get("checked") is None else "[x]") + SPACE


def _edges(gathered: str) -> tuple[str, str, str]:
    """The marks at the start, the text, and the marks at the end."""
    text = gathered.strip(MARKS)
    start = len(gathered) - len(gathered.lstrip(MARKS))
    return gathered[:start], text, gathered[start + len(text) :]


def _indented(text: str, spaces: int) -> str:
    return re.sub(r"\n(?=.)", "\n" + " " * spaces, text)


def _language_of(block: Element) -> str:
    near = [block, *block.findall("code"), *list(block.iterancestors())[:2]]
    for element in near:
        named = _LANGUAGE.search(element.get("class", ""))
        language = named[1] if named else element.get("data-language") or element.get("data-lang", "")
        if re.fullmatch(r"[\w+#-]+", language):
            return "" if language in ("none", "default") else language
    return ""
