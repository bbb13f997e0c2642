"""Install what otto needs, then run `otto demo`. Arguments go to the demo."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts import machine

if __name__ == "__main__":
    machine.set_up()
    sys.exit(machine.run(machine.PROGRAMS / "otto", "demo", *sys.argv[1:], folder=None))
