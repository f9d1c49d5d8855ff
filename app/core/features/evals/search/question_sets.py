"""Reading a question file: one list, or a set for each of several repositories."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from ....index.workspace import Workspace
from ....model.entry import Hit
from ....system import git
from ....system.errors import BadInput
from ....system.text import counted, shorten
from ....system.validation import validate
from .questions import MAX_QUESTIONS, SearchQuestion, Text, questions_in, read_json

MAX_HIT_LINES = 150
_MAX_SETS = 100
_HASH = "^[0-9a-fA-F]{7,64}$"


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Commit(_Strict):
    commit: str = Field(pattern=_HASH)


class _Lines(_Strict):
    path: Text
    line: int = Field(ge=1)
    end_line: int = Field(ge=1)


class _Question(_Strict):
    id: Text | None = None
    question: Text
    kind: Text = "text"
    source: str = ""
    expected: list[dict[str, object]] = Field(min_length=1, max_length=1_000)


class _QuestionSet(_Strict):
    repo: Text
    commit: str = Field(pattern=_HASH)
    questions: list[_Question] = Field(min_length=1, max_length=MAX_QUESTIONS)


def overlaps(hit: Hit, line: int, end_line: int) -> bool:
    """A long entry overlaps much by chance, so it is no answer."""
    is_short = hit.end_line - hit.line < MAX_HIT_LINES
    return is_short and hit.line <= end_line and line <= hit.end_line


def read_questions(
    path: Path, workspace: Workspace, warn: Callable[[str], object] = lambda _: None
) -> list[SearchQuestion]:
    """Of a file with sets, those that were written for this repository."""
    rows = read_json(path)
    if not (isinstance(rows, list) and rows and isinstance(rows[0], dict) and "repo" in rows[0]):
        return questions_in(rows, path)
    if len(rows) > _MAX_SETS:
        raise BadInput(f"{path} has over {_MAX_SETS} sets of questions; split it")
    sets = [validate(_QuestionSet, row, f"{path}: set {at}") for at, row in enumerate(rows, 1)]
    chosen = _for_this_repository(sets, workspace.project.root, path, warn)
    asked = [one for each in chosen for one in each.questions]
    return questions_in(
        [_as_row(one, at, workspace, path) for at, one in enumerate(asked, 1)], path
    )


def _for_this_repository(
    sets: list[_QuestionSet], root: str, path: Path, warn: Callable[[str], object]
) -> list[_QuestionSet]:
    head = git.head(root) or ""
    chosen = [one for one in sets if head.startswith(one.commit.lower())]
    if not chosen:
        chosen = [one for one in sets if git.commit_named(root, one.commit)][:1]
        for one in chosen:
            warn(
                f"The questions were written at commit {one.commit[:12]}, which is not checked "
                "out. An answer whose lines have moved since counts as missed."
            )
    if not chosen:
        known = shorten(", ".join(f"{one.repo} at {one.commit[:12]}" for one in sets), 300)
        raise BadInput(f"{path} has questions for {known}; run this in a checkout of one of them")
    if others := sum(len(one.questions) for one in sets if one not in chosen):
        warn(f"Left out: {counted(others, 'question')} for other repositories or commits.")
    return chosen


def _as_row(asked: _Question, number: int, workspace: Workspace, path: Path) -> dict[str, object]:
    ids, places = [], []
    where = f"{path}: question {asked.id or number}: expected"
    for answer in asked.expected:
        if "commit" in answer:
            ids.append(validate(_Commit, answer, where).commit)
            continue
        lines = validate(_Lines, answer, where)
        if lines.end_line < lines.line:
            raise BadInput(f"{where}: end_line {lines.end_line} is before line {lines.line}")
        in_file = workspace.index.hits(one.id for one in workspace.index.texts(lines.path))
        ids += [one.id for one in in_file.values() if overlaps(one, lines.line, lines.end_line)]
        places.append(f"{lines.path}:{lines.line}-{lines.end_line}")
    row = asked.model_dump() | {"id": asked.id or f"q{number}"}
    return row | {"expected": ids or places, "is_unindexed": not ids}
