"""One YAML file: its nodes, its problems, and the lines that they point at."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError, Source
from otto_dsl.language.source.diagnostics import Problem
from otto_dsl.language.source.expression_mask import FORBIDDEN, mask
from otto_dsl.language.source.libyaml import MarkedYAMLError
from otto_dsl.language.source.nodes import Composer, Node, TooLarge
from otto_dsl.language.source.yaml_fixes import Fix, changed_part, fixes_for, indentation_fixes

MAX_FIXES = 10
MAX_PROBLEMS = 200
MAX_LINE_SHOWN = 2000
_UNSPACED_COMMENT = re.compile(r"[ \t]++#[^\s#].*")


class Document:
    """`root` is None when the file cannot be read as YAML."""

    def __init__(self, content: bytes | str, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.root: Node | None = None
        self._fixed_lines: set[int] = set()
        self._set_text("")
        if len(content) > limits.FILE_BYTES:
            self.report_error(self.span(0, 0), limits.exceeded("The file", limits.FILE_BYTES, "bytes"))
            return
        try:
            text = content if isinstance(content, str) else content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            self._set_text(error.object[: error.start].decode() + "\ufffd")
            end = self.span(len(self.text) - 1, len(self.text))
            self.report(
                end, "invalid_yaml", "The file is not UTF-8 text", "Save it again, with the encoding UTF-8."
            )
            return
        self._set_text(text.removeprefix("\ufeff"))
        if self._has_only_text():
            self._compose()

    def _set_text(self, text: str) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines[:-1])]

    # Places and problems

    def span(self, start: int, end: int) -> Source:
        index = bisect_right(self._starts, start) - 1
        line, column = self._lines[index], start - self._starts[index]
        length = max(1, min(end - start, len(line) - column))
        return Source(self.file, index + 1, column + 1, length, line)

    def source(self, node: Node, word: str | None = None) -> Source:
        """Where the node is, or that word in it."""
        if word:
            whole_word = re.compile(
                rf"(?<![\w]){re.escape(word)}(?![\w])" if word.isidentifier() else re.escape(word)
            )
            expression = max(node.start, self.text.find("${{", node.start, node.end))
            if found := whole_word.search(self.text, expression, node.end):
                return self.span(*found.span())
        return self.span(node.start, node.end)

    @property
    def is_full(self) -> bool:
        return len(self.problems) >= MAX_PROBLEMS

    def report(
        self, source: Source, code: str, message: str, hint: str | None, severity: str = "error"
    ) -> None:
        if source.line not in self._fixed_lines and not self.is_full:
            source = source._replace(text=source.text[: source.column + MAX_LINE_SHOWN])
            message, hint = (
                message.removesuffix(".")[:MAX_LINE_SHOWN],
                hint and hint[:MAX_LINE_SHOWN],
            )
            self.problems.append(Problem(source, code, message, hint, severity))

    def report_error(self, source: Source, error: CommandError) -> None:
        self.report(source, error.code, error.message, error.hint)

    def rewritten(self, start: int, end: int, replacement: str) -> str:
        """The hint that shows a line with part of it replaced."""
        place = self.span(start, end)
        line, column = self._lines[place.line - 1], place.column - 1
        return f"Write: {(line[:column] + replacement + line[column + end - start :]).strip()}"

    def lost_comment(self, node: Node) -> str:
        """What follows the node and is read as a comment, though its # has no space after it."""
        found = _UNSPACED_COMMENT.match(self.text, node.end)
        return re.split(r"\s# ", found[0], maxsplit=1)[0].rstrip() if found else ""

    # Parsing

    def _has_only_text(self) -> bool:
        if found := re.match(r"\{\\rtf", self.text):
            hint = "Save it as plain text. In TextEdit, choose Format > Make Plain Text first."
            self.report(self.span(*found.span()), "invalid_yaml", "The file is saved as rich text", hint)
        elif found := FORBIDDEN.search(self.text):
            message = f"The file has a character that is not text (U+{ord(found[0]):04X})"
            self.report(
                self.span(*found.span()), "invalid_yaml", message, "Delete it, and save the file as UTF-8."
            )
        elif found := re.search(r"(?m)^( *(?:-|[\w-]+:)?)(?<!\w)\xa0+", self.text):
            hint = "Replace each in the file with an ordinary space. They come from copying a web page."
            self.report(
                self.span(found.end(1), found.end()), "invalid_yaml", "This is a no-break space", hint
            )
        return not found

    def _compose(self) -> None:
        for _ in range(MAX_FIXES):
            composer = Composer(self.text)
            try:
                self.root = composer.root()
            except TooLarge as large:
                self.report_error(self.span(large.position, large.position), large.error)
                return
            except (MarkedYAMLError, UnicodeError) as error:
                if self._try_fix(error):
                    continue
                return
            for mistake in composer.mistakes[:MAX_PROBLEMS]:
                hint = (
                    self.rewritten(mistake.start, mistake.end, mistake.fix) if mistake.fix else mistake.hint
                )
                self.report(self.span(mistake.start, mistake.end), mistake.code, mistake.message, hint)
            return

    def _try_fix(self, error: Any) -> bool:
        """Report a syntax error. True if it could be fixed, so that the rest can be checked too."""
        last = len(self.text.rstrip())
        marks = [getattr(error, name, None) for name in ("problem_mark", "context_mark")]
        places = [self.span(min(mark.index, last), 0) for mark in marks if mark] or [self.span(0, 0)]
        place = places[0]
        if tabs := re.match(r"[ -]*(\t+)", place.text):
            place = place._replace(column=tabs.start(1) + 1, length=len(tabs[1]))
            self.report(
                place,
                "invalid_yaml",
                "YAML is indented with spaces, not tabs",
                "Replace each tab with two spaces.",
            )
            return False
        for number, fix in self._fixes(places):
            if self._parses_past(max(number, place.line), number, fix.line):
                return self._apply(number, fix)
        if unclosed := next((each for each in places if "${{" in mask(each.text)), None):
            place = unclosed._replace(column=mask(unclosed.text).index("${{") + 1, length=3)
            self.report(place, "invalid_expression", "This ${{ is never closed", "End it with }}.")
        else:
            hint = "Line up each step's keys, close each quote and bracket, and quote text with : or # in it."
            self.report(
                place, "invalid_yaml", f"This is not valid YAML: {getattr(error, 'problem', error)}", hint
            )
        return False

    def _fixes(self, places: list[Source]) -> Iterator[tuple[int, Fix]]:
        at = places[0].line
        above = next((n for n in range(at - 1, 0, -1) if self._lines[n - 1].strip()), at)
        for number in dict.fromkeys([*(place.line for place in places), above]):
            line = self._lines[number - 1]
            if len(line) < MAX_LINE_SHOWN and "${{" not in mask(line):
                yield from ((number, fix) for fix in fixes_for(line) if fix.line != line)
        yield from (
            (at, fix) for fix in indentation_fixes(self._lines[at - 1], self._lines[max(0, at - 20) : at - 1])
        )

    def _parses_past(self, last: int, number: int, line: str) -> bool:
        """Whether, with this line in its place, the parser finds no error up to line `last`."""
        lines = [*self._lines[: number - 1], line, *self._lines[number:]]
        try:
            Composer("\n".join(lines[:last]) + "\n").root()
        except (MarkedYAMLError, TooLarge, UnicodeError):
            return False
        return True

    def _apply(self, number: int, fix: Fix) -> bool:
        line = self._lines[number - 1]
        margin, wanted = (len(each) - len(each.lstrip()) for each in (line, fix.line))
        first, last = changed_part(line, fix)
        hint = f"Write: {fix.line.strip()}" if fix.line else "Remove it."
        if not fix.is_sure:
            hint = f"Indent it by {wanted} spaces, not {margin}."
        start = self._starts[number - 1]
        self.report(self.span(start + first, start + last), "invalid_yaml", fix.reason, hint)
        self._fixed_lines.add(number)
        self._set_text("\n".join([*self._lines[: number - 1], fix.line, *self._lines[number:]]))
        return fix.is_sure
