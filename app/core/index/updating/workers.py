"""Reading many units in child processes, since parsing takes most of a first index.

They are started anew rather than forked, because the workbench has threads.
"""

import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ...project.project import Project
from ...sources.file_source import FileSource
from ...sources.source import Task
from ...sources.table import source_of
from ...system.tokens import BulkTokeniser
from .rows import Outcome, UnitBatch, as_batch, read_batch

# With more, they would wait for the one process that writes.
_MAX_WORKERS = 4
_WAITING_BATCHES = 6
_POLL_SECONDS = 0.005
_CRASHED = "its parser crashed"


def read_in_parallel(
    project: Project,
    batches: Sequence[Sequence[Task]],
    listed_at: float,
    pause: Callable[[float], object],
) -> Generator[Outcome, None, None]:
    """In their order. `pause` is called with a number of seconds while one is awaited."""
    workers = [_Worker() for _ in range(min(os.cpu_count() or 1, _MAX_WORKERS))]
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def read(tasks: Sequence[Task]) -> Outcome:
        worker = idle.get()
        try:
            return worker.read(project, tasks, listed_at)
        finally:
            idle.put(worker)

    pending: deque[Future[Outcome]] = deque()
    waiting = deque(batches)
    with ThreadPoolExecutor(len(workers)) as threads:
        try:
            while waiting or pending:
                while waiting and len(pending) < _WAITING_BATCHES * len(workers):
                    pending.append(threads.submit(read, waiting.popleft()))
                while not pending[0].done():
                    pause(_POLL_SECONDS)
                yield pending.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.stop()


class _Worker:
    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> Outcome:
        """A file that brings its parser down is found by halving, and left out."""
        if self._is_stopped:
            return "stopped"
        if not (child := self._child or self._start()):
            return read_batch(project, tasks, listed_at, BulkTokeniser())
        assert child.stdin and child.stdout
        with contextlib.suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            pickle.dump((project, tasks, listed_at), child.stdin)
            child.stdin.flush()
            outcome: Outcome = pickle.load(child.stdout)
            return outcome
        self._end()
        if len(tasks) > 1:
            half = len(tasks) // 2
            first, second = (
                self.read(project, one, listed_at) for one in (tasks[:half], tasks[half:])
            )
            if isinstance(first, str) or isinstance(second, str):
                return first if isinstance(first, str) else second
            return UnitBatch(first.units + second.units, first.vocabulary | second.vocabulary)
        unit, stamp, _ = tasks[0]
        if not isinstance(source := source_of(unit.reader), FileSource):
            return f"{unit.key}: {_CRASHED}"
        return as_batch([unit], [source.skipped(unit, stamp, _CRASHED, _CRASHED)], BulkTokeniser())

    def _start(self) -> "subprocess.Popen[bytes] | None":
        """None if no child can be started, and the work must be done here."""
        with contextlib.suppress(OSError):
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            if not (self._child.stdout and self._child.stdout.read(1)) or self._is_stopped:
                self._end()
        return self._child

    def stop(self) -> None:
        self._is_stopped = True
        self._end()

    def _end(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with contextlib.suppress(OSError), child:
                pass


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    # Whatever a library prints must not end up among the answers.
    with open(os.dup(1), "wb") as answers, contextlib.suppress(EOFError):
        os.dup2(2, 1)
        answers.write(b".")
        tokeniser = BulkTokeniser()
        while True:
            answers.flush()
            project, tasks, listed_at = pickle.load(sys.stdin.buffer)
            pickle.dump(read_batch(project, tasks, listed_at, tokeniser), answers)


if __name__ == "__main__":
    _serve()
