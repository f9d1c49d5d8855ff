"""The memory eval: a model answers LoCoMo's questions with and without ktw's search."""

import json
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from ....index.workspace import Workspace
from ....llm.model import Message
from ....system.errors import BadInput
from ....system.text import shorten
from ...models.choosing import SavedModel
from ...models.providers import reports_cost
from ..samples import CORRECT, Item
from ..storage.manifest import ModelLoad
from ..suite import Attempt, EvalCase, RunPlan, Suite, digest
from . import sampling
from .judge import judge, majority, without_thoughts
from .locomo import Locomo, LocomoTurn
from .locomo_files import read_locomo
from .retrieval import TURNS_SHOWN, Memory, recall
from .sampling import MemoryQuestion
from .settings import CELLS, MemorySettings
from .templates import PromptTemplate, load_prompt

_RECALL = f"evidence recall@{TURNS_SHOWN}"
_BASELINES = ("raw", "verbose-fixed")
_FROZEN_FILE, _MEMORY_FILE = "preflight.json", "memory.json"
_CONVERSATIONS = TypeAdapter(dict[str, list[LocomoTurn]])
_MAX_ANSWER_SHOWN = 4_000
_ASSUMED_REPLY_TOKENS, _CHARACTERS_A_TOKEN = 100, 4
_SHOWN = {
    "nothing": "only the question",
    "retrieved": "the messages that search finds",
    "evidence": "the messages that hold the answer",
}


class _Frozen(BaseModel):
    instances: dict[str, MemoryQuestion]
    prompts: dict[str, PromptTemplate]
    answerer: SavedModel
    judges: list[SavedModel]


def _retrieves(cell: str) -> bool:
    return CELLS[cell].shown == "retrieved"


class MemorySuite(Suite[MemorySettings]):
    """Has a model answer each question in each variant, and has judges grade the answers."""

    SETTINGS = MemorySettings

    def __init__(self, settings: MemorySettings, inputs: Path) -> None:
        super().__init__(settings, inputs)
        frozen = _Frozen.model_validate_json((inputs / _FROZEN_FILE).read_bytes())
        self._instances, self._prompts = frozen.instances, frozen.prompts
        self._system = frozen.prompts["system"].text
        self._answerer = frozen.answerer.open(settings.max_tokens)
        self._judges = [one.open(settings.max_tokens) for one in frozen.judges]
        self._memories: dict[str, Memory] = {}
        self._build_seconds = 0.0

    @classmethod
    def plan(cls, settings: MemorySettings, workspace: Workspace, inputs: Path) -> RunPlan:
        cells = settings.chosen_cells()
        locomo = read_locomo(settings.locomo)
        which = sampling.CALIBRATION if settings.calibration else sampling.MAIN
        if settings.sample:
            instances = sampling.load(settings.sample, which, locomo)
        else:
            instances = sampling.draw(locomo, which)
        own = {"tuned": settings.template, "judge": settings.judge_prompt}
        roles = ("system", *(CELLS[cell].prompt for cell in cells), "judge", "reminder")
        prompts = {role: load_prompt(role, own.get(role)) for role in roles}
        answerer, judges = settings.choose_models()
        label, *labels = (one.open().label for one in (answerer, *judges))
        if len(set(labels)) < len(labels):
            raise BadInput(f"the judge {max(labels, key=labels.count)} is named twice; keep one")

        by_id = {one.id: one for one in instances}
        frozen = _Frozen(instances=by_id, prompts=prompts, answerer=answerer, judges=judges)
        (inputs / _FROZEN_FILE).write_bytes(frozen.model_dump_json().encode())
        if retrieving := list(filter(_retrieves, cells)):
            asked = sorted({one.locomo_metadata.sample_id for one in instances})
            turns = {name: list(locomo.conversations[name].values()) for name in asked}
            (inputs / _MEMORY_FILE).write_bytes(_CONVERSATIONS.dump_json(turns))

        baselines = [cell for cell in _BASELINES if cell in cells]
        unpriced = (one.name for one in (answerer, *judges) if not reports_cost(one.provider))
        return RunPlan(
            title=f"{'Judge calibration' if settings.calibration else 'Memory eval'}: {label}",
            cells=cells,
            cases=len(cells) * len(instances),
            data={
                "locomo": locomo.digest(),
                "sample": digest(json.dumps([by_id[id].model_dump() for id in sorted(by_id)])),
            },
            prompts={name: digest(text) for name, text in prompts.values()},
            notes=[*map(_described, cells), *_judging_notes(label, labels), *locomo.notes()],
            beats=dict.fromkeys(retrieving, baselines) if baselines else {},
            unpriced=list(dict.fromkeys(unpriced)),
            judges=labels,
            models={"model": _digest_of([answerer]), "judges": _digest_of(judges)},
            locked="" if settings.calibration else sampling.fingerprint(instances),
            is_calibration=settings.calibration,
            loads=_loads(frozen, cells, locomo, settings.max_tokens),
        )

    def cases(self) -> list[EvalCase]:
        return [
            EvalCase(
                id=one.id,
                cell=cell,
                group=one.category,
                question=one.question,
                expected=[Item(text=one.ground_truth_answer)],
                rates=[_RECALL] if _retrieves(cell) else [],
                evidence=one.context.splitlines(),
            )
            for cell in self.settings.chosen_cells()
            for one in self._instances.values()
        ]

    def prepare(self, cell: str) -> Mapping[str, float]:
        if not _retrieves(cell):
            return {}
        if not self._memories:
            stored = _CONVERSATIONS.validate_json((self.inputs / _MEMORY_FILE).read_bytes())
            started = time.perf_counter()
            self._memories = {name: Memory(turns) for name, turns in stored.items()}
            self._build_seconds = time.perf_counter() - started
        return {"build seconds": self._build_seconds}

    def run(self, case: EvalCase, attempt: Attempt) -> bool:
        instance, cell = self._instances[case.id], CELLS[case.cell]
        memory = instance.context if cell.shown == "evidence" else ""
        if cell.shown == "retrieved":
            memory = self._retrieve(instance, attempt)
        request = self._prompts[cell.prompt].fill(question=instance.question, memory=memory)
        reply = attempt.ask(self._answerer, self._system, [Message("user", request)])
        if not (answer := without_thoughts(reply)):
            raise self._answerer.failure("its answer is empty; it may need a higher max_tokens")
        attempt.detail.answer = shorten(answer, _MAX_ANSWER_SHOWN)
        attempt.amounts["answer words"] = len(answer.split())
        return self._grade(instance, answer, attempt)

    def _retrieve(self, instance: MemoryQuestion, attempt: Attempt) -> str:
        origin = instance.locomo_metadata
        found = self._memories[origin.sample_id].search(instance.question)
        attempt.detail.hits = [Item(text=t.line, is_right=t.id in origin.evidence) for t in found]
        attempt.rates[_RECALL] = recall(found, origin.evidence)
        return "\n".join(turn.line for turn in found)

    def _grade(self, instance: MemoryQuestion, answer: str, attempt: Attempt) -> bool:
        request = self._prompts["judge"].fill(
            question=instance.question,
            evidence=instance.context,
            gold=instance.ground_truth_answer,
            answer=answer,
        )
        for model in self._judges:
            ask = partial(attempt.ask, model, self._system)
            attempt.detail.votes.append(judge(ask, model.label, request, self._prompts["reminder"]))
        decided = majority(attempt.detail.votes)
        attempt.mode = decided.failure_mode or ""
        return decided.verdict == CORRECT


