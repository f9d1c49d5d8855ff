"""Whether a sentence meets a prerequisite: it has a word of the check, and does not deny it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from . import clauses as english
from .negation import Polarities, Polarity
from .rules import Prerequisite, Term
from .words import Word, stems_of, words_of

_RISKS = frozenset(stems_of("irreversible irrevocable risk blocker concern downside"))


class PrerequisiteCheck(NamedTuple):
    """How a sentence did on one prerequisite."""

    id: str
    rule: Prerequisite | None
    """None if no rule defines the id."""
    words: Sequence[Word] = ()
    """The sentence's words that meet it."""
    negated: Sequence[Word] = ()
    """If it is unmet: its words that the sentence has, but denies or postpones."""

    @property
    def is_unmet(self) -> bool:
        return self.rule is not None and not self.words


_POSITIVE = frozenset({Polarity.AFFIRMED, Polarity.CLEARED})
_NOT_THERE = frozenset({Polarity.ABSENT, Polarity.NEGATED, Polarity.CLEARED})
# "No screenshots" leaves room for other evidence. "The tests fail" does not.
_NOT_DENIED = frozenset({Polarity.ABSENT, Polarity.DEFERRED})


def check(rule: Prerequisite, words: Sequence[Word], polarities: Polarities) -> PrerequisiteCheck:
    wanted = _wanted(rule.terms)
    found = [(word, polarities.at(word.start)) for word in words if word.stem in wanted]
    against = [(word, polarity) for word, polarity in found if polarity not in wanted[word.stem]]
    meeting = [
        word
        for word, polarity in found
        if polarity in wanted[word.stem] and not _is_bare_risk(word, polarities)
    ]
    if meeting and all(polarity in _NOT_DENIED for _, polarity in against):
        return PrerequisiteCheck(rule.id, rule, meeting)
    return PrerequisiteCheck(rule.id, rule, [], [word for word, _ in against])


def _is_bare_risk(word: Word, polarities: Polarities) -> bool:
    """The word "irreversible" alone does not say that the risk was assessed."""
    return word.stem in _RISKS and polarities.is_alone(word.start)


@lru_cache(maxsize=1024)
def _wanted(terms: tuple[Term, ...]) -> dict[str, frozenset[Polarity]]:
    """The polarities that meet the check, for each stem. A term is read as a sentence would be."""
    wanted: dict[str, frozenset[Polarity]] = {}
    # A check such as "point of no return" asks about a risk, and "no risk" is an answer to it.
    is_about_risk = any(_names_a_risk(term) for term in terms)
    for term in terms:
        of_term = Polarities(term.written)
        for word in words_of(term.written):
            if word.written.lower() in english.NEGATORS and len(term.stems) > 1:
                continue
            own = of_term.at(word.start)
            is_negative = own in _NOT_THERE - _POSITIVE or word.written.lower() in english.FAULTS
            if _asks_for_none(term) and is_negative:
                polarities = _NOT_THERE
            else:
                polarities = _POSITIVE | {own} | (_NOT_THERE if is_about_risk else frozenset())
            wanted[word.stem] = wanted.get(word.stem, frozenset()) | polarities
    return wanted


def _asks_for_none(term: Term) -> bool:
    return term.written.lower().partition(" ")[0] in english.NO | {"not", "never"}


def _names_a_risk(term: Term) -> bool:
    if _asks_for_none(term):
        return False
    is_bare = len(term.stems) == 1 and term.stems[0] in _RISKS
    words = (word for clause in english.clauses_of(term.written) for word in clause.words)
    return is_bare or not english.NEGATORS.isdisjoint(words)
