"""Compiles the forms that are text, numbers, words and plain data."""

import re
from typing import Any

from otto_dsl.language.compiler.context import Form, Reader
from otto_dsl.language.expressions import escaping
from otto_dsl.language.expressions.parser import OPEN, BadExpression
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.model import grammar
from otto_dsl.language.source.nodes import Node, plain_value
from otto_dsl.language.source.yaml_fixes import quoted
from otto_dsl.language.values import durations, regex

_MISTYPED_SCHEME = re.compile(grammar.MISTYPED_SCHEME, re.IGNORECASE)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
KEYWORDS = re.compile("input|[Tt]rue|[Ff]alse|[Nn]one|null|and|or|not|in|is|if|else")
# {{ x }} without its $, or ${ x } as JavaScript has it.
NEAR_EXPRESSION = re.compile(r"(?:\$ ?)?\{\{ *+([A-Za-z_][^{}]*+)\}\}|\$\{ *+((?:input|item)\.[^{}]*+)\}\}?")
# A name and its keys, bare or as a shell has it.
NAME_AS_TEXT = re.compile(r"(\$\{?)?(([A-Za-z_]\w*)(?:\.(\w+))?(?:\.\w+)*+)\}?")


def literal(reader: Reader, node: Node, name: str, wanted: str = "text") -> str | None:
    """The text as it was written, whatever YAML would make of it."""
    if not isinstance(node.value, str):
        written = reader.written(node)
        on_one_line = written[:1] in "[{" and "\n" not in written
        hint = (
            reader.rewrite(node, quoted(written)) if on_one_line else "Write it after the colon, on one line."
        )
        reader.wrong_kind(node, name, wanted, hint)
    elif _is_misread(reader, node):
        pass
    elif node.is_null:
        fix = reader.rewrite(node, quoted(node.value)) if node.value else None
        empty = ' For empty text, write "".' if wanted == "text" else ""
        reader.report(node, "invalid_value", f"`{name}` has no value", fix or f"Give it {wanted}.{empty}")
    else:
        return node.value
    return None


def _is_misread(reader: Reader, node: Node) -> bool:
    if not node.is_plain:
        return False
    if len(node.value) > 1 and node.value[0] + node.value[-1] in ("“”", "‘’", "„“", "””"):
        hint = reader.rewrite(node, quoted(node.value[1:-1]))
        reader.report(node, "misread_yaml", "Curly quotes would be taken as part of the text", hint)
        return True
    lost = reader.document.lost_comment(node)
    if not lost or (node.value.startswith(OPEN) and node.value.endswith("}}")):
        return False
    whole = Node("", node.start + (0 if node.value else lost.index("#")), node.end + len(lost))
    hint = reader.rewrite(whole, quoted(reader.written(whole)))
    hint += "\nIf it is a comment, put a space after the #."
    reader.report(
        whole, "misread_yaml", "Without quotes, a # and all after it is a comment, and is lost", hint
    )
    return True


def template(reader: Reader, node: Node, name: str, into: escaping.Insertion, wanted: str = "text") -> Any:
    """Text, or a Template if it holds an expression."""
    text = literal(reader, node, name, wanted)
    if text is not None and _stands_for_value(reader, node) and into is not escaping.CSS:
        _report_name_as_text(reader, node, text.strip("${}"))
        return None
    if text is None or "{" not in text:
        return text
    if reader.written(node)[:1] in ">|" and text.startswith(OPEN) and text.endswith("}}\n"):
        text = text[:-1]  # the block's own line break would turn one expression into text
    try:
        compiled = Template(text, into, reader.source(node)) if OPEN in text else None
    except BadExpression as bad:
        reader.report(node, bad.code, bad.message, bad.hint, bad.word)
        return None
    for written in compiled.texts if compiled else [text]:
        if near := NEAR_EXPRESSION.search(written):
            fix = reader.written(node).replace(near[0], f"${{{{ {(near[1] or near[2]).strip()} }}}}")
            message = "An expression needs a $ and two braces"
            reader.report(node, "missing_dollar", message, reader.rewrite(node, fix), near[0])
            return None
    if compiled:
        reader.check_names(compiled, node)
    return compiled or text