def _loads(
    frozen: _Frozen, cells: Sequence[str], locomo: Locomo, max_tokens: int | None
) -> list[ModelLoad]:
    """From the mean length of each part of a prompt."""
    asked = frozen.instances.values()
    turn = fmean(len(t.line) for turns in locomo.conversations.values() for t in turns.values())
    evidence = fmean(len(one.context) for one in asked)
    shown = {"nothing": 0, "retrieved": TURNS_SHOWN * turn, "evidence": evidence}
    size = {role: len(prompt.text) for role, prompt in frozen.prompts.items()}
    common = size["system"] + fmean(len(one.question) for one in asked)
    reply = min(max_tokens or _ASSUMED_REPLY_TOKENS, _ASSUMED_REPLY_TOKENS)

    def load(model: SavedModel, role: Literal["answers", "judges"], characters: float) -> ModelLoad:
        tokens = round((common + characters) / _CHARACTERS_A_TOKEN)
        return ModelLoad(
            model=model.name, role=role, requests=1, input_tokens=tokens, output_tokens=reply
        )

    to_answer = fmean(size[CELLS[cell].prompt] + shown[CELLS[cell].shown] for cell in cells)
    to_judge = size["judge"] + evidence + reply * _CHARACTERS_A_TOKEN
    judging = [load(one, "judges", to_judge) for one in frozen.judges]
    return [load(frozen.answerer, "answers", to_answer), *judging]


def _described(cell: str) -> str:
    shown, prompt = CELLS[cell]
    return f"{cell} shows the model {_SHOWN[shown]}, with the {prompt} prompt."


def _digest_of(models: Sequence[SavedModel]) -> str:
    return digest(json.dumps([(one.provider, one.name, one.base_url) for one in models]))


def _judging_notes(answerer: str, judges: Sequence[str]) -> list[str]:
    notes = [f"Answered by {answerer}; the verdicts are model-labelled, by {', '.join(judges)}."]
    if answerer in judges:
        notes.append("The model judges its own answers, which may inflate its score.")
    return notes
