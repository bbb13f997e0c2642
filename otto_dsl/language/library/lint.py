"""Every problem of every file. Nothing is run or imported."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from otto_dsl.language.library.loader import Loader
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import COMMANDS
from otto_dsl.language.model.verb import Verbs
from otto_dsl.language.source.diagnostics import Problem

_WATCHES_FOLDER = "watches"
_SKIPPED_FOLDERS = (folders.CHECKS_FOLDER, "node_modules", "__pycache__")


def lint(paths: Iterable[Path], verbs: Verbs, roots: Sequence[Path] = (COMMANDS,)) -> list[Problem]:
    """`paths` are files or folders. What they refer to is looked up beside them, then in `roots`.

    Watches are left out: `watch/lint.py` checks them.
    """
    loader = Loader([_absolute(root) for root in roots], verbs)
    files = (file for file in files_under(paths) if not is_watch(file))
    return list(dict.fromkeys(problem for file in files for problem in _problems(loader, file)))


def lint_text(text: str, path: Path, verbs: Verbs, roots: Sequence[Path] = (COMMANDS,)) -> list[Problem]:
    """The problems that the text would have if it were saved at `path`."""
    file = _absolute(path)
    unsaved = {file: text.encode(errors="surrogatepass")}
    return _problems(Loader([_absolute(root) for root in roots], verbs, unsaved), file)


def files_under(paths: Iterable[Path]) -> list[Path]:
    files: list[Path] = []
    for path in map(_absolute, paths):
        if path.is_dir():
            files += _walk(path)
        elif path.name == folders.HOOKS_FILE:
            files += folders.yaml_files(path.parent)
        elif not _is_check(path):
            files.append(path)
    return list(dict.fromkeys(files))


def commands_in(folder: Path) -> list[Path]:
    """The files that look like commands, in a folder that may hold any other YAML."""
    return [file for file in folders.yaml_files(folder) if _has_keys(file, b"steps", b"site|description")]


def is_watch(file: Path) -> bool:
    return not _has_keys(file, b"steps") and (
        file.parent.name == _WATCHES_FOLDER or _has_keys(file, b"watch")
    )


def _walk(top: Path) -> Iterator[Path]:
    for name, inner, _ in os.walk(top):
        inner[:] = sorted(each for each in inner if each not in _SKIPPED_FOLDERS and not each.startswith("."))
        folder = Path(name)
        # Further down there may be YAML that is some other program's.
        takes_all = folder == top or folder.name == _WATCHES_FOLDER or folders.is_site_name(folder.name)
        for file in folders.yaml_files(folder):
            if not _is_check(file) and (takes_all or _has_keys(file, b"steps|site")):
                yield file


def _is_check(file: Path) -> bool:
    return file.parent.name == folders.CHECKS_FOLDER and folders.is_site_name(file.parent.parent.name)


def _has_keys(file: Path, *keys: bytes) -> bool:
    content = folders.read_file(file)
    patterns = (rb"(?m)^(\xef\xbb\xbf)?(%s):" % key for key in keys)
    return not isinstance(content, bytes) or all(re.search(pattern, content) for pattern in patterns)


def _problems(loader: Loader, file: Path) -> list[Problem]:
    if file.stem == folders.SITE_FILE and loader.find(file.stem, (file.parent,)):
        name = file.parent.name.lower()
        return loader.site(name, loader.folders_of(name, file.parent))[1]
    return loader.command(file).problems


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
