"""Saving a run's questions at its start, with each expected id resolved against the project."""

from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from ....index.workspace import Workspace
from ....system.errors import BadInput, KtwError
from ..settings import check_total
from ..suite import digest
from .generating import generate
from .growth import Growth, growth_of
from .questions import SearchQuestion, as_text, read_questions

_FROZEN = "questions.json"


class FrozenQuestions(NamedTuple):
    """The questions of a run, their hash, and notes on how they were made."""

    questions: list[SearchQuestion]
    hash: str
    notes: list[str]


def freeze_questions(
    path: Path | None, workspace: Workspace, inputs: Path, seed: int, samples_each: int = 1
) -> FrozenQuestions:
    """The questions of the file, or without one a set generated from the project."""
    notes: list[str] = []
    with workspace.held():
        questions = read_questions(path) if path else generate(workspace, seed, warn=notes.append)
        check_total(len(questions) * samples_each)  # Now, as resolving so many takes long.
        growth = growth_of(workspace.project)
        resolved = [_resolved(one, workspace, growth, path) for one in questions]
    inputs.mkdir(parents=True, exist_ok=True)
    (inputs / _FROZEN).write_text(as_text(resolved), encoding="utf-8")
    return FrozenQuestions(resolved, digest(as_text(questions)), notes)


def load_frozen(inputs: Path) -> list[SearchQuestion]:
    return TypeAdapter(list[SearchQuestion]).validate_json((inputs / _FROZEN).read_bytes())


def _resolved(
    question: SearchQuestion, workspace: Workspace, growth: Growth | None, path: Path | None
) -> SearchQuestion:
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
