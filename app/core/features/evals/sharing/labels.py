"""A person's labels on a calibration run's answers, and how well each judge agrees with them."""

import fnmatch
import glob
import os
import uuid
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ....project import data_roots, team_files
from ....system.clock import now
from ....system.errors import BadInput
from ....system.git import sparse
from ....system.git.state import user_name
from ....system.masking import Masker
from ....system.masking.first_release import as_first_masked
from ....system.versioned import VersionedFile
from ..samples import CORRECT, Judgement, Key, Sample
from ..scoring import statistics
from ..scoring.results import RunResults
from ..storage.folders import LABELS
from ..storage.manifest import Manifest
from ..suite import digest
from .scrubbing import Scrubber

_MAX_RATIONALE = 10_000


class Label(VersionedFile):
    """A person's verdict on one answer. Each is a new file, so that merges never conflict."""

    sample: Key
    answer: str
    """Its hash: a retried error has another answer, which this label is not about."""
    human_label: Judgement
    reviewer: str
    created_at: str


class CalibrationLabels(NamedTuple):
    """A run's labels by reviewer, and an error for each file that cannot be read."""

    by_reviewer: dict[str, dict[Key, Judgement]]
    faults: list[str]


class LabellingProgress(NamedTuple):
    """A calibration run's answers, in the order of their questions, and one reviewer's labels."""

    answers: dict[Key, Sample]
    given: dict[Key, Judgement]
    is_blind: bool
    """Until the reviewer has labelled every answer, no vote or result is shown."""


class Agreement(NamedTuple):
    """How well one judge's votes match a person's labels."""

    judge: str
    labelled: int
    unvoted: int
    """Answers on which the judge gave no vote. They count as disagreement."""
    same_verdict: int
    same_class: int
    kappa: float | None

    @property
    def text(self) -> str:
        kappa = "undefined" if self.kappa is None else f"{self.kappa:.2f}"
        text = f"same verdict {self.same_verdict} of {self.labelled}, same label {self.same_class}"
        return f"{text}, kappa {kappa}" + f", no vote on {self.unvoted}" * bool(self.unvoted)


def can_label(sample: Sample) -> bool:
    """An error of the judge leaves an answer; one of the answering model does not."""
    return sample.result != "error" or bool(sample.detail.answer)


def _hashes_of(sample: Sample, root: str) -> list[str]:
    """First as in an export, so that labels hold on both; then as earlier versions hashed it."""
    answer, scrubber = sample.detail.answer, Scrubber(root)
    earlier = map(as_first_masked, (scrubber.without_paths(answer), answer))
    return [digest(text)[:16] for text in (scrubber.text(answer), *earlier)]


def write_label(
    root: str, manifest: Manifest, sample: Sample, label: str, rationale: str
) -> list[str]:
    """Returns what was masked."""
    if not manifest.is_calibration:
        raise BadInput("only a calibration run has labels; see `ktw eval memory --calibration`")
    if not can_label(sample):
        raise BadInput("this sample has no answer to label")
    if len(rationale) > _MAX_RATIONALE:
        raise BadInput(f"the rationale is over {_MAX_RATIONALE:,} characters; shorten it")
    verdict, mode = (CORRECT, None) if label == CORRECT else ("incorrect", label)
    masker = Masker()
    rationale = masker.text(rationale.strip(), "the rationale")
    said = {"verdict": verdict, "failure_mode": mode, "rationale": rationale}
    stored = Label(
        sample=(sample.case, sample.cell, sample.repeat),
        answer=_hashes_of(sample, root)[0],
        human_label=Judgement.model_validate(said),
        reviewer=user_name(root),
        created_at=now(),
    )
    team_files.write(root, f"{LABELS}/{manifest.id}/{uuid.uuid4()}.json", stored.text())
    return masker.notes()


def read_labels(root: str, results: RunResults) -> CalibrationLabels:
    """Each reviewer's latest for each answer."""
    stored, found = [], CalibrationLabels({}, [])
    for team_root in data_roots.team_roots(root):
        folder = os.path.join(team_root, LABELS, results.run.manifest.id)
        absent = fnmatch.filter(map(os.path.basename, sparse.absent_at(folder)), "*.json")
        for name in (*glob.glob("*.json", root_dir=folder), *absent):
            try:
                stored.append((Label.read(os.path.join(folder, name), team_root), team_root))
            except BadInput as error:
                found.faults.append(str(error))
    for label, team_root in sorted(stored, key=lambda one: one[0].created_at):
        ref = results.refs.get(label.sample)
        if ref and label.answer in _hashes_of(results.sample(ref), team_root):
            found.by_reviewer.setdefault(label.reviewer, {})[label.sample] = label.human_label
    return found


def agreements(results: RunResults, labels: Mapping[Key, Judgement]) -> list[Agreement]:
    pairs: dict[str, list[tuple[str, str]]] = {judge: [] for judge in results.run.manifest.judges}
    for key, label in labels.items():
        votes = results.sample(results.refs[key]).detail.votes
        for judge, voted in pairs.items():
            voted += [(label.label, one.label) for one in votes if one.judge_model == judge][:1]
    return [
        Agreement(
            judge,
            labelled=len(labels),
            unvoted=len(labels) - len(voted),
            same_verdict=sum((ours == CORRECT) == (theirs == CORRECT) for ours, theirs in voted),
            same_class=sum(ours == theirs for ours, theirs in voted),
            kappa=statistics.fleiss_kappa(Counter(voted)),
        )
        for judge, voted in pairs.items()
    ]


def answers(results: RunResults) -> dict[Key, Sample]:
    samples = {ref.key: results.sample(ref) for ref in sorted(results.refs.values())}
    return {key: sample for key, sample in samples.items() if can_label(sample)}


def progress(root: str, results: RunResults, reviewer: str) -> LabellingProgress:
    found = answers(results)
    given = read_labels(root, results).by_reviewer.get(reviewer, {})
    is_whole = len(results.refs) >= results.run.manifest.total
    return LabellingProgress(found, given, not (is_whole and found.keys() <= given.keys()))
