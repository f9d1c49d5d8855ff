"""A set of questions: its file, and which answers count as right."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from ...errors import BadInput, KtwError
from ...repo import files, store
from ...search.identity import SHORT_ID_LENGTH
from ...search.query import MAX_QUERY_CHARACTERS
from ...text import counted
from ...validation import faults_of
from ...workspace import Workspace
from ..samples import Item
from ..suite import digest
from .growth import Growth, growth_of

MAX_QUESTIONS = 100_000
_FROZEN = "questions.json"

_Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_CHARACTERS)
]


class Walk(BaseModel):
    """`ktw graph START --up` or `--down`."""

    model_config = ConfigDict(extra="forbid")

    start: _Text
    follow: Literal["origins", "successors"]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: _Text
    kind: Annotated[_Text, AfterValidator(str.lower)] = "text"
    question: _Text
    expected: list[_Text] = Field(min_length=1, max_length=1_000)
    source: str = ""
    is_list: bool = False
    """All of `expected` is wanted; otherwise any one of it will do."""
    query: str = ""
    """The question as a query for `ktw find`, with filters."""
    graph: Walk | None = None
    titles: dict[str, str] = {}
    """By expected id. Freezing fills in this and `copies`."""
    copies: dict[str, list[str]] = {}

    def as_row(self) -> dict[str, object]:
        return {name: value for name, value in self.model_dump().items() if value}

    def expected_items(self) -> list[Item]:
        return [Item(text=self.titles.get(one, one), entry=one) for one in self.expected]

    def answered_by(self, name: str) -> str:
        """The expected id that a whole or short id stands for, or nothing."""
        is_short = len(name) >= SHORT_ID_LENGTH and not {"/", "#", "."} & set(name)
        for wanted in self.expected:
            for one in (wanted, *self.copies.get(wanted, ())):
                if one == name or (is_short and "#" not in one and one.startswith(name.lower())):
                    return wanted
        return ""


class Grade(NamedTuple):
    is_right: list[bool]
    """For each answer given."""
    ranks: list[int]
    """From 1, where each expected entry came first. A repeat or further copy takes no rank."""
    wanted: int

    def recall_at(self, cutoff: int) -> float:
        """Of a list longer than the cutoff, only as many as fit are asked for."""
        return min(1.0, sum(rank <= cutoff for rank in self.ranks) / min(cutoff, self.wanted))

    @property
    def recall(self) -> float:
        return min(1.0, len(self.ranks) / self.wanted)

    @property
    def reciprocal_rank(self) -> float:
        return 1 / self.ranks[0] if self.ranks else 0.0

    @property
    def is_first_right(self) -> bool:
        return self.ranks[:1] == [1]


def grade(question: Question, answers: Sequence[str]) -> Grade:
    """`answers` are ids, whole or short, best first."""
    meant = [question.answered_by(name) for name in answers]
    ranks: dict[str, int] = {}
    wrong = 0
    for one in meant:
        if one:
            ranks.setdefault(one, len(ranks) + wrong + 1)
        else:
            wrong += 1
    wanted = len(question.expected) if question.is_list else 1
    return Grade([bool(one) for one in meant], list(ranks.values()), wanted)


class Frozen(NamedTuple):
    questions: list[Question]
    hash: str


def freeze_questions(path: Path | None, workspace: Workspace, inputs: Path, seed: int) -> Frozen:
    """Those of the file, or without one a set made from the project."""
    from .generating import generate

    with workspace.held():
        questions = read_questions(path) if path else generate(workspace, seed)
        growth = growth_of(workspace.project)
        resolved = [_resolved(one, workspace, growth, path) for one in questions]
    inputs.mkdir(parents=True, exist_ok=True)
    (inputs / _FROZEN).write_text(as_text(resolved), encoding="utf-8")
    return Frozen(resolved, digest(as_text(questions)))


def load_frozen(inputs: Path) -> list[Question]:
    return TypeAdapter(list[Question]).validate_json((inputs / _FROZEN).read_bytes())


def as_text(questions: Sequence[Question]) -> str:
    rows = (json.dumps(one.as_row(), ensure_ascii=False) for one in questions)
    return "[\n" + ",\n".join(rows) + "\n]\n"


def write_questions(path: Path, questions: Sequence[Question]) -> None:
    folder = path.parent.resolve()
    if not store.write(str(folder), path.name, as_text(questions)):
        raise BadInput(f"{path} exists already; name a new file")


def read_questions(path: Path) -> list[Question]:
    try:
        rows = json.loads(files.decode(files.read(os.fspath(path), [os.sep]).data))
    except files.Unreadable as error:
        raise BadInput(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON ({error}); give a list of questions") from None
    if isinstance(rows, dict):
        rows = rows.get("questions")  # As `ktw eval questions --json` prints them.
    if not isinstance(rows, list) or not 0 < len(rows) <= MAX_QUESTIONS:
        raise BadInput(
            f"{path} must be a list of 1 to {MAX_QUESTIONS:,} questions; "
            "`ktw eval questions` writes one"
        )
    questions = []
    for number, row in enumerate(rows, start=1):
        try:
            questions.append(Question.model_validate(row))
        except ValidationError as error:
            raise BadInput(f"{path}: question {number}: {faults_of(error)}") from None
    ((commonest, uses),) = Counter(one.id for one in questions).most_common(1)
    if uses > 1:
        raise BadInput(
            f"{path}: {counted(uses, 'question')} have the id {commonest!r}; give each its own"
        )
    return questions


def _resolved(
    question: Question, workspace: Workspace, growth: Growth | None, path: Path | None
) -> Question:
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
