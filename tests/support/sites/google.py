"""Google: pages of results, put together from the parts below."""

from html import escape

SEARCH = "https://www.google.com/search"
CONSENT = (
    '<div role="dialog" style="position: fixed; inset: 0; background: white">'
    '<button id="W0wltc">Reject all</button><button onclick="fetch(`/accepted`)">Accept all</button></div>'
)


class Google:
    def __init__(self, web, *pages: list[str], around: str = "", signed_in: bool = False) -> None:
        self._pages = pages
        self._around = around
        account = "SignOutOptions" if signed_in else "ServiceLogin"
        web.route(SEARCH, self._results)
        web.page(
            "https://www.google.com/",
            f'<!doctype html><a href="https://accounts.google.com/{account}">You</a>',
        )
        web.page(
            "https://accounts.google.com/ServiceLogin",
            "<!doctype html><title>Sign in</title><h1>Sign in</h1>",
        )

    def _results(self, request) -> str:
        page = int(request.query.get("start", 0)) // 10
        following = f"/search?q={escape(request.query['q'])}&amp;start={page * 10 + 10}"
        more = f'<a id="pnnext" href="{following}">Next</a>' if page + 1 < len(self._pages) else ""
        return (
            '<!doctype html><title>Search</title><div id="center_col"><div id="search"><div id="rso">'
            f'{"".join(self._pages[page])}</div></div><div id="botstuff">{more}</div></div>{self._around}'
        )


def result(title: str, href: str | None = None, *, links: dict[str, str] | None = None) -> str:
    sitelinks = " · ".join(f'<a href="{escape(url)}">{text}</a>' for text, url in (links or {}).items())
    return (
        f'<div data-snc="a"><div data-snf="x5WNvb">{bare_result(title, href)}</div>'
        f'<div data-snf="nke7rc">About {title}.<a class="vzmbzf" href="#">Read more</a></div>'
        f'<div data-snf="gdePb">{sitelinks}</div></div>'
    )


def bare_result(title: str, href: str | None = None) -> str:
    """A result with no box around it, as videos have."""
    href = href or f"https://example.com/{title.lower().replace(' ', '-')}"
    icon = '<img class="XNo5Ab" src="data:," alt="">'
    return f'<a jsname="UWckNb" href="{escape(href)}"><h3>{title}</h3>{icon}</a>'


def ad(title: str) -> str:
    return (
        f'<div data-text-ad="1"><a href="https://example.com/offer"><div role="heading">{title}</div></a>'
        '<div class="p4wth">Buy now.</div></div>'
    )


def people_also_ask(title: str) -> str:
    return f'<div class="related-question-pair">{result(title)}</div>'
