import time

import pytest

from tests.support.web import Reply, redirect

STEP = "extract: .row\nnext: .next"
NINE = [f"Item {n}" for n in range(1, 10)]


def rows_of(page):
    return "".join(f"<p class=row>Item {n}</p>" for n in range(page * 3 - 2, page * 3 + 1))


def serve_links(web, last=3, after_last="", extra=""):
    def page(request):
        number = int(request.query.get("page", 1))
        link = f"<a class=next href=?page={number + 1}>Next</a>" if number < last else after_last
        return f"{extra}{link}{rows_of(number)}{link}"

    web.route("https://shop.test/list", page)


def in_place(on_click, control="<button class=next>Next</button>"):
    """A list of three pages. `on_click` has `page`, already counted up, and `html(page)`."""
    return f"""<div id=list>{rows_of(1)}</div>{control}<script>
      let page = 1
      const next = document.querySelector('.next')
      const items = (page) => [2, 1, 0].map((back) => `Item ${{page * 3 - back}}`)
      const html = (page) => items(page).map((item) => `<p class=row>${{item}}</p>`).join('')
      const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
      next.onclick = async (event) => {{ event.preventDefault(); page++; {on_click};
        if (page == 3) next.remove() }}
    </script>"""


@pytest.mark.parametrize(
    "after_last",
    [
        "",
        "<a class='next disabled' href=#>Next</a>",
        "<button class=next disabled>Next</button>",
        "<a class=next href=?page=1>Next</a>",
        "<a class=next href=?page=3>Next</a>",
    ],
    ids=["absent", "looks disabled", "disabled", "back to the first", "to itself"],
)
def test_links_are_followed_to_the_last_page(extract, web, after_last):
    serve_links(web, after_last=after_last)
    assert extract(STEP) == NINE


def test_a_link_is_followed_under_an_overlay_on_a_page_with_scripts(extract, web):
    serve_links(web, extra="<script></script><div style='position:fixed;inset:0'></div>")
    assert extract(STEP) == NINE


@pytest.mark.parametrize(
    ("option", "count"),
    [
        ("limit: 4", 4),
        ("maxPages: 2", 6),
        ("until: {text: Item 5}", 6),
        ("until: ${{ item == 'Item 4' }}", 6),
    ],
)
def test_no_page_is_loaded_past_what_was_asked_for(extract, web, run, option, count):
    serve_links(web)
    assert extract(f"{STEP}\n{option}") == NINE[:count]
    assert len(web.requests_to("https://shop.test/list")) == 2
    assert run.warnings == []


def test_the_default_limit_is_a_failure_that_keeps_the_rows(failure, web, monkeypatch):
    monkeypatch.setattr("otto_dsl.steps.row_pipeline.DEFAULT_MAX_PAGES", 2)
    serve_links(web)
    error = failure(STEP, timeout="20s")
    assert (error.code, error.details["partial"]) == ("incomplete_list", NINE[:6])
    assert "maxPages" in error.hint


@pytest.mark.parametrize(
    "on_click",
    [
        "await after(150); list.innerHTML = html(page)",
        "list.innerHTML = ''; await after(100); list.innerHTML = html(page)",
        "await after(50); list.insertAdjacentHTML('beforeend', html(page))",
        "list.innerHTML += html(page)",
        "for (const [at, item] of items(page).entries()) { await after(40);"
        " list.children[at].textContent = item }",
        "list.innerHTML = ''; for (const item of items(page)) { await after(60);"
        " list.innerHTML += `<p class=row>${item}` }",
        "list.insertAdjacentHTML('beforeend', html(page));"
        " while (list.children.length > 4) list.firstChild.remove()",
        "next.disabled = true; list.innerHTML = html(page); await after(100); next.disabled = false",
    ],
    ids=[
        "replaced late",
        "cleared first",
        "load more",
        "load more, all redrawn",
        "rewritten a row at a time",
        "drawn a row at a time",
        "oldest rows dropped",
        "button enabled late",
    ],
)
def test_a_list_that_pages_in_place_gives_each_row_once(extract, on_click):
    assert extract(STEP, in_place(on_click)) == NINE


def test_a_link_that_the_page_handles_itself_is_not_loaded(extract, web):
    html = in_place("list.innerHTML = html(page)", "<a class=next href=/unfiltered>Next</a>")
    assert extract(STEP, html) == NINE
    assert web.requests_to("https://shop.test/unfiltered") == []


def test_a_clock_in_the_old_page_is_not_taken_for_the_new_one(extract):
    tick = "<script>setInterval(() => [...list.children].forEach((p) => p.title = Date.now()), 30)</script>"
    html = in_place("await after(250); list.innerHTML = html(page)") + tick
    rows = extract(f"{STEP}\nfields: {{name: {{}}, time: {{attr: title, default: null}}}}", html)
    assert [row["name"] for row in rows] == NINE


def test_a_slow_request_is_waited_for_and_a_dead_button_ends_the_list(extract, web):
    web.route("https://shop.test/more", lambda request: web.pause(0.9) or rows_of(2))
    html = in_place("if (page > 2) return; list.innerHTML = await (await fetch('/more')).text()")
    assert extract(STEP, html) == NINE[:6]


MORE = "if (!(await fetch('/more?page=' + page)).ok) return page--; list.innerHTML = html(page)"


