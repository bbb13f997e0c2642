"""How values join the text around them, so that data never changes the form of a URL, selector or path."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from otto_dsl.language.expressions.operators import failure, is_number, join
from otto_dsl.language.values import regex
from otto_dsl.language.values.conversions import to_text


class Insertion(NamedTuple):
    # Given the written texts and the values that go between them.
    combine: Callable[[Sequence[str], Sequence[Any]], str]
    # What a null cannot be put into. Where this is None, a null leaves a gap.
    place: str | None
    # What a value that is one expression may give as it is, without passing through `combine`.
    keeps: type | tuple[type, ...] = ()


def _text(texts: Sequence[str], values: Sequence[Any]) -> str:
    parts = [texts[0]]
    for value, following in zip(values, texts[1:], strict=True):
        parts += value, following
    return join(parts)


def _each(escape: Callable[[str, str], str]) -> Callable[[Sequence[str], Sequence[Any]], str]:
    """`escape` is given a value's text and all that comes before it."""

    def combine(texts: Sequence[str], values: Sequence[Any]) -> str:
        result = texts[0]
        for value, following in zip(values, texts[1:], strict=True):
            result += escape(to_text(value), result) + following
        return result

    return combine


_IN_HOST = re.compile(r"\s*(?:[a-zA-Z][\w+.-]*:[/\\]*|[/\\]{2,}|(?=[\w-]+\.\w))[^/\\?#]*")
_DOT_SEGMENT = re.compile(r"(?:\.|%2e){0,2}", re.IGNORECASE)


def extends_host(before: str, following: str) -> bool:
    """Whether a value between these texts would lengthen a host name that is already whole."""
    return bool(_IN_HOST.fullmatch(before)) and before[-1].isalnum() and following[:1] in "/?#:"


def _url(texts: Sequence[str], values: Sequence[Any]) -> str:
    url, in_path = texts[0], []
    for index, (value, following) in enumerate(zip(values, texts[1:], strict=True)):
        text = to_text(value)
        if index or texts[0]:
            if _IN_HOST.fullmatch(url) and (
                extends_host(url, following) or not re.fullmatch(r"[\w.-]+", text)
            ):
                raise failure(
                    f'"{text}" would change the host of the address {url}', "Put a / before the value."
                )
            if not re.search("[?#]", url):
                in_path.append(url.count("/"))
            text = quote(text, safe="", errors="replace")
        url += text + following
    segments = re.split("[?#]", url)[0].split("/")
    # Browsers resolve ".." even when it is percent-encoded, and read a leading "//" as the start of a host.
    if any(_DOT_SEGMENT.fullmatch(segments[index].strip()) for index in in_path) or (
        texts[0] == "/" and url.startswith("//")
    ):
        raise failure(f"A value that is empty, or has only dots, would lead to another page: {url}")
    return url


_CLOSED_CSS = re.compile(r"""(?:\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^"'\\])*+""", re.DOTALL)


def escape_css(text: str, before: str = "") -> str:
    """The text as part of a CSS name or string."""
    in_string = not _CLOSED_CSS.fullmatch(before)
    if not text and not in_string:
        raise failure("An empty value cannot be put into a selector.")
    if text.isascii() and text.isdigit() and re.search(r":nth-[\w-]+\([^()]*$", before):
        return text
    escaped = re.sub(r"[^\w\x80-\U0010ffff-]|\s", lambda found: f"\\{ord(found[0]):x} ", text)
    if in_string or re.search(r"\w-*$", before):
        return escaped
    return re.sub(r"^[\d-]", lambda found: f"\\{ord(found[0]):x} ", escaped)


def xpath_string(text: str) -> str:
    if "'" not in text:
        return f"'{text}'"
    return f'"{text}"' if '"' not in text else "concat('" + text.replace("'", "', \"'\", '") + "')"


def _xpath(texts: Sequence[str], values: Sequence[Any]) -> str:
    # XPath has no escapes, so a string that takes a value is rewritten as a whole.
    result, quote_mark, string = "", "", ""
    for index, text in enumerate(texts):
        for piece in re.split("(['\"])", text):
            if quote_mark and piece == quote_mark:
                result, quote_mark = result + xpath_string(string), ""
            elif quote_mark:
                string += piece
            elif piece in ("'", '"'):
                quote_mark, string = piece, ""
            else:
                result += piece
        if index < len(values) and quote_mark:
            string += to_text(values[index])
        elif index < len(values):
            value = values[index]
            result += to_text(value) if is_number(value) else xpath_string(to_text(value))
    return result + quote_mark


_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
MAX_NAME_BYTES = 150


def _file_name(text: str, before: str) -> str:
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|\u202a-\u202e\u2066-\u2069\ud800-\udfff]', "_", text).strip(". ")
    if len(name.encode()) > MAX_NAME_BYTES:
        ending = re.search(r"(\.\w{1,8})?$", name[-9:])
        name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore") + (ending[0] if ending else "")
    return f"_{name}" if not name or _WINDOWS_DEVICE.match(name) else name


TEXT = Insertion(_text, None, object)
FILL = Insertion(_text, "a field", (str, int, float, list, dict))
URL = Insertion(_url, "an address", (str, dict))
# The address of a next page: a null anywhere in it says that there is none.
NEXT_URL = Insertion(lambda texts, values: "" if None in values else _url(texts, values), None, object)
# A null target is left to the step, which can say that the element was never found.
CSS = Insertion(_each(escape_css), "a selector", (dict, list, type(None)))
XPATH = Insertion(_xpath, "a selector")
PATTERN = Insertion(_each(lambda text, before: regex.escape(text)), "a pattern")
PATH = Insertion(_each(_file_name), "a file name")