def _stands_for_value(reader: Reader, node: Node) -> bool:
    """Whether it is `input.query` or `$rows`, which is never meant as text."""
    found = NAME_AS_TEXT.fullmatch(node.value) if node.is_plain else None
    if found and found[1]:
        return found[3] in reader.names
    return bool(found and found[3] == "input" and found[4] in (reader.inputs or ()))


def report_bare_name(reader: Reader, node: Node) -> None:
    """For places where a saved name without ${{ }} almost always means its value."""
    if node.is_plain and node.value in reader.names:
        _report_name_as_text(reader, node, node.value)


def report_bare_item_key(reader: Reader, node: Node, field: str) -> None:
    if node.is_plain and (node.value == field or re.fullmatch(r"item(\.\w+)+", node.value)):
        _report_name_as_text(reader, node, f"item.{node.value.removeprefix('item.')}")


def _report_name_as_text(reader: Reader, node: Node, name: str) -> None:
    hint = reader.rewrite(node, f"${{{{ {name} }}}}") + "\nIf you mean the text itself, put it in quotes."
    reader.report(node, "missing_dollar", f'Without ${{{{ }}}}, this is just the text "{node.value}"', hint)
    node.is_reported = True


def inserting(into: escaping.Insertion) -> Form:
    return lambda reader, node, name: template(reader, node, name, into)


text = inserting(escaping.TEXT)


def has_expression(node: Node) -> bool:
    return isinstance(node.value, str) and (OPEN in node.value or bool(NEAR_EXPRESSION.search(node.value)))


def sample(value: Template | str, placeholder: str) -> str:
    """An example of what a value could become, so that its form can be checked."""
    return value if isinstance(value, str) else placeholder.join(value.texts)


def expression(reader: Reader, node: Node, name: str, wanted: str = "an expression") -> Any:
    value = template(reader, node, name, escaping.TEXT, wanted)
    if value is None or (isinstance(value, Template) and value.is_expression):
        return value
    inside = re.sub(r"\$\{\{ *(.*?) *\}\}", r"\1", node.value)
    message = f"`{name}` needs {wanted}, all of it inside one ${{{{ }}}}"
    reader.report(node, "invalid_value", message, reader.rewrite(node, f"${{{{ {inside} }}}}"))
    return None


def or_expression(form: Form) -> Form:
    def compile_value(reader: Reader, node: Node, name: str) -> Any:
        is_expression = has_expression(node) or _stands_for_value(reader, node)
        return (expression if is_expression else form)(reader, node, name)

    return compile_value


def one_or_list(form: Form) -> Form:
    def compile_value(reader: Reader, node: Node, name: str) -> Any:
        if isinstance(node.value, list):
            return [form(reader, item, name) for item in node.value]
        return form(reader, node, name)

    return compile_value


def data(reader: Reader, node: Node, name: str) -> Any:
    if isinstance(node.value, dict):
        return reader.mapping(node, name, data)
    if node.value == name:
        report_bare_name(reader, node)
    if isinstance(node.value, list):
        return [data(reader, item, name) for item in node.value]
    if node.is_plain and not isinstance(value := plain_value(node.value), str):
        return None if not node.value and _is_misread(reader, node) else value
    return text(reader, node, name)


def text_map(reader: Reader, node: Node, name: str) -> Any:
    def value(reader: Reader, node: Node, name: str) -> Any:
        return (data if node.is_null else one_or_list(text))(reader, node, name)

    return reader.mapping(node, name, value)


def url(reader: Reader, node: Node, name: str) -> Any:
    value = template(reader, node, name, escaping.URL, "an address")
    if isinstance(value, Template) and escaping.extends_host(value.texts[0], value.texts[1]):
        hint = "Put a / before the expression. If its value is a whole path, write the expression alone."
        reader.report(
            node, "invalid_value", "A value that follows the host directly could change it", hint, OPEN
        )
    elif value is not None and (typo := _MISTYPED_SCHEME.match(sample(value, ""))):
        fix = reader.written(node).replace(typo[0], "https://" if "s" in typo[0].lower() else "http://", 1)
        reader.report(node, "invalid_value", "An address starts with https://", reader.rewrite(node, fix))
    elif value is not None:
        reader.addresses.append((sample(value, "${{}}"), node))
    return value


