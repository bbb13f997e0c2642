"""The hooks.py files that one run has loaded."""

import itertools
import sys
import threading
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType

_numbers = itertools.count(1)


class HookModules:
    """The hooks of one run share a module's globals. No other run sees them."""

    def __init__(self) -> None:
        self._modules: dict[Path, ModuleType] = {}
        self._names: list[str] = []
        self._loading = threading.Lock()

    def load(self, file: Path) -> ModuleType:
        with self._loading:
            if file not in self._modules:
                self._modules[file] = self._execute(file)
            return self._modules[file]

    def close(self) -> None:
        for name in self._names:
            sys.modules.pop(name, None)

    def _execute(self, file: Path) -> ModuleType:
        module = ModuleType(f"otto_hooks_{next(_numbers)}")
        # Standard output carries the result, so what a hook prints goes beside it.
        vars(module).update(__file__=str(file), print=partial(print, file=sys.stderr))
        sys.modules[module.__name__] = module  # dataclasses look their module up
        self._names.append(module.__name__)
        exec(_compiled(file, file.read_bytes()), vars(module))
        return module


@lru_cache(maxsize=64)
def _compiled(file: Path, code: bytes) -> CodeType:
    return compile(code, file, "exec", dont_inherit=True)
