"""A changed site never looks like an empty result, and an unfinished page never like a short one."""


def test_no_rows_is_an_error_that_suggests_the_nearest(failure):
    error = failure("extract: .product", "<p class=products>Tea")
    assert error.code == "target_not_found"
    assert error.details["candidates"]
    assert "`empty`" in error.hint


def test_a_field_missing_in_every_row_is_an_error_at_that_field(failure):
    error = failure("extract: p\nfields:\n  name: b\n  price: .price", "<p><b>Tea</b><p><b>Milk</b>")
    assert (error.code, error.details["field"]) == ("target_not_found", "price")
    assert error.source.text.strip() == "price: .price"


def test_a_nested_field_missing_everywhere_is_an_error(failure):
    error = failure("extract: p\nfields: {by: {css: b, all: true, fields: {name: i}}}", "<p><b>Ann</b>")
    assert error.details["field"] == "by.name"


def test_empty_allows_no_rows_only_while_it_holds(extract, failure):
    step = "extract: .row\nempty: {text: No results}"
    assert extract(step, "<p>No results") == []
    assert failure(step, "<p>Something broke").code == "target_not_found"


def test_an_early_no_results_may_give_up_to_the_rows_that_follow(extract):
    html = """<div id=list>No results</div>
      <script>setTimeout(() => list.innerHTML = '<p class=row>Tea', 100)</script>"""
    assert extract("extract: .row\nempty: {text: No results}", html) == ["Tea"]


def test_rows_held_at_visibility_hidden_are_waited_for(extract):
    html = """<div id=list style=visibility:hidden><p><b>Tea</b><p><b>Milk</b></div>
      <script>setTimeout(() => list.style.visibility = '', 300)</script>"""
    assert extract("extract: p\nfields: {name: {css: b, default: null}}", html) == [
        {"name": "Tea"},
        {"name": "Milk"},
    ]


def test_rows_that_stay_hidden_are_never_a_list_of_blanks(failure):
    error = failure("extract: p", "<div style=visibility:hidden><p>Tea<p>Milk</div>")
    assert error.details["reason"] == "hidden"


def test_skeleton_rows_are_waited_out(extract):
    html = """<div id=list><p>&nbsp;<p>&nbsp;</div>
      <script>setTimeout(() => list.innerHTML = '<p>Tea<p>Milk<p>Rice', 200)</script>"""
    assert extract("extract: p", html) == ["Tea", "Milk", "Rice"]


def test_a_list_drawn_a_row_at_a_time_is_read_whole(extract):
    html = """<div id=list></div><script>
      const add = (n) => { list.insertAdjacentHTML('beforeend', `<p>${n}`);
        if (n < 30) setTimeout(add, 15, n + 1) }
      add(1)</script>"""
    assert extract("extract: p", html) == [str(n) for n in range(1, 31)]


def test_a_list_marked_busy_is_read_once_it_is_done(extract):
    html = """<div id=list aria-busy=true><p>Old</div>
      <script>setTimeout(() => { list.innerHTML = '<p>New'; list.ariaBusy = false }, 600)</script>"""
    assert extract("extract: p", html) == ["New"]


def test_a_row_that_says_loading_is_no_result(extract):
    html = "<div id=list><p>Loading…</div><script>setTimeout(() => list.innerHTML = '<p>New', 1200)</script>"
    assert extract("extract: p", html) == ["New"]


def test_naming_the_list_in_place_of_its_rows_warns(extract, run):
    html = "<div id=results><h3>Tea</h3><h3>Milk</h3></div>"
    assert extract("extract: '#results'\nfields: {title: h3}", html) == [{"title": "Tea"}]
    assert "2 times" in run.warnings[0]
    extract("extract: '#results'\none: true\nfields: {title: h3}")
    assert run.warnings == []
