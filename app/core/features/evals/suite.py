"""What a kind of eval gives the engine."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ...index.workspace import Workspace
from ...llm.model import CallFailed, Message, Model
from ...model.usage import Usage
from ...system.masking import Masker
from .samples import Item, SampleDetail
from .settings import RunSettings

_S = TypeVar("_S", bound=RunSettings)


class EvalCase(NamedTuple):
    """One question in one cell."""

    id: str
    cell: str
    group: str
    """The question's kind or category."""
    question: str
    expected: Sequence[Item]
    rates: Sequence[str] = ()
    """Those that it is scored on, beside passing. Each starts at 0, so that an error counts."""
    evidence: Sequence[str] = ()


class RunPlan(NamedTuple):
    title: str
    cells: Sequence[str]
    cases: int
    """Over all cells, without repeats."""
    data: Mapping[str, str]
    """The hash of each input, by its name."""
    prompts: Mapping[str, str] = {}
    notes: Sequence[str] = ()
    """For the summary, a sentence each."""
    beats: Mapping[str, Sequence[str]] = {}
    """The default of that threshold."""
    unpriced: Sequence[str] = ()
    """The names of the models that report tokens but no cost."""
    judges: Sequence[str] = ()
    locked: str = ""
    """The hash of a sample that only gets so many attempts."""
    is_calibration: bool = False
    models: Mapping[str, str] = {}
    """For the model and for the judges, a hash of the names and servers that they came to."""


class Attempt:
    """A suite fills it in as it goes. What is there by then outlives an error or a time-out."""

    def __init__(self, case: EvalCase, settings: RunSettings) -> None:
        self._settings = settings
        self.detail = SampleDetail(
            question=case.question, expected=list(case.expected), evidence=list(case.evidence)
        )
        self.rates: dict[str, float] = dict.fromkeys(case.rates, 0.0)
        """From 0 to 1. A cell shows their mean."""
        self.amounts: dict[str, float] = {}
        """A cell shows their median. `seconds` is the whole attempt's, unless it is set."""
        self.mode = ""
        self.transcript = ""
        self.masker = Masker()
        self.costs: list[float | None] = []

    def spend(self, model: str, usage: Usage | None) -> None:
        if usage and usage.cost is None and (price := self._settings.price_of(model)):
            self.costs.append(price.of(usage))
        else:
            self.costs.append(usage.cost if usage else None)

    def ask(self, model: Model, system: str, messages: Sequence[Message]) -> str:
        """Paid for, and kept in the transcript."""
        system = self.masker.text(system, "the system text")
        messages = [Message(role, self.masker.text(text, "a request")) for role, text in messages]
        for role, text in (("system", system), *messages):
            self.transcript += f"### {role}\n{text}\n\n"
        try:
            text, usage, fallback = model.reply(system, messages)
        except CallFailed as failure:
            if failure.usage or failure.outcome != "failed":
                self.spend(model.choice.name, failure.usage)
            raise
        self.transcript += f"### {model.label}\n{text}\n\n"
        self.spend(model.choice.name, usage)
        if fallback:
            raise model.failure(f"{fallback} answered in its place")
        return text


class Suite(Generic[_S]):
    SETTINGS: type[_S]
    IS_FREE = False

    def __init__(self, settings: _S, inputs: Path) -> None:
        """In the runner, at every start and resume. It reads nothing but `inputs`."""
        self.settings, self.inputs = settings, inputs

    @classmethod
    def plan(cls, settings: _S, workspace: Workspace, inputs: Path) -> RunPlan:
        """Refuses what cannot work, and copies all that the run reads into the folder `inputs`."""
        raise NotImplementedError

    def cases(self) -> list[EvalCase]:
        raise NotImplementedError

    def prepare(self, cell: str) -> Mapping[str, float]:
        """Before any sample of the cell. Returns figures about it, such as `build seconds`."""
        return {}

    def run(self, case: EvalCase, attempt: Attempt) -> bool:
        """Whether it passed; an exception makes it an error. Each call has a thread of its own."""
        raise NotImplementedError


def digest(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
