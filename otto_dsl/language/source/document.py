"""One YAML file: its nodes, its problems, and the lines that they point at."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import Source
from otto_dsl.language.source.diagnostics import Problem
from otto_dsl.language.source.expression_mask import FORBIDDEN, mask
from otto_dsl.language.source.nodes import Composer, Node, TooLarge
from otto_dsl.language.source.yaml_fixes import Mend, changed_part, indentings_of, mends_of

_MOST_MENDS = 10
_MOST_PROBLEMS = 200
_LONGEST_LINE_SHOWN = 2000
_UNSPACED_COMMENT = re.compile(r"[ \t]++#[^\s#].*")


class Document:
    """`root` is None when the file cannot be read as YAML."""

    def __init__(self, content: bytes | str, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self.root: Node | None = None
        self._mended_lines: set[int] = set()
        self._use("")
        if len(content) > limits.FILE_BYTES:
            error = limits.exceeded("The file", limits.FILE_BYTES, "bytes")
            self.report(self.span(0, 0), error.code, error.message, error.hint)
            return
        try:
            text = content if isinstance(content, str) else content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            self._use(error.object[: error.start].decode() + "\ufffd")
            end = self.span(len(self.text) - 1, len(self.text))
            self.report(
                end, "invalid_yaml", "The file is not UTF-8 text", "Save it again, with the encoding UTF-8."
            )
            return
        self._use(text.removeprefix("\ufeff"))
        if self._has_only_text():
            self._compose()

    def _use(self, text: str) -> None:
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
        return len(self.problems) >= _MOST_PROBLEMS

    def report(
        self, source: Source, code: str, message: str, hint: str | None, severity: str = "error"
    ) -> None:
        if source.line not in self._mended_lines and not self.is_full:
            source = source._replace(text=source.text[: source.column + _LONGEST_LINE_SHOWN])
            message, hint = (
                message.removesuffix(".")[:_LONGEST_LINE_SHOWN],
                hint and hint[:_LONGEST_LINE_SHOWN],
            )
            self.problems.append(Problem(source, code, message, hint, severity))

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
        from ruamel.yaml.error import MarkedYAMLError

        for _ in range(_MOST_MENDS):
            composer = Composer(self.text)
            try:
                self.root = composer.root()
            except TooLarge as large:
                error = large.error
                self.report(self.span(large.position, large.position), error.code, error.message, error.hint)
                return
            except (MarkedYAMLError, UnicodeError) as error:
                if self._mend(error):
                    continue
                return
            for trap in composer.traps[:_MOST_PROBLEMS]:
                hint = self.rewritten(trap.start, trap.end, trap.mend) if trap.mend else trap.hint
                self.report(self.span(trap.start, trap.end), trap.code, trap.message, hint)
            return

    def _mend(self, error: Any) -> bool:
        """Report a syntax error. True if it could be put right, so that the rest can be checked too."""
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
        for number, mend in self._mends(places):
            if self._parses_past(max(number, place.line), number, mend.line):
                return self._apply(number, mend)
        if unclosed := next((each for each in places if "${{" in mask(each.text)), None):
            place = unclosed._replace(column=mask(unclosed.text).index("${{") + 1, length=3)
            self.report(place, "invalid_expression", "This ${{ is never closed", "End it with }}.")
        else:
            hint = "Line up each step's keys, close each quote and bracket, and quote text with : or # in it."
            self.report(
                place, "invalid_yaml", f"This is not valid YAML: {getattr(error, 'problem', error)}", hint
            )
        return False

    def _mends(self, places: list[Source]) -> Iterator[tuple[int, Mend]]:
        at = places[0].line
        above = next((n for n in range(at - 1, 0, -1) if self._lines[n - 1].strip()), at)
        for number in dict.fromkeys([*(place.line for place in places), above]):
            line = self._lines[number - 1]
            if len(line) < _LONGEST_LINE_SHOWN and "${{" not in mask(line):
                yield from ((number, mend) for mend in mends_of(line) if mend.line != line)
        yield from (
            (at, mend) for mend in indentings_of(self._lines[at - 1], self._lines[max(0, at - 20) : at - 1])
        )

    def _parses_past(self, last: int, number: int, line: str) -> bool:
        """Whether, with this line in its place, the parser has no objection up to line `last`."""
        from ruamel.yaml.error import MarkedYAMLError

        lines = [*self._lines[: number - 1], line, *self._lines[number:]]
        try:
            Composer("\n".join(lines[:last]) + "\n").root()
        except (MarkedYAMLError, TooLarge, UnicodeError):
            return False
        return True

    def _apply(self, number: int, mend: Mend) -> bool:
        line = self._lines[number - 1]
        margin, wanted = (len(each) - len(each.lstrip()) for each in (line, mend.line))
        first, last = changed_part(line, mend)
        hint = f"Write: {mend.line.strip()}" if mend.line else "Take it out."
        if not mend.is_sure:
            hint = f"Indent it by {wanted} spaces, not {margin}."
        start = self._starts[number - 1]
        self.report(self.span(start + first, start + last), "invalid_yaml", mend.reason, hint)
        self._mended_lines.add(number)
        self._use("\n".join([*self._lines[: number - 1], mend.line, *self._lines[number:]]))
        return mend.is_sure
