"""Files and folders that only their owner can open."""

import os


def make_folder(path: str | os.PathLike[str]) -> None:
    """Missing parents are made private too."""
    parent = os.path.dirname(path)
    if parent and not os.path.exists(parent):
        make_folder(parent)
    os.makedirs(path, 0o700, exist_ok=True)
    os.chmod(path, 0o700)


def opener(path: str, flags: int) -> int:
    """For `open(..., opener=opener)`."""
    return os.open(path, flags, 0o600)


def write(path: str | os.PathLike[str], content: bytes) -> None:
    """A reader sees the old content or the new, never a part."""
    from pathlib import Path

    from otto_dsl.core.atomic_write import replacing

    with replacing(Path(path), 0o600) as file:
        file.write(content)
