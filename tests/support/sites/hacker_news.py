"""Hacker News: numbered stories, among them a job, over several pages."""

HOME = "https://news.ycombinator.com/"
JOB = 3


class HackerNews:
    def __init__(self, web, *, stories: int = 70, per_page: int = 30, signed_in: bool = False) -> None:
        self.stories = stories
        self.per_page = per_page
        self.signed_in = signed_in
        self.slip = 0  # how many stories have moved down a page since the first was served
        web.route(HOME, self._front_page)
        web.page(f"{HOME}login", "<!doctype html><title>Login</title><form><input name=acct></form>")

    def _front_page(self, request) -> str:
        page = int(request.query.get("p", 1))
        first = (page - 1) * self.per_page + 1 - (self.slip if page > 1 else 0)
        numbers = range(first, min(first + self.per_page, self.stories + 1))
        more = f'<a class="morelink" href="?p={page + 1}">More</a>' if numbers[-1] < self.stories else ""
        account = '<a href="logout?goto=news">logout</a>' if self.signed_in else '<a href="login">login</a>'
        return (
            f'<!doctype html><title>Hacker News</title><span class="pagetop">{account}</span>'
            f"<table>{''.join(map(_story, numbers))}</table>{more}"
        )


def _story(number: int) -> str:
    item = f"item?id={1000 + number}"
    details = (
        f'<span class="age" title="2026-01-05T12:00:00 1767614400"><a href="{item}">1 hour ago</a></span>'
    )
    if number != JOB:
        comments = "discuss" if number == 1 else f"{number}&nbsp;comments"
        details = (
            f'<span class="subline"><span class="score">{number * 10} points</span> by '
            f'<a class="hnuser" href="user?id=writer{number}">writer{number}</a> {details} | '
            f'<a href="{item}">{comments}</a></span>'
        )
    link = item if number == 2 else f"https://example.com/{number}"
    return (
        f'<tr class="athing" id="{1000 + number}"><td><span class="rank">{number}.</span></td>'
        f'<td><span class="titleline"><a href="{link}">Story {number}</a></span></td></tr>'
        f'<tr><td></td><td class="subtext">{details}</td></tr>'
    )
