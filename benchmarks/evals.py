"""The Evals pane on a run of 100,000 samples, which repeat those of a real search run."""

import itertools
import json
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ktw_tui.core.features.evals.scoring.checkpoint import CHECKPOINT, CHECKPOINT_EVERY
from ktw_tui.core.features.evals.scoring.results import RunResults
from ktw_tui.core.features.evals.storage.manifest import MANIFEST, RunStatus
from ktw_tui.core.features.evals.storage.run import EvalRun

from .terminal import Terminal, workbench

SAMPLES = 100_000
_NEW = 20
_BIN = Path(sys.executable).parent


def _line(sample: dict[str, object]) -> str:
    return json.dumps(sample, separators=(",", ":")) + "\n"


def _large_run(family: Path, questions: Path) -> tuple[EvalRun, dict[str, object]]:
    command = [_BIN / "ktw", "-C", family, "eval", "search", "--questions", questions, "--json"]
    run = EvalRun(json.loads(subprocess.check_output(command))["folder"])
    real = [json.loads(line) for line in Path(run.samples).read_text().splitlines()]
    repeated = (one | {"repeat": repeat} for repeat in itertools.count() for one in real)
    Path(run.samples).write_text("".join(map(_line, itertools.islice(repeated, SAMPLES))))
    manifest = run.manifest.model_copy(update={"total": SAMPLES + _NEW})
    (run.folder / MANIFEST).write_text(manifest.text())
    run.save(RunStatus())
    return run, real[0]


def _leave_checkpoint(run: EvalRun) -> None:
    """About as far behind as the runner ever leaves it."""
    results = RunResults(run)
    while len(results.refs) < SAMPLES - CHECKPOINT_EVERY:
        results.read(seconds=0)
    results.save_checkpoint()


def _workbench(family: Path) -> Terminal:
    terminal = workbench(family)
    terminal.seconds_until("no lint findings")
    terminal.send("\x1b")
    terminal.drain(2)
    return terminal


def _opening(family: Path) -> tuple[float, float]:
    """Then a key, once the run is open."""
    terminal = _workbench(family)
    terminal.send("6")
    seconds = terminal.seconds_until("Running pass rate"), _help_opens(terminal)
    terminal.quit()
    return seconds


def _help_opens(terminal: Terminal) -> float:
    terminal.send("?")
    return terminal.seconds_until("Keys in Evals")


def pane(family: Path, questions: Path) -> Iterator[tuple[str, float, str, float, float]]:
    """Each measure's name and seconds, what stands beside it and its seconds, and the limit."""
    run, sample = _large_run(family, questions)
    lock = run.lock()
    lock.take()
    openings, busy_keys, idle_keys = [], [], []
    for _ in range(5):
        (run.folder / CHECKPOINT).unlink(missing_ok=True)
        unaided = _opening(family)[0]
        terminal = _workbench(family)
        terminal.send("6")
        terminal.seconds_until("Reading its samples")
        busy_keys.append(_help_opens(terminal))
        terminal.quit()
        _leave_checkpoint(run)
        opening, key = _opening(family)
        openings.append((opening, unaided))
        idle_keys.append(key)
    opening, unaided = map(statistics.median, zip(*openings, strict=True))
    yield "opening, to every figure", opening, "without a checkpoint", unaided, 2
    at_rest = statistics.median(idle_keys)
    yield (
        "a key while all are read, slowest of 5",
        max(busy_keys),
        "that key afterwards",
        at_rest,
        0.5,
    )

    terminal = _workbench(family)
    terminal.send("6")
    terminal.seconds_until("Running pass rate")
    chance, waits = random.Random(1), []
    for new in range(_NEW):
        is_listed = new >= _NEW // 2
        terminal.send("\r" * (new == _NEW // 2))
        terminal.drain(0.7 + chance.random())
        added = {"case": f"new{new}", "detail": {"question": f"Arrival {new}."}}
        with open(run.samples, "a") as file:
            file.write(_line(sample | added | {"result": "error", "error": "late"}))
        terminal.send("")
        waits.append(
            terminal.seconds_until(f"Arrival {new}." if is_listed else f" {new + 1} error")
        )
    terminal.quit()
    lock.release()
    yield f"a new one to screen, slowest of {_NEW}", max(waits), "a key", at_rest, 0.5
