"""Record the bundled commands' checks again, from the practice site and the models in tests/support/sites.

python -m scripts.record_site_checks [SITE ...]
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from otto_dsl.authoring.practice.server import DEFAULT_PORT, SITE, PracticeSite
from tests.support.cli import Otto
from tests.support.server import Server
from tests.support.sites import checked
from tests.support.sites.synapse import Synapse

_RULES = "--host-resolver-rules="
_SIGN_IN = "- fetch: /login\n  form: {username: Ada}"


def main(sites: list[str]) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        practice, server = stack.enter_context(PracticeSite()), Server()
        stack.callback(server.stop)
        # The recordings must name the usual port, which a running demo may hold.
        moved = f"{_RULES}MAP {SITE}:{DEFAULT_PORT} 127.0.0.1:{practice.port}, "
        flags = [flag.replace(_RULES, moved).replace(f", EXCLUDE {SITE}", "") for flag in server.browser_args]
        otto = Otto(folder / "home", folder, tuple(flags))
        stack.callback(otto.stop)
        for site in sites:
            if site == SITE:
                assert otto.run(_SIGN_IN, site=SITE).value
                _record(otto, site, checked.PRACTICE)
                continue
            _record(otto, site, checked.SITES[site](server.reset()))
            if site == "reddit.com":
                synapse = Synapse(folder)
                stack.callback(synapse.stop)
                _record(otto, site, checked.reddit_chat(server.reset(), synapse))


def _record(otto: Otto, site: str, commands: checked.Inputs) -> None:
    for command, inputs in commands.items():
        pairs = [f"{name}={value}" for name, value in inputs.items()]
        answer = otto("check", "--add", "--update", "--commit", site, command, *pairs).envelope
        # A warning would say that the replay is not the live run.
        if problem := answer["error"] or answer["warnings"]:
            sys.exit(f"{site} {command}: {problem}")
        print(site, command)


if __name__ == "__main__":
    main(sys.argv[1:] or [SITE, *checked.SITES])
