"""Every error code of otto's own: what it means, whether to try again, and the remedy."""

from typing import NamedTuple


class Entry(NamedTuple):
    meaning: str
    remedy: str
    retryable: bool = False


_REQUEST = {
    "invalid_payload": Entry(
        "The request is not valid JSON, or not of the form that the action takes.",
        "Give inputs as name=value, or --payload as one JSON object.",
    ),
    "invalid_auth_mode": Entry("The auth mode is not one that otto has.", "Use auto, strict_fail or skip."),
    "unknown_site": Entry("No folder of commands has this site.", "See `otto commands list`."),
    "unknown_command": Entry("The site has no such command.", "See `otto commands list`."),
    "invalid_command": Entry("The command's file has mistakes.", "Run `otto lint` on it to see each one."),
    "limit_exceeded": Entry("Something is larger than a stated limit.", "Split the work into smaller parts."),
}

_TABS = {
    "missing_tab_session": Entry(
        "The action needs a tab and got none.", "Give --tab-session ID, or a `url`."
    ),
    "unknown_tab_session": Entry(
        "No open tab has this id.", "Open a tab with `otto cmd --action primitive.tab.open`."
    ),
    "site_mismatch": Entry(
        "The tab, or an address that the command opens, is not on the command's site.",
        "Use a page of the site, or add the host to `hosts` in site.yaml.",
    ),
    "debugger_focus_unavailable": Entry("This browser cannot emulate focus.", "Use Chrome or Chromium."),
    "debugger_focus_conflict": Entry(
        "Another debugger holds the tab.", "Close the tab's developer tools and try again.", True
    ),
    "debugger_focus_permission_denied": Entry(
        "The browser's policy forbids the debugger.", "Ask whoever manages the browser to allow it."
    ),
    "debugger_focus_attach_failed": Entry("The debugger could not attach to the tab.", "Try again.", True),
    "debugger_focus_command_failed": Entry("The tab refused focus emulation.", "Try again.", True),
}

_SEE_INPUTS = "See the command's inputs with `otto commands show SITE COMMAND`."
_INPUTS = {
    "missing_command_input": Entry("A required input was not given.", _SEE_INPUTS),
    "invalid_command_input_type": Entry("An input is not of its declared type.", _SEE_INPUTS),
    "unexpected_command_input": Entry("The command declares no input of this name.", _SEE_INPUTS),
    "missing_command_input_one_of": Entry("None of a group of inputs was given.", _SEE_INPUTS),
    "invalid_command_input": Entry("An input breaks one of its rules.", _SEE_INPUTS),
}

_SITE = {
    "manual_login_required": Entry(
        "The command needs you to be signed in.", "Run `otto login SITE`, sign in, and run the command again."
    ),
    "preload_host_mismatch": Entry(
        "Opening `preloadHost` led to another host.",
        "Open the site yourself with `otto login SITE` to see why.",
    ),
    "site_blocked": Entry(
        "The site showed a CAPTCHA or another block page.",
        "Open the site with `otto login SITE`, deal with the page yourself, and run the command again.",
    ),
    "navigation_failed": Entry(
        "The page could not be loaded.", "Check the address and your connection.", True
    ),
    "network_error": Entry("A request got no answer.", "Check the address and your connection.", True),
    "http_error": Entry(
        "A request was answered with a status of 400 or more.",
        "Check the address, and that you are signed in.",
    ),
    "invalid_response": Entry(
        "A reply is broken JSON, or lacks its list of items.", "Check the address and `items`."
    ),
    "response_not_seen": Entry(
        "The page did not get the responses that `intercept` waits for.",
        "Check the URL patterns and `count`.",
    ),
    "clipboard_permission_prompt_pending": Entry(
        "The browser is asking whether the site may read the clipboard.",
        "Answer it in otto's window, and run the command again.",
    ),
    "clipboard_permission_denied": Entry(
        "The site may not read the clipboard.", "Allow it in the browser's settings for the site."
    ),
}

_STEPS = {
    "target_not_found": Entry(
        "A target matched nothing usable in time.",
        "Check the target. If the site has changed, try `otto repair`; if it is slow, raise the step's `timeout`.",
    ),
    "ambiguous_target": Entry(
        "A target matched several visible elements.",
        "Narrow it with `in`, `text` or `has`, or pick one with `nth`.",
    ),
    "condition_not_met": Entry("What a step waited for did not come true.", "Check the condition."),
    "assertion_failed": Entry("An `assert` did not hold.", "Check the condition against the page."),
    "repeat_exhausted": Entry(
        "`repeat` used all its turns before `until` held.", "Allow more turns, or check `until`."
    ),
    "expression_failed": Entry("An expression could not be worked out.", "Check the values that it uses."),
    "invalid_step_value": Entry(
        "A step was given a value that it cannot use.", "Check the value on this line."
    ),
    "invalid_url": Entry(
        "An address is not a web address.", "Give an address that starts with https:// or http://."
    ),
    "unsafe_path": Entry(
        "A command tried to write outside the caller's folder.",
        "Give `to` a path inside it, such as downloads/.",
    ),
    "file_not_written": Entry(
        "A file could not be written.", "Check the folder's permissions and free space."
    ),
    "script_failed": Entry("JavaScript in the page threw an error.", "Mend the script."),
    "hook_failed": Entry("A Python hook raised an exception, or could not be called.", "Mend the hook."),
    "command_timed_out": Entry(
        "Time ran out.", "Allow more with --timeout MS, or with the step's `timeout`.", True
    ),
    "invalid_command_result": Entry(
        "The result is not plain data, or not what the command promises.", "Mend what the command returns."
    ),
    "cancelled": Entry("The caller stopped the run.", "Run it again.", True),
}

_BROWSER = {
    "browser_crashed": Entry("The browser or its driver ended.", "Try again: otto starts a new one.", True),
    "tab_crashed": Entry("The page crashed.", "Try again.", True),
    "tab_closed": Entry(
        "The tab was closed during the run.", "Try again, and leave otto's windows open.", True
    ),
}

CATALOGUE: dict[str, Entry] = {**_REQUEST, **_TABS, **_INPUTS, **_SITE, **_STEPS, **_BROWSER}
