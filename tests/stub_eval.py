"""A kind of eval whose samples do as a script says, for testing the engine and the pane."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from ktw_tui.core.features.evals import kinds
from ktw_tui.core.features.evals.running import runner, starting
from ktw_tui.core.features.evals.running.engine import Engine
from ktw_tui.core.features.evals.samples import Item, Vote
from ktw_tui.core.features.evals.settings import RunSettings
from ktw_tui.core.features.evals.suite import EvalCase, RunPlan, Suite
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.model.usage import Usage
from ktw_tui.core.system.cancellation import on_cancel
from ktw_tui.core.system.errors import ModelFailed
from tests.support import SOURCE_ROOT


class Script(RunSettings):
    steps: list[str]
    """For each question: pass, fail, error, bug, hang, or the judges' classes, as in `F1 F3`."""
    cells: list[str] = ["only"]  # noqa: RUF012
    judges: list[str] = []  # noqa: RUF012
    text: str = "Question"
    entry: str = ""
    cost: float = 0
    pause: float = 0
    locked: str = ""
    calibration: bool = False


class Scripted(Suite):
    """Once the run's folder has a file named `fixed`, whatever would hang or err passes."""

    SETTINGS = Script

    @classmethod
    def plan(cls, settings, workspace, inputs):
        cases = len(settings.steps) * len(settings.cells)
        return RunPlan(
            f"{settings.text}s",
            settings.cells,
            cases,
            {"script": "0" * 64},
            judges=settings.judges,
            locked=settings.locked,
            is_calibration=settings.calibration,
        )

    def cases(self):
        script = self.settings
        expected = [Item(text=f"Right {script.text}", entry=script.entry)]
        return [
            EvalCase(
                f"q{n}", cell, ("even", "odd")[n % 2], f"{script.text} {n}?", expected, ["recall"]
            )
            for n in range(len(script.steps))
            for cell in script.cells
        ]

    def run(self, case, attempt):
        script, folder = self.settings, self.inputs.parent
        step = script.steps[int(case.id[1:])]
        if step in ("hang", "error") and (folder / "fixed").exists():
            step = "pass"
        with open(folder / "calls", "a") as calls:
            calls.write(f"{case.id}\n")
        attempt.transcript = "A private transcript"
        attempt.spend("stub", Usage(cost=script.cost))
        time.sleep(script.pause)
        if step == "hang":
            ended = threading.Event()
            with on_cancel(ended.set):
                ended.wait()
        if step == "error":
            raise ModelFailed(f"the stub refused {script.text}")
        if step == "bug":
            raise KeyError("oops")
        classes = step.split() if script.judges else []
        for judge, label in zip(script.judges, classes, strict=False):
            mode = None if label == "correct" else label
            verdict = "incorrect" if mode else "correct"
            vote = Vote(verdict=verdict, failure_mode=mode, rationale="Because.", judge_model=judge)
            attempt.detail.votes.append(vote)
        has_passed = step == "pass" or classes[:1] == ["correct"]
        attempt.mode = "" if has_passed or not classes else classes[0]
        attempt.detail.answer = f"An answer to {script.text}"
        attempt.detail.hits = [Item(text=f"A hit for {script.text}", is_right=has_passed)]
        attempt.rates["recall"] = float(has_passed)
        attempt.amounts |= {"tokens": 100 * int(case.id[1:]), "seconds": 0.5}
        return has_passed


def create(folder, steps, **settings):
    """A run and its lock."""
    steps = steps.split() if isinstance(steps, str) else steps
    workspace = Workspace(str(folder.path))
    return starting.create(workspace, "scripted", Scripted, Script(steps=steps, **settings))


def drive(run, lock):
    config = run.manifest.config | run.stored_status().changed
    Engine(run).drive(lambda: Scripted(Script(**config), run.inputs))
    lock.release()
    return run


def finished(folder, steps, **settings):
    return drive(*create(folder, steps, **settings))


def resumed(run, *, retry_errors=False, **limits):
    return drive(run, starting.reopen(run, limits, retry_errors=retry_errors)[0])


@contextlib.contextmanager
def running(folder, steps, **settings):
    """Gives the run and its runner's process."""
    run, lock = create(folder, steps, **settings)
    command = [sys.executable, "-m", __name__, run.folder]
    with subprocess.Popen(command, cwd=SOURCE_ROOT, pass_fds=[lock.descriptor]) as process:
        lock.release()
        try:
            yield run, process
        finally:
            process.kill()


def calls(run):
    return Path(run.folder, "calls").read_text().split()


def wait_until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


if __name__ == "__main__":
    kinds.KINDS["scripted"] = "tests.stub_eval:Scripted"
    runner.main(sys.argv[1])
    os._exit(0)
