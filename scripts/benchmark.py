"""Install otto and its peers, then run the benchmarks. Arguments go to `python -m benchmarks`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts import machine

if __name__ == "__main__":
    machine.set_up("dev,bench", node_folders=[machine.ROOT / "benchmarks" / "peers"])
    sys.exit(machine.run(machine.PROGRAMS / "python", "-m", "benchmarks", *sys.argv[1:]))
