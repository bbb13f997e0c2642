"""A site's sign-in state, and the buttons that change it."""

from nicegui import ui

from otto_dsl.actions.call import web_address
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model import folders
from otto_dsl.ui.model.jobs import Job, Slot
from otto_dsl.ui.model.workbench import PRACTICE_SITE, Workbench
from otto_dsl.ui.widgets import messages
from otto_dsl.ui.widgets.basics import box, button, text
from otto_dsl.ui.widgets.job_view import finished, while_idle

_STATES = {True: ("Signed in", "good"), False: ("Signed out", "warning"), None: ("Sign-in not checked", "")}
_WAITING = "Sign in, in the window that opens. Then close that window."


def login_controls(bench: Workbench, site: str) -> None:
    """otto asks a site only on request, since a check opens the site in the browser."""
    slot: Slot[bool | None] = bench.slot("login", site)
    files = folders.command_files(folders.site_folders(bench.roots).get(site, []))
    can_check = "checkLogin" in files

    def check(job: Job[bool | None]) -> bool | None:
        from otto_dsl.service.login import is_signed_in

        job.title = "Checking…"
        return is_signed_in(bench.settings, site, cancelled_by=job.deadline) if can_check else None

    def sign_in_and_check(job: Job[bool | None]) -> bool | None:
        _sign_in(job, _sign_in_page(bench, site, list(files)))
        return check(job)

    async def start(signs_in: bool) -> None:
        if site == PRACTICE_SITE:
            bench.command(site, "checkLogin").prepare_site()
        slot.start(_WAITING if signs_in else "Checking…", sign_in_and_check if signs_in else check)
        await _report(slot)

    def show_state() -> None:
        label, tone = (slot.job.title, "") if slot.job and slot.is_busy else _STATES[slot.value]
        state.set_text(label)
        state.classes(replace=f"badge {tone}" if can_check or slot.is_busy else "hidden")

    with box("row"):
        state = text("", tag="span").props("role=status")
        if can_check:
            while_idle(
                button("Check", lambda: start(False), "quiet", name=f"Check the sign-in to {site}"), slot
            )
        while_idle(button("Sign in", lambda: start(True), icon="login", name=f"Sign in to {site}"), slot)
    show_state()
    ui.timer(0.3, show_state)


async def sign_in_at(bench: Workbench, address: str) -> None:
    """For a site that has no commands yet."""
    slot, url = bench.slot("login", ""), web_address(address)
    messages.notify(_WAITING)
    slot.start(_WAITING, lambda job: _sign_in(job, url))
    await _report(slot)


async def _report(slot: Slot[bool | None]) -> None:
    await finished(slot)
    for warning in slot.job.warnings if slot.job else ():
        messages.notify(messages.for_the_page(warning))
    if slot.job and slot.job.error:
        messages.notify_error(slot.job.error)


def _sign_in(job: Job[bool | None], url: str) -> None:
    from otto_dsl.browser.session.login import sign_in
    from otto_dsl.service.login import free_profile

    sign_in(free_profile(job.settings), url, job.warnings.append)


def _sign_in_page(bench: Workbench, site: str, command_ids: list[str]) -> str:
    """A command's whole address has the scheme and the port, which the site's name lacks."""
    for command_id in sorted(command_ids, key=lambda each: each != "gotoLogin"):
        try:
            command = bench.command(site, command_id).load()
        except CommandError:
            continue
        first = command.steps[0].main if command.steps and command.steps[0].verb.name == "navigate" else None
        return first if isinstance(first, str) and first.startswith("http") else command.site.home
    return web_address(site)
