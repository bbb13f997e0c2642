import os

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


@pytest.mark.parametrize("option", ["--out", "--record"])
def test_a_file_that_cannot_be_written_after_a_commit_says_so_and_invites_no_second(person, web, option):
    web.json("*/post", {"id": 7})
    (person.otto.folder / "full.json").symlink_to("/dev/full")
    error = person.otto.run("- fetch: /post\n  method: POST\n  commit: true", option, "full.json").error
    assert (error["code"], error["committed"], error["retryable"]) == ("file_not_written", True, False)
    assert "No space left" in error["message"]
    assert len(web.requests_to("*/post")) == 1
