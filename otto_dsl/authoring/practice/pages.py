"""The practice site's answer to each request."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader

from otto_dsl.authoring.practice import shop
from otto_dsl.authoring.practice.pdf import pdf_of

ACCOUNT_COOKIE = "practice_account"

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_FOLDER / "templates"), autoescape=True, trim_blocks=True)
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_A_YEAR = 365 * 24 * 3600


@dataclass
class Request:
    method: str
    path: str
    values: dict[str, str]  # of the query or the form
    account: str | None

    def number(self, name: str, default: int) -> int:
        try:
            return int(self.values.get(name, default))
        except ValueError:
            return default


@dataclass
class Reply:
    body: bytes = b""
    type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Pages:
    """`messages` holds what the contact form has sent."""

    def __init__(self, today: date) -> None:
        self.messages: list[dict[str, str]] = []
        self._invoices = shop.invoices(today)
        self._routes: dict[str, Callable[[Request], Reply]] = {
            "GET /": lambda request: _page("home", request),
            "GET /plants": _plants,
            "GET /stock": lambda request: _page("stock", request, **_one_page(shop.PLANTS, 15, request)),
            "GET /diary": lambda request: _page("diary", request),
            "GET /api/notes": _notes,
            "GET /contact": lambda request: _page("contact", request),
            "POST /api/messages": self._receive_message,
            "GET /login": lambda request: _page("login", request),
            "POST /login": _sign_in,
            "POST /logout": lambda request: _redirect("/", f"{ACCOUNT_COOKIE}=; Path=/; Max-Age=0"),
            "GET /invoices": self._invoice_list,
            **{f"GET /invoices/{invoice.number}.pdf": self._invoice_file for invoice in self._invoices},
            **{f"GET {plant.path}": _plant for plant in shop.PLANTS},
            **{f"GET /static/{file.name}": _static for file in (_FOLDER / "static").iterdir()},
        }

    def answer(self, request: Request) -> Reply:
        if request.path.startswith("/invoices") and not request.account:
            return _redirect("/login")
        route = self._routes.get(f"{request.method} {request.path}")
        return route(request) if route else _page("missing", request, status=404)

    def _receive_message(self, request: Request) -> Reply:
        self.messages.append(request.values)
        return _json({"reference": f"M-{1000 + len(self.messages)}"})

    def _invoice_list(self, request: Request) -> Reply:
        return _page("invoices", request, invoices=self._invoices)

    def _invoice_file(self, request: Request) -> Reply:
        invoice = next(each for each in self._invoices if each.number in request.path)
        lines = [
            f"Practice Plants: invoice {invoice.number}",
            f"Date: {invoice.issued}",
            f"{invoice.quantity} x {invoice.plant.name}",
            f"Total: ${invoice.total:.2f}",
        ]
        attachment = {"Content-Disposition": f'attachment; filename="{invoice.number}.pdf"'}
        return Reply(pdf_of(lines), "application/pdf", headers=attachment)


def _plants(request: Request) -> Reply:
    words = request.values.get("q", "")
    return _page("plants", request, words=words, **_one_page(shop.search(words), 8, request))


def _plant(request: Request) -> Reply:
    return _page("plant", request, plant=next(each for each in shop.PLANTS if each.path == request.path))


def _one_page(plants: list[shop.Plant], size: int, request: Request) -> dict[str, Any]:
    pages = max(1, math.ceil(len(plants) / size))
    page = min(max(request.number("page", 1), 1), pages)
    return {
        "plants": plants[(page - 1) * size : page * size],
        "total": len(plants),
        "page": page,
        "pages": pages,
    }


def _notes(request: Request) -> Reply:
    start = max(request.number("from", 0), 0)
    end = start + 15
    return _json({"notes": shop.NOTES[start:end], "next": end if end < len(shop.NOTES) else None})


def _sign_in(request: Request) -> Reply:
    name = quote(request.values.get("username", "").strip()[:40], safe="")
    return _redirect(
        "/invoices", f"{ACCOUNT_COOKIE}={name}; Path=/; Max-Age={_A_YEAR}; HttpOnly; SameSite=Lax"
    )


def _static(request: Request) -> Reply:
    file = _FOLDER / request.path.lstrip("/")
    return Reply(file.read_bytes(), _STATIC_TYPES[file.suffix], headers={"Cache-Control": "max-age=600"})


def _page(name: str, request: Request, status: int = 200, **names: Any) -> Reply:
    return Reply(
        _TEMPLATES.get_template(f"{name}.html").render(request=request, **names).encode(), status=status
    )


def _json(data: Any) -> Reply:
    return Reply(json.dumps(data).encode(), "application/json")


def _redirect(path: str, cookie: str | None = None) -> Reply:
    return Reply(status=303, headers={"Location": path, **({"Set-Cookie": cookie} if cookie else {})})
