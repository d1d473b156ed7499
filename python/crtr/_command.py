"""The `crtr` command of a wheel, whose program lies inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    program = str(Path(__file__).parent / "bin" / "crtr")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on.
    os.execv(program, [program, *sys.argv[1:]])
