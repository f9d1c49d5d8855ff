"""The search eval: how well, and at what cost, each variant finds the entry that answers."""

import shutil
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from pydantic import Field, field_validator

from ....index.vectors import locations
from ....index.workspace import Workspace
from ....system.text import counted, shorten
from ..samples import Item
from ..settings import RunSettings, setting
from ..suite import Attempt, EvalCase, RunPlan, Suite
from .documents import all_documents_of, documents_of, is_listed
from .freezing import freeze_questions, load_frozen
from .generating import KINDS
from .grading import grade
from .growth import growth_of
from .question_sets import MAX_HIT_LINES
from .questions import QUESTIONS_HELP, SearchQuestion
from .snapshot import copy_project, open_copy
from .variants import EMBEDDING, HITS, UNRANKED, VARIANTS, Variant

_RECALLS = {f"recall@{cutoff}": cutoff for cutoff in (HITS, 1, 5)}
_RATES = (*_RECALLS, "MRR")
_PROJECT = "project"
_SCOPES = {
    True: "The whole repository is searched, with its documents, comments and commits.",
    False: "Only what `ktw index` lists is searched, since it holds every answer.",
}
_MAX_DETAIL_HITS, _MAX_DETAIL_TEXT = 40, 200


# Every question of a cell reads the same index, which may have millions of tokens.
@lru_cache(maxsize=256)
def _tokens(text: str) -> int:
    """Imported late: it takes two seconds, and whoever starts a run counts nothing."""
    from ....system.token_count import count_tokens

    return count_tokens(text)


def _available_variants() -> list[str]:
    """A run downloads no model unless it is asked to."""
    has_embeddings = locations.is_ready()
    return [name for name in VARIANTS if has_embeddings or name not in EMBEDDING]


class SearchSettings(RunSettings):
    """The settings of the search eval."""

    # One at a time, so that the variants' times can be compared.
    concurrency: int = setting("run this many samples at once", "N", 1, ge=1, le=64)
    questions: Path | None = setting(QUESTIONS_HELP, "FILE")
    variants: list[str] = Field(default_factory=_available_variants, min_length=1)

    @field_validator("variants")
    @classmethod
    def _known(cls, names: list[str]) -> list[str]:
        for name in names:
            if name not in VARIANTS:
                raise ValueError(f"{name!r} is not a variant; choose from {', '.join(VARIANTS)}")
        return list(dict.fromkeys(names))


