import pytest

from otto_dsl.core.errors import CommandError
from tests.support.running import whole_file
from tests.support.server import Server


@pytest.fixture(scope="module")
def untrusted():
    """The browser trusts only the certificate of the shared server."""
    server = Server()
    yield f"https://localhost:{server.port}/"
    server.stop()


@pytest.mark.parametrize("step", ["navigate: URL", "fetch: URL", "click: a"])
def test_an_untrusted_certificate_is_named_with_the_way_to_trust_it(run, web, untrusted, step):
    web.page("*/start", f"<a href={untrusted}>Go</a>")
    steps = f"- navigate: http://localhost:{web.port}/start\n- {step.replace('URL', untrusted)}"
    run.write("visit.yaml", whole_file(steps), site="localhost")
    with pytest.raises(CommandError, match="certificate is not from an authority") as raised:
        run.command("localhost", "visit")
    assert "chrome://certificate-manager" in raised.value.hint
    assert not raised.value.retryable
