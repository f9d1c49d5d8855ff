"""How likely a note, comment or commit is to hold a reason, apart from its BM25 score."""

import math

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


# Rounded from a fit on the questions of benchmarks/repositories.py.
_LENGTH_POWER, _CAUSES_POWER, _COVERAGE_POWER = 0.6, 0.2, 0.4


def factor(words: int, causes: int, coverage: float) -> float:
    """What its BM25 is multiplied by. BM25 favours short texts, but a reason takes sentences.

    `causes` counts words such as "because", and `coverage` is the share of the query that it has.
    """
    length = (min(words, _ENOUGH_WORDS) + _TITLE_WORDS) / (_ENOUGH_WORDS + _TITLE_WORDS)
    causal = (min(causes, _ENOUGH_CAUSES) + 1) / (_ENOUGH_CAUSES + 1)
    powers = (_LENGTH_POWER, _CAUSES_POWER, _COVERAGE_POWER)
    return _LEAST_OF_A_RECORD * math.prod(map(pow, (length, causal, coverage), powers))
