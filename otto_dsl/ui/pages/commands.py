"""Commands: the person's own and the bundled ones, by site."""

from itertools import groupby

from nicegui import ui

from otto_dsl.language.model.descriptor import Descriptor
from otto_dsl.ui.model.workbench import LOGIN_COMMANDS, PRACTICE_SITE, Workbench, is_bundled
from otto_dsl.ui.widgets import layout
from otto_dsl.ui.widgets.basics import badge, box, button, empty_state, field, link_button, text
from otto_dsl.ui.widgets.login import login_controls


def show(bench: Workbench) -> None:
    commands = bench.descriptors()
    own_sites = {each["site"] for each in commands if not is_bundled(each["file"])}
    first = own_sites or {PRACTICE_SITE}
    commands.sort(key=lambda each: (each["site"] not in first, each["site"], is_bundled(each["file"])))
    with layout.heading("Commands", "Each command does one thing on one site."):
        link_button("New command", "/new", "primary", "add")
    if not own_sites:
        _welcome(bench)
    search = field("Search commands").props("clearable debounce=100")
    with search.add_slot("prepend"):
        ui.icon("search")
    listing = box("stack")

    def redraw() -> None:
        found = [each for each in commands if _matches(each, (search.value or "").casefold().split())]
        with listing.clear():
            for site, of_site in groupby(found, lambda each: each["site"]):
                _site(bench, site, list(of_site))
            if not found:
                empty_state("search_off", "No command matches", "Try other words, or make a new command.")

    search.on_value_change(redraw)
    redraw()


def _matches(command: Descriptor, words: list[str]) -> bool:
    """The two commands behind the Sign in button are listed only when they are searched for, or broken."""
    about = (command.get("displayName", ""), command.get("description", ""), *command.get("tags", ()))
    known = " ".join([command["site"], command["id"], *about]).casefold()
    is_listed = bool(words) or command["id"] not in LOGIN_COMMANDS or "error" in command
    return is_listed and all(word in known for word in words)


def _welcome(bench: Workbench) -> None:
    def try_it() -> None:
        bench.start_practice_site()
        ui.navigate.to(layout.path_of(PRACTICE_SITE, "getPlants"))

    with box("card welcome row", "section"):
        with box("grow"):
            text("New to otto?", tag="h2")
            text("Start on the practice site: a small plant shop that runs on this computer.")
        button("Try the practice site", try_it, "primary")


def _site(bench: Workbench, site: str, commands: list[Descriptor]) -> None:
    with box("card list", "section"):
        with box("row list-head"):
            text(site, "grow", "h2")
            login_controls(bench, site)
        for command in commands:
            _command(bench, command)


def _command(bench: Workbench, command: Descriptor) -> None:
    site, name, error = command["site"], command["id"], command.get("error")
    run, batch = (bench.slot(kind, site, name) for kind in ("run", "batch"))
    tab = "edit" if error else "batch" if batch.is_busy else "run"
    with ui.link(target=layout.path_of(site, name, tab)).classes("row list-item"):
        with box("grow"):
            text(name, "lead")
            text(error["message"] if error else command["description"], "muted")
        if run.is_busy or batch.is_busy:
            badge("running", "good")
        if error:
            badge("has a mistake", "bad")
        if command.get("commits"):
            badge("changes the site", "warning")
        if not is_bundled(command["file"]):
            badge("yours")
        ui.icon("chevron_right")
