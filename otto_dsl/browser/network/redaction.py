"""Finding credentials in web traffic, and replacing each by the same stand-in wherever it appears."""

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import unquote, unquote_plus

from otto_dsl.browser.network.random_values import HEX, UUID, random_values
from otto_dsl.browser.network.spellings import (
    MIN_REGROUPED,
    UNMISTAKABLE_LENGTH,
    WORD_END,
    WORD_START,
    regrouped,
    replace_regrouped,
    spellings,
)
from otto_dsl.browser.network.text_search import Search, to_bytes
from otto_dsl.core.url_passwords import hide_passwords

# Stand-ins read the same in a URL, JSON and HTML. A number's is a number, and a JWT's still decodes.
STAND_IN = r"(?:e30\.e30\.)?REDACTED\d{4,}|90909090\d{4}"
# That of a value which only looks random has its length and alphabet, since a page's script may check them.
FORMED_STAND_IN = r"REDACTED\d{4,}x+|90909090\d{4,}a+|90909090-9090-4090-8090-\d{12}"

# Names are compared in lower case, without punctuation.
_SECRET_NAME = re.compile(
    r"[cx]srf|(token|secret|passw(or)?d|passphrase|passcode|apikey|accesskey|privatekey|sess(ion)?(id|key)"
    r"|authorization|credentials?|jwt|modhash|wpnonce)$"
)
_DOUBTFUL_NAME = re.compile(
    r"^(auth|code|key|sid|sig|ticket|otp|pass|pwd|refresh|access|bearer)$|(session|signature)$"
)
_PLACE_NAME = re.compile(r"page|next|prev|cursor|continuation|sync|after|before|since")
_CONTENT_NAME = re.compile(
    r"(ids?|slug|hash|version|sha\d*|commit|digest|checksum|etag|integrity)$|^(q|v|class|for|nonce)$"
)
_LOGIN_NAME = re.compile(r"passw|secret|token|key|auth(?!or)|sess|^s?sid$")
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
_LONG_MIXED_VALUE = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w-]{32,}")
_MIN_REGROUPED_IN_REQUEST = 4


def is_secret_header(name: str) -> bool:
    return bool(_SECRET_HEADER.search(name.lower())) and not name.lower().startswith(
        ("access-control-", "www-")
    )


def is_identifier(name: str) -> bool:
    """Whether a random value of this name is an id, a checksum or a place in a list."""
    plain = _plain(name)
    return bool(_PLACE_NAME.search(plain) or (_CONTENT_NAME.search(plain) and not _LOGIN_NAME.search(plain)))


def scrub_text(text: str) -> str:
    """For free text, such as a line of a log."""
    redactor = Redactor()
    redactor.learn_from_request(text := hide_passwords(text))
    redactor.learn_random_values(text)
    return redactor.apply(text)


def scrub_address(url: str) -> str:
    """For an address or a header that a command is given. It keeps the ids that the command may need."""
    redactor = Redactor()
    redactor.learn_from_request(url)
    for name, value in _QUERY_PAIR.findall(url):
        is_content = is_identifier(name) or _plain(name).endswith("url")
        if _LONG_MIXED_VALUE.fullmatch(value) and not is_content:
            redactor.learn(value)
    return redactor.apply(url)


class Redactor:
    """Learns from all the traffic first, and is then applied to all of it."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets = list(secrets)
        self._stand_ins: dict[str, str] = {}
        self._long: dict[str, str] = {}  # stand-ins by spelling
        self._short: dict[str, str] = {}
        self._search: Search | None = None
        for secret in self._secrets:
            self.learn(secret)

    def stand_in(self, secret: str, *, keep_form: bool = False) -> str:
        """For a value that is hidden in this one place."""
        if secret and secret not in self._stand_ins:
            self._stand_ins[secret] = _stand_in(secret, len(self._stand_ins) + 1, keep_form)
        return self._stand_ins.get(secret, "")

    def knows(self, secret: str) -> bool:
        return secret in self._long or secret in self._short

    def learn(self, secret: str, *, keep_form: bool = False) -> None:
        if secret and not self.knows(secret):
            self._search = None
            for spelling in spellings(secret):
                known = self._long if len(spelling) >= UNMISTAKABLE_LENGTH else self._short
                known.setdefault(spelling, self.stand_in(secret, keep_form=keep_form))

    def learn_random_values(self, text: str) -> None:
        for found in random_values(text):
            if not is_identifier(found.name):
                self.learn(found.value)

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
            if _is_secret(name, value) and _is_more_than_a_flag(value):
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

    def apply(self, text: str, *, is_request: bool = False, is_code: bool = False) -> str:
        """A short secret is looked for more widely in a request, and not at all in a site's static code."""
        text = self._replace_long(text)
        if is_code:
            return text
        if present := sorted((each for each in self._short if each in text), key=len, reverse=True):
            words = f"{WORD_START}(?:{'|'.join(map(re.escape, present))}){WORD_END}"
            text = re.sub(words, lambda found: self._short[found[0]], text)
        for secret in self._secrets:
            if pattern := regrouped(secret, _MIN_REGROUPED_IN_REQUEST if is_request else MIN_REGROUPED):
                text = replace_regrouped(pattern, self.stand_in(secret), text)
        return text

    def _replace_long(self, text: str) -> str:
        self._search = self._search or Search(self._long)
        data, parts, done = to_bytes(text), [], 0
        for spelling, start, end in self._search.matches(data):
            parts += [data[done:start], self._long[spelling].encode()]
            done = end
        return b"".join([*parts, data[done:]]).decode(errors="surrogatepass") if parts else text


def _stand_in(secret: str, number: int, keep_form: bool) -> str:
    if not keep_form:
        start = (
            "90909090" if secret.isdigit() else "e30.e30.REDACTED" if secret.startswith("eyJ") else "REDACTED"
        )
        return f"{start}{number:04}"
    if re.fullmatch(UUID, secret, re.IGNORECASE):
        return f"90909090-9090-4090-8090-{number:012}"
    start, filler = ("90909090", "a") if re.fullmatch(HEX, secret, re.IGNORECASE) else ("REDACTED", "x")
    return f"{start}{number:04}".ljust(len(secret), filler)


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
