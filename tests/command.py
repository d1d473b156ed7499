import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("CRTR_PROGRAM", ROOT / "build/pinned/bin/crtr"))
# A sanitizer build cannot train, so another makes its models.
TRAINER = Path(os.environ.get("CRTR_TRAINER", PROGRAM))
DATA = Path(os.environ.get("CRTR_DATA", ROOT.parent / "shared/data"))
MPIRUN = ROOT / ".env/build/bin/mpirun"
LAUNCH = [MPIRUN, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
# Waiting ranks spin, and there may be more of them than cores.
LAUNCH += ["--mca", "mpi_yield_when_idle", "1"]


def settings(**values):
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


TINY = settings(width=16, depth=2, batch=32, validation_count=3, validation_budget=20, int8_check=0)


def crtr(*arguments, status=0, stdin="", **options):
    program = TRAINER if arguments[:1] == ("train",) else PROGRAM
    done = subprocess.run(
        [program, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=900,
        **options,
    )
    assert done.returncode in ([status] if isinstance(status, int) else status), done.stderr
    return done


def objects(*arguments, **options):
    return [json.loads(line) for line in crtr(*arguments, "--json", **options).stdout.splitlines()]


def refusal(*arguments, **options):
    """The error of a command that must fail with status 2."""
    said = "\n" + crtr(*arguments, status=2, **options).stderr
    [_, error] = said.split("\ncrtr: ")
    return "crtr: " + error.rstrip("\n")


# A process's peak starts at its parent's, so a small parent stands between.
MEASURE = """import os, sys
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"""


def measured(*arguments):
    """The result, and the most memory that the process held, in MB."""
    command = [sys.executable, "-S", "-c", MEASURE, PROGRAM, *map(str, arguments), "--json"]
    result, kilobytes = subprocess.run(command, capture_output=True).stdout.splitlines()
    return json.loads(result), int(kilobytes) / 1024


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]
