"""Reading a run's samples, and filtering them."""

import math
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from ....system.errors import BadInput
from ....system.text import counted
from ..samples import Key, Sample, SampleRef
from ..storage import sample_log
from ..storage.run import EvalRun
from . import checkpoint
from .tally import Tally
from .thresholds import ThresholdCheck, checks


class RunResults:
    """A run's samples and their totals. Reading again takes only the new lines."""

    def __init__(self, run: EvalRun) -> None:
        self.run = run
        self._reset(None)

    def _reset(self, identity: object) -> None:
        self._identity = identity
        self.refs: dict[Key, SampleRef] = {}
        self.tally = Tally.of(self.run.manifest.cells)
        self.end = self._skipped = 0
        self.share_read = 0.0

    def read(self, *, seconds: float = math.inf) -> "RunResults":
        """It stops after about that long, with `share_read` below 1."""
        try:
            file = os.stat(self.run.samples)
            # A private file only grows, until a retry of errors replaces it. Git rewrites others.
            is_private = self.run.is_private
            change = self.run.stored_status().retried if is_private else file.st_ctime_ns
            if (file.st_ino, change) != self._identity or file.st_size < self.end:
                self._reset((file.st_ino, change))
                if is_private and (saved := checkpoint.load(self.run)):
                    self.end, self._skipped, self.tally = saved.end, saved.skipped, saved.tally
                    self.refs = {(one.case, one.cell, one.repeat): one for one in saved.refs}
            is_whole = self.read_more(time.monotonic() + seconds)
            self.share_read = 1 if is_whole or not file.st_size else self.end / file.st_size
        except OSError as error:
            raise BadInput(f"{self.run.samples} cannot be read: {error.strerror}") from None
        return self

    def read_more(self, deadline: float = math.inf) -> bool:
        """For a caller that knows the file has only grown. True if it reached the end."""
        for batch in sample_log.batches(
            self.run.samples, self.end, is_closed=not self.run.is_private
        ):
            self._take(batch)
            if time.monotonic() > deadline:
                return False
        return True

    def _take(self, batch: sample_log.ScoreBatch) -> None:
        refs, new = self.refs, []
        for offset, one in zip(batch.offsets, batch.scores, strict=True):
            key = one.case, one.cell, one.repeat
            if key not in refs:
                refs[key] = SampleRef(*key, one.result, one.mode, one.labels, offset)
                new.append(one)
        self.tally.add(new)
        self._skipped += batch.unreadable + len(batch.scores) - len(new)
        self.end = batch.end

    @property
    def version(self) -> object:
        """Differs whenever the samples do."""
        return self._identity, self.end

    def save_checkpoint(self) -> None:
        refs = list(self.refs.values())
        checkpoint.save(self.run, checkpoint.Checkpoint(self.end, self._skipped, refs, self.tally))

    @property
    def warnings(self) -> list[str]:
        lines = counted(self._skipped, "line")
        return [f"{lines} of samples.jsonl skipped, as damaged or duplicate"] * bool(self._skipped)

    def sample(self, ref: SampleRef) -> Sample:
        return sample_log.sample_at(self.run.samples, ref.offset)

    def checks(self) -> list[ThresholdCheck]:
        manifest = self.run.manifest
        return checks(manifest.settings.thresholds, self.tally.cells(), manifest.total)


class SampleFilter(NamedTuple):
    """Selects samples by result and by cell."""

    only: str = ""
    """`fail` (which includes errors), `error`, `pass`, `disagreement`, or a failure mode."""
    cell: str = ""

    def of(self, refs: Iterable[SampleRef]) -> list[SampleRef]:
        only, cell = self
        refs = [ref for ref in refs if ref.cell == cell] if cell else refs
        if only == "fail":
            return [ref for ref in refs if ref.result != "pass"]
        if only == "disagreement":
            return [ref for ref in refs if ref.labels and len(set(ref.labels)) > 1]
        return [m for m in refs if only in (m.result, m.mode)] if only else list(refs)
