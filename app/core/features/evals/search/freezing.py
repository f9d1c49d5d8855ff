"""Saving a run's questions at its start, with each expected id resolved against the project."""

from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from ....index.workspace import Workspace
from ....system.errors import BadInput, KtwError
from ....system.text import counted
from ..settings import check_total
from ..suite import digest
from .generating import generate
from .growth import Growth, growth_of
from .question_sets import read_questions
from .questions import SearchQuestion, as_text
from .reasons import SOURCE_KINDS

_FROZEN = "questions.json"


class FrozenQuestions(NamedTuple):
    """The questions of a run, their hash, and notes on how they were made."""

    questions: list[SearchQuestion]
    hash: str
    notes: list[str]


def freeze_questions(
    path: Path | None,
    workspace: Workspace,
    inputs: Path,
    seed: int,
    samples_each: int = 1,
    *,
    records_only: bool = False,
) -> FrozenQuestions:
    """The questions of the file, or without one a set generated from the project."""
    notes: list[str] = []
    with workspace.held():
        growth = growth_of(workspace.project)
        if path is None:
            questions = generate(workspace, seed, warn=notes.append, records_only=records_only)
        else:
            questions = read_questions(path, workspace, notes.append)
            if records_only or growth:
                questions = _about_records(questions, path, notes)
        check_total(len(questions) * samples_each)  # Now, as resolving so many takes long.
        resolved = [_resolved(one, workspace, growth, path) for one in questions]
    inputs.mkdir(parents=True, exist_ok=True)
    (inputs / _FROZEN).write_text(as_text(resolved), encoding="utf-8")
    return FrozenQuestions(resolved, digest(as_text(questions)), notes)


def load_frozen(inputs: Path) -> list[SearchQuestion]:
    return TypeAdapter(list[SearchQuestion]).validate_json((inputs / _FROZEN).read_bytes())


def _about_records(
    questions: list[SearchQuestion], path: Path, notes: list[str]
) -> list[SearchQuestion]:
    kept = [one for one in questions if one.kind not in SOURCE_KINDS and not one.is_unindexed]
    reason = "this run has only the records, without commits and comments"
    if not kept:
        raise BadInput(f"no question of {path} can be asked: {reason}")
    if left_out := len(questions) - len(kept):
        notes.append(f"Left out: {counted(left_out, 'question')}, since {reason}.")
    return kept


def _resolved(
    question: SearchQuestion, workspace: Workspace, growth: Growth | None, path: Path | None
) -> SearchQuestion:
    if question.is_unindexed:
        return question
    try:
        hits = [workspace.entry(name).hit for name in question.expected]
        if question.graph:
            workspace.entry(question.graph.start)
    except KtwError as error:
        raise BadInput(f"{path}: question {question.id}: {error}") from None
    titles = {hit.id: hit.title for hit in hits}
    copies = {}
    # Shuffling words leaves statuses alone, so that a copy answers a list across topics as well.
    spans_topics = question.is_list and question.query and "topic:" not in question.query
    if growth and (growth.mode == "identical" or spans_topics):
        copies = {one: growth.copies[one] for one in titles if one in growth.copies}
    return question.model_copy(update={"expected": [*titles], "titles": titles, "copies": copies})
