import pytest

from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.core.deadline import Deadline
from otto_dsl.steps.verbs.browser_data import read_cookie, read_storage, read_variable

STRICT = {"content-security-policy": "default-src 'none'; require-trusted-types-for 'script'"}


def test_the_runtime_and_scripts_work_under_the_strictest_policy(tab, show, script, deadline):
    show("<title>Strict</title>", STRICT)
    assert tab.location(deadline) == {"url": "https://shop.test/", "title": "Strict"}
    assert script("await new Promise(setTimeout); return args.a + 1", {"a": 1}) == 2


def test_the_page_sees_nothing_of_the_runtime(tab, show, script, deadline):
    show()
    tab.location(deadline)
    read_variable(tab, "name", deadline)
    assert (
        script("return Reflect.ownKeys(window).map(String).filter((name) => /\\botto|^\\$/.test(name))") == []
    )


def test_half_a_surrogate_pair_gets_an_answer_in_every_direction(tab, show, script, fails, deadline):
    show("<script>document.title = 'a😀'.slice(0, 2)</script>")
    assert tab.location(deadline)["title"] == "a\ufffd"
    assert script("return [args.length, args, '\\\\ud83d', '\ud83d']", "\ud83d") == [
        1,
        "\ufffd",
        "\\ud83d",
        "\ufffd",
    ]
    with fails("script_failed"):
        script("throw new Error(document.title)")


def test_a_large_result_arrives_whole(show, script):
    show()
    assert script("return Array.from({length: 50000}, (_, n) => `é😀${n}`)") == [
        f"é😀{n}" for n in range(50000)
    ]


@pytest.mark.parametrize(
    ("body", "said"), [("missing()", "missing is not defined"), ("return (", "SyntaxError")]
)
def test_a_broken_script_says_why(show, script, fails, body, said):
    show()
    with fails("script_failed") as error:
        script(body)
    assert said in error.value.message


def test_a_navigation_cuts_a_call_off(show, script):
    show()
    with pytest.raises(DocumentChanged):
        script("location.reload(); await new Promise(() => {})")


def test_a_call_that_never_answers_ends_at_its_deadline(tab, show, script, fails):
    show()
    with fails("command_timed_out"):
        tab.run_script("await new Promise(() => {})", None, Deadline(0.2))
    assert script("return 1") == 1


def test_the_runtime_works_in_a_frame_of_another_site(tab, web, show, script, deadline):
    web.page("https://other.test/", "<title>Inside</title>")
    show(
        "<script>loaded = new Promise((done) => (onload = done))</script><iframe src=https://other.test/></iframe>"
    )
    script("await loaded")
    (frame,) = set(tab.window.frames) - {tab.context}
    assert tab.call("document.address", deadline=deadline, context=frame)["title"] == "Inside"
    script("document.querySelector('iframe').remove()")
    with pytest.raises(DocumentChanged):
        tab.call("document.address", deadline=deadline, context=frame)


def test_cookies_storage_and_variables_are_read(tab, show, deadline):
    page = "<script>localStorage.mine = 'kept'; app = {users: [{'first name': 'Ada'}]}</script>"
    show(page, {"set-cookie": "id=7; HttpOnly"})
    assert [read_cookie(tab, name, deadline) for name in ("id", "other")] == ["7", None]
    assert [read_storage(tab, key, deadline) for key in ("mine", "other")] == ["kept", None]
    assert read_variable(tab, "app.users[0]['first name']", deadline) == "Ada"
    assert read_variable(tab, "app.none.at.all", deadline) is None


def test_a_closed_tab_refuses_calls(tab, fails, deadline):
    tab.close()
    with fails("tab_closed"):
        tab.location(deadline)
