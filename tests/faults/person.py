import os

import psutil

from otto_dsl.browser.process import processes
from tests.support.running import whole_file

WHO_AM_I = "readOnly: true\nsteps:\n  - navigate: /account\n  - extract: p\n    one: true"


class Person:
    """Someone who signs in to shop.test, runs commands there, and never cleans up by hand."""

    def __init__(self, otto, web):
        self.otto = otto
        self._web = web
        self._token = os.urandom(8).hex()

    def sign_in(self):
        cookies = [f"visit={self._token}; HttpOnly", f"account={self._token}; HttpOnly; Max-Age=9999"]
        self._web.page("*/sign-in", "Welcome", headers={"set-cookie": cookies})
        self._web.route(
            "*/account", lambda request: "<p>Of {visit} {account}</p>".format_map(_cookies(request))
        )
        assert self.otto.run("- navigate: /sign-in").envelope["ok"]

    def is_signed_in(self):
        return self.otto.run(WHO_AM_I).value == f"Of {self._token} {self._token}"

    def start(self, text, *arguments):
        self.otto.write("faulty.yaml", whole_file(text))
        return self.otto.start("run", "shop.test", "faulty", "--json", *arguments)

    def processes(self):
        """The service, then the driver, the browser and all that they started."""
        return processes.with_descendants([psutil.Process(self.otto("status").value["pid"])])

    def browser(self):
        return psutil.Process(self.otto("status").value["browserPid"])


def _cookies(request):
    return {"visit": "nobody", "account": "nobody"} | request.cookies
