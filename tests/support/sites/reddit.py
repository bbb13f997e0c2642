"""Reddit: its JSON, and a post's page with a real Lexical editor."""

from html import escape

from tests.support.sites import script
from tests.support.sites.accounts import Account, Inbox
from tests.support.web import Reply

WWW = "https://www.reddit.com"
POST_URL = f"{WWW}/r/tea/comments/p1/first_flush/"
NOON = 1767614400  # 2026-01-05T12:00:00Z


class Reddit:
    """Every feed holds `posts` posts, p1 and on, `per_page` at a time."""

    def __init__(self, web, *, posts: int = 30, per_page: int = 25, signed_in: bool = True) -> None:
        self.web = web
        self.posts = posts
        self.per_page = per_page
        self.comments = Inbox()
        self._account = Account(web, f"{WWW}/login/", WWW, signed_in=signed_in)
        web.page(WWW, "<!doctype html><title>Reddit</title><h1>Reddit</h1>")
        web.route(f"{WWW}/*.json", self._feed)
        web.route(f"{WWW}/comments/*.json", self._thread)
        web.route(f"{WWW}/api/me.json", self._me)
        web.json(f"{WWW}/user/*/about.json", {"message": "Not Found", "error": 404}, 404)
        web.json(f"{WWW}/user/ada/about.json", user("ada"))
        web.route(f"{WWW}/svc/shreddit/*/create-comment", self.comments)

    def serve_post(self, editors, html: str | None = None, url: str = POST_URL) -> str:
        """A post's page, ours or a capture, with a composer that works."""
        return self.web.page(
            url, (html or post_page()) + editors.script("lexical", WWW) + script("reddit_post.js")
        )

    def _me(self, request):
        if not self._account.knows(request):
            return Reply({"message": "Forbidden", "error": 403}, 403)
        return user("me", modhash="modhash-0123456789abcdef")

    def _feed(self, request):
        first = int(request.query.get("after", "t3_p0").removeprefix("t3_p")) + 1
        last = min(first + min(self.per_page, int(request.query["limit"])) - 1, self.posts)
        after = f"t3_p{last}" if last < self.posts else None
        return listing([post(f"p{number}") for number in range(first, last + 1)], after)

    def _thread(self, request):
        post_id = request.path.split("/")[-1].removesuffix(".json")
        reply = comment("c2", post_id, parent="c1", depth=1)
        more = {"kind": "more", "data": {"id": "c3", "count": 4, "children": ["c3"]}}
        return thread(post_id, [comment("c1", post_id, replies=[reply, more]), more])


def listing(children: list[dict], after: str | None = None) -> dict:
    return {"kind": "Listing", "data": {"after": after, "children": children}}


def thread(post_id: str, comments: list[dict]) -> list[dict]:
    return [listing([post(post_id)]), listing(comments)]


def post(post_id: str) -> dict:
    data = {
        "id": post_id,
        "title": f"Tea & biscuits, part {post_id}",
        "permalink": f"/r/tea/comments/{post_id}/first_flush/",
        "selftext": "Milk first?",
        "subreddit": "tea",
        "num_comments": 10,
    }
    return {"kind": "t3", "data": {**data, **_written_by("ada"), "edited": NOON + 60}}


def comment(comment_id: str, post_id: str, *, parent: str | None = None, depth: int = 0, replies=()) -> dict:
    data = {
        "id": comment_id,
        "link_id": f"t3_{post_id}",
        "parent_id": f"t1_{parent}" if parent else f"t3_{post_id}",
        "body": f"Comment {comment_id} on {post_id}",
        "depth": depth,
        "replies": listing(list(replies)) if replies else "",
    }
    return {"kind": "t1", "data": {**data, **_written_by("bo"), "edited": False}}


def user(name: str, **more) -> dict:
    karma = {"link_karma": 5, "comment_karma": 7, "total_karma": 12}
    profile = {"title": name.title(), "public_description": "Drinks tea.", "subscribers": 3}
    data = {"id": f"{name}1", "name": name, "created_utc": NOON, "verified": True, "subreddit": profile}
    return {"kind": "t2", "data": {**data, **karma, **more}}


def _written_by(name: str) -> dict:
    return {"author": name, "author_fullname": f"t2_{name}1", "created_utc": NOON, "score": 7}


def post_page(comments: tuple[str, ...] = ("Lovely.",), *, older_layout: bool = False) -> str:
    """The post's own composer is far down the page, and every comment has another, for replies."""
    shown = "".join(
        f'<shreddit-comment thingid="t1_c{number}"><div slot="comment"><p>{escape(text)}</p></div>'
        f"{_composer(f'parent-id=t1_c{number}')}</shreddit-comment>"
        for number, text in enumerate(comments)
    )
    return (
        "<!doctype html><title>First flush</title><main><h1>First flush</h1>"
        '<button name="comments-action-button">Comments</button><div style="height: 3000px"></div>'
        f"{_composer(has_trigger=not older_layout)}"
        f'<shreddit-comment-tree><div id="next-comment"></div>{shown}</shreddit-comment-tree></main>'
    )


def _composer(attributes: str = "", has_trigger: bool = True) -> str:
    trigger = "<faceplate-textarea-input>Add your reply</faceplate-textarea-input>" if has_trigger else ""
    return (
        f"<comment-composer-host {attributes}>{trigger}"
        '<faceplate-form action="/svc/shreddit/t3_p1/create-comment"><shreddit-composer>'
        '<div role="textbox" contenteditable="true"></div><button slot="submit-button">Comment</button>'
        "</shreddit-composer></faceplate-form></comment-composer-host>"
    )
