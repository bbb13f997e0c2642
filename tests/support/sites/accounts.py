"""Signing in, and taking writes, as the modelled sites share them."""

from collections.abc import Callable
from typing import Any

from tests.support.web import Reply, Request, redirect

# Makes a post's page show a comment at once, whatever the server will say.
HOPEFUL = "<script>window.hopeful = true</script>"


class Account:
    """Signed in from the start, or else once the button on the login page has been clicked."""

    def __init__(self, web, login_url: str, home: str, *, signed_in: bool) -> None:
        self._signed_in = signed_in
        cookie = {"set-cookie": "session=open-sesame-0123456789; Path=/; Secure; HttpOnly"}
        web.page(
            login_url,
            '<!doctype html><title>Log in</title><form method="post"><button>Log in</button></form>',
        )
        web.route(login_url, lambda request: redirect(home, 303, cookie), method="POST")

    def knows(self, request: Request) -> bool:
        return self._signed_in or "session" in request.cookies


class Inbox:
    """A route that takes comments. Set `answer` to make it slow, refuse, or drop the connection."""

    def __init__(self) -> None:
        self.received: list[str] = []
        self.answer: Callable[[], Any] = lambda: {"accepted": True}

    def __call__(self, request: Request) -> Any:
        self.received.append(request.json["text"])
        return self.answer()


def refusal() -> Reply:
    return Reply({"error": "You are doing that too much."}, 403)
