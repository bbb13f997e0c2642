"""Copying files to and from the computer that a Grid's browser runs on. The Grid sends them zipped."""

import base64
import io
import math
import tempfile
import threading
import zipfile
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.command import Command

from otto_dsl.browser.process.connection import Params
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError


class NodeFiles:
    """`ask` sends one of the session's commands, with its parameters and the seconds that it may take."""

    def __init__(self, ask: Callable[[str, Params, int], Any]) -> None:
        # A node keeps downloads under their own names, so two at once could overwrite each other.
        self.one_download = threading.Lock()
        self._ask = ask

    def send(self, file: Path, deadline: Deadline) -> str:
        """The path of the node's copy."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
            archive.write(file, file.name)
        wanted = {"file": base64.b64encode(packed.getvalue()).decode()}
        return str(self._transfer("upload_failed", Command.UPLOAD_FILE, wanted, deadline))

    def fetch(self, on_node: str, folder: Path, deadline: Deadline) -> Path:
        wanted = {"name": PureWindowsPath(on_node).name}  # which takes either kind of slash
        packed = self._transfer("download_failed", Command.DOWNLOAD_FILE, wanted, deadline)["contents"]
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
            return Path(archive.extract(archive.infolist()[0], tempfile.mkdtemp(dir=folder)))

    def _transfer(self, code: str, command: str, wanted: Params, deadline: Deadline) -> Any:
        deadline.check("sending a file through the Grid")
        try:
            return self._ask(command, wanted, math.ceil(deadline.remaining))
        except (WebDriverException, ConnectionError) as error:
            raise CommandError(code, "The Grid could not transfer the file.", retryable=True) from error
