"""A dict that several threads may change."""

import threading
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class SharedDict(Generic[Key, Value]):
    """Each change replaces the whole dict under a lock, so reading needs none. For a few items only."""

    def __init__(self) -> None:
        self._items: dict[Key, Value] = {}
        self._lock = threading.Lock()

    def __setitem__(self, key: Key, value: Value) -> None:
        with self._lock:
            self._items = self._items | {key: value}

    def pop(self, key: Key) -> Value | None:
        with self._lock:
            items = self._items.copy()
            value, self._items = items.pop(key, None), items
            return value

    def get(self, key: Key) -> Value | None:
        return self._items.get(key)

    def copy(self) -> dict[Key, Value]:
        return self._items.copy()
