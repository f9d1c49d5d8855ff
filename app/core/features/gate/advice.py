"""Warnings that a match on words may be misleading. They never change the verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from ...system.text import shorten
from .matching import GateVerdict, TransitionScore, as_written
from .negation import Polarities, Polarity
from .words import Word, stems_of

NEGATION, GENERIC_WORD = "negation", "generic_word"

_MAX_QUOTED = 80
_NEGATIVE = (Polarity.ABSENT, Polarity.NEGATED, Polarity.DENIED)


class Advice(NamedTuple):
    """One warning, about a transition or prerequisite and the words that matched it."""

    kind: str
    rule: str
    words: list[str]
    message: str


def advise(verdict: GateVerdict) -> list[Advice]:
    if verdict.winner is None:
        return []
    transition, polarities = verdict.winner.transition, verdict.polarities
    denied = [word for word in verdict.winner.words if polarities.at(word.start) in _NEGATIVE]
    if denied and any(_is_negative(term.written) for term in transition.terms):
        denied = []
    found = _negated(transition.key, denied, polarities) + _generic(verdict.winner, verdict.scores)
    return found + [one for c in verdict.checks for one in _negated(c.id, c.negated, polarities)]


def _is_negative(term: str) -> bool:
    """A detection term such as "not ready" is itself a negation."""
    return Polarities(term).at(len(term)) in _NEGATIVE


def _negated(rule: str, words: Sequence[Word], polarities: Polarities) -> list[Advice]:
    if not words:
        return []
    written, clause = as_written(words), " ".join(polarities.clause(words[0].start).split())
    message = f"{rule} matched {_quoted(written)} inside a negation: "
    return [Advice(NEGATION, rule, written, f"{message}“{shorten(clause, _MAX_QUOTED)}”")]


def _generic(winner: TransitionScore, scores: Sequence[TransitionScore]) -> list[Advice]:
    """A word is generic if other rows share it, or if it is only a part of this row's phrases."""
    written, transition = as_written(winner.words), winner.transition
    if len(written) > 1:
        return []
    stem = winner.words[0].stem
    if rivals := [
        s.transition.key for s in scores if s is not winner and stem in s.transition.stems
    ]:
        reason = f"which also points to {rivals[0]}"
    elif (stem,) in (term.stems for term in transition.terms) or [stem] == stems_of(
        transition.target
    ):
        return []
    else:
        phrase = next(term.written for term in transition.terms if stem in term.stems)
        reason = f"which is only a part of “{phrase}”"
    message = f"{transition.key} rests on the one word {_quoted(written)}, {reason}"
    return [Advice(GENERIC_WORD, transition.key, written, message)]


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
