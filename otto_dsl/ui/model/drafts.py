"""A command that is being edited: its unsaved text, its history, and its file on disk."""

import codecs
from collections import deque
from contextlib import suppress
from pathlib import Path

from otto_dsl.core import limits
from otto_dsl.core.atomic_write import replacing
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model import folders

MAX_UNDO = 200


class Draft:
    """`target` is where it is saved. A bundled command's `file` is never changed, so its target differs."""

    def __init__(self, file: Path, target: Path) -> None:
        self.file, self.target = file, target
        self._saved = self._on_disk()
        self.text = _decoded(self._saved, file)
        self._undo: deque[str] = deque(maxlen=MAX_UNDO)
        self._redo: list[str] = []
        self._is_typing = False

    @property
    def is_saved(self) -> bool:
        return self.text == _decoded(self._saved, self.file)

    @property
    def has_conflict(self) -> bool:
        return self._on_disk() != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def change(self, text: str, *, is_typed: bool = False) -> None:
        """What is typed without another change in between is undone at once."""
        if text != self.text:
            if not (is_typed and self._is_typing):
                self._undo.append(self.text)
            self.text, self._redo, self._is_typing = text, [], is_typed

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self.text)
            self.text, self._is_typing = self._undo.pop(), False

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self.text)
            self.text = self._redo.pop()

    def follow_disk(self) -> None:
        """Take a change that another program made, unless there are unsaved changes here."""
        if self.is_saved and self.has_conflict and self._on_disk() is not None:
            with suppress(CommandError):
                self.load_from_disk()

    def load_from_disk(self) -> None:
        content = self._on_disk()
        self.change(_decoded(content, self.file) if content is not None else self.text)
        self._saved = content

    def save(self) -> None:
        """The file keeps its line endings and its byte order mark."""
        if self.has_conflict:
            raise CommandError(
                "file_changed", f"Nothing was saved, because {self.file.name} has changed on disk."
            )
        before = self._saved if isinstance(self._saved, bytes) else b""
        text = self.text.replace("\n", "\r\n" if b"\r\n" in before else "\n")
        content = text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8", "replace")
        if len(content) > limits.FILE_BYTES:
            raise limits.exceeded("The file", limits.FILE_BYTES, "bytes")
        with replacing(self.target) as stream:
            stream.write(content)
        self.file, self._saved, self._is_typing = self.target, content, False

    def _on_disk(self) -> bytes | str | None:
        return folders.read_file(self.target if self.target.exists() else self.file)


def _decoded(content: bytes | str | None, file: Path) -> str:
    if isinstance(content, str):
        raise CommandError("system_error", f"{file} cannot be read: {content}.")
    if len(content or b"") > limits.FILE_BYTES:
        raise limits.exceeded(file.name, limits.FILE_BYTES, "bytes")
    try:
        return (content or b"").decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        hint = "Open it in a text editor, and save it with the encoding UTF-8."
        raise CommandError("invalid_command", f"{file.name} is not UTF-8 text.", hint=hint) from None
