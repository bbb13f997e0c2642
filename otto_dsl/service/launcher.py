"""Starting and stopping the service, as a client does it."""

from contextlib import suppress

from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import address, background, memory
from otto_dsl.service.channel import offer

_STOP_SECONDS = 30
_STUCK_SECONDS = 5


def start_service(settings: Settings) -> None:
    """Returns once a service listens: this one, or that of a command that came first."""
    values = settings.values | {"home": settings.home}
    background.start("otto_dsl.service.daemon", "otto's service", values, memory.ENVIRONMENT)


def stop_service(settings: Settings, *, only_if_idle: bool = False) -> bool:
    """Returns once the browser has ended and the profile is free. False if no service was running."""
    from otto_dsl.browser.process import processes
    from otto_dsl.service import ready

    process = ready.live_process(settings)
    try:
        seconds = _STOP_SECONDS if only_if_idle else _STUCK_SECONDS
        channel = offer(
            address.connect(settings.state), {"type": "stop", "onlyIfIdle": only_if_idle}, seconds=seconds
        )
    except CommandError as error:
        if only_if_idle or error.code != "service_unavailable":
            raise
        channel = None
    if channel:
        # The service closes the connection when it has finished.
        with suppress(OSError):
            channel.receive(_STOP_SECONDS)
        channel.close()
    if process:
        # It has finished, or is stuck. A browser whose owner is killed still saves its cookies.
        if channel:
            processes.have_ended([process], _STUCK_SECONDS)
        processes.end_driver(process, None, grace=5)
    return bool(channel or process)
