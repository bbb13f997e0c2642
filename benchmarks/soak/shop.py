"""The server's side of the soak, and what each run must end with."""

from __future__ import annotations

import random
from collections import Counter
from pathlib import Path

from tests.support.web import Reply, Request, Web

FLOWS = ("order", "counter", "list", "search", "note")
REFUSED = "refused"
CLICKS = 5
PAGES = 3
ROWS_A_PAGE = 10
MAX_DELAY_SECONDS = 0.2

_PAGE = """<!doctype html><meta charset="utf-8"><title>Soak</title><link rel="icon" href="data:,">
<div id="banner" hidden style="height: 40px; background: gold">Offer of the day</div>
<main><div id="app"></div></main>
<div id="veil" hidden style="position: fixed; inset: 0; background: #0008"></div>
<script src="/soak/unruly.js"></script>"""


class Shop:
    def __init__(self, web: Web, origin: str) -> None:
        self._web = web
        self._origin = origin
        self._orders: Counter[int] = Counter()
        self._strays: Counter[int] = Counter()
        web.script("*/soak/unruly.js", Path(__file__).with_name("unruly.js").read_bytes())
        web.route("*/soak/page", lambda request: self._late(request, _PAGE))
        web.route("*/soak/rows", self._rows)
        web.route("*/soak/order", self._order)
        web.route("*/soak/find", lambda request: self._late(request, [f"For {request.query['q']}"]))
        web.route("*/soak/note", self._note)
        web.route("*/soak/receipt", lambda request: self._late(request, f"<h1>{request.query['for']}</h1>"))
        web.route("*/soak/stray", lambda request: self._strays.update([int(request.query["run"])]))

    def url(self, run: int) -> str:
        return f"{self._origin}/soak/page?flow={flow_of(run)}&run={run}&page=1"

    def is_right(self, run: int, result: object) -> bool:
        """The right result, with one order at most and no click on anything else."""
        flow = flow_of(run)
        expected = {
            "order": f"{name_of(run)}-Large-True",
            "counter": str(CLICKS),
            "list": [title for page in range(1, PAGES + 1) for title in _titles(run, page)],
            "search": [f"For {name_of(run)}"],
            "note": REFUSED if _refusal_of(run) else "saved",
        }
        orders = flow == "order" or (flow == "note" and not _refusal_of(run))
        return result == expected[flow] and self._orders[run] == orders and not self._strays[run]

    def forget(self) -> None:
        self._orders.clear()
        self._strays.clear()
        self._web.requests.clear()

    def _rows(self, request: Request) -> object:
        run, page = int(request.query["run"]), int(request.query["page"])
        following = f"/soak/page?flow=list&run={run}&page={page + 1}" if page < PAGES else None
        return self._late(request, {"titles": _titles(run, page), "next": following})

    def _order(self, request: Request) -> object:
        run, order = int(request.query["run"]), request.json
        self._orders[run] += 1
        return self._late(
            request, f"/soak/receipt?run={run}&for={order['name']}-{order['size']}-{order['gift']}"
        )

    def _note(self, request: Request) -> object:
        run = int(request.query["run"])
        refusal = _refusal_of(run)
        self._orders[run] += not refusal and request.json["note"] == name_of(run)
        return self._late(request, refusal or {"id": run})

    def _late(self, request: Request, answer: object) -> object:
        self._web.pause(random.Random(f"{request.path}{request.query}").uniform(0, MAX_DELAY_SECONDS))
        return answer


def flow_of(run: int) -> str:
    return FLOWS[run % len(FLOWS)]


def name_of(run: int) -> str:
    return f"Customer{run}"


def _refusal_of(run: int) -> Reply | None:
    """A third of the notes are refused: by the status, or in the body of a 200."""
    refusals = [Reply({"message": "Too late"}, 422), Reply({"errors": [{"message": "Too late"}]})]
    return random.Random(run).choice([*refusals, *[None] * 4])


def _titles(run: int, page: int) -> list[str]:
    return [f"Item {run}.{page}.{row}" for row in range(ROWS_A_PAGE)]
