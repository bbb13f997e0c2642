"""Every verb, by name. A module joins the language by exporting `VERBS`."""

from otto_dsl.language.model.verb import Verbs
from otto_dsl.steps.verbs import (
    browser_data,
    code,
    elements,
    extract,
    fetch,
    files,
    flow,
    intercept,
    loops,
    navigation,
)

_FAMILIES = (navigation, elements, extract, fetch, loops, intercept, browser_data, files, flow, code)

VERBS: Verbs = {verb.name: verb for family in _FAMILIES for verb in family.VERBS}
