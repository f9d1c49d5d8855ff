"""Comparing a proposed step with an approach that was ruled out."""

import re

from ..search import tokens

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_GAP_NOT_BETWEEN_DIGITS = re.compile(r"(?<!\d) | (?!\d)")
_COMPARISONS = {"<": " lt ", ">": " gt ", "<=": " le ", ">=": " ge ", "!=": " ne "}
_COMPARISON = re.compile(r"(?<![-=])(?:[<>]=|!=|[<>](?= ?\d)|(?<= )[<>](?= ))")
_NEAR = 0.5


def step_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation and inflection.

    Every word counts, so "do not retry" is not "retry". Gaps do not, so "re-try" is.
    """
    spelled = _COMPARISON.sub(lambda sign: _COMPARISONS[sign[0]], _POSSESSIVE.sub("", text))
    stems = tokens.stems(tokens.words(spelled))
    return _GAP_NOT_BETWEEN_DIGITS.sub("", " ".join(stems))


def content_terms(text: str) -> list[str]:
    words = (word for word in tokens.words(text) if word not in tokens.STOP_WORDS)
    return list(dict.fromkeys(tokens.stems(words)))


def nearness(shared: int, step_terms: int, approach_terms: int) -> float:
    """0 unless half of their words are shared, or the shorter is all but contained in the other."""
    dice = 2 * shared / (step_terms + approach_terms)
    shorter = min(step_terms, approach_terms)
    is_contained = shared == shorter or (shared > 1 and shared >= 0.6 * shorter)
    return dice if dice >= _NEAR or is_contained else 0.0