@pytest.mark.parametrize("reply", [Reply("", 500), Reply("", 400), Reply({"errors": [{"message": "Busy"}]})])
def test_a_failed_request_for_more_is_not_the_end_of_the_list(failure, web, reply):
    web.route("https://shop.test/more", lambda request: reply)
    error = failure(STEP, in_place("await fetch('/more')"), timeout="20s")
    assert (error.code, error.details["partial"]) == ("incomplete_list", NINE[:3])


def test_a_page_that_says_that_it_could_not_load_is_not_the_end_of_the_list(failure, web):
    error = failure(STEP, in_place("document.body.append('Could not load more.')"), timeout="20s")
    assert (error.code, "Could not load more." in error.message) == ("incomplete_list", True)


def test_a_404_for_the_page_after_the_last_ends_the_list(extract, web):
    web.route("https://shop.test/more?page=2", lambda request: {})
    assert extract(STEP, in_place(MORE)) == NINE[:6]


def refuse_once(web, url, then, pause="1"):
    times = []

    def answer(request):
        times.append(time.monotonic())
        return then if times[1:] else Reply("Slow down", 429, {"retry-after": pause})

    web.route(url, answer)
    return times


def test_a_busy_site_is_asked_again_no_sooner_than_it_says(extract, web):
    serve_links(web)
    times = refuse_once(web, "https://shop.test/list?page=3", rows_of(3))
    assert extract(STEP) == NINE
    assert times[1] - times[0] >= 1


def test_a_button_is_clicked_again_once_a_busy_site_allows_it(extract, web):
    web.json("https://shop.test/more", {})
    refuse_once(web, "https://shop.test/more?page=2", {}, "0")
    assert extract(STEP, in_place(MORE)) == NINE


def test_a_page_that_skips_what_it_was_refused_is_a_failure(failure, web):
    web.json("https://shop.test/more", {})
    refuse_once(web, "https://shop.test/more?page=2", {}, "0")
    assert failure(STEP, in_place(MORE.replace("page--", "")), timeout="20s").code == "incomplete_list"


def serve_pages(web, contents, last):
    def page(request):
        number = int(request.query.get("page", 1))
        link = f"<a class=next href=?page={number + 1}>Next</a>" if number < last else ""
        content = contents[min(number, len(contents)) - 1]
        return rows_of(content) + link if isinstance(content, int) else content

    web.route("https://shop.test/list", page)


def test_two_pages_with_equal_rows_are_both_kept(extract, web):
    serve_pages(web, [1, 2, 2, 3], last=4)
    assert extract(STEP) == NINE[:6] + NINE[3:]


def test_the_last_page_again_and_again_is_the_end(extract, web):
    serve_pages(web, [1, 2, 3], last=99)
    assert extract(STEP) == NINE


@pytest.mark.parametrize("third", [redirect("/list"), 1])
def test_a_link_onwards_that_leads_back_is_a_failure(failure, web, third):
    serve_pages(web, [1, 2, third, 3], last=4)
    error = failure(STEP, timeout="20s")
    assert (error.code, error.details["partial"]) == ("incomplete_list", NINE[:6])


@pytest.mark.parametrize("when", ["setTimeout(draw, 1200)", "onscroll = draw"])
def test_a_pager_that_is_drawn_late_is_found(extract, web, when):
    link = "<a class=next href=?page=2>Next</a>"
    script = f"<p style=height:200vh><p id=p><script>draw = () => p.innerHTML = '{link}'; {when}</script>"
    serve_pages(web, [rows_of(1) + script, 2], last=2)
    assert extract(STEP) == NINE[:6]


def test_a_later_page_that_fails_keeps_the_rows_so_far(failure, web):
    serve_links(web)
    web.route("https://shop.test/list?page=3", lambda request: Reply("<h1>Oops</h1>", 500))
    error = failure(STEP, timeout="3s")
    assert error.details["partial"] == NINE[:6]


def test_paging_never_leaves_the_site(failure, web):
    error = failure(STEP, f"{rows_of(1)}<a class=next href=https://other.test/>Next</a>", timeout="20s")
    assert (error.code, error.details["partial"]) == ("site_mismatch", NINE[:3])
    assert web.requests_to("https://other.test/") == []


def test_rows_from_a_redirect_off_the_site_are_refused(failure, web):
    web.route("https://shop.test/on", lambda request: redirect("https://other.test/"))
    web.page("https://other.test/", rows_of(2))
    assert (
        failure(STEP, f"{rows_of(1)}<a class=next href=/on>Next</a>", timeout="20s").code == "site_mismatch"
    )


def test_next_links_that_lead_to_different_places_are_ambiguous(failure):
    html = f"{rows_of(1)}<a class=next href=/a>Next</a><a class=next href=/b>Next</a>"
    assert failure(STEP, html, timeout="20s").code == "ambiguous_target"


def test_steps_in_a_field_run_while_their_page_is_there(extract, web):
    serve_links(web, extra="<body onclick='event.target.append(`!`)'>")
    rows = extract(
        f"""{STEP}
fields:
  shouted:
    do:
      - click: ${{{{ item }}}}
      - deep-query: ${{{{ item }}}}
        as: row
      - return: ${{{{ row.text }}}}"""
    )
    assert [row["shouted"] for row in rows] == [f"{item}!" for item in NINE]


def test_a_wrong_next_is_not_the_end_of_a_list_that_clearly_goes_on(failure):
    error = failure(
        "extract: .row\nnext: {text: Next}", f"{rows_of(1)}<a href=?page=2>Next »</a>", timeout="20s"
    )
    assert (error.code, error.details["partial"]) == ("target_not_found", NINE[:3])
    assert "Next »" in error.hint
