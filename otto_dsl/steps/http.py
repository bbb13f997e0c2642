"""One request of a `fetch` step: building it, waiting out a rate limit, and reading the reply."""

from __future__ import annotations

import itertools
import json
import re
from typing import TYPE_CHECKING, Any, TypedDict

from otto_dsl.browser.bidi import urls
from otto_dsl.browser.bidi.events import READING_METHODS
from otto_dsl.browser.lists.reader import html_matches
from otto_dsl.browser.tabs import replies
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.model.program import Step
from otto_dsl.language.values.conversions import search, to_text
from otto_dsl.steps import conditions, http_status
from otto_dsl.steps.run import LOAD_SECONDS, Run
from otto_dsl.steps.urls import encoded

if TYPE_CHECKING:
    from otto_dsl.browser.network.fetch import Response

_METHODS = (*READING_METHODS, "POST", "PUT", "PATCH", "DELETE")


class FetchedText(str):
    """Text that knows its address, so that `extract` with `from` can make its links absolute."""

    url: str


class Reply(TypedDict):
    status: int
    url: str
    headers: dict[str, str]
    body: Any  # parsed, if it is JSON


def request(run: Run, step: Step, url: str) -> Reply:
    from otto_dsl.browser.network import fetch as page_fetch  # slow to import, and lint does not need it

    run.observer.reads_reply = True
    content_type, body = _body(run, step)
    method = known_method(run.option(step, "method", "GET" if body is None else "POST"))
    headers = _headers(run, step, content_type)
    follow = run.option(step, "redirects", True)
    tab = run.browser.tab()
    if method not in READING_METHODS or "commit" in step.options:
        run.about_to_act()
    for tries in itertools.count():
        deadline = run.wait_deadline(LOAD_SECONDS)
        response = page_fetch.fetch(tab, url, method, headers, body, deadline, follow_redirects=follow)
        _raise_if_block_page(run, response)
        if response.status < 400:
            break
        error = http_status.error(
            run, step, method, response.url, response.status, response.headers, body=response.text[:500]
        )
        if http_status.wait_out(run, error, tries, may_repeat=method == "GET" or run.is_read_only):
            continue
        if not http_status.is_failure(run, step, response.status):
            break
        if method not in READING_METHODS:
            error.message += replies.quoted(replies.words_in(response.text))
        raise error
    return {
        "status": response.status,
        "url": response.url,
        "headers": {name: value for name, value in response.headers.items() if name != "set-cookie"},
        "body": _parsed(response),
    }


def raise_if_refused(response: Reply, url: str) -> None:
    """For a write whose reply the command does not look at."""
    what = f"the request to {urls.without_query(url)}"
    if urls.is_sign_in(response["url"]) and not urls.leads_to_sign_in(url):
        raise replies.refused_for_sign_in(what)
    if said := replies.refusal_in(json.dumps(response["body"])):
        raise CommandError(
            "write_refused", f"The site refused {what}.{replies.quoted(said)}", details={"said": said}
        )


def known_method(text: str) -> str:
    if text.upper() not in _METHODS:
        hint = did_you_mean(text, _METHODS) or f"Use one of {', '.join(_METHODS)}."
        raise CommandError("invalid_step_value", f'"{text}" is not an HTTP method.', hint=hint)
    return text.upper()


def _body(run: Run, step: Step) -> tuple[str | None, str | None]:
    if "json" in step.options:
        return "application/json", json.dumps(run.option(step, "json"))
    if "form" in step.options:
        return "application/x-www-form-urlencoded", encoded(run.option(step, "form", {}))
    return None, None


def _headers(run: Run, step: Step, content_type: str | None) -> dict[str, str]:
    given = {
        name.lower(): value
        for headers in (run.evaluate(run.command.site.headers), run.option(step, "headers", {}))
        for name, value in headers.items()
    }
    headers = {
        name: str(to_text(value))
        for name, value in {"content-type": content_type, **given}.items()
        if value is not None
    }
    for name, value in headers.items():
        if re.search(r"[^\t\x20-\x7e\xa0-\xff]", value):
            raise CommandError(
                "invalid_step_value",
                f'The header "{name}" holds a line break or another character that a header cannot carry.',
                source=step.source_of("headers"),
            )
        if re.search("authorization|token|key|[cx]srf", name):
            run.output.keep_secret(value.removeprefix("Bearer "))
    return headers


def _raise_if_block_page(run: Run, response: Response) -> None:
    site = run.command.site
    if not site.blocked_when or "html" not in response.headers.get("content-type", ""):
        return
    signs = conditions.block_signs(run)
    targets = [sign["target"] for sign in signs if "target" in sign]
    if any(search(sign["url"], response.url) for sign in signs if "url" in sign) or (
        targets and html_matches(run.browser.session, response.text, targets, run.wait_deadline())
    ):
        raise CommandError(
            "site_blocked", f"{site.name} answered with a block page.", details={"status": response.status}
        )


def _parsed(response: Response) -> Any:
    declared_json = "json" in response.headers.get("content-type", "")
    if not response.text:
        return None
    text = FetchedText(response.text)
    text.url = response.url
    if not declared_json and not response.text.lstrip().startswith(("{", "[")):
        return text
    try:
        return json.loads(response.text)
    except (ValueError, RecursionError) as error:
        if declared_json:
            raise CommandError(
                "invalid_response", f"The reply says that it is JSON, but is not: {error}."
            ) from error
        return text
