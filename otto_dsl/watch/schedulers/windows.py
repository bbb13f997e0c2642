"""Task Scheduler, on Windows: a task that runs while the user is signed in, and so needs no password."""

import subprocess
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from otto_dsl.watch.schedulers.entry import Entry, run, succeeds

# By default a task would not run on a battery.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Run otto's watches that are due</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00Z</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="User"><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="User">
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


def task_of(entry: Entry) -> bytes:
    program, arguments = (
        escape(subprocess.list2cmdline(each)) for each in (entry.command[:1], entry.command[1:])
    )
    return _TASK.format(program=program, arguments=arguments).encode("utf-16")


def is_running() -> bool:
    return True  # Windows does not let anyone stop it.


def has(entry: Entry) -> bool:
    return succeeds("schtasks", "/Query", "/TN", entry.name)


def install(entry: Entry) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "task.xml")).write_bytes(task_of(entry))
        run("schtasks", "/Create", "/TN", entry.name, "/XML", str(file), "/F")


def uninstall(entry: Entry) -> None:
    if has(entry):
        run("schtasks", "/Delete", "/TN", entry.name, "/F")
