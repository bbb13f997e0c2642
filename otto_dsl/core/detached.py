"""Starting a program that outlives Ctrl-C in this terminal, and the terminal itself."""

import subprocess
import sys

if sys.platform == "win32":
    # Windows ignores `start_new_session`, and sends Ctrl-C to every program that shares the console.
    CREATION_FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    CREATION_FLAGS = 0
