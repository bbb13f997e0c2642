"""A form made from a command's inputs."""

from collections.abc import Callable, Iterable
from typing import Any

from nicegui.elements.mixins.value_element import ValueElement

from otto_dsl.language.model.descriptor import InputField, describe_input
from otto_dsl.ui.widgets.basics import box, field, select
from otto_dsl.ui.widgets.tables import cell_text

_FORMS = {"array": 'A list, such as ["a", "b"].', "object": 'JSON, such as {"a": 1}.'}


class InputForm:
    """`remembered` fills the form, and gets what is typed, except secrets."""

    def __init__(
        self,
        fields: Iterable[InputField],
        remembered: dict[str, str],
        on_enter: Callable[[], Any] | None = None,
    ) -> None:
        self._elements: dict[str, ValueElement[Any]] = {}
        with box("form"):
            for each in fields:
                self._elements[each["name"]] = element = _element(
                    each, remembered.get(each["name"], ""), on_enter
                )
                if not each.get("secret"):
                    element.on_value_change(
                        lambda event, name=each["name"]: remembered.update({name: event.value or ""})
                    )

    @property
    def values(self) -> dict[str, str]:
        """An empty field gives no input."""
        return {name: each.value for name, each in self._elements.items() if each.value}


def _element(spec: InputField, value: str, on_enter: Callable[[], Any] | None) -> ValueElement[Any]:
    is_optional = spec.get("optional") or "default" in spec or "requiredWhen" in spec
    label = spec["name"] + " (optional)" * bool(is_optional)
    default = cell_text(spec["default"]) if "default" in spec and not spec.get("secret") else ""
    choices = {"true": "Yes", "false": "No"} if spec["type"] == "boolean" else {}
    choices = choices or {str(each): str(each) for each in spec.get("enum", ())}
    if choices:
        unset = (
            {"": f"{choices.get(default, default)} (default)" if default else "Not given"}
            if is_optional
            else {}
        )
        return select(label, unset | choices, value, spec.get("description", ""))
    hint = f"{describe_input(spec)} {_FORMS.get(spec['type'], '')}".strip()
    # A field of one line would drop the line breaks of a pasted text.
    is_long = spec["type"] != "number" and not spec.get("secret")
    made = field(label, value, hint, is_long=is_long, is_secret=bool(spec.get("secret")))
    made.props["placeholder"] = default
    if on_enter:
        made.on("keydown.enter.exact.prevent", on_enter)
    return made
