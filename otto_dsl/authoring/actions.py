"""The service's half of each authoring tool. These actions are internal, and so are not listed."""

from otto_dsl.actions.registry import ActionTable

AUTHORING_ACTIONS = ActionTable(
    {name: f"authoring.{name}.action" for name in ("editing", "learn", "record", "repair")}
)
