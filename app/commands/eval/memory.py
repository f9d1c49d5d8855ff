"""The commands of the memory eval, which read the LoCoMo benchmark."""

import os
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ...core.features.evals.forecast import Forecast
from ...core.features.evals.memory.locomo import Locomo
from ...core.features.evals.memory.locomo_files import read_locomo
from ...core.features.evals.memory.retrieval import Recall, evidence_recall
from ...core.features.evals.memory.sampling import CALIBRATION, MAIN, write_samples
from ...core.features.evals.memory.settings import CELLS
from ...core.features.evals.runs import RunInfo
from ...core.features.evals.sharing.ignored_inputs import ignored_data
from ...core.index.search.finder import RANKS, Rank
from ...core.system.git.gitignored import check_copy
from ..arguments import FILES, FOLDERS, option, positional
from ..command import Command, UsageError
from ..reply import Reply
from .starting import StartRun, comma_list

_Result = TypeVar("_Result")
_LOCOMO = "locomo10.zip, its unpacked folder, or locomo10.json"


class RunMemoryEval(StartRun):
    """Has a model answer questions about long conversations, with and without search."""

    KIND = "memory"

    locomo: str | None = positional(_LOCOMO, metavar="LOCOMO", complete=FILES)
    cells: str | None = option(
        f"the variants to run, from {', '.join(CELLS)} (default: all)",
        metavar="A,B",
        parse=lambda text: comma_list(text) if text else None,
    )
    judges: list[str] | None = option(
        "the models that grade answers (default: the answering one)",
        flag="--judge",
        metavar="[PROVIDER:]NAME[@URL]",
    )

    def run(self) -> RunInfo | Forecast:
        if not (self.locomo or self.config):
            raise UsageError(f"the LoCoMo data is missing; name {_LOCOMO}")
        return super().run()


class _LocomoCommand(Command[_Result]):
    locomo: str = positional(_LOCOMO, metavar="LOCOMO", complete=FILES)

    @cached_property
    def data(self) -> Locomo:
        return read_locomo(Path(self.context.folder, self.locomo))

    def json(self, **fields: object) -> dict[str, object]:
        return {**fields, "sha256": self.data.digest(), **self.data.counts()}


class WriteQuestionSets(_LocomoCommand[list[str]]):
    """Writes the memory eval's 50 questions and its 10 calibration questions to files."""

    WRITES = True

    out: str = option(
        "the folder for the two files", required=True, metavar="DIR", complete=FOLDERS
    )

    def run(self) -> list[str]:
        data, here = self.data, os.path.realpath(self.context.folder)
        for source in ignored_data(here, [self.locomo])[:1]:
            for target in (os.path.join(self.out, one.file) for one in (MAIN, CALIBRATION)):
                check_copy(here, source, target, "name a folder that git ignores too")
        return list(map(str, write_samples(data, Path(self.context.folder, self.out))))

    def reply(self, files: list[str]) -> Reply:
        return Reply(
            files, lambda: self.json(files=files), text_notes=[" ".join(self.data.notes())]
        )


class MeasureEvidence(_LocomoCommand[list[Recall]]):
    """Measures how often search finds the turns of a conversation that hold an answer."""

    rank: Rank = option("how to rank (default: bm25)", default="bm25", choices=RANKS)

    def run(self) -> list[Recall]:
        return evidence_recall(self.data, self.rank)

    def reply(self, rows: list[Recall]) -> Reply:
        table = [
            ("category", "questions", *rows[0].rates),
            *((name, f"{n:,}", *(f"{r:.3f}" for r in rates.values())) for name, n, rates in rows),
        ]
        lines = [f"{name:<10}{''.join(f'{one:>11}' for one in rest)}" for name, *rest in table]
        lines += ["", *self.data.notes(), f"Data hash: {self.data.digest()}"]
        return Reply(lines, lambda: self.json(categories=rows))
