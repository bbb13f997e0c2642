"""A real Matrix homeserver on loopback, and people to chat on it."""

from __future__ import annotations

import base64
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tests.support.web import Reply

CLIENT = "/_matrix/client/v3"
_START_SECONDS = 120


class Synapse:
    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (folder / "key").write_text(f"ed25519 a_t {base64.b64encode(os.urandom(32)).decode().rstrip('=')}")
        (folder / "config.yaml").write_text(json.dumps(_config(self.port)))
        self._log = folder / "log"
        with self._log.open("w") as log:
            command = [sys.executable, "-m", "synapse.app.homeserver", "-c", "config.yaml"]
            self._process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        self._wait_until_ready()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def ask(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> Reply:
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            kept = {
                n: v for n, v in response.getheaders() if n.startswith(("Access-Control", "Content-Type"))
            }
            return Reply(response.read(), response.status, kept)

    def call(self, method: str, path: str, data: Any = None, token: str | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        reply = self.ask(method, CLIENT + path, json.dumps(data or {}).encode(), headers)
        assert reply.status == 200, reply.body
        return json.loads(reply.body)

    def register(self, name: str, account: str | None = None) -> Person:
        account = account or f"t2_{os.urandom(4).hex()}"
        details = {"username": account, "password": "unused", "auth": {"type": "m.login.dummy"}}
        answer = self.call("POST", "/register", details)
        person = Person(self, name, answer["user_id"], answer["access_token"])
        person.call("PUT", f"/profile/{quote(person.id)}/displayname", {"displayname": name})
        return person

    def _wait_until_ready(self) -> None:
        give_up = time.monotonic() + _START_SECONDS
        while self._process.poll() is None and time.monotonic() < give_up:
            with suppress(ConnectionError):
                self.ask("GET", "/_matrix/client/versions", b"", {})
                return
            time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"Synapse did not start:\n{self._log.read_text()}")


@dataclass
class Person:
    server: Synapse
    name: str
    id: str
    token: str

    def call(self, method: str, path: str, data: Any = None) -> Any:
        return self.server.call(method, path, data, self.token)

    def start_room(self, *others: Person) -> str:
        room = self.call("POST", "/createRoom", {"invite": [other.id for other in others]})["room_id"]
        for other in others:
            other.call("POST", f"/rooms/{quote(room)}/join")
        return room

    def say(self, room: str, text: str, more: dict[str, Any] | None = None) -> str:
        path = f"/rooms/{quote(room)}/send/m.room.message/{os.urandom(8).hex()}"
        return self.call("PUT", path, {"msgtype": "m.text", "body": text, **(more or {})})["event_id"]

    def edit(self, room: str, event_id: str, text: str) -> str:
        relation = {"rel_type": "m.replace", "event_id": event_id}
        content = {"msgtype": "m.text", "body": text}
        return self.say(room, f"* {text}", {"m.new_content": content, "m.relates_to": relation})

    def delete(self, room: str, event_id: str) -> None:
        self.call("PUT", f"/rooms/{quote(room)}/redact/{quote(event_id)}/{os.urandom(8).hex()}")

    def set_typing(self, room: str, typing: bool) -> None:
        self.call(
            "PUT", f"/rooms/{quote(room)}/typing/{quote(self.id)}", {"typing": typing, "timeout": 60_000}
        )

    def heard(self, room: str) -> list[str]:
        events = self.call("GET", f"/rooms/{quote(room)}/messages?dir=f&limit=1000")["chunk"]
        return [event["content"]["body"] for event in events if event["type"] == "m.room.message"]

    def invitations(self) -> list[str]:
        return list(self.call("GET", "/sync").get("rooms", {}).get("invite", {}))


def _config(port: int) -> dict[str, Any]:
    free = {"per_second": 10_000, "burst_count": 10_000}
    listener = {
        "port": port,
        "bind_addresses": ["127.0.0.1"],
        "type": "http",
        "resources": [{"names": ["client"]}],
    }
    return {
        "server_name": "reddit.com",
        "report_stats": False,
        "signing_key_path": "key",
        "media_store_path": "media",
        "macaroon_secret_key": "test",
        "listeners": [listener],
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "send_federation": False,
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        "presence": {"enabled": False},
        "push": {"enabled": False},
        "caches": {"sync_response_cache_duration": 0},
        **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation", "rc_joins_per_room"), free),
        "rc_joins": {"local": free, "remote": free},
        "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), free),
    }
