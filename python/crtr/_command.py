"""The `crtr` command of a wheel, whose program lies inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = str(Path(__file__).parent / "bin" / "crtr")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on.
    # The program asks this Python for its torch, if it comes to need one.
    os.execve(program, [program, *sys.argv[1:]], os.environ | {"CRTR_PYTHON": sys.executable})
