"""The interface between a kind of eval and the engine that runs it."""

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
from .storage.manifest import ModelLoad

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
    """What it is scored on, besides passing. Each starts at 0, so that an error counts."""
    evidence: Sequence[str] = ()


class RunPlan(NamedTuple):
    """What a run will do, as its suite works it out before the start."""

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
    """The default of `Thresholds.beats`."""
    unpriced: Sequence[str] = ()
    """The names of the models that report tokens but no cost."""
    judges: Sequence[str] = ()
    locked: str = ""
    """The hash of a fixed set of questions, whose runs are counted and limited."""
    is_calibration: bool = False
    models: Mapping[str, str] = {}
    """For the model and for the judges, a hash of their names and servers."""
    loads: Sequence[ModelLoad] = ()


class Attempt:
    """What a suite records while it runs one sample. It is kept after an error or a timeout."""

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
        """Sends a request, and records its cost and its transcript."""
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
    """One kind of eval: it plans a run, lists its cases and runs each one."""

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
        """Before any sample of the cell. Returns measurements, such as `build seconds`."""
        return {}

    def run(self, case: EvalCase, attempt: Attempt) -> bool:
        """Whether it passed; an exception makes it an error. Each call has a thread of its own."""
        raise NotImplementedError


def digest(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
