"""Whether a sentence meets a prerequisite: it has a word of the check, and does not deny it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from . import clauses as english
from .negation import Polarities, Polarity
from .rules import Prerequisite, Term
from .words import Word, stems_of, words_of

_RISKS = frozenset(stems_of("irreversible irrevocable risk blocker concern downside"))
_NEGATORS = english.NOT | english.NO


class PrerequisiteCheck(NamedTuple):
    id: str
    rule: Prerequisite | None
    """None where no row defines the id."""
    words: Sequence[Word] = ()
    """Those that meet it."""
    negated: Sequence[Word] = ()
    """Those of an unmet one that the sentence has, but denies or puts off."""

    @property
    def is_unmet(self) -> bool:
        return self.rule is not None and not self.words


_HOLDS = frozenset({Polarity.AFFIRMED, Polarity.CLEARED})
_IS_GONE = frozenset({Polarity.ABSENT, Polarity.NEGATED, Polarity.CLEARED})
# "No screenshots" leaves room for other evidence. "The tests fail" does not.
_LEAVES_OPEN = frozenset({Polarity.ABSENT, Polarity.DEFERRED})


def check(rule: Prerequisite, words: Sequence[Word], reading: Polarities) -> PrerequisiteCheck:
    wanted = _wanted(rule.terms)
    found = [(word, reading.polarity(word.start)) for word in words if word.stem in wanted]
    against = [(word, polarity) for word, polarity in found if polarity not in wanted[word.stem]]
    meeting = [
        word
        for word, polarity in found
        if polarity in wanted[word.stem] and not _is_bare_risk(word, reading)
    ]
    if meeting and all(polarity in _LEAVES_OPEN for _, polarity in against):
        return PrerequisiteCheck(rule.id, rule, meeting)
    return PrerequisiteCheck(rule.id, rule, [], [word for word, _ in against])


def _is_bare_risk(word: Word, reading: Polarities) -> bool:
    """The one word "irreversible" is an alarm: it names no step and no assessment."""
    return word.stem in _RISKS and reading.is_alone(word.start)


@lru_cache(maxsize=1024)
def _wanted(terms: tuple[Term, ...]) -> dict[str, frozenset[Polarity]]:
    """The polarities that meet the check, for each stem. A term is read as a sentence would be."""
    wanted: dict[str, frozenset[Polarity]] = {}
    # A check such as "point of no return" asks about a risk, and "no risk" is an answer to it.
    is_about_risk = any(_names_a_risk(term) for term in terms)
    for term in terms:
        reading = Polarities(term.written)
        for word in words_of(term.written):
            if word.written.lower() in _NEGATORS and len(term.stems) > 1:
                continue
            own = reading.polarity(word.start)
            if _asks_for_none(term) and (own in _IS_GONE - _HOLDS or _is_fault(word)):
                polarities = _IS_GONE
            else:
                polarities = _HOLDS | {own} | (_IS_GONE if is_about_risk else frozenset())
            wanted[word.stem] = wanted.get(word.stem, frozenset()) | polarities
    return wanted


def _is_fault(word: Word) -> bool:
    return word.written.lower() in english.FAILING | english.FAILURES


def _words(term: Term) -> list[str]:
    return [word for clause in english.clauses_of(term.written) for word in clause.words]


def _asks_for_none(term: Term) -> bool:
    return term.written.lower().partition(" ")[0] in english.NO | {"not", "never"}


def _names_a_risk(term: Term) -> bool:
    if _asks_for_none(term):
        return False
    is_bare = len(term.stems) == 1 and term.stems[0] in _RISKS
    return is_bare or not _NEGATORS.isdisjoint(_words(term))
