"""Comparing a proposed step with an approach that was ruled out."""

import re
from collections.abc import Iterable

from ...system import tokens

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_GAP_NOT_BETWEEN_DIGITS = re.compile(r"(?<!\d) | (?!\d)")
_COMPARISONS = {"<": " lt ", ">": " gt ", "<=": " le ", ">=": " ge ", "!=": " ne "}
_COMPARISON = re.compile(r"(?<![-=])(?:[<>]=|!=|[<>](?= ?\d)|(?<= )[<>](?= ))")
_NEAR = 0.5
# The stemmer knows only regular endings. Forms that are also other words (left, bit) are not here.
_IRREGULAR = """
begin began begun, break broke broken, bring brought, build built, catch caught, child children,
choose chose chosen, do did done, draw drew drawn, freeze froze frozen, get got gotten,
give gave given, go went gone, grow grew grown, hide hid hidden, hold held, index indices,
keep kept, lose lost, make made, override overrode overridden, overwrite overwrote overwritten,
rebuild rebuilt, rerun reran, resend resent, rewrite rewrote rewritten, run ran, send sent,
show shown, sleep slept, spin spun, take took taken, throw threw thrown, undo undid undone,
write wrote written
"""
_PLAIN_FORMS = {
    form: plain for plain, *forms in map(str.split, _IRREGULAR.split(",")) for form in forms
}


def step_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation and inflection.

    Every word counts, so "do not retry" is not "retry". Gaps do not, so "re-try" is.
    """
    spelled = _COMPARISON.sub(lambda sign: _COMPARISONS[sign[0]], _POSSESSIVE.sub("", text))
    stems = _stems(tokens.words(spelled))
    return _GAP_NOT_BETWEEN_DIGITS.sub("", " ".join(stems))


def content_terms(text: str) -> list[str]:
    words = (word for word in tokens.words(text) if word not in tokens.STOP_WORDS)
    return list(dict.fromkeys(_stems(words)))


def _stems(words: Iterable[str]) -> tuple[str, ...]:
    return tokens.stems(_PLAIN_FORMS.get(word, word) for word in words)


def nearness(shared: int, step_terms: int, approach_terms: int) -> float:
    """0 unless half of their words are shared, or the shorter is all but contained in the other."""
    dice = 2 * shared / (step_terms + approach_terms)
    shorter = min(step_terms, approach_terms)
    is_contained = shared == shorter or (shared > 1 and shared >= 0.6 * shorter)
    return dice if dice >= _NEAR or is_contained else 0.0
