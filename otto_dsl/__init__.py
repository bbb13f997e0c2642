"""otto turns websites into commands."""

__version__ = "0.1.0"
__all__ = ["CommandError", "Context", "Otto", "OttoWarning"]

# Every `otto` command imports this module, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from otto_dsl.api import Otto, OttoWarning
    from otto_dsl.core.errors import CommandError
    from otto_dsl.runtime.hooks.context import Context

_MODULES = {
    "CommandError": "core.errors",
    "Context": "runtime.hooks.context",
    "Otto": "api",
    "OttoWarning": "api",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
