"""The browser's events, as far as otto reads them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

# Names are in lower case. A name may come more than once, as set-cookie does.
Headers = list[tuple[str, str]]

REDIRECTS = (301, 302, 303, 307, 308)
READING_METHODS = ("GET", "HEAD", "OPTIONS")


class ContextEvent(TypedDict):
    """A window or a frame was created, was destroyed, or is navigating."""

    context: str
    url: str
    parent: NotRequired[str | None]
    originalOpener: NotRequired[str | None]
    children: NotRequired[list[ContextEvent] | None]


class DialogEvent(TypedDict):
    context: str
    type: str
    message: str
    defaultValue: NotRequired[str]


class DownloadEvent(TypedDict):
    url: str
    suggestedFilename: str  # at the start
    status: str  # at the end, with `filepath`
    filepath: str


class FileDialogEvent(TypedDict):
    context: str
    multiple: bool
    element: NotRequired[dict[str, str]]


class MessageEvent(TypedDict):
    channel: str
    data: dict[str, str]


class CdpEvent(TypedDict):
    session: str
    params: dict[str, Any]


@dataclass
class NetworkEvent:
    """A request, with its response if that has begun. A held response that failed has the status -1."""

    id: str
    method: str
    url: str
    headers: Headers
    body: str | None  # None if it holds a file, which the event leaves out
    context: str | None
    is_navigation: bool
    destination: str = ""  # image, font and so on
    is_fetch: bool = False
    redirects: int = 0
    has_response: bool = False
    status: int = 0
    response_headers: Headers = field(default_factory=list)
    mime_type: str = ""
    error: str | None = None
    # The browser's own event for a held request, where BiDi's is not enough.
    paused: CdpEvent | None = None

    @classmethod
    def of(cls, event: dict[str, Any]) -> NetworkEvent:
        request, response = event["request"], event.get("response", {})
        is_navigation = bool(event.get("navigation"))
        return cls(
            request["request"],
            request["method"],
            request["url"],
            _headers_of(request),
            request.get("goog:postData") if request.get("goog:hasPostData") else "",
            event["context"],
            is_navigation,
            destination=request.get("destination", ""),
            is_fetch=request.get("initiatorType") in ("fetch", None) and not is_navigation,
            redirects=event["redirectCount"],
            has_response="response" in event,
            status=response.get("status", 0),
            response_headers=_headers_of(response),
            mime_type=response.get("mimeType", ""),
            error=event.get("errorText"),
        )

    @property
    def address(self) -> str:
        """The URL without its fragment."""
        return self.url.partition("#")[0]

    def header(self, name: str) -> str:
        return dict(self.headers).get(name, "")

    def response_header(self, name: str) -> str:
        return dict(self.response_headers).get(name, "")

    @property
    def is_redirect(self) -> bool:
        return self.status in REDIRECTS and bool(self.response_header("location"))

    @property
    def is_preflight(self) -> bool:
        return self.method == "OPTIONS" and bool(self.header("access-control-request-method"))

    @property
    def ends_only_if_read(self) -> bool:
        """The browser never reports the end of such a response if the page looks only at its status."""
        is_uncached = "no-store" in self.response_header("cache-control").lower()
        return self.is_fetch and is_uncached and not self.is_redirect


def header_lines(pairs: Iterable[tuple[str, str]]) -> Headers:
    """The browser joins a repeated header with line breaks, and may report a header twice."""
    lines = ((name.lower(), line) for name, value in pairs for line in value.split("\n") if name[0] != ":")
    return list(dict.fromkeys(lines))


def _headers_of(message: dict[str, Any]) -> Headers:
    return header_lines((each["name"], each["value"]["value"]) for each in message.get("headers", ()))
