from contextlib import closing
from dataclasses import replace

from otto_dsl.browser import wear
from otto_dsl.browser.session import Session


def test_a_worn_browser_is_replaced_between_uses_and_keeps_its_login(
    launch_options, tmp_path, web, deadline, monkeypatch
):
    monkeypatch.setattr(wear, "USES_OF_A_BROWSER", 1)
    monkeypatch.setattr(wear, "_SHORT_USE_SECONDS", 0)
    url = web.page("https://shop.test/", "<p>Hello", headers={"set-cookie": "login=ada"})
    with closing(Session(replace(launch_options, profile=tmp_path / "profile"))) as session:
        with closing(session.open_tab(deadline)) as tab:
            tab.navigate(url, deadline)
            tab.run_script("localStorage.basket = 'teapot'", None, deadline)
            first = session.browser_pid
            session.open_tab(deadline).close()
            assert session.browser_pid == first
        with closing(session.open_tab(deadline)) as tab:
            tab.navigate(url, deadline)
            assert session.browser_pid != first
            assert web.requests_to(url)[-1].cookies == {"login": "ada"}
            assert tab.read_storage("basket", deadline) == "teapot"
