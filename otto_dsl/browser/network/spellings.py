"""The ways in which one secret may be written: encoded, or regrouped by the page."""

import html
import json
import re
from functools import lru_cache
from urllib.parse import quote, quote_plus

# A shorter secret is looked for only where it stands as a word, since it may be part of any other.
UNMISTAKABLE_LENGTH = 8
# With fewer letters and digits, a regrouped secret cannot be told from a price or a date.
MIN_REGROUPED = 6
_MAX_REGROUPED = 64

WORD_START = r"(?:(?<![^\W_])|(?<=%[0-9A-F]{2})|(?<=\\[nrt]))"
WORD_END = r"(?![^\W_])"
_SEPARATOR = (
    r"[ +./()_\xa0\u2009\u202f\u2011\u2013-]|,(?=\d{3})|\\/|\\u(?:00a0|2009|202f|2011|2013)"
    r"|%(?:25)?(?:2[089BCDF]|C2%A0|E2%80%(?:89|AF|91|93))|&nbsp;|&#160;"
)
# Between two fields of a query or a form, two JSON values, two elements, or two parts of a multipart form.
_NEXT_FIELD = (
    r'&(?:amp;)?[\w.%\[\]-]{1,60}=|\\?"\s*,\s*\\?"(?:[\w.-]{1,60}\\?"\s*:\s*\\?")?|,\s*"[\w.-]{1,60}"\s*:\s*'
    r"|\s*(?:<[^<>]{1,200}>\s*){1,4}|\r\n--[^\r]{1,80}\r\n[^\r]{1,200}\r\n\r\n"
)
_GROUP = re.compile(rf"({_NEXT_FIELD})|(?:(?!{_NEXT_FIELD}).)+", re.DOTALL)


class Token(str):
    """A secret that a program made. No page regroups one."""


def spellings(secret: str) -> set[str]:
    """The secret as it is written in a URL, a form, JSON and HTML."""
    if re.fullmatch(r"[\w-]+", secret, re.ASCII):
        return {secret}
    in_json = {json.dumps(secret, ensure_ascii=escape)[1:-1] for escape in (True, False)}
    in_url = {
        *(quote(secret, safe, errors="replace") for safe in ("", "/", "!'()*", "!$&()*+,/:;=?@[]")),
        quote_plus(secret, errors="replace"),
        quote_plus(secret, "*", errors="replace").replace("~", "%7E"),
    }
    in_html = html.escape(secret)
    return {
        secret,
        *in_url,
        *(re.sub("%..", lambda code: code[0].lower(), spelling) for spelling in in_url),
        *(quote(spelling, "") for spelling in in_url),
        *in_json,
        *(spelling.replace("/", "\\/") for spelling in in_json),
        in_html,
        html.escape(secret, quote=False),
        in_html.replace("x27", "39"),
        in_html.replace("+", "&#43;"),
    }


@lru_cache(maxsize=256, typed=True)
def regrouped(secret: str, min_length: int = MIN_REGROUPED) -> re.Pattern[str] | None:
    """Finds the secret's letters and digits in any letter case, with any spaces or dashes, or over fields."""
    characters = [re.escape(character) for character in secret if character.isalnum()]
    if isinstance(secret, Token) or not min_length <= len(characters) <= _MAX_REGROUPED:
        return None
    pattern = f"(?:(?:{_SEPARATOR}){{1,3}}|{_NEXT_FIELD})?".join(characters)
    if len(characters) < UNMISTAKABLE_LENGTH:
        pattern = WORD_START + pattern + WORD_END
    return re.compile(pattern, re.IGNORECASE)


def replace_regrouped(pattern: re.Pattern[str], stand_in: str, text: str) -> str:
    """A secret that is spread over several fields is replaced in each, so that the fields stay."""
    return pattern.sub(lambda found: _GROUP.sub(lambda part: part[1] or stand_in, found[0]), text)
