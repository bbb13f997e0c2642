"""Finding credentials in web traffic, and replacing each by the same stand-in wherever it appears."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus, unquote, unquote_plus

REDACTED = "[redacted]"
# Stand-ins read the same in a URL, JSON and HTML. A number's is a number, and a JWT's still decodes.
STAND_IN = r"(?:e30\.e30\.)?REDACTED\d{4,}|90909090\d{4}"

# Names are compared in lower case, without punctuation.
_SECRET_NAME = re.compile(
    r"[cx]srf|(token|secret|passw(or)?d|passphrase|passcode|apikey|accesskey|privatekey|sess(ion)?(id|key)"
    r"|authorization|credentials?|jwt|modhash|wpnonce)$"
)
_DOUBTFUL_NAME = re.compile(r"^(auth|code|key|sid|sig|ticket|otp|pass|pwd)$|(session|signature)$")
_PLACE_NAME = re.compile(r"page|next|prev|cursor|continuation|sync|after|before")
_CONTENT_NAME = re.compile(r"(ids?|url|slug|hash|version)$|^[qv]$")
_SECRET_HEADER = re.compile(r"cookie|auth(?!ority)|token|[cx]srf|secret|key|session|signature|modhash")

# name=value in a query, a form or a cookie; "name": "value" in JSON, scripts and attributes, escaped or not.
_QUOTE = r"""(?:\\*["']|&quot;|&#0?3[49];)"""
_NAME = r"(?<![\w.\[\]%-])([\w.\[\]%-]{1,80}+)"
_QUERY_PAIR = re.compile(_NAME + r"""=([^\s&#"'<>;\\]+)""")
_QUOTED_PAIR = re.compile(
    rf"""{_NAME}{_QUOTE}?\s*[:=]\s*{_QUOTE}((?:[^\s"'<>&\\]|\\/|\\u00|&(?!quot;|#0?3))+)"""
)
_FIELD = re.compile(r"<(?:input|meta)\b[^<>]*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    r"""(?<![\w-])(name|id|type|value|content)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE
)
_FORM_PART = re.compile(r'; name="([^"]+)"\r\n\r\n([^\r]+)')
_KNOWN_SHAPE = re.compile(
    r"\b(?:eyJ[\w-]{6,}+\.[\w-]{6,}+\.[\w-]*|(?:gh[pousr]_|xox[abps]-|sk_live_|syt_)[\w-]{16,}|AKIA[0-9A-Z]{16})"
    r"|(?<=Bearer )(?=[\w.~+/-]{12})[\w.~+/-]*[\d_-][\w.~+/=-]*"
)
_RANDOM = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w-]{32,}")
# A shorter secret is replaced only where it stands as a word, since it may be part of any other.
_UNMISTAKABLE = 8


def is_secret_header(name: str) -> bool:
    return bool(_SECRET_HEADER.search(name.lower())) and not name.lower().startswith(
        ("access-control-", "www-")
    )


def spellings(secret: str) -> set[str]:
    """The secret as it is written in a URL, a form, JSON and HTML."""
    in_json = {json.dumps(secret, ensure_ascii=escape)[1:-1] for escape in (True, False)}
    in_url = {quote(secret, safe, errors="replace") for safe in ("", "/", "!'()*", "!$&()*+,/:;=?@[]")}
    in_html = {
        html.escape(secret),
        html.escape(secret, quote=False),
        html.escape(secret).replace("x27", "39"),
    }
    return {
        secret,
        *in_url,
        quote_plus(secret, errors="replace"),
        quote_plus(secret, "*", errors="replace").replace("~", "%7E"),
        *in_json,
        *(spelling.replace("/", "\\/") for spelling in in_json),
        *in_html,
    }


def scrub_text(text: str) -> str:
    """For a URL, or free text such as a line of a log."""
    redactor = Redactor()
    redactor.learn_from_request(text)
    return redactor.apply(text)


class Redactor:
    """Learns from all the traffic first, and is then applied to all of it."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._stand_ins: dict[str, str] = {}
        self._by_spelling: dict[str, str] = {}
        for secret in secrets:
            self.learn(secret)

    def stand_in(self, secret: str) -> str:
        """For a value that is hidden in this one place."""
        number = f"{len(self._stand_ins) + 1:04}"
        shape = (
            "90909090" if secret.isdigit() else "e30.e30.REDACTED" if secret.startswith("eyJ") else "REDACTED"
        )
        return self._stand_ins.setdefault(secret, shape + number) if secret else ""

    def learn(self, secret: str) -> None:
        if secret and secret not in self._by_spelling:
            for spelling in spellings(secret):
                self._by_spelling.setdefault(spelling, self.stand_in(secret))

    def learn_credential(self, name: str, value: str) -> None:
        """Of a cookie or a header. A setting such as "en-GB" is not looked for elsewhere."""
        value = unquote(value.strip('"'))
        is_named = _SECRET_NAME.search(_plain(name)) or _DOUBTFUL_NAME.search(_plain(name))
        if len(value) >= 16 or _is_token(value) or (is_named and len(value) >= 6):
            self.learn(value)

    def learn_from_request(self, text: str) -> None:
        """Of a URL, or a body that was sent."""
        pairs = [(name, unquote_plus(value)) for name, value in _QUERY_PAIR.findall(text)]
        for name, value in pairs + _FORM_PART.findall(text) + _QUOTED_PAIR.findall(text) + _json_pairs(text):
            plain = _plain(name)
            is_random = _RANDOM.fullmatch(value) and not (
                _CONTENT_NAME.search(plain) or _PLACE_NAME.search(plain)
            )
            if is_random or (_is_secret(name, value) and _is_more_than_a_flag(value)):
                self.learn(value)
        for credentials in re.findall(r"://[^/@:\s]*+:([^/@\s]++)@", text):
            self.learn(unquote(credentials))
        self.learn_from_page(text)

    def learn_from_page(self, text: str) -> None:
        """Of HTML, JSON or a script. Much here is named "token" and is none, so it must look like one."""
        for pattern, decode in ((_QUERY_PAIR, unquote), (_QUOTED_PAIR, _unescaped)):
            for name, written in pattern.findall(text):
                if _is_token(written) and _is_secret(name, written):
                    self.learn(decode(written))
        for tag in _FIELD.findall(text):
            field = {
                name.lower(): html.unescape(value.strip("\"'")) for name, value in _ATTRIBUTE.findall(tag)
            }
            value = field.get("value") or field.get("content") or ""
            names = (field.get(key, "") for key in ("name", "id", "type"))
            if _is_more_than_a_flag(value) and any(_is_secret(name, value) for name in names):
                self.learn(value)
        for token in _KNOWN_SHAPE.findall(text):
            self.learn(token)

    def apply(self, text: str) -> str:
        # A pattern of every spelling would be many times slower than this search for those that are there.
        present = sorted((each for each in self._by_spelling if each in text), key=len, reverse=True)
        if not present:
            return text
        return re.sub("|".join(map(_as_pattern, present)), lambda found: self._by_spelling[found[0]], text)


def _as_pattern(spelling: str) -> str:
    escaped = re.escape(spelling)
    if len(spelling) >= _UNMISTAKABLE:
        return escaped
    return rf"(?:(?<![^\W_])|(?<=%[0-9A-F]{{2}})|(?<=\\[nrt])){escaped}(?![^\W_])"


def _plain(name: str) -> str:
    return re.sub(r"%5[bd]|[^a-z0-9]", "", name.lower())


def _is_secret(name: str, value: str) -> bool:
    plain = _plain(name)
    if _SECRET_NAME.search(plain):
        return not _PLACE_NAME.search(plain) and not re.search(r"(name|param|header|url|field)$", plain)
    return bool(
        _DOUBTFUL_NAME.search(plain) and re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.%-]{20,}", value)
    )


def _is_token(value: str) -> bool:
    """Not a word, a name in a script, or an address."""
    if not re.fullmatch(r"[\w+/=.%:~|\\-]{8,}", value) or re.match(r"/\w+/|https?:", value):
        return False
    if re.search(r"\d", value):
        return True
    return "." not in value and len(value) >= (16 if value.isalpha() else 12)


def _is_more_than_a_flag(value: str) -> bool:
    return len(value) >= 4 and value.lower() not in ("true", "false", "null", "none", "undefined", "include")


def _unescaped(written: str) -> str:
    return html.unescape(
        re.sub(r"\\u00([0-9a-fA-F]{2})", lambda found: chr(int(found[1], 16)), written)
    ).replace("\\/", "/")


def _json_pairs(text: str) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    try:
        json.loads(text, object_pairs_hook=pairs.extend)
    except (ValueError, RecursionError):
        return []
    return [(name, value) for name, value in pairs if isinstance(value, str)]
