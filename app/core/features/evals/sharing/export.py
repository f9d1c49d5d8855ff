"""Copying a run's results into the repository, for reviewers. Transcripts stay private."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from ....project import team_files
from ....system import files
from ....system.errors import BadInput
from ....system.git.gitignored import may_be_committed
from ..runs import RunInfo
from ..samples import Sample, SampleDetail
from ..scoring.results import RunResults
from ..scoring.summary import summary_text
from ..storage.folders import EXPORTS
from ..storage.manifest import MANIFEST, SAMPLES, STATUS, SUMMARY, Manifest, RunStatus
from ..storage.run import EvalRun, saving
from ..storage.sample_log import as_json, json_line
from . import ignored_inputs
from .scrubbing import Scrubber

_WITHHELD = "(left out: it may quote files that git ignores)"
_NO_TEXTS = "Questions, hits and answers are left out, as they may quote files that git ignores."


class ExportedRun(NamedTuple):
    """Where a run was exported to, and what was masked or left out of it."""

    id: str
    root: str
    path: str
    notes: list[str]


def export(root: str, info: RunInfo) -> ExportedRun:
    """Exporting again, after a resume, replaces the files."""
    run, manifest, status, _ = info
    name = f"run {manifest.short_id}"
    if not run.is_private:
        raise BadInput(f"{name} is already an export; only the original run can be exported")
    if info.is_running:
        raise BadInput(f"{name} is still running; wait for it, or cancel it")
    if os.path.getsize(run.samples) > files.MAX_FILE_BYTES:
        limit = files.MAX_FILE_BYTES // 1_000_000
        raise BadInput(f"{name} has over {limit} MB of samples; share {run.folder / SUMMARY}")
    scrubber, results = Scrubber(root), RunResults(run).read()
    folder = f"{EXPORTS}/{manifest.id}"
    is_shared = any(may_be_committed(root, f"{folder}/{one}") for one in (SAMPLES, STATUS, SUMMARY))
    withheld = ignored_inputs.reason_to_withhold(results, root) if is_shared else ""
    lines = []
    for ref in results.refs.values():
        sample = results.sample(ref)
        sample.detail.transcript = ""
        scrubber.place = f"a sample of {scrubber.text(sample.case)}"
        lines.append(
            json_line(scrubber.value(as_json(_scores_only(sample) if withheld else sample)))
        )
    scrubber.place = "the run's settings or status"
    if withheld:
        manifest = manifest.model_copy(update={"notes": [*manifest.notes, _NO_TEXTS]})
        status = _without_texts(status)
    config = {key: _file_name(value) for key, value in manifest.config.items()}
    manifest = Manifest(**scrubber.value(manifest.model_dump() | {"config": config}))
    status = RunStatus(**scrubber.value(status.model_dump()))
    texts = {SAMPLES: b"".join(lines).decode(), STATUS: status.text(), MANIFEST: manifest.text()}
    if os.path.islink(place := os.path.join(root, folder)):
        raise BadInput(f"{place} is a symlink; make it a real folder")
    texts[SUMMARY] = _summary_of(texts, status)
    team_files.write_all(root, {f"{folder}/{n}": text for n, text in texts.items()}, overwrite=True)
    notes = [f"only the scores are exported, since {withheld}"] if withheld else []
    return ExportedRun(manifest.id, root, folder, [*notes, *scrubber.masker.notes()])


def _scores_only(sample: Sample) -> Sample:
    """Any question, hit, answer or error may quote what the run read."""
    votes = [one.model_copy(update={"rationale": ""}) for one in sample.detail.votes]
    sample.detail = SampleDetail(question=_WITHHELD, votes=votes)
    sample.error = sample.error and _WITHHELD
    return sample


def _without_texts(status: RunStatus) -> RunStatus:
    error = status.counts.commonest_error and _WITHHELD
    counts = status.counts.model_copy(update={"commonest_error": error})
    reason = status.reason and _WITHHELD
    return status.model_copy(update={"counts": counts, "reason": reason, "flights": []})


def _summary_of(texts: dict[str, str], status: RunStatus) -> str:
    """Made from the files as they are exported, so that it says no more than they do."""
    with saving(tempfile.gettempdir()), tempfile.TemporaryDirectory(prefix="ktw-") as draft:
        for name, text in texts.items():
            Path(draft, name).write_bytes(text.encode())
        run = EvalRun(draft, within=os.path.realpath(draft))
        return summary_text(RunResults(run).read(), status)


def _file_name(value: object) -> object:
    return os.path.basename(value) if isinstance(value, str) and os.path.isabs(value) else value
