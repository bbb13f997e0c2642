"""What the system's scheduler starts every minute: python -m otto_dsl.watch.tick HOME.

Almost always nothing is due. It finds that out without reading YAML or importing the rest of otto.
"""

import os
import sys
import time

from otto_dsl.core import private_files
from otto_dsl.watch.folder import WatchFolder
from otto_dsl.watch.history import opened, time_text

MAX_LOG_BYTES = 1_000_000


def has_work(folder: WatchFolder) -> bool:
    if not (stamps := folder.stamps()):
        return False
    with opened(folder.history) as history:
        states, now = history.states(), time.time()
    return any(
        not (state := states.get(name))
        or state.file_stamp != stamp
        or state.must_run(now)
        or state.must_deliver(now)
        for name, stamp in stamps.items()
    )


def main(home: str) -> int:
    folder = WatchFolder(home)
    try:
        problems = _run_due(folder) if has_work(folder) else []
    except Exception as error:  # nobody sees what a scheduled program prints
        problems = [f"{type(error).__name__}: {error}"]
    if problems:
        with open(folder.log, "a", encoding="utf-8", errors="replace", opener=private_files.opener) as log:
            if log.tell() > MAX_LOG_BYTES:
                log.truncate(0)
            log.writelines(f"{time_text(time.time())} {each}\n" for each in problems)
    return int(bool(problems))


def _run_due(folder: WatchFolder) -> list[str]:
    os.environ.update(folder.scheduler_note().get("environment", {}))
    from otto_dsl.core import settings
    from otto_dsl.language.compiler import schema_cache
    from otto_dsl.watch.watches import Watches

    schema_cache.keep_in(folder.home)
    problems = []
    for result in Watches(settings.load({"home": folder.home})).run_due():
        errors = [result["error"]["message"]] if result["error"] else []
        problems += [f"{result['name']}: {each}" for each in (*errors, *result["warnings"])]
    return problems


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
