"""A watch in this process, of a command that needs no browser."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from otto_dsl import Otto
from otto_dsl.watch import history
from otto_dsl.watch.folder import WatchFolder
from tests.support.running import write_text


class Desk:
    """`desk.run(rows)` makes the command give these rows, and runs the watch called "w"."""

    def __init__(self, folder):
        self.path = folder
        self.home = folder / "home"
        self.folder = WatchFolder(str(self.home))
        self.command = folder / "rows.yaml"
        self.otto = Otto(home=self.home, service=False)
        self.watches = self.otto.watches
        self.write("- return: []")

    def write(self, steps, more=""):
        write_text(self.command, f"description: Rows.\nsite: shop.test\n{more}\nsteps:\n{steps}\n")

    def show(self, result, limit=None):
        limited = f"- each: {json.dumps(result)}\n  limit: {limit}"
        self.write(limited if limit else f"- return: {json.dumps(result)}")

    def add(self, name="w", **options):
        return self.watches.add(name, self.command, **options)

    def run(self, result, limit=None):
        self.show(result, limit)
        return self.watches.run("w")

    def set_state(self, name="w", **changes):
        with history.opened(self.folder.history) as opened:
            opened.of(name).update(**changes)

    def state(self, name="w"):
        with history.opened(self.folder.history) as opened:
            return opened.of(name).state


def changes(result):
    """The ids of the rows that were added, changed and removed."""
    changed = [each["row"] for each in result["changed"]]
    return tuple([row["id"] for row in rows] for rows in (result["added"], changed, result["removed"]))


class Webhook:
    """Keeps the JSON that is posted to it. While `status` is not 200, it refuses."""

    TOKEN = "s3cret-t0ken"

    def __init__(self):
        self.messages, self.status = [], 200
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                if hook.status == 200 and len(body) == int(self.headers["content-length"]):
                    hook.messages.append(json.loads(body))
                self.send_response(hook.status)
                self.send_header("content-length", "0")
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.address = f"json://127.0.0.1:{self.port}/{self.TOKEN}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def titles(self):
        return [each["title"].removeprefix("otto watch ") for each in self.messages]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
