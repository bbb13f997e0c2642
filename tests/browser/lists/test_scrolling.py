import pytest

from tests.support.web import Reply

STEP = "extract: .row\nscroll: true"

# Each way of recycling draws rows `first` to `first + 24` of the list, 30 pixels apart.
DRAW = {
    "rewritten in order": "pool.forEach((row, at) => put(row, first + at))",
    "moved round": "for (let n = first; n < first + 25; n++) put(pool[n % 25], n)",
    "made again": "room.replaceChildren(...pool.map((row, at) => put(row.cloneNode(), first + at)))",
}


def recycling(draw, count=1000, text="`Item ${n}`", listen="box.onscroll = draw"):
    return f"""<h1 style=height:900px>Title</h1>
      <div id=box style="height:400px;overflow:auto">
        <div id=room style="position:relative;height:{count * 30}px">
      </div></div><script>
      const pool = Array.from({{length: 25}}, () => room.appendChild(document.createElement('div')))
      const put = (row, n) => Object.assign(row, {{
        className: 'row', textContent: {text}, style: `position:absolute;height:30px;top:${{n * 30}}px`}})
      function draw() {{
        const first = Math.max(0, Math.min(Math.floor(box.scrollTop / 30) - 3, {count} - 25)); {draw}
      }}
      {listen}; draw()</script>"""


def feed(load, footer=""):
    """Ten rows more each time that the end comes into view, up to 50."""
    return f"""<div id=list></div><div id=end style=height:1px></div>{footer}<script>
      let count = 0, busy = false
      const add = () => {{ for (let n = 0; n < 10; n++) list.insertAdjacentHTML(
        'beforeend', `<div class=row style=height:150px>Item ${{count++}}</div>`) }}
      const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
      new IntersectionObserver(async ([seen]) => {{
        if (!seen.isIntersecting || busy || count >= 50) return
        busy = true; {load}; add(); busy = false
      }}).observe(end)
      add()</script>"""


def items(count):
    return [f"Item {n}" for n in range(count)]


@pytest.mark.parametrize("draw", DRAW)
def test_a_thousand_recycled_rows_come_whole_and_in_order(extract, draw):
    assert extract(STEP, recycling(DRAW[draw])) == items(1000)


@pytest.mark.parametrize("draw", DRAW)
def test_rows_that_look_alike_are_each_kept(extract, draw):
    html = recycling(DRAW[draw], 120, "n % 50 == 7 ? 'Odd' : 'Same'")
    assert extract(STEP, html) == ["Odd" if n % 50 == 7 else "Same" for n in range(120)]


def test_a_list_that_redraws_only_once_scrolling_stops_loses_nothing(extract):
    listen = "let timer; box.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 90) }"
    assert extract(STEP, recycling(DRAW["made again"], 120, listen=listen)) == items(120)


def test_a_list_scrolled_half_way_is_read_from_its_start(extract):
    html = recycling(DRAW["moved round"], 200, listen="box.onscroll = draw; box.scrollTop = 3000")
    assert extract(STEP, html) == items(200)


def test_a_feed_above_a_tall_footer_is_read_to_its_end(extract):
    assert extract(STEP, feed("await after(50)", "<footer style=height:3000px></footer>")) == items(50)


def test_a_feed_that_drops_its_oldest_rows_is_read_whole(extract):
    assert extract(STEP, feed("while (list.children.length > 12) list.firstChild.remove()")) == items(50)


def test_a_slow_request_is_not_the_end_of_the_feed(extract, web):
    web.route("https://shop.test/more", lambda request: web.pause(1.2))
    assert extract(STEP, feed("if (count == 40) await fetch('/more')")) == items(50)


def test_a_spinner_is_not_the_end_of_the_feed(extract):
    load = (
        "end.className = end.textContent = 'loading'; await after(count == 40 ? 1200 : 0);"
        " end.textContent = ''"
    )
    assert extract(STEP, feed(load)) == items(50)


def test_a_feed_that_breaks_is_an_error_with_the_rows_so_far(failure, web):
    web.page("https://shop.test/more", "", status=500)
    error = failure(STEP, feed("if (count == 20 && !(await fetch('/more')).ok) return"), timeout="20s")
    assert (error.code, error.details["partial"]) == ("incomplete_list", items(20))


def test_values_that_fill_in_only_in_view_are_all_read(extract):
    html = f"""{"<div class=row style=height:200px><b>Tea</b> <i></i></div>" * 20}<script>
      const watcher = new IntersectionObserver((all) => all.forEach(({{target, isIntersecting}}) => {{
        if (isIntersecting) target.lastChild.textContent = [...document.body.children].indexOf(target) }}))
      document.querySelectorAll('.row').forEach((row) => watcher.observe(row))</script>"""
    rows = extract(f"{STEP}\nfields: {{name: b, place: {{css: i, type: number}}}}", html)
    assert [row["place"] for row in rows] == list(range(20))


@pytest.mark.parametrize(("option", "count"), [("limit: 25", 25), ("maxPages: 2", 20)])
def test_scrolling_stops_when_told(extract, run, option, count):
    assert extract(f"{STEP}\n{option}", feed("await after(20)")) == items(count)
    assert run.warnings == []


def test_an_endless_feed_is_a_failure_that_keeps_the_rows(failure, monkeypatch):
    monkeypatch.setattr("otto_dsl.steps.row_pipeline.DEFAULT_MAX_PAGES", 3)
    error = failure(STEP, feed("await after(20)"), timeout="20s")
    assert (error.code, error.details["partial"]) == ("incomplete_list", items(30))


def test_a_feed_goes_on_once_a_busy_site_allows_it(extract, web):
    replies = [Reply({}), Reply({}, 429, {"retry-after": "0"})]
    web.route("https://shop.test/more", lambda request: replies.pop())
    assert extract(STEP, feed("if (count == 20 && !(await fetch('/more')).ok) return busy = false")) == items(
        50
    )


def test_a_feed_that_looks_at_its_scroll_position_on_a_timer_is_read_whole(extract):
    html = (
        feed("return")
        + """<script>setInterval(() => {
      if (count < 50 && scrollY + innerHeight > document.body.scrollHeight - 50) add() }, 400)</script>"""
    )
    assert extract(STEP, html) == items(50)


def test_a_field_that_no_row_of_the_harvest_has_is_an_error(failure):
    error = failure(f"{STEP}\nfields: {{name: b, price: i}}", "<p class=row><b>Tea</b>", timeout="20s")
    assert error.details["field"] == "price"


def test_each_page_can_be_scrolled(extract, web):
    listing = recycling(DRAW["moved round"], 60, "`Item ${n + (location.search ? 60 : 0)}`")
    web.route(
        "https://shop.test/list", lambda request: listing + ("" if request.query else "<a href=?2=2>Next</a>")
    )
    assert extract(f"{STEP}\nnext: {{text: Next}}") == items(120)


def test_a_recycling_list_that_grows_once_scrolling_has_stopped_for_300_ms_is_read_whole(extract):
    # The 20 ms more stand for the frame in which the browser tells of the scroll.
    listen = """let timer, seen, rows = 120
      const grow = () => { if (box.scrollTop > 3000) { rows = 150; room.style.height = '4500px' } }
      box.onscroll = () => {
        if (seen === box.scrollTop) return
        seen = box.scrollTop; draw(); clearTimeout(timer); timer = setTimeout(grow, 320)
      }"""
    html = recycling(DRAW["made again"], 120, listen=listen).replace("120 - 25", "rows - 25")
    assert extract(STEP, html) == items(150)
