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
    "invalid_usage": Entry("The command line is not one that otto takes.", "See `otto COMMAND --help`."),
    "invalid_setting": Entry(
        "A flag, environment variable or key of the config file has a value that otto cannot use.",
        "Mend the setting that the message names.",
    ),
    "unknown_action": Entry("There is no such action.", "`otto --ai-help` lists the actions."),
    "unknown_subscription": Entry("No listener has this id.", "It may have ended with its tab."),
    "control_denied": Entry("A control verb is off.", "Start `otto dev --allow-control`."),
    "eval_refused": Entry("`otto eval` is off, or its token is wrong.", "Start `otto dev --allow-eval`."),
    "screenshot_too_large": Entry(
        "The picture cannot be made as small as `maxBytes`.", "Raise `maxBytes`, or use jpeg."
    ),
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
    "incomplete_list": Entry(
        "A list broke off before its end. The rows read so far are in `details.partial`.",
        "Run the command again. To take only a part of the list, set `limit` or `maxPages`.",
    ),
    "write_refused": Entry(
        "The site answered a write, and did not take it.", "Correct what the site names, and try again."
    ),
    "write_unconfirmed": Entry(
        "Nothing shows whether the site took a write.", "Look at the site before you run the command again."
    ),
    "write_not_sent": Entry(
        "The page asked a question before it would send, and otto said no.",
        "Add `dialog: accept` to the step.",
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
        "If the site has changed, try `otto repair`. If it is slow, raise the step's `timeout`.",
    ),
    "ambiguous_target": Entry(
        "A target matched several visible elements.",
        "Narrow it with `in`, `text` or `has`, or pick one with `nth`.",
    ),
    "invalid_selector": Entry("The browser cannot read a selector.", "Mend the CSS or XPath."),
    "fill_failed": Entry(
        "A field would not take the text, or did not keep it.", "Check the target, and what the field allows."
    ),
    "password_refused": Entry(
        "otto never types into a password field.", "Sign in with `otto login SITE`, and use `requiresAuth`."
    ),
    "select_failed": Entry("An option could not be chosen.", "Check `with` against the list's options."),
    "check_failed": Entry("A checkbox or radio button did not change.", "Check the target."),
    "form_invalid": Entry(
        "The browser or the page would not send a form, because a field is empty or wrong.",
        "Fill in the field that the message names.",
    ),
    "upload_failed": Entry(
        "A file is missing, or the page would not take it.", "Check `with` and the target."
    ),
    "download_failed": Entry("A download did not begin, or broke off.", "Check the target or address."),
    "popup_not_opened": Entry("A click opened no new tab or window.", "Leave out `popup: true`."),
    "nothing_copied": Entry("The steps of `clipboard` made the page copy nothing.", "Check those steps."),
    "page_changed": Entry(
        "Another page replaced this one in the middle of a step.",
        "Wait for the new page before the step.",
        True,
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
        "A path leads outside the caller's folder, or the folder that the command names.",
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
    "browser_not_found": Entry(
        "No browser or driver was found, and none could be downloaded.",
        "Install Chromium or Chrome, or name yours in OTTO_BROWSER.",
    ),
    "browser_start_failed": Entry("The browser did not start.", "Run `otto doctor`."),
    "no_display": Entry("This needs a browser window, and there is no screen.", "Run it on a desktop."),
    "profile_locked": Entry(
        "Another program is using otto's profile.", "Close that program, or use another --profile.", True
    ),
    "profile_refused": Entry(
        "The profile is your everyday one, which Chrome lets no program drive.",
        "Use otto's own profile, and sign in there with `otto login SITE`.",
    ),
    "profile_unusable": Entry("The profile cannot be written to.", "Check its permissions and free space."),
    "remote_unavailable": Entry(
        "The Selenium Grid gave no browser.", "Check the Grid's address and nodes.", True
    ),
    "doctor_failed": Entry("`otto doctor` found something wrong.", "Follow its advice for each line."),
    "browser_crashed": Entry("The browser or its driver ended.", "Try again: otto starts a new one.", True),
    "browser_error": Entry("The browser refused a request of otto's.", "Try again, or run `otto doctor`."),
    "tab_crashed": Entry("The page crashed.", "Try again.", True),
    "tab_closed": Entry(
        "The tab was closed during the run.", "Try again, and leave otto's windows open.", True
    ),
}

