import json
import os
import subprocess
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
# As in ./run mpirun.
LAUNCH += ["--stream-buffering", "0"]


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
    lines = crtr(*arguments, status=2, **options).stderr.splitlines()
    errors = [line for line in lines if line.startswith("crtr: ")]
    assert errors == lines[-1:]
    return errors[0]


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]
