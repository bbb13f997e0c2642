"""YAML that readers of either YAML version take the same way."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml
from yaml.representer import SafeRepresenter

# YAML 1.1 reads No as false and 12:30 as a number. YAML 1.2 reads 1e3 and 0o17 as numbers.
_NEEDS_QUOTES = re.compile(r"(?i)y|n|yes|no|on|off|=|[-+.\d][\d_:.]*(e[-+]?\d+)?|[-+]?0o[\d_]+")


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        needs_quotes = _NEEDS_QUOTES.fullmatch(text) or not text.replace("\n", "").isprintable()
        style = '"' if needs_quotes else "|" if "\n" in text.strip() else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Representer.add_representer(str, _Representer.represent_text)
_Representer.add_multi_representer(dict, _Representer.represent_dict)


class _Dumper(_Representer, yaml.SafeDumper):
    pass


class _FastDumper(_Representer, yaml.CSafeDumper):
    pass


def to_yaml(value: Any) -> str:
    # The emitter in C is three times as fast, but writes each emoji as a code.
    dumper = _Dumper if "\\ud" in json.dumps(value) else _FastDumper
    text: str = yaml.dump(value, Dumper=dumper, allow_unicode=True, sort_keys=False, width=2**30)
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text


def list_lines(items: Iterable[Any]) -> Iterator[str]:
    lines = (to_yaml([item]) for item in items)
    yield next(lines, "[]\n")
    yield from lines
