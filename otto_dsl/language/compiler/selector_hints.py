"""What people write where CSS goes, and the target that they meant."""

import re

from otto_dsl.language.model.aria_roles import ROLES
from otto_dsl.language.source.yaml_fixes import quoted


def in_braces(text: str) -> str:
    return quoted(text) if re.search(r"[][{},#]|: ", re.sub(r"\$\{\{.*?\}\}", "", text)) else text


def meant_by(text: str) -> tuple[str, str] | None:
    """What the text is, if it is not CSS, and the target to write in its place."""
    if re.match(r"\(*\.?/|xpath=", text):
        return "XPath", f"{{xpath: {quoted(text.removeprefix('xpath='))}}}"
    if found := re.fullmatch(
        r"""(.*?) ?(?:@(href|src|alt|title|value|data-[\w-]+)|::attr\(([\w-]+)\))""", text
    ):
        element = f"css: {in_braces(found[1])}, " if found[1] else ""
        return "an attribute", f"{{{element}attr: {found[2] or found[3]}}}"
    if (found := re.fullmatch(r"""(\w+) (["'])(.+)\2""", text)) and found[1] in ROLES:
        return "a role and a name", f"{{role: {found[1]}, name: {in_braces(found[3])}}}"
    if found := re.match(r"""(?:<(\w+)[^>]*? )?(id|class)=["']?([\w -]*\w)""", text):
        mark = "#" if found[2] == "id" else "."
        return "HTML", quoted((found[1] or "") + "".join(mark + name for name in found[3].split()))
    return None
