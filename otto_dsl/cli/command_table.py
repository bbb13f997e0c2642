"""Every command and its summary. `otto NAME` is the click command `command` of the module commands/NAME.

A module is imported only when its command runs, so `otto --help` imports none.
"""

SECTIONS = {
    "Run commands": {
        "ui": "Write, run and fix commands on a page in your browser.",
        "run": "Run a site's command, or a command file.",
        "test": "Run a command's test steps, or else the command itself.",
        "batch": "Run a command once for each row of a spreadsheet.",
        "watch": "Run a command on a schedule, and say what changed.",
        "commands": "List the commands, or show one with its inputs.",
        "login": "Sign in to a site yourself, in otto's browser.",
        "demo": "Try otto on a practice site, with no network or account.",
    },
    "Write commands": {
        "learn": "Write a command from values that you can see on a page.",
        "record": "Write a command from what you do in the browser.",
        "import": "Add a shared command, or a Chrome Recorder or Selenium IDE file.",
        "export": "Pack a command, with what it needs, into one file to share.",
        "create": "Start a command from a commented template.",
        "lint": "Find the mistakes in command files.",
        "check": "Test commands against their recordings.",
        "report": "Find or open the report of a failed run.",
        "repair": "Propose new targets for a command whose site has changed.",
    },
    "Pages and tabs": {
        "extract-content": "Print a page as markdown, clean HTML or text.",
        "screenshot": "Save a picture of a page.",
        "listener": "Listen to the network responses of a tab.",
        "cmd": "Perform any action, by its name.",
    },
    "Programs and agents": {
        "capabilities": "Say what this otto supports, as JSON.",
        "mcp": "Serve the commands as tools, over the Model Context Protocol.",
        "dev": "Run the service in the foreground, and lint files as they are saved.",
        "open": "Open a page in the control tab.",
        "reload": "Reload the control tab.",
        "inspect": "List a page's buttons, links and fields, each with a target.",
        "storage": "Read or write a page's local storage.",
        "eval": "Run JavaScript in a page.",
    },
    "Maintenance": {
        "status": "Say whether the service and its browser are running.",
        "stop": "Stop the service and its browser.",
        "logs": "Show the service's log.",
        "doctor": "Check that otto can start a browser.",
        "completion": "Print the script for Tab completion in your shell.",
    },
}
SUMMARIES = {name: summary for section in SECTIONS.values() for name, summary in section.items()}
# Its stdout belongs to the protocol.
WITHOUT_ENVELOPE = ("mcp",)
# These share a module, in which each is called NAME_command.
_SHARED_MODULES = {
    "run": ("test", "cmd"),
    "service": ("status", "stop", "logs"),
    "control": ("open", "reload", "inspect", "storage", "eval"),
}


def location_of(name: str) -> tuple[str, str]:
    """The command's module, and its name there."""
    for module, names in _SHARED_MODULES.items():
        if name in names:
            return module, f"{name}_command"
    return "import_" if name == "import" else name.replace("-", "_"), "command"