class SearchSuite(Suite[SearchSettings]):
    """Asks each question of each way of searching, without a model."""

    SETTINGS = SearchSettings
    IS_FREE = True

    def __init__(self, settings: SearchSettings, inputs: Path) -> None:
        super().__init__(settings, inputs)
        self._questions = {one.id: one for one in load_frozen(inputs)}
        self._search_cache: tuple[float, int] | None = None
        self._variants: dict[str, Variant] = {}

    @classmethod
    def plan(cls, settings: SearchSettings, workspace: Workspace, inputs: Path) -> RunPlan:
        if set(settings.variants) & set(EMBEDDING):
            locations.require_extra()
        each = len(settings.variants) * settings.repeats
        frozen = freeze_questions(settings.questions, workspace, inputs, settings.seed, each)
        index = workspace.index
        answers = index.hits(name for one in frozen.questions for name in one.expected).values()
        whole = not answers or not all(is_listed(hit, index) for hit in answers)
        entries = len((all_documents_of if whole else documents_of)(workspace))
        data = copy_project(workspace, inputs / _PROJECT, whole=whole)
        asked = settings.questions.name if settings.questions else "generated questions"
        return RunPlan(
            title=f"Search: {asked}, {counted(entries, 'entry', 'entries')}",
            cells=settings.variants,
            cases=len(frozen.questions) * len(settings.variants),
            data={_PROJECT: data, "questions": frozen.hash},
            notes=[*frozen.notes, _SCOPES[whole], *_notes(settings, workspace, frozen.questions)],
        )

    def cases(self) -> list[EvalCase]:
        return [
            EvalCase(
                one.id,
                cell,
                one.kind,
                one.question,
                one.expected_items(),
                rates=() if cell in UNRANKED else _RATES,
                evidence=[f"Source: {one.source}"] if one.source else (),
            )
            for cell in self.settings.variants
            for one in self._questions.values()
        ]

    def prepare(self, cell: str) -> Mapping[str, float]:
        _tokens("")  # So that no sample waits for the import.
        # A workspace each: one remembers its last scores, which would speed up the next variant.
        workspace = open_copy(self.inputs / _PROJECT)
        started = time.perf_counter()
        status = workspace.refresh(rebuild=self._search_cache is None)
        if self._search_cache is None:
            self._search_cache = time.perf_counter() - started, status.cache_bytes
        cache = self.inputs / "caches" / cell
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(parents=True)
        started = time.perf_counter()
        variant = self._variants[cell] = VARIANTS[cell].build(workspace, cache)
        seconds = time.perf_counter() - started - variant.seconds_ahead
        size = sum(path.stat().st_size for path in cache.rglob("*") if path.is_file())
        if variant.NEEDS_SEARCH_CACHE:
            seconds, size = seconds + self._search_cache[0], size + self._search_cache[1]
        return {"build seconds": seconds, "cache bytes": size} if size else {}

    def run(self, case: EvalCase, attempt: Attempt) -> bool:
        question, variant = self._questions[case.id], self._variants[case.cell]
        started = time.perf_counter()
        hits, calls = variant.trace(question)
        seconds = time.perf_counter() - started + variant.seconds_ahead
        graded = grade(question, [hit.id for hit in hits])
        tokens = [_tokens(call.output) for call in calls]
        attempt.amounts.update(tokens=sum(tokens), calls=len(calls), seconds=seconds)
        attempt.detail.hits = [
            Item(text=shorten(hit.title, _MAX_DETAIL_TEXT), entry=hit.id, is_right=is_right)
            for hit, is_right in zip(hits[:_MAX_DETAIL_HITS], graded.is_right, strict=False)
        ]
        attempt.detail.calls = [
            f"{shorten(call.command, _MAX_DETAIL_TEXT)} ({count:,} tokens)"
            for call, count in zip(calls[:_MAX_DETAIL_HITS], tokens, strict=False)
        ]
        if case.rates:
            attempt.rates.update({name: graded.recall_at(k) for name, k in _RECALLS.items()})
            attempt.rates["MRR"] = graded.reciprocal_rank
        return graded.recall_at(HITS) == 1


def _notes(
    settings: SearchSettings, workspace: Workspace, questions: list[SearchQuestion]
) -> Iterator[str]:
    yield from (f"{name} {VARIANTS[name].summary}." for name in settings.variants)
    if assumed := [name for name in settings.variants if name in UNRANKED]:
        yield (
            f"For {' and '.join(assumed)}, the reader is assumed to always pick the right line. "
            "So passing says nothing about ranking, there is no recall, and tokens are a best case."
        )
    if "filter-graph" in settings.variants:
        given = sum(bool(one.query or one.graph) for one in questions)
        yield (
            f"filter-graph is given the right command for {given:,} of {len(questions):,} "
            "questions, and runs `ktw find` on the text of the others."
        )
    if lost := sum(one.is_unindexed for one in questions):
        yield (
            f"For {counted(lost, 'question')}, ktw has no entry of at most {MAX_HIT_LINES} lines "
            "at the answer's place. Every variant misses those."
        )
    if settings.questions is None:
        yield (
            "The questions were generated from the project. Those that quote an entry are easier "
            "to search for than questions that people ask."
        )
        if missing := [kind for kind in KINDS if all(one.kind != kind for one in questions)]:
            yield f"No question of these kinds could be generated: {', '.join(missing)}."
    if growth := growth_of(workspace.project):
        counts = "any copy counts as a hit" if growth.mode == "identical" else "copies are misses"
        yield f"The project was grown ×{growth.times} in {growth.mode} mode, where {counts}."
