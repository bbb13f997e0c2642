"""Selenium IDE's `${variables}`, in text, locators and JavaScript."""

import re
from typing import Any

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.importers.flow import Flow, NotImported, Step, best_of, list_at, text_at, within
from otto_dsl.browser.elements.targets import Target
from otto_dsl.language.compiler.context import GLOBAL_NAMES
from otto_dsl.language.compiler.scalars import KEYWORDS
from otto_dsl.language.expressions.escaping import escape_css

_VARIABLE = re.compile(r"\$\{(?!KEY_)([^{}]+)\}")
_OPERAND = r"""\$\{[^{}]+\}|"[^"\\$]*"|'[^'\\$]*'|\d{1,9}|true|false"""
_STRICT_COMPARISON = re.compile(rf"\s*({_OPERAND})\s*([=!]=)=\s*({_OPERAND})\s*")
_JAVASCRIPT_STRING = r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""


class Values:
    """Reads a test's values. A variable that it uses without storing it first becomes an input."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.stored: list[str] = []
        self.frames: list[Target] = []  # those that `selectFrame` has entered

    def store(self, variable: str) -> str:
        name = _name(variable)
        self.stored += [name] * (name not in self.stored)
        return name

    def reference(self, variable: str) -> str:
        """The variable in an expression. It may have a path after it, as `user.name` has."""
        path = re.fullmatch(r"([^.\[]+)((?:\.[A-Za-z_]\w*|\[\d+\])*)", variable, re.ASCII)
        name, rest = (
            (_name(path[1]), re.sub(r"\.length$", " | length", path[2])) if path else (_name(variable), "")
        )
        if name in self.stored:
            return name + rest
        self._flow.inputs += [name] * (name not in self._flow.inputs)
        return f"input.{name}{rest}"

    def text(self, text: str) -> str:
        parts = _VARIABLE.split(text)
        parts[1::2] = [yaml_writer.expression(self.reference(variable)) for variable in parts[1::2]]
        return yaml_writer.joined(*parts) if len(parts) > 1 else text

    def code(self, text: str) -> str:
        """The same, for inside an expression."""
        parts = _VARIABLE.split(text)
        parts[::2] = [part and yaml_writer.string_literal(part) for part in parts[::2]]
        parts[1::2] = [f"{self.reference(variable)} | string" for variable in parts[1::2]]
        return " ~ ".join(filter(None, parts)) or "''"

    def script(self, code: str) -> Step:
        """A `script` step. Variables reach it as data, through `args`."""
        given: dict[str, str] = {}

        def argument(variable: re.Match[str]) -> str:
            given[_name(variable[1])] = yaml_writer.expression(self.reference(variable[1]))
            return f"args.{_name(variable[1])}"

        def in_string(string: str) -> str:
            spliced = _VARIABLE.sub(lambda found: f"{string[0]} + {argument(found)} + {string[0]}", string)
            return string if spliced == string else f"({spliced})"

        if self.frames and re.search(r"\b(document|window|location)\b", code):
            raise NotImported("otto runs scripts in the page, and not in a frame.")
        parts = re.split(_JAVASCRIPT_STRING, code.strip().replace("\\\\", "\\"))
        code = "".join(
            in_string(part) if n % 2 else _VARIABLE.sub(argument, _with_line_breaks(part))
            for n, part in enumerate(parts)
        )
        if not code or "${{" in code:
            raise NotImported("Its JavaScript is empty, or holds ${{.")
        return {"script": code} | ({"with": given} if given else {})

    def comparison(self, code: str) -> str | None:
        """The JavaScript as an expression, if it is a strict comparison: no other means the same in both."""
        found = _STRICT_COMPARISON.fullmatch(code)
        return found and f"{self._operand(found[1])} {found[2]} {self._operand(found[3])}"

    def _operand(self, code: str) -> str:
        if code.startswith("$"):
            return self.reference(code[2:-1])
        return yaml_writer.string_literal(code[1:-1]) if code[0] in "'\"" else code.lstrip("0") or "0"

    def target(self, command: Any) -> Any:
        return self.framed(self.element(command))

    def framed(self, target: Any) -> Any:
        return within(target, frame=self.frames[-1]) if self.frames else target

    def element(self, command: Any) -> Any:
        """From the command's locator, and the others that the IDE noted for the same element."""
        locator = text_at(command, "target")
        noted = [each[0] for each in list_at(command, "targets")[:20] if isinstance(each, list) and each]
        # A locator that is not among them was edited, and they may be of another element.
        others = [each for each in noted if isinstance(each, str)] if locator in noted else []
        return best_of([self._locator(unescaped(each)) for each in (locator, *others)])

    def _locator(self, locator: str) -> Target:
        strategy, _, value = locator.partition("=")
        match strategy:
            case "id" if re.fullmatch(r"[A-Za-z_][\w-]*", value):
                return {"css": f"#{value}"}
            case "id" | "name":
                parts = _VARIABLE.split(value)
                parts[::2] = [
                    escape_css(part, '"') if re.search(r'["\\\n]', part) else part for part in parts[::2]
                ]
                parts[1::2] = [f"${{{variable}}}" for variable in parts[1::2]]
                quote = "" if re.fullmatch(r"[A-Za-z_][\w-]*", value) else '"'
                return {"css": self.text(f"[{strategy}={quote}{''.join(parts)}{quote}]")}
            case "css" | "xpath":
                return {"css": self.text(value)} if strategy == "css" else {"xpath": self.text(value)}
            case "link" | "linkText":
                return {"role": "link", "text": self.text(value.strip())}
            case "partialLinkText":
                return {"role": "link", "contains": self.text(value.strip())}
        if locator.startswith(("/", "(")):
            return {"xpath": self.text(locator)}
        return {"css": f"#{locator}, [name={locator}]" if re.fullmatch(r"[A-Za-z_][\w-]*", locator) else ""}


def unescaped(argument: str) -> str:
    """A command's target or value as the IDE reads it."""
    return _with_line_breaks(argument.strip().replace("\\\\", "\\")).replace("${nbsp}", "\xa0")


def _with_line_breaks(text: str) -> str:
    return text.replace("\\r", "\r").replace("\\n", "\n")


def _name(variable: str) -> str:
    name = "_".join(re.findall(r"\w+", variable)) if variable.isascii() or variable.isidentifier() else ""
    if not name:
        raise NotImported(f'"{variable}" cannot be the name of a value.')
    is_taken = (
        KEYWORDS.fullmatch(name)
        or name in GLOBAL_NAMES
        or name in ("item", "index", "found", "chosen", "holds")
    )
    return f"my_{name}" if is_taken or not name.isidentifier() else name
