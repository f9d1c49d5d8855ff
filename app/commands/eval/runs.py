"""The commands that list, read, cancel, compare and export runs of any kind."""

import time
from functools import cached_property
from typing import TypeVar

from ...core.features.evals.runs import LAST, RunInfo, RunListing, RunStore
from ...core.features.evals.samples import MODES
from ...core.features.evals.scoring import compare
from ...core.features.evals.scoring.results import RunResults, SampleFilter
from ...core.features.evals.scoring.summary import text_table
from ...core.features.evals.sharing import export, labels
from ...core.features.evals.storage.sample_log import as_json
from ...core.features.overview import completion
from ...core.system.errors import BadInput
from ...core.system.text import printable
from ..arguments import option, positional
from ..command import Command
from ..formats import more_note
from ..reply import Block, Reply
from . import formats

_Result = TypeVar("_Result")
_CANCEL_SECONDS = 10
_CHANGES_LISTED = 20


class ListRuns(Command[RunListing]):
    """Lists the project's runs, newest first."""

    def run(self) -> RunListing:
        return RunStore(self.context.root).listing()

    def reply(self, listing: RunListing) -> Reply:
        runs, faults = listing
        return Reply(
            map(formats.run_line, runs),
            lambda: {"runs": map(formats.run_json, runs), "warnings": faults},
            formats.warnings(faults),
            [] if runs else ["no runs yet; `ktw eval search` starts one, offline"],
        )


class RunCommand(Command[_Result]):
    """A command about one run."""

    run_id: str = positional(
        "the run's id (default: the latest)", default=LAST, metavar="RUN", complete=completion.runs
    )

    @cached_property
    def store(self) -> RunStore:
        return RunStore(self.context.root)

    def results_of(self, run_id: str) -> RunResults:
        return RunResults(self.store.named(run_id).run).read()


class ShowRun(RunCommand[RunInfo]):
    """Prints a run's summary."""

    def run(self) -> RunInfo:
        return self.store.named(self.run_id)

    def reply(self, info: RunInfo) -> Reply:
        return formats.report(info)


class ListSamples(RunCommand[RunResults]):
    """Lists a run's samples."""

    DETAILS = "Failure modes: " + ", ".join(f"{mode} {name}" for mode, name in MODES.items()) + "."

    only: str = option(
        "only this result or failure mode; `fail` includes errors",
        choices=("pass", "fail", "error", "disagreement", *MODES),
    )
    cell: str = option("only this variant", metavar="VARIANT")
    n: int | None = option("only the first N")

    def run(self) -> RunResults:
        results = self.results_of(self.run_id)
        if self.cell not in ("", *(cells := results.run.manifest.cells)):
            raise BadInput(f"there is no variant {self.cell!r}; this run has {', '.join(cells)}")
        return results

    def reply(self, results: RunResults) -> Reply:
        refs = sorted(SampleFilter(self.only, self.cell).of(results.refs.values()))
        samples = map(results.sample, shown := refs[: self.n])
        return Reply(
            map(formats.sample_line, samples),
            lambda: {"total": len(refs), "samples": map(as_json, samples)},
            formats.warnings(results.warnings),
            more_note(len(shown), len(refs), "samples"),
        )


class CancelRun(RunCommand[RunInfo]):
    """Asks a run to stop, and waits until it has."""

    WRITES = True

    def run(self) -> RunInfo:
        info = self.store.named(self.run_id)
        info.run.cancel()
        deadline = time.monotonic() + _CANCEL_SECONDS
        while info.is_running and time.monotonic() < deadline:
            time.sleep(0.05)
            info = self.store.named(info.manifest.id)
        return info

    def reply(self, info: RunInfo) -> Reply:
        notes = ["the run has not responded yet; it stops as soon as it does"] * info.is_running
        return formats.state_reply(info)._replace(notes=notes, code=int(info.is_running))


class _Baseline:
    """A class of its own, so that this argument comes before the run's."""

    before: str = positional("the id of the run to compare with", complete=completion.runs)


class CompareRuns(RunCommand[tuple[RunResults, RunResults]], _Baseline):
    """Compares each variant's pass rate, and lists the questions whose result changed."""

    n: int | None = option(f"list N changed results (default: {_CHANGES_LISTED}; all in a pipe)")

    def run(self) -> tuple[RunResults, RunResults]:
        return self.results_of(self.before), self.results_of(self.run_id)

    def reply(self, runs: tuple[RunResults, RunResults]) -> Reply:
        before, after = runs
        found = compare.compare(before, after)
        pairs = [(before.sample(a.typical), after.sample(b.typical)) for a, b in found.changed]
        table = [compare.COLUMNS, *(one.texts() for one in found.cells)]
        lines = [Block(text_table(table, printable)), ""] if found.cells else []
        lines += [f"{found.headline}.", f"The runs differ in: {found.differences_text}."]
        most = _CHANGES_LISTED if self.n is None and self.context.width else self.n
        listed = [f"was {a.result} · {formats.sample_line(b)}" for a, b in pairs[:most]]
        keys = ("cells", "shared", "unshared", "differences", "fixed", "broken")
        return Reply(
            [*lines, *[""] * bool(listed), *listed],
            lambda: {
                "flips": [{"before": as_json(old), "after": as_json(new)} for old, new in pairs],
                **{key: getattr(found, key) for key in keys},
            },
            text_notes=more_note(len(listed), len(pairs), "changed results"),
        )


class ListLabels(RunCommand[RunResults]):
    """Prints how well each judge agrees with the labels that people gave."""

    def run(self) -> RunResults:
        return self.results_of(self.run_id)

    def reply(self, results: RunResults) -> Reply:
        by_reviewer, faults = labels.read_labels(self.context.root, results)
        agreed = {name: labels.agreements(results, given) for name, given in by_reviewer.items()}
        reviewers = (
            {
                "reviewer": name,
                "labels": [
                    {**as_json(results.sample(results.refs[key])), "human_label": label}
                    for key, label in sorted(given.items())
                ],
                "agreement": agreed[name],
            }
            for name, given in by_reviewer.items()
        )
        return Reply(
            (f"{name} and {one.judge}: {one.text}" for name in agreed for one in agreed[name]),
            lambda: {"reviewers": reviewers, "warnings": faults},
            formats.warnings(faults),
            [] if agreed else ["this run has no labels; label a calibration run in the Evals pane"],
        )


class ExportRun(RunCommand[export.ExportedRun]):
    """Copies a run's results into the repository."""

    WRITES = True

    def run(self) -> export.ExportedRun:
        return export.export(self.context.root, self.store.named(self.run_id))

    def reply(self, exported: export.ExportedRun) -> Reply:
        return Reply([self.context.local_path(exported.path)], exported._asdict, exported.notes)
