"""Install otto and its peers, then run the benchmarks. Arguments go to `python -m benchmarks`."""

import os
import sys

import machine

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    machine.install_otto("dev,bench")
    machine.install_browser()
    machine.install_node_packages(machine.ROOT / "benchmarks" / "peers")
    sys.exit(machine.run(machine.PROGRAMS / "python", "-m", "benchmarks", *sys.argv[1:]))
