"""Matching a sentence to a transition, and checking that transition's prerequisites."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ...system.errors import BadInput
from .checks import PrerequisiteCheck, check
from .negation import Polarities
from .rules import Rules, Transition
from .words import Word, words_of

PASS, NOT_READY = "PASS", "NOT_READY"
UNKNOWN_PHASE = "unknown"

MAX_CHARACTERS = 200_000

_K1, _B = 1.2, 0.75


class TransitionScore(NamedTuple):
    """How well a sentence matches one transition, and with which words."""

    transition: Transition
    score: float
    words: list[Word]


class GateOutcome(NamedTuple):
    """A verdict in short: from which phase to which, and PASS or NOT_READY."""

    origin: str
    target: str
    status: str

    def __str__(self) -> str:
        return f"{self.status} ({self.origin or 'any'} → {self.target})"

    def json(self) -> dict[str, str | None]:
        return {"from": self.origin or None, "to": self.target, "status": self.status}


class GateVerdict(NamedTuple):
    """Everything that the gate found out about a sentence."""

    text: str
    scores: list[TransitionScore]
    """In the order of the rows."""
    winner: TransitionScore | None
    checks: list[PrerequisiteCheck]
    polarities: Polarities

    @property
    def outcome(self) -> GateOutcome:
        if self.winner is None:
            return GateOutcome(UNKNOWN_PHASE, UNKNOWN_PHASE, PASS)
        transition = self.winner.transition
        status = NOT_READY if any(one.is_unmet for one in self.checks) else PASS
        return GateOutcome(transition.origin, transition.target, status)

    @property
    def met(self) -> list[str]:
        return [one.id for one in self.checks if one.words]

    @property
    def undefined(self) -> list[str]:
        return [one.id for one in self.checks if one.rule is None]

    @property
    def progress(self) -> str:
        return f"{len(self.met)} of {len(self.checks)} met" if self.checks else "none"


def with_context(text: str, context: str) -> str:
    if max(len(text), len(context)) > MAX_CHARACTERS:
        raise BadInput(f"the text or its context is over {MAX_CHARACTERS:,} characters; shorten it")
    return f"{text}\n\n{context}" if context else text


def evaluate(rules: Rules, text: str) -> GateVerdict:
    words = words_of(text)
    stems = {word.stem for word in words}
    table = weights(tuple(rules.transitions))
    scores = [
        TransitionScore(transition, score_of(weight, stems), [w for w in words if w.stem in weight])
        for transition, weight in zip(rules.transitions, table, strict=True)
    ]
    winner = max((s for s in scores if s.words), key=lambda s: s.score, default=None)
    needs = winner.transition.prerequisites if winner else ()
    polarities = Polarities(text)
    checks = [
        check(rule, words, polarities)
        if (rule := rules.prerequisite(name))
        else PrerequisiteCheck(name, None)
        for name in needs
    ]
    return GateVerdict(text, scores, winner, checks, polarities)


@lru_cache(maxsize=8)
def weights(transitions: tuple[Transition, ...]) -> list[dict[str, float]]:
    """What each stem adds to each row's BM25 score. This IDF stays above zero."""
    counts = [Counter(transition.stems) for transition in transitions]
    rows_with = Counter(stem for count in counts for stem in count)
    mean_length = sum(count.total() for count in counts) / len(counts) or 1
    found = []
    for count in counts:
        damping = _K1 * (1 - _B + _B * count.total() / mean_length)
        found.append(
            {
                stem: math.log(1 + (len(counts) - rows_with[stem] + 0.5) / (rows_with[stem] + 0.5))
                * (times * (_K1 + 1) / (times + damping))
                for stem, times in count.items()
            }
        )
    return found


def score_of(weight: dict[str, float], stems: Iterable[str]) -> float:
    # An exact sum, so that rows which tie do so whatever the order of the words.
    return math.fsum(weight.get(stem, 0.0) for stem in stems)


def as_written(words: Iterable[Word]) -> list[str]:
    """The first spelling of each stem."""
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(word.stem, word.written)
    return list(first.values())