_SERVICE = {
    "service_unavailable": Entry(
        "otto's service did not start, or does not answer.", "Try again, or see `otto logs`.", True
    ),
    "service_busy": Entry(
        "The running service has other settings, and is in use.",
        "Wait for it, or end it with `otto stop`.",
        True,
    ),
    "service_crashed": Entry(
        "otto's service ended during the run.", "Try again: otto starts a new one.", True
    ),
    "service_stopped": Entry("otto's service was stopped during the run.", "Try again.", True),
    "not_ready": Entry(
        "`otto dev --wait` saw no browser attach.", "See `otto status` and `otto logs`.", True
    ),
    "port_unavailable": Entry("The practice site's port is taken.", "Close the program that uses it."),
    "system_error": Entry(
        "The operating system refused something.", "Check the permissions and free space of what it names."
    ),
    "internal_error": Entry("otto has a fault.", "Please report it, with the command that you ran."),
}

_AUTHORING = {
    "file_exists": Entry("The file to be written exists already.", "Choose another name."),
    "value_not_found": Entry(
        "`otto learn` did not find the example values, or any list.",
        "Copy each value from one row of the page.",
    ),
    "invalid_import": Entry(
        "The file is not a recording that otto can import.",
        "Export it as JSON from Chrome's Recorder, or as .side from Selenium IDE.",
    ),
    "invalid_recording": Entry("The file is not a HAR recording.", "Record it again with --record FILE.har."),
    "unrecorded_request": Entry(
        "A replayed command needs a request that its recording lacks.",
        "Use the inputs that it was recorded with, or record it again.",
    ),
    "no_checks": Entry("No check was found.", "See `otto check --help` for how to record one."),
    "invalid_check": Entry("A check's file has a mistake.", "Mend the line that the message names."),
    "checks_failed": Entry(
        "A command no longer gives what its check expects.",
        "Mend the command, or accept the change with --update.",
    ),
    "no_confident_match": Entry(
        "`otto repair` found nothing that it is sure of.", "Learn the page again with `otto learn`."
    ),
    "unknown_run": Entry(
        "There is no report of this run.", "Only failed runs, and runs with --trace, keep one."
    ),
}

_BATCH = {
    "invalid_batch_file": Entry(
        "The file of inputs cannot be read as a table.", "Mend what the message names."
    ),
    "invalid_batch_rows": Entry("Some rows are not valid inputs, so none was run.", "Mend those rows."),
    "confirmation_required": Entry("A batch that changes a site was not confirmed.", "Add --yes."),
    "hidden_rows": Entry(
        "A batch that changes a site has rows that its sheet hides or filters out.",
        "Add --hidden-rows skip to send only the rows that show, or --hidden-rows include to send them all.",
    ),
    "batch_already_run": Entry(
        "Some of these rows have been sent before. `details.rows` says when.",
        "Add --resume to go on with a batch. For another batch's rows, add --skip-sent or --send-again.",
    ),
    "batch_in_progress": Entry(
        "A batch with some of these rows is running already.", "Wait for it to end.", True
    ),
    "invalid_journal": Entry(
        "The ledger of batches, or a journal of an older otto, cannot be read.",
        "Check the site before you run the rows again.",
    ),
    "repeated_failures": Entry(
        "A batch paused, because several rows in a row failed in the same way.",
        "Fix the cause. If such failures are to be expected, add --pause-after 0.",
    ),
    "batch_incomplete": Entry(
        "Some rows failed, or were not run.", "See each row's status, then add --resume."
    ),
}

CATALOGUE: dict[str, Entry] = (
    _REQUEST | _TABS | _INPUTS | _SITE | _STEPS | _BROWSER | _SERVICE | _AUTHORING | _BATCH
)