def pattern(reader: Reader, node: Node, name: str, *, fixed: bool = False) -> Any:
    wanted = "a pattern"
    value = (
        literal(reader, node, name, wanted)
        if fixed
        else template(reader, node, name, escaping.PATTERN, wanted)
    )
    if value is not None and (fault := regex.fault(sample(value, "1"))):
        reader.report(node, "invalid_pattern", fault, regex.HINT)
    return value


def check_name(reader: Reader, node: Node) -> bool:
    if KEYWORDS.fullmatch(node.value):
        reader.report(node, "invalid_name", f'"{node.value}" already has a meaning', "Choose another name.")
    elif not node.value.isidentifier():
        fix = re.sub(r"^(?=\d|$)", "_", "_".join(re.findall(r"\w+", node.value)))
        message = "A name has only letters, digits and _, and does not start with a digit"
        reader.report(node, "invalid_name", message, reader.rewrite(node, fix))
    else:
        return True
    return False


def identifier(reader: Reader, node: Node, name: str) -> str | None:
    value = literal(reader, node, name, "a name")
    return value if value is not None and check_name(reader, node) else None


def number(reader: Reader, node: Node, name: str) -> int | None:
    if isinstance(node.value, str) and re.fullmatch("[0-9]{1,15}", node.value):
        return int(node.value)
    digits = re.sub(r"(?<=\d)[,_ ](?=\d{3})", "", node.value) if isinstance(node.value, str) else ""
    hint = reader.rewrite(node, digits) if digits.isdigit() else f"Write it in digits, as {name}: 3."
    reader.wrong_kind(node, name, "a whole number, 0 or more", hint)
    return None


def position(reader: Reader, node: Node, name: str) -> int | None:
    if isinstance(node.value, str) and re.fullmatch("-?[1-9][0-9]{0,8}", node.value):
        return int(node.value)
    reader.wrong_kind(node, name, "a position", "1 is the first, 2 the second, and -1 the last.")
    return None


def flag(reader: Reader, node: Node, name: str) -> bool | None:
    value = _FLAGS.get(node.value.lower()) if isinstance(node.value, str) else None
    if value is None:
        reader.wrong_kind(node, name, "true or false")
    return value


def literal_duration(reader: Reader, node: Node, name: str) -> str | None:
    if durations.is_duration(node.value):
        return str(node.value)
    hint = "Write it like 500ms, 10s or 2m."
    if isinstance(node.value, str) and re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", node.value):
        hint = reader.rewrite(node, node.value + ("ms" if float(node.value) >= 100 else "s"))
    reader.wrong_kind(node, name, "a length of time with its unit", hint)
    return None


def duration(reader: Reader, node: Node, name: str) -> Any:
    return (text if has_expression(node) else literal_duration)(reader, node, name)


def host(reader: Reader, node: Node, name: str) -> str | None:
    value = literal(reader, node, name, "a host")
    if value is None or re.fullmatch(grammar.HOST, value):
        return value and value.lower()
    bare = re.sub(r"^\w+://|^\*\.|[:/?#].*", "", re.sub(r"^\w+://", "", value))
    hint = reader.rewrite(node, bare) if re.fullmatch(grammar.HOST, bare) else "Write it like shop.example."
    reader.wrong_kind(node, name, "a host, without https://, a port or a path", hint)
    return None


def matching(expected: str, wanted: str) -> Form:
    def compile_value(reader: Reader, node: Node, name: str) -> str | None:
        if isinstance(node.value, str) and re.fullmatch(expected, node.value):
            return node.value
        reader.wrong_kind(node, name, wanted)
        return None

    return compile_value


def code(reader: Reader, node: Node, name: str) -> str | None:
    value = literal(reader, node, name, "JavaScript")
    if value is not None and OPEN in value:
        hint = "Pass the value with `with: {name: ${{ ... }}}`, and read it as args.name."
        reader.report(node, "invalid_value", "An expression cannot be put into JavaScript", hint, OPEN)
    return value
