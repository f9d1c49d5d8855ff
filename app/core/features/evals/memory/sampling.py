"""Picking, writing and reading the memory eval's 50 questions and its 10 for calibration."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ....system.errors import BadInput
from ....system.validation import validate_json
from ..reading import read_text
from ..suite import digest
from .locomo import CATEGORIES, CREDIT, Category, Locomo, LocomoQuestion, one_line

_FIX = "write it again with `ktw eval sample`"
_METHOD = (
    "Category 5 is left out, and so is a question with no evidence or with evidence that names no "
    "turn. Within each category, the rest are ordered by the SHA-256 of `SEED:ID`, and the first "
    "are taken. An id is the conversation and the question's position in it, from 0."
)


class QuestionSet(NamedTuple):
    """A fixed set of questions: its file, its seed and how many of each category."""

    name: str
    file: str
    seed: int
    mix: tuple[int, ...]
    """In the order of CATEGORIES."""


MAIN = QuestionSet("Pre-flight", "preflight-locomo-50.json", 42, (13, 13, 12, 12))
CALIBRATION = QuestionSet("Calibration", "failure-mode-calibration-10.jsonl", 43, (3, 3, 2, 2))


class QuestionOrigin(BaseModel):
    """Where a question is in LoCoMo."""

    sample_id: str
    qa_index: int
    category: int
    evidence: list[str]


class MemoryQuestion(BaseModel):
    """A question with its right answer and evidence, as the question files hold it."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str = Field(min_length=1)
    category: Category
    context: str = Field(min_length=1)
    """The evidence, a turn a line."""
    question: str = Field(min_length=1)
    ground_truth_answer: str = Field(min_length=1)
    locomo_metadata: QuestionOrigin


class _MainFile(BaseModel):
    instances: list[MemoryQuestion]


def draw(locomo: Locomo, which: QuestionSet) -> list[MemoryQuestion]:
    taken = {one.id for one in draw(locomo, MAIN)} if which is CALIBRATION else ()
    return [_instance(locomo, one) for one in _chosen(locomo.usable(), which, taken)]


def _chosen(
    usable: Sequence[LocomoQuestion], which: QuestionSet, taken: Collection[str]
) -> list[LocomoQuestion]:
    # Not `random`, whose sampling may change with Python's version.
    shuffled = sorted(usable, key=lambda one: digest(f"{which.seed}:{one.id}"))
    chosen = []
    for (number, name), wanted in zip(CATEGORIES.items(), which.mix, strict=True):
        pool = [one for one in shuffled if one.category == number and one.id not in taken]
        if len(pool) < wanted:
            raise BadInput(
                f"{which.file} needs {wanted} {name} questions, and there are "
                f"{len(pool)} to pick from; give the whole of LoCoMo"
            )
        chosen += sorted(pool[:wanted])
    return chosen


def _instance(locomo: Locomo, question: LocomoQuestion) -> MemoryQuestion:
    turns = locomo.conversations[question.conversation].values()
    return MemoryQuestion(
        id=question.id,
        category=CATEGORIES[question.category],
        context="\n".join(turn.line for turn in turns if turn.id in question.evidence),
        question=question.text,
        ground_truth_answer=question.answer,
        locomo_metadata=QuestionOrigin(
            sample_id=question.conversation,
            qa_index=question.position,
            category=question.category,
            evidence=list(question.evidence),
        ),
    )


def fingerprint(instances: Sequence[MemoryQuestion]) -> str:
    """Of the questions alone: correcting an answer does not make it a new set."""
    return digest(json.dumps(sorted((one.id, one_line(one.question)) for one in instances)))


def write_samples(locomo: Locomo, folder: Path) -> list[Path]:
    if folder.is_file():
        raise BadInput(f"{folder} is a file; name a folder")
    contents = {
        folder / MAIN.file: _main_text(locomo).encode(),
        folder / CALIBRATION.file: _calibration_text(locomo).encode(),
    }
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise BadInput(f"{path} exists and differs; move it away, or choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        path.write_bytes(content)
    return list(contents)


def _main_text(locomo: Locomo) -> str:
    meta = {
        "source": CREDIT,
        "source_sha256": locomo.digest(),
        "seed": MAIN.seed,
        "distribution": dict(zip(CATEGORIES.values(), MAIN.mix, strict=True)),
        "locomo_categories": {name: number for number, name in CATEGORIES.items()},
        "selection_method": _METHOD,
        "counts": locomo.counts(),
    }
    instances = [one.model_dump() for one in draw(locomo, MAIN)]
    return json.dumps({"_meta": meta, "instances": instances}, indent=2, ensure_ascii=False) + "\n"


def _calibration_text(locomo: Locomo) -> str:
    unlabelled = {"human_label": dict.fromkeys(("verdict", "failure_mode", "rationale"))}
    rows = (one.model_dump() | unlabelled for one in draw(locomo, CALIBRATION))
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def load(path: Path, which: QuestionSet, locomo: Locomo) -> list[MemoryQuestion]:
    """From the file, or from the folder that holds it."""
    if path.is_dir():
        path /= which.file
    elif which is CALIBRATION and path.suffix.lower() == ".json":
        path = path.with_name(which.file)
    instances = _parsed(read_text(path), path, which)
    counts = Counter(one.category for one in instances)
    if (actual := tuple(counts[name] for name in CATEGORIES.values())) != which.mix:
        expected, got = ("/".join(map(str, mix)) for mix in (which.mix, actual))
        raise BadInput(f"{which.name} sample distribution mismatch: expected {expected}, got {got}")
    ids = Counter(one.id for one in instances)
    for one in instances:
        if ids[one.id] > 1:
            raise BadInput(f"{path}: the id {one.id} appears twice; {_FIX}")
        if not locomo.resolves(one.locomo_metadata.sample_id, one.locomo_metadata.evidence):
            raise BadInput(f"{path}: the evidence of {one.id} is not in this LoCoMo; {_FIX}")
    return instances


def _parsed(text: str, path: Path, which: QuestionSet) -> list[MemoryQuestion]:
    if which is MAIN:
        return validate_json(_MainFile, text, path, fix=_FIX).instances
    lines = [(at, line) for at, line in enumerate(text.split("\n"), start=1) if line.strip()]
    return [validate_json(MemoryQuestion, line, f"{path}:{at}", fix=_FIX) for at, line in lines]
