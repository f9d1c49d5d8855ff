"""The questions of the search and agent evals, and the file that holds them."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from ....index.lookup.identity import SHORT_ID_LENGTH
from ....index.query import MAX_QUERY_CHARACTERS
from ....project import team_files
from ....system.errors import BadInput
from ....system.parsing import unique_keys
from ....system.text import counted
from ....system.validation import validate
from ..reading import read_text
from ..samples import Item

MAX_QUESTIONS = 100_000
QUESTIONS_HELP = "a JSON file (default: generated from this repository)"

Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_CHARACTERS)
]


class GraphWalk(BaseModel):
    """The links to follow: `ktw graph START --up` or `--down`."""

    model_config = ConfigDict(extra="forbid")

    start: Text
    follow: Literal["origins", "successors"]


class SearchQuestion(BaseModel):
    """A question, with the ids of the entries that answer it."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: Text
    kind: Annotated[Text, AfterValidator(str.lower)] = "text"
    question: Text
    expected: list[Text] = Field(min_length=1, max_length=1_000)
    source: str = ""
    is_list: bool = False
    """All of `expected` is wanted; otherwise any one of it will do."""
    query: str = ""
    """The question as a query for `ktw find`, with filters."""
    graph: GraphWalk | None = None
    is_unindexed: bool = False
    """No entry holds the answer, so `expected` only names its lines, and every search misses."""
    titles: dict[str, str] = {}
    """By expected id. `freeze_questions` fills in this and `copies`."""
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


def as_text(questions: Sequence[SearchQuestion]) -> str:
    rows = (json.dumps(one.as_row(), ensure_ascii=False) for one in questions)
    return "[\n" + ",\n".join(rows) + "\n]\n"


def write_questions(path: Path, questions: Sequence[SearchQuestion]) -> None:
    folder = path.parent.resolve()
    if not team_files.write(str(folder), path.name, as_text(questions)):
        raise BadInput(f"{path} already exists; name a new file")


def read_json(path: Path) -> object:
    try:
        return json.loads(read_text(path), object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON ({error}); give a list of questions") from None


def questions_in(rows: object, path: Path) -> list[SearchQuestion]:
    if isinstance(rows, dict):
        rows = rows.get("questions")  # As `ktw eval questions --json` prints them.
    if not isinstance(rows, list) or not 0 < len(rows) <= MAX_QUESTIONS:
        raise BadInput(
            f"{path} must be a list of 1 to {MAX_QUESTIONS:,} questions; "
            "`ktw eval questions` writes one"
        )
    questions = [
        validate(SearchQuestion, row, f"{path}: question {number}")
        for number, row in enumerate(rows, start=1)
    ]
    ((commonest, uses),) = Counter(one.id for one in questions).most_common(1)
    if uses > 1:
        raise BadInput(
            f"{path}: {counted(uses, 'question')} have the id {commonest!r}; give each its own"
        )
    return questions
