"""How the browser is started: the person's choices, and the flags that otto adds."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from otto_dsl.core.settings import Settings

# A login and a run must agree on these, or the run cannot read the login's cookies.
_PROFILE_FLAGS = (
    "--password-store=basic",
    "--use-mock-keychain",
    # Keeps session cookies, with RESTORE_SESSION. The tabs do not come back, since `Profile` forgets them.
    "--restore-last-session",
    "--hide-crash-restore-bubble",
    "--no-first-run",
    "--no-default-browser-check",
    # From an administrator's terminal on Windows, the browser would exit and start again as another process.
    "--do-not-de-elevate",
)

_UNWANTED_FEATURES = (
    # Parts of the toolbar that are web pages. They double the cost of the start and of each window.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # A page that a run has left must end, and one in an endless loop must not stop the site's other tabs.
    "BackForwardCache",
    "ProcessPerSiteUpToMainFrameThreshold",
    # A new frame for each document makes each navigation a quarter slower.
    "RenderDocument",
    # It holds back every timer after a click until the next frame.
    "DeferRendererTasksAfterInput",
    # It drops input that comes just after a navigation.
    "PaintHolding",
    # Services that contact Google, or that change the page.
    "AutofillServerCommunication",
    "GlobalMediaControls",
    "LensOverlay",
    "MediaRouter",
    "OptimizationHints",
    "Translate",
)

_DRIVEN_FLAGS = (
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--disable-auto-reload",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-search-engine-choice-screen",
    # For closing connections where a policy blocks chrome://net-internals. See tabs/idle_connections.py.
    "--enable-net-benchmarking",
    "--window-size=1280,900",
)

PREFERENCES = {
    # As in Chrome: a site that spans two domains keeps its cookies.
    "profile.cookie_controls_mode": 0,
    "profile.default_content_setting_values.automatic_downloads": 1,
    # A request on a connection that was opened ahead of need is sent again if the server drops it.
    "net.network_prediction_options": 2,
    "plugins.always_open_pdf_externally": True,
}

# At 1, this preference is "Continue where you left off". Otherwise closing the last window deletes
# the session cookies.
RESTORE_SESSION = "session.restore_on_startup"


@dataclass(frozen=True)
class LaunchOptions:
    """`browser` is chromium, chrome or a path. `headless=None` gives a window where there is a display."""

    profile: Path
    state: Path
    browser: str | None = None
    args: tuple[str, ...] = ()
    headless: bool | None = None
    remote: str | None = None
    # A request that meets the browser's password prompt waits for ever. Without prompts, it gets its 401.
    password_prompts: bool = False
    may_download: bool = True

    @classmethod
    def of(cls, settings: Settings) -> LaunchOptions:
        return cls(
            profile=settings.profile_folder,
            state=settings.state_folder,
            browser=settings.values.get("browser"),
            args=settings.browser_args,
            headless=settings.values.get("headless"),
            remote=settings.remote,
        )

    @property
    def runs_headless(self) -> bool:
        return not has_display() if self.headless is None else self.headless


def offline(options: LaunchOptions, profile: Path) -> LaunchOptions:
    """For a browser that finds no host, not even by its number, and asks no proxy."""
    kept = (flag for flag in options.args if not re.match(r"-*(host-(resolver-)?rules|proxy-)", flag))
    flags = (*kept, "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND")
    return replace(options, profile=profile, args=flags, headless=True)


def say(message: str) -> None:
    print(message, file=sys.stderr)


def has_display() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def local_flags(profile: Path) -> list[str]:
    """For every start on this computer, with or without a driver."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return [f"--user-data-dir={profile}", *_PROFILE_FLAGS, *(["--no-sandbox"] if is_root else [])]


def closed_to_pages(port: int) -> str:
    """Where the driver's port stays open, it would start a session for a page served from this computer."""
    return f"--enable-features=RestrictAbusePortsOnLocalhost:localhost_restrict_ports/{port}"


def local_state(options: LaunchOptions) -> dict[str, str]:
    """The preferences of the browser as a whole. The profile keeps them until a driver next starts it."""
    # Only Windows can answer NTLM with no prompt.
    without_prompt = "ntlm,negotiate" if sys.platform == "win32" else "negotiate"
    return {"auth.schemes": "basic,digest,ntlm,negotiate" if options.password_prompts else without_prompt}


def driven_flags(options: LaunchOptions) -> list[str]:
    """For every start under a driver. The person's own flags come last, and so win."""
    headless = ["--headless", _screen_for([*_DRIVEN_FLAGS, *options.args])] if options.runs_headless else []
    return [*_DRIVEN_FLAGS, *headless, *options.args]


def _screen_for(flags: list[str]) -> str:
    """Headless windows fill their screen, so it has the size that was asked of them."""
    width, height = re.findall(r"--window-size=(\d+)[,x](\d+)", " ".join(flags))[-1]
    return f"--screen-info={{{width}x{height}}}"
