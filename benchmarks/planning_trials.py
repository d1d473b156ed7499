"""Runs one planner on one PDDL task, as a process of its own with limits on time and memory."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import distribution
from pathlib import Path

from planning_validators import KAIROS, InvalidPlan, checked_cost
from solve_rates import PROGRAM

CRTR = Path(shutil.which(PROGRAM) or PROGRAM).resolve()
OURS = ("crtr", "none")
MEGABYTES = 4096
TRAINING_MINUTES = 5
PLAN = r"plan(\.\d+)?"
JAVA = [Path(sys.executable).with_name("java"), "-XX:ActiveProcessorCount=1", f"-Xmx{MEGABYTES}m"]


@dataclass
class Result:
    seconds: float
    megabytes: float
    killed: bool
    status: int
    output: str
    cost: float | None = None
    invalid: str | None = None


def run_within_limits(command: Sequence[object], seconds: float, folder: Path) -> Result:
    # The limit on processor time ends a planner even if this script is killed first.
    limits = ["prlimit", f"--cpu={int(seconds) + 5}", "--core=0"]
    # Java reserves far more addresses than it uses, and has a limit of its own.
    limits += [f"--as={MEGABYTES << 20}"] * (command[0] != JAVA[0])
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen(
            [*limits, *map(str, command)],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=output,
            start_new_session=True,
        )

        def kill() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(seconds, kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()[-500:].decode(errors="replace")
    return Result(wall, usage.ru_maxrss / 1024, wall >= seconds, process.returncode, text)


def model_folder(out: Path, training: Path, minutes: float) -> Path:
    return out / "models" / f"{minutes:g}min" / Path(*training.parts[-3:-1])


def trained(out: Path, training: Path, minutes: float = TRAINING_MINUTES) -> Path:
    """A model of the domain that lies beside the folder of training tasks."""
    folder = model_folder(out, training, minutes)
    # A run that was stopped has a model too.
    if not (folder / "finished").exists():
        domain = f"pddl:{training.parent / 'domain.pddl'}"
        files = [domain, "--instances", str(training), "--out", str(folder)]
        options = f"--minutes {minutes} --threads 1 --overwrite".split()
        done = subprocess.run([CRTR, "train", *files, *options], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"Training on {training} failed:\n{done.stderr}")
        (folder / "finished").touch()
    return folder


@dataclass(frozen=True)
class Trial:
    planner: str
    domain: Path
    task: Path
    seconds: float
    stem: Path  # Its files are this, with an ending.
    model: Path | None = None
    improve: bool = False

    @property
    def plan(self) -> Path:
        return self.stem.with_suffix(".plan")

    def command(self) -> list[object]:
        """It writes its plans to `plan`, or `plan.1` and so on, in the folder that it runs in."""
        files = [self.domain, self.task]
        # A planner that knows the limit gets a margin to write its plan in.
        seconds = self.seconds - min(0.5, self.seconds / 10)
        if self.planner == "lama-first":
            script = "up_fast_downward/downward/fast-downward.py"
            driver = distribution("up-fast-downward").locate_file(script)
            return [sys.executable, driver, "--alias", "lama-first", "--plan-file", "plan", *files]
        if self.planner == "lpg":
            lpg = distribution("up-lpg").locate_file("up_lpg/lpg")
            return [lpg, "-o", self.domain, "-f", self.task, "-n", 1, "-seed", 1, "-out", "plan"]
        if self.planner == "enhsp":
            jar = distribution("up-enhsp").locate_file("up_enhsp/ENHSP/enhsp.jar")
            options = ["-planner", "sat-hmrphj", "-sp", "plan", "-npm"]
            return [*JAVA, "-jar", jar, "-o", self.domain, "-f", self.task, *options]
        if self.planner == "kairos":
            options = f"--timeout {seconds} --memory {MEGABYTES} --threads 1 --output plan".split()
            return [KAIROS, *files, *options, "--anytime" if self.improve else "--no-anytime"]
        options = (
            f"--seconds {seconds} --memory {MEGABYTES - 1024} --threads 1 --plans plan".split()
        )
        options += ["--model", str(self.model or "none"), *["--improve"] * self.improve]
        return [CRTR, "solve", f"pddl:{self.domain}", self.task, *options]

    def measure(self) -> Result:
        """Runs it, and keeps and checks the last plan that it finished writing."""
        self.plan.parent.mkdir(parents=True, exist_ok=True)
        self.plan.unlink(missing_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            result = run_within_limits(self.command(), self.seconds, Path(scratch))
            plans = [file for file in Path(scratch).iterdir() if re.fullmatch(PLAN, file.name)]
            for plan in sorted(plans, key=lambda file: int(file.suffix[1:] or 0), reverse=True):
                shutil.copy(plan, self.plan)
                if self.planner == "lpg":  # It closes a bracket too many after each duration.
                    self.plan.write_text(plan.read_text().replace("])\n", "]\n"))
                try:
                    result.cost = checked_cost(self.domain, self.task, self.plan)
                    break
                except InvalidPlan as error:
                    if not (result.killed and self.may_be_cut_short()):
                        result.invalid = str(error)
                        break
                    self.plan.unlink()
        return result

    def may_be_cut_short(self) -> bool:
        """Only ours and LAMA end a plan with its cost."""
        return self.planner not in (*OURS, "lama-first") or "; cost" not in self.plan.read_text()

    def result(self) -> Result | None:
        file = self.stem.with_suffix(".json")
        return Result(**json.loads(file.read_text())) if file.exists() else None

    def cost(self) -> float | None:
        result = self.result()
        return result.cost if result else None

    def run(self) -> None:
        if not self.result():
            partial = self.stem.with_suffix(".partial")
            text = json.dumps(asdict(self.measure()))
            partial.write_text(text)
            partial.rename(self.stem.with_suffix(".json"))


def fault(trial: Trial, result: Result) -> str | None:
    """What went wrong, other than finding no plan. crtr's status 1 says only that."""
    if result.invalid:
        return f"Not valid: {result.invalid}"
    if trial.planner in OURS and not result.killed and result.status not in (0, 1):
        return f"Status {result.status} on {trial.task}: {result.output.strip()}"
    return None
