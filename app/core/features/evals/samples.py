"""A sample: the result of one question in one cell, and one line of `samples.jsonl`."""

from typing import Literal, Self

from msgspec import Struct
from pydantic import BaseModel, ConfigDict, model_validator

Result = Literal["pass", "fail", "error"]
Mode = Literal["F1", "F2", "F3", "F4", "F5"]

Key = tuple[str, str, int]
"""Case, cell and repeat."""

CORRECT = "correct"
MODES: dict[Mode, str] = {
    "F1": "abstained",
    "F2": "partial",
    "F3": "wrong",
    "F4": "hallucinated",
    "F5": "off-topic",
}


class Judgement(BaseModel):
    """A verdict on an answer, with its failure mode if it is incorrect."""

    model_config = ConfigDict(extra="forbid", strict=True)

    verdict: Literal["correct", "incorrect"]
    failure_mode: Mode | None
    rationale: str

    @model_validator(mode="after")
    def _mode_when_incorrect(self) -> Self:
        if (self.verdict == CORRECT) != (self.failure_mode is None):
            raise ValueError("failure_mode must be given exactly when the verdict is incorrect")
        return self

    @property
    def label(self) -> str:
        """`correct`, or the failure mode."""
        return self.failure_mode or CORRECT


class Vote(Judgement):
    """One judge's verdict."""

    judge_model: str


class Item(BaseModel):
    """An entry or a text that was expected, or found."""

    text: str
    entry: str = ""
    """The id, if it is an entry."""
    is_right: bool = False


class SampleDetail(BaseModel):
    """The texts of a sample, which only a reviewer reads."""

    question: str
    expected: list[Item] = []
    evidence: list[str] = []
    answer: str = ""
    hits: list[Item] = []
    calls: list[str] = []
    votes: list[Vote] = []
    transcript: str = ""
    """A file in the run's folder. It is never exported."""


class SampleScore(Struct, gc=False):
    """The fields of a sample that are counted. context/evals.md says why msgspec reads them."""

    case: str
    cell: str
    repeat: int
    group: str
    result: Result
    error: str
    mode: str
    labels: tuple[str, ...]
    """Each judge's label, in the order of the run's judges."""
    cost: float
    cost_is_partial: bool
    """Part of the cost is unknown."""
    rates: dict[str, float]
    amounts: dict[str, float]


class Sample(SampleScore):
    """A sample's score, with its texts."""

    detail: SampleDetail
    """Last on its line, so that a reader of scores can skip it."""


class SampleRef(Struct, frozen=True, order=True, gc=False, array_like=True):
    """What lists and filters need of a sample, and where its line starts."""

    case: str
    cell: str
    repeat: int
    result: str
    mode: str
    labels: tuple[str, ...]
    offset: int

    @property
    def key(self) -> Key:
        return self.case, self.cell, self.repeat
