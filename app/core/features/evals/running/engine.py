"""Running the samples that a run still lacks."""

import contextlib
import queue
import random
import shutil
import time
import traceback
from collections import deque
from collections.abc import Callable, Container, Sequence
from concurrent import futures
from functools import partial
from typing import Any, TypeVar

from ....system import atomic
from ....system.text import counted
from .. import pacing
from ..samples import Key, Sample
from ..scoring.checkpoint import CHECKPOINT_EVERY
from ..scoring.results import RunResults
from ..scoring.summary import summary_text
from ..storage.manifest import SUMMARY, State
from ..storage.run import EvalRun
from ..storage.sample_log import SampleWriter
from ..suite import EvalCase, Suite
from .sample_thread import SampleThread, describe

_T = TypeVar("_T")
_TICK_SECONDS = 0.1
_CLEAN_UP_SECONDS = 2.0


class _Stop(Exception):
    def __init__(self, state: State, reason: str = "") -> None:
        self.state, self.reason = state, reason


def remaining(
    cases: Sequence[EvalCase], repeats: int, seed: int, done: Container[Key]
) -> deque[tuple[EvalCase, int]]:
    """Shuffled, so that the results so far are a fair sample of the whole run."""
    order = random.Random(seed).sample(cases, len(cases))
    return deque(
        (case, repeat)
        for repeat in range(repeats)
        for case in order
        if (case.id, case.cell, repeat) not in done
    )


class Engine:
    """Runs samples, saves each result and keeps the status current. The caller holds the lock."""

    def __init__(self, run: EvalRun) -> None:
        self._run, self._status = run, run.stored_status()
        self._results = RunResults(run).read()
        self._running: list[SampleThread] = []
        self._abandoned: list[SampleThread] = []
        self._ended = queue.SimpleQueue[SampleThread]()
        self._saved_at, self._saved = 0.0, ""
        errors = {key for key, ref in self._results.refs.items() if ref.result == "error"}
        self._retrying = errors if self._status.is_retrying else set()
        self._checkpointed = 0
        self._streak = pacing.ErrorStreak()
        self.is_interrupted = False
        """Set by a signal. It has the same effect as a cancel."""

    def drive(self, open_suite: Callable[[], Suite[Any]]) -> None:
        status = self._status
        try:
            with contextlib.closing(
                SampleWriter(self._run.samples, self._results.end)
            ) as self._log:
                self._run_samples(self._in_background("starting", open_suite))
                self._log.sync()
            status.state, status.reason = "finished", ""
        except _Stop as stop:
            status.state, status.reason = stop.state, stop.reason
        except Exception as error:
            status.state, status.reason = "crashed", describe(error)
            with contextlib.suppress(OSError):
                traceback.print_exc()
        self._finish()

    def _run_samples(self, suite: Suite[Any]) -> None:
        settings, status = suite.settings, self._status
        cases = self._in_background("starting", suite.cases)
        refs = self._results.refs
        pending = remaining(cases, settings.repeats, settings.seed, refs)
        by_key = {(case.id, case.cell): case for case in cases}
        pending += [(by_key[key[:2]], key[2]) for key in refs if key in self._retrying]
        missing = {case.cell for case, _ in pending}
        for cell in filter(missing.__contains__, self._run.manifest.cells):
            facts = self._in_background(f"preparing {cell}", partial(suite.prepare, cell))
            status.facts.setdefault(cell, dict(facts))
        status.reason, status.began = "", (time.time(), len(self._results.refs))
        before, began = status.seconds, time.monotonic()
        while pending or self._running:
            self._check_cancel()
            if reason := pending and pacing.why_give_up(settings, self._streak):
                raise _Stop("stopped", reason)
            self._launch(suite, pending)
            status.seconds = before + int(time.monotonic() - began)
            self._save_status()
            with contextlib.suppress(queue.Empty):
                self._ended.get(timeout=_TICK_SECONDS)
            self._collect(settings.timeout)

    def _launch(self, suite: Suite[Any], pending: deque[tuple[EvalCase, int]]) -> None:
        settings, status, waiting = suite.settings, self._status, ""
        while pending and len(self._running) < settings.concurrency:
            counts, running = self._results.tally.counts, len(self._running)
            if waiting := pacing.why_not_spend(settings, counts, status.dropped_cost, running):
                if not running:
                    raise _Stop("stopped", waiting)
                break
            self._running.append(SampleThread(suite, *pending.popleft(), self._ended.put))
        again = f"{counted(len(self._retrying), 'error')} to run again" * bool(self._retrying)
        status.reason = waiting or again

    def _collect(self, timeout: float) -> None:
        over = [one for one in self._running if one.has_ended or one.age > timeout]
        retried = {}
        for one in over:
            if not one.has_ended:
                one.abandon()
                self._abandoned.append(one)
            sample = one.sample(self._run.folder)
            if (key := (sample.case, sample.cell, sample.repeat)) in self._retrying:
                retried[key] = sample
            else:
                self._log.add(sample)
            self._running.remove(one)
            self._streak = self._streak.after(sample.error)
        if retried:
            self._replace(retried)
        elif over:
            self._results.read_more()
        if len(self._results.refs) >= self._checkpointed + CHECKPOINT_EVERY:
            self._results.save_checkpoint()
            self._checkpointed = len(self._results.refs)

    def _replace(self, samples: dict[Key, Sample]) -> None:
        old = [self._results.refs[key] for key in samples]
        cost = sum(self._results.sample(ref).cost for ref in old)
        offsets = {ref.offset for ref in old}
        self._log.swap(offsets, samples.values(), self._run.folder / "retried.jsonl")
        self._retrying -= samples.keys()
        self._status.retried += len(samples)
        self._status.dropped_cost += cost
        self._run.save(self._status)
        self._results.read()
        self._checkpointed = 0

    def _in_background(self, phase: str, work: Callable[[], _T]) -> _T:
        """Runs it on another thread, so that a slow index does not delay a cancel."""
        self._status.reason = phase
        pool = futures.ThreadPoolExecutor(1)
        result = pool.submit(work)
        pool.shutdown(wait=False)
        while not result.done():
            self._check_cancel()
            self._save_status()
            futures.wait([result], _TICK_SECONDS)
        return result.result()

    def _check_cancel(self) -> None:
        if self.is_interrupted or self._run.is_cancelled:
            self._collect(float("inf"))
            raise _Stop("cancelled")

    def _save_status(self) -> None:
        if time.monotonic() - self._saved_at < _TICK_SECONDS:
            return
        self._status.counts = self._results.tally.counts
        self._status.flights = [one.running for one in self._running]
        if (text := self._status.text()) != self._saved:
            self._log.sync()
            self._run.save(self._status)
            self._saved_at, self._saved = time.monotonic(), text

    def _finish(self) -> None:
        status, run = self._status, self._run
        status.flights = [one.running for one in self._running]
        status.clear_running(is_free=run.manifest.is_free)
        for one in self._running:
            one.abandon()
            status.dropped_cost += one.cost
        deadline = time.monotonic() + _CLEAN_UP_SECONDS
        for one in (*self._abandoned, *self._running):
            one.wait(max(deadline - time.monotonic(), 0))
        results = self._results.read()
        status.counts = results.tally.counts
        status.passed = status.state == "finished" and all(c.holds for c in results.checks())
        atomic.write(str(run.folder / SUMMARY), summary_text(results, status))
        run.save(status)
        if status.state == "finished" and not status.counts.errors:
            shutil.rmtree(run.inputs, ignore_errors=True)
