import pytest

CARD = "<p id=card draggable=true ondragstart=\"event.dataTransfer.setData('text', 'Tea')\">Tea</p>"
BOARD = """<div id=todo>{card}</div><div style="height:{gap}px"></div>
  <div id=done style="height:90px" ondragover="event.preventDefault()" ondrop="{drop}"></div>"""
# A list that follows the pointer. With `lazy`, an item moves by only one place.
LIST = """<ul style=user-select:none><li>Apple<li>Banana<li>Cherry</ul>
  <style>li {{ padding: 12px }}</style><script>
  let held, moves = 0
  onpointerdown = ({{target}}) => held = target
  onpointerup = () => held = null
  onpointermove = ({{target}}) => {{
    if (!held || target === held || !target.matches('li') || ({lazy} && moves++)) return
    target.nextElementSibling === held ? target.before(held) : target.after(held)
  }}</script>"""


def board(web, drop, gap=20):
    web.page("https://shop.test/", "<!doctype html>" + BOARD.format(card=CARD, drop=drop, gap=gap))


@pytest.mark.parametrize(
    ("drop", "gap"),
    [
        ("this.append(card)", 20),
        ("this.append(card)", 2000),
        ("this.append(event.dataTransfer.getData('text'))", 20),
    ],
    ids=["moved", "far away", "copied"],
)
def test_an_element_is_dropped_with_its_data(run, web, drop, gap):
    board(web, drop, gap)
    assert run("- {drag: '#card', to: '#done'}\n- extract: '#done'") == ["Tea"]


def test_a_drop_that_the_page_ignores_is_a_failure(run, web, fails):
    board(web, "")
    with fails("drag_failed"):
        run("- {drag: '#card', to: '#done'}")


def test_a_dry_run_sends_nothing_for_a_drop(run, web):
    board(web, "this.append(card); fetch('/moved', {method: 'POST'})")
    web.json("https://shop.test/moved", {})
    run.options(dry_run=True)("- {drag: '#card', to: '#done'}")
    assert not web.requests_to("*/moved")
    run("- {drag: '#card', to: '#done'}")
    assert len(web.requests_to("*/moved")) == 1


@pytest.mark.parametrize(
    ("source", "to", "order"),
    [("Cherry", "Apple", "Cherry Apple Banana"), ("Apple", "Banana", "Banana Apple Cherry")],
)
def test_an_item_takes_the_place_of_the_one_that_it_is_dropped_on(run, web, source, to, order):
    web.page("https://shop.test/", LIST.format(lazy="false"))
    assert run(f"- {{drag: {{text: {source}}}, to: {{text: {to}}}}}\n- extract: li") == order.split()


def test_an_item_that_stops_half_way_is_a_failure(run, web, fails):
    web.page("https://shop.test/", LIST.format(lazy="true"))
    with fails("drag_failed"):
        run("- {drag: {text: Cherry}, to: {text: Apple}}")


def test_a_drag_works_inside_a_frame(run, web):
    web.page("https://shop.test/", "<h1>Board</h1><iframe src=https://board.test/ height=300></iframe>")
    web.page("https://board.test/", BOARD.format(card=CARD, drop="this.append(card)", gap=20))
    steps = """
    - drag: {css: '#card', frame: iframe}
      to: {css: '#done', frame: iframe}
    - extract: {css: '#done', frame: iframe}"""
    assert run(steps) == ["Tea"]
