"""How likely a note, comment or commit is to hold a reason, apart from its BM25 score."""

import math
from typing import NamedTuple

from ...system.tokens import stems

_CAUSAL_WORDS = """
because since otherwise instead rather why reason avoid prevent therefore cause deliberately
intentionally workaround tradeoff unfortunately would
"""
CAUSES = frozenset(stems(_CAUSAL_WORDS.split()))

# A record's score is at least this many times its BM25, so it outranks the same text elsewhere.
_LEAST_OF_A_RECORD = 2.5
_ENOUGH_WORDS, _TITLE_WORDS = 60, 10
_ENOUGH_CAUSES = 3


class Traits(NamedTuple):
    """What makes a text a likely reason, each from 0 to 1."""

    length: float
    """BM25 favours short texts, but a reason takes a few sentences."""
    causes: float
    """Words such as "because" and "instead"."""
    coverage: float
    """The rarity of the query's words that it has."""


# Rounded from a fit on the questions of benchmarks/repositories.py.
POWERS = Traits(length=0.6, causes=0.2, coverage=0.4)


def traits(words: int, causes: int, coverage: float) -> Traits:
    return Traits(
        (min(words, _ENOUGH_WORDS) + _TITLE_WORDS) / (_ENOUGH_WORDS + _TITLE_WORDS),
        (min(causes, _ENOUGH_CAUSES) + 1) / (_ENOUGH_CAUSES + 1),
        coverage,
    )


def factor(words: int, causes: int, coverage: float) -> float:
    """What its BM25 is multiplied by."""
    return _LEAST_OF_A_RECORD * math.prod(map(pow, traits(words, causes, coverage), POWERS))
