"""Where matching words may mislead. Advice never changes a verdict."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text import shorten
from .matching import Score, Verdict, as_written
from .rules import Term
from .words import Word, stems_of

NEGATION, GENERIC_WORD = "negation", "generic_word"

_CLAUSE_END = re.compile(
    r"[,;:!?()—–…]|\.(?!\w)|\s-+\s|\n(?![ \t]*(?-i:[a-z]))"
    r"|\b(?:and|but|so|because|although|though|however|while|then|unless|until)\b",
    re.I,
)
# "Tests are not done" denies its subject too; "done without tests" only what follows.
_NEGATOR = re.compile(
    r"\b(?:(?P<whole>not(?! only\b)|never|cannot|no longer|yet to|unable|\w+n['’]t"
    r"|(?:do|does|did|is|are|was|were|has|have|ca|wo)nt)"
    r"|no|none|nothing|nobody|neither|nor|without|zero)\b",
    re.I,
)
# As in "tests: not yet".
_BARE_DENIAL = re.compile(r"\s*(?:no|not yet|not really|none yet)\s*", re.I)
_MAX_QUOTED = 80


class Advice(NamedTuple):
    kind: str
    rule: str
    words: list[str]
    message: str


class _Negation(NamedTuple):
    start: int
    end: int
    clause: str
    denies_whole_clause: bool


def advise(verdict: Verdict) -> list[Advice]:
    if verdict.winner is None:
        return []
    negations = list(_negations(verdict.text))
    move = verdict.winner.transition
    found = _negated(move.key, move.terms, verdict.winner.words, negations, is_check=False)
    found += _generic(verdict.winner, verdict.scores)
    for name, rule, words in verdict.checks:
        found += _negated(name, rule.terms, words, negations, is_check=True) if rule else []
    return found


def _negations(text: str) -> Iterator[_Negation]:
    edges = [0, *(at for end in _CLAUSE_END.finditer(text) for at in end.span()), len(text)]
    clauses = list(zip(edges[::2], edges[1::2], strict=True))
    for (start, end), following in zip(clauses, [*clauses[1:], (0, 0)], strict=True):
        if text[end : end + 1] != "." and _BARE_DENIAL.fullmatch(text, *following):
            yield _Negation(start, end, " ".join(text[start : following[1]].split()), True)
        elif negators := list(_NEGATOR.finditer(text, start, end)):
            is_whole = any(negator["whole"] for negator in negators)
            clause = " ".join(text[start:end].split())
            yield _Negation(start if is_whole else negators[0].start(), end, clause, is_whole)


def _negated(
    rule: str,
    terms: Sequence[Term],
    words: Sequence[Word],
    negations: Sequence[_Negation],
    *,
    is_check: bool,
) -> list[Advice]:
    # A check such as "point of no return" asks about a risk, and "no risk" is an answer to it.
    negative = [set(term.stems) for term in terms if _NEGATOR.search(term.written)]
    starts = [negation.start for negation in negations]
    inside: dict[_Negation, list[Word]] = {}
    for word in words:
        at = bisect_right(starts, word.start) - 1
        if at >= 0 and word.start < negations[at].end:
            inside.setdefault(negations[at], []).append(word)
    for negation, matched in inside.items():
        is_the_term_itself = {word.stem for word in matched} in negative
        is_direct = re.search(
            rf"(?i)(?:not|n['’]t) {re.escape(matched[0].written)}", negation.clause
        )
        is_an_answer = is_check and negative and (is_direct or not negation.denies_whole_clause)
        if not (is_the_term_itself or is_an_answer):
            written = as_written(matched)
            message = (
                f"{rule} matched {_quoted(written)} inside a negation: "
                f"“{shorten(negation.clause, _MAX_QUOTED)}”"
            )
            return [Advice(NEGATION, rule, written, message)]
    return []


def _generic(winner: Score, scores: Sequence[Score]) -> list[Advice]:
    """A word is generic if other rows share it, or if it is only a part of this row's phrases."""
    written, move = as_written(winner.words), winner.transition
    if len(written) > 1:
        return []
    stem = winner.words[0].stem
    if rivals := [
        s.transition.key for s in scores if s is not winner and stem in s.transition.stems
    ]:
        reason = f"which also points to {rivals[0]}"
    elif (stem,) in (term.stems for term in move.terms) or [stem] == stems_of(move.target):
        return []
    else:
        phrase = next(term.written for term in move.terms if stem in term.stems)
        reason = f"which is only a part of “{phrase}”"
    message = f"{move.key} rests on the one word {_quoted(written)}, {reason}"
    return [Advice(GENERIC_WORD, move.key, written, message)]


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
