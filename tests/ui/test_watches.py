from playwright.sync_api import expect

PLANTS = "<li><h2>Boston fern</h2><span>3.50</span><li><h2>Snake plant</h2><span>18.00</span>"


def test_a_watch_is_added_shows_what_changed_and_is_paused(person, web, ui_otto):
    steps = "steps:\n  - navigate: /plants\n  - extract: li\n    fields: {name: h2, price: span}"
    ui_otto.write("prices.yaml", f"description: Prices.\n{steps}", "watched.test")
    web.page("*/plants", PLANTS)
    person.follows("Watches")
    person.sees("No watches yet")
    person.presses("Add a watch")
    person.chooses("Command", "watched.test/prices")
    expect(person.field("Name of the watch")).to_have_value("prices")
    assert person.accessibility_problems() == []
    person.answers("Add")
    person.sees("noted 2 rows")
    expect(person.page.locator("header")).not_to_contain_text("running")
    web.page("*/plants", PLANTS.replace("3.50", "2.99"))
    person.presses("Run now: prices")
    person.sees("1 changed")
    expect(person.page.get_by_role("table")).to_contain_text("2.99")
    person.presses("Pause prices")
    person.sees("paused")
    assert person.accessibility_problems() == []
    person.presses("History of prices")
    assert "2.99" in person.downloads("Download CSV").read_text("utf-8")
    person.answers("Close")
    person.presses("Remove prices")
    person.answers("Remove")
    person.sees("No watches yet")
