"""The commands of the offline search eval: running it, and making its questions and datasets."""

from collections import Counter
from pathlib import Path
from typing import get_args

from ...core.features.evals.search.dataset import MAX_TIMES, GrownDataset, grow
from ...core.features.evals.search.generating import KINDS, PER_KIND, generate
from ...core.features.evals.search.growth import Mode
from ...core.features.evals.search.questions import SearchQuestion, as_text, write_questions
from ...core.features.evals.search.variants import VARIANTS
from ...core.features.evals.settings import SEED
from ...core.features.evals.sharing.ignored_inputs import ignored_entry_files
from ...core.system.git.gitignored import may_be_committed
from ...core.system.text import counted
from ..arguments import FILES, FOLDERS, option
from ..command import Command, UsageError
from ..formats import index_json, index_warnings
from ..reply import Block, Reply
from .starting import StartRun, comma_list

_SEED_HELP = f"the seed of every random choice (default: {SEED})"


class RunSearchEval(StartRun):
    """Measures how well each way of searching finds the entry that answers a question."""

    KIND = "search"

    variants: str | None = option(
        f"the ways of searching to compare, from {', '.join(VARIANTS)} (default: all)",
        metavar="A,B",
        parse=comma_list,
    )


class MakeQuestions(Command[list[SearchQuestion]]):
    """Generates questions from the project's entries, links, commits and comments."""

    WRITES = True

    out: str | None = option(
        "a new file to write (default: standard output)", metavar="FILE", complete=FILES
    )
    per_kind: int = option(
        f"at most N questions of each kind (default: {PER_KIND})", default=PER_KIND, metavar="N"
    )
    seed: int = option(_SEED_HELP, default=SEED, metavar="N")

    @property
    def _file(self) -> str:
        return "" if self.out is None else self.context.given_path(self.out)

    def run(self) -> list[SearchQuestion]:
        if not self.per_kind:
            raise UsageError("--per-kind must be 1 or more")
        context, workspace = self.context, self.context.workspace
        # Standard output may be sent to any file.
        is_shared = not self._file or may_be_committed(context.root, self._file)
        ignored = ignored_entry_files(workspace) if is_shared else set()
        questions = generate(workspace, self.seed, self.per_kind, context.note, ignored)
        if ignored:
            files = counted(len(ignored), "file")
            context.note(f"no question is made from {files} that git ignores")
        if self._file:
            write_questions(Path(self._file), questions)
        return questions

    def reply(self, questions: list[SearchQuestion]) -> Reply:
        kinds = dict.fromkeys(KINDS, 0) | Counter(one.kind for one in questions)
        each = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
        rows = (one.as_row() for one in questions)
        return Reply(
            [self._file or Block(as_text(questions).rstrip())],
            lambda: index_json(self.context, total=len(questions), kinds=kinds, questions=rows),
            index_warnings(self.context),
            [f"{counted(len(questions), 'question')}: {each}"],
        )


class MakeDataset(Command[GrownDataset]):
    """Writes a copy of the project that has several times as many entries."""

    WRITES = True

    out: str = option("a new or empty folder", required=True, metavar="DIR", complete=FOLDERS)
    times: int = option(
        f"how many times as large, 2 to {MAX_TIMES} (default: 5)", default=5, metavar="N"
    )
    mode: Mode = option(
        "vocab swaps common title words in the copies (default); identical changes no word",
        default="vocab",
        choices=get_args(Mode),
    )
    seed: int = option(_SEED_HELP, default=SEED, metavar="N")

    def run(self) -> GrownDataset:
        out = Path(self.context.given_path(self.out))
        return grow(self.context.workspace, out, times=self.times, mode=self.mode, seed=self.seed)

    def reply(self, grown: GrownDataset) -> Reply:
        asked = {"mode": self.mode, "times": self.times, "seed": self.seed}
        shuffled = counted(grown.shuffled_words, "word")
        return Reply(
            [str(grown.root)],
            lambda: grown._asdict() | asked | {"root": str(grown.root)},
            index_warnings(self.context),
            [f"{grown.entries:,} entries from {grown.originals:,}, {shuffled} shuffled"],
        )
