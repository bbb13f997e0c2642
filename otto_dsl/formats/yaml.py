"""YAML that readers of either YAML version take the same way."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

# YAML 1.1 reads No as false and 12:30 as a number.
_NEEDS_QUOTES = re.compile(r"(?i)y|n|yes|no|on|off|=|[-+.\d][\d_:.]*")


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        needs_quotes = _NEEDS_QUOTES.fullmatch(text) or not text.replace("\n", "").isprintable()
        style = '"' if needs_quotes else "|" if "\n" in text.strip() else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Representer.add_representer(str, _Representer.represent_text)
_Representer.add_multi_representer(dict, _Representer.represent_dict)


def to_yaml(value: Any) -> str:
    # The emitter in C is three times as fast, but writes each emoji as a code.
    yaml = YAML(typ="safe", pure="\\ud" in json.dumps(value))
    yaml.Representer = _Representer
    yaml.default_flow_style = False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 2**30
    text = io.StringIO()
    yaml.dump(value, text)
    return text.getvalue().removesuffix("...\n") if text.getvalue().endswith("\n...\n") else text.getvalue()


def list_lines(items: Iterable[Any]) -> Iterator[str]:
    lines = (to_yaml([item]) for item in items)
    yield next(lines, "[]\n")
    yield from lines
