"""LinkedIn: a feed that loads as it is scrolled, and a post's page with a real Quill or Tiptap editor."""

import json
from html import escape

from tests.support.sites import script
from tests.support.sites.accounts import Account, Inbox
from tests.support.web import redirect

WWW = "https://www.linkedin.com"
FEED = f"{WWW}/feed/"
SEARCH = f"{WWW}/search/results/content/"
POST_URL = f"{WWW}/posts/ada_tea-activity-1/"


class LinkedIn:
    def __init__(self, web, *, signed_in: bool = True) -> None:
        self.web = web
        self.comments = Inbox()
        self._account = Account(web, f"{WWW}/login", FEED, signed_in=signed_in)
        web.route(f"{WWW}/litms/api/metadata/user", self._metadata)
        web.route(f"{WWW}/comments", self.comments)
        self.serve_feed(feed_page([post("Ada", "Tea is ready.")]))

    def serve_feed(
        self, html: str, *more: list[str], copies: str = f"{WWW}/posts/activity-NUMBER?utm=1"
    ) -> None:
        """A feed, ours or a capture, with menus that work. Scrolling to its end loads each list of `more`.

        "Copy link to post" copies `copies`, with the post's place on the page for NUMBER.
        """
        settings = json.dumps({"copies": copies, "batches": len(more)})
        page = f"{html}<script>const settings = {settings}</script>{script('linkedin_feed.js')}"
        for url in (FEED, SEARCH):
            self.web.route(url, lambda request: page if self._account.knows(request) else redirect("/login"))
        self.web.route(f"{WWW}/more", lambda request: "".join(more[int(request.query["batch"])]))

    def serve_post(self, editors, editor: str, html: str | None = None) -> str:
        """A post's page, ours or a capture, on which `editor` (quill or tiptap) works."""
        page = (html or post_page(editor)) + editors.script(editor, WWW) + script("linkedin_post.js")
        return self.web.page(POST_URL, page)

    def _metadata(self, request):
        return {"client": {"isUserLoggedIn": self._account.knows(request)}}


def feed_page(posts: list[str]) -> str:
    return f'<!doctype html><title>Feed</title><main><div role="list">{"".join(posts)}</div></main>'


def post(author: str, text: str, *, header: str = "", age: str = "3h •") -> str:
    """`header` says why the post is shown; `age` is where "Promoted" stands."""
    return (
        f'<div role="listitem" style="min-height: 400px"><p>{header}</p>'
        f'<button aria-label="Open control menu for post by {author}">…</button>'
        f'<a href="{WWW}/in/{author.lower()}/?trk=feed"><p>{author}</p><p>{age}</p></a>'
        f'<p><span data-testid="expandable-text-box">{escape(text)}</span></p>'
        '<a href="/feed/"><span>1,204 reactions</span></a> '
        '<div role="button"><span>5 comments</span></div></div>'
    )


def post_page(editor: str, comments: tuple[str, ...] = ("Lovely.",)) -> str:
    """Quill belongs to the older layout, and Tiptap to the present one."""
    if editor == "quill":
        box = (
            '<form class="comments-comment-box__form"><div class="comments-comment-box__editor"></div></form>'
        )
        comment = '<article><span class="comments-comment-item__main-content">{}</span></article>'
    else:
        box = '<div data-testid="ui-core-tiptap-text-editor-wrapper"></div>'
        comment = (
            '<p componentkey="replaceableComment_1"><span data-testid="expandable-text-box">{}</span></p>'
        )
    shown = "".join(comment.format(escape(text)) for text in comments)
    return (
        f"<!doctype html><title>Post</title><main><p>Tea is ready.</p>{box}<section>{shown}</section></main>"
    )
