"""Every verb, by name. Each module in verbs/ lists its own as `VERBS`."""

from importlib import import_module
from pkgutil import iter_modules

from otto_dsl.language.model.verb import Verbs
from otto_dsl.steps import verbs

# The order in the reference. Any other module comes after these.
_FIRST = ("navigation", "elements", "extract", "fetch", "loops", "intercept", "browser_data", "files", "flow")
_MODULES = dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(verbs.__path__))])

VERBS: Verbs = {
    verb.name: verb for name in _MODULES for verb in import_module(f"{verbs.__name__}.{name}").VERBS
}
