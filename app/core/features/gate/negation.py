"""Negation detection: whether a sentence affirms, denies or postpones each of its words."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from . import clauses as english
from .clauses import FAULTS, NEGATORS, SentenceClause, clauses_of

# How far a negation reaches, in words and in list items. The limit keeps the cost linear.
_REACH = 24
_FILLERS = english.AUXILIARIES | english.DETERMINERS | english.ADVERBS
_MARKERS = NEGATORS | FAULTS | english.LATER | english.WAIVED | english.FIXED
_STATUS_WORDS = _MARKERS | _FILLERS | english.ACHIEVED | {"it", "they", "they're", "one", "two"}
_VERBS = english.AUXILIARIES | english.ACHIEVED | english.PRONOUNS | _MARKERS
_SUBJECT_ENDS = english.AUXILIARIES | english.REPORTING | english.CONDITIONS | english.PRONOUNS
_BEFORE_NOUN = english.DETERMINERS | english.PREPOSITIONS | {"of", "to", "fix", "fixes"}
_BEFORE_ANSWER = (":", "=", "|", "(", "?", "—", "–", "-", "--", "->")


class Polarity(IntEnum):
    """What a sentence says about a word. If two apply, the higher one wins."""

    AFFIRMED = 0
    CLEARED = 1  # no failing tests; blockers resolved
    ABSENT = 2  # no tests
    DEFERRED = 3  # will test; once it is tested
    NEGATED = 4  # not tested
    DENIED = 5  # tests are not done; tests fail


class _Scope(NamedTuple):
    """The words that one negation covers. It may run past either end of its clause, into a list."""

    start: int
    end: int
    polarity: Polarity


class Polarities:
    """The polarity of every word of a text, by the word's offset."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._clauses = [clause for clause in clauses_of(text) if clause.tokens]
        self._starts = [clause.tokens[0].start for clause in self._clauses]
        self._polarities = _polarities(self._clauses)

    def at(self, offset: int) -> Polarity:
        if (at := bisect_right(self._starts, offset) - 1) < 0:
            return Polarity.AFFIRMED
        tokens = self._clauses[at].tokens
        return self._polarities[at][bisect_right(tokens, offset, key=lambda one: one.start) - 1]

    def is_alone(self, offset: int) -> bool:
        """Whether the word is a whole clause, and no label of the next."""
        at = bisect_right(self._starts, offset) - 1
        own, *others = self._clauses[max(at, 0) : at + 2] or [SentenceClause(".", [])]
        return len(own.tokens) == 1 and not any(one.before in _BEFORE_ANSWER for one in others)

    def clause(self, offset: int) -> str:
        """The clause at that offset as written, with an answer after it, like ": not yet"."""
        at = max(bisect_right(self._starts, offset) - 1, 0)
        own = self._clauses[at : at + 2]
        last = own[-1] if own and _is_answer(own[-1]) else own[0] if own else None
        return self._text[own[0].tokens[0].start : last.tokens[-1].end] if last else ""


def _polarities(clauses: Sequence[SentenceClause]) -> list[list[Polarity]]:
    found = [[Polarity.AFFIRMED] * len(clause.tokens) for clause in clauses]
    whole = [Polarity.AFFIRMED] * len(clauses)
    subject, outside, label = 0, 0, Polarity.AFFIRMED
    for at, clause in enumerate(clauses):
        # A remark in brackets leaves the subject as it was.
        outside = subject if clause.before == "(" else outside
        subject = outside if clause.before == ")" else subject
        words = clause.words
        scopes = list(_scopes(words))
        for start, end, polarity in scopes:
            for word in range(max(start, 0), min(end, len(words))):
                found[at][word] = max(found[at][word], polarity)
            listed = [*_items_before(clauses, at)] if start < 0 else []
            listed += _items_after(clauses, at) if end > len(words) else []
            for item in listed:
                whole[item] = max(whole[item], polarity)
        said = max((scope.polarity for scope in scopes), default=Polarity.AFFIRMED)
        following = clauses[at + 1] if at + 1 < len(clauses) else SentenceClause(".", [])
        if clause.before in (".", ";", "!", "but") or following.before == ":":
            label = Polarity.AFFIRMED
        whole[at] = max(whole[at], label)
        if following.before == ":" and _is_status(words):
            # As in "TODO: tests, screenshots".
            is_negative = said >= Polarity.DEFERRED and not _is_status(following.words)
            label = said if is_negative else Polarity.AFFIRMED
            subject = at
        elif at and _is_answer(clause):
            said = Polarity.DENIED if said == Polarity.NEGATED else said
            for item in (subject, *_items_before(clauses, subject)):
                whole[item] = max(whole[item], said)
        else:
            subject = at
        if following.before == "?" and following.words[:1] != ["yes"] and words[0] in _FILLERS:
            whole[at] = max(whole[at], Polarity.DEFERRED)
    return [[max(one, least) for one in row] for row, least in zip(found, whole, strict=True)]


def _is_status(words: Sequence[str]) -> bool:
    return all(word in _STATUS_WORDS or word.isdigit() for word in words)


def _is_answer(clause: SentenceClause) -> bool:
    """Whether it only says how the clause before it stands: "tests: not yet", "… but failing"."""
    words = clause.words
    if clause.before in (".", ";", "!", "•") or not _is_status(words):
        return False
    if clause.before in _BEFORE_ANSWER:
        return True
    has_own_subject = words[0] in english.NO and len(words) > 1
    return not has_own_subject and english.FINISHED.isdisjoint(words)


def _scopes(words: Sequence[str]) -> Iterator[_Scope]:
    cancelled = -1
    for at, word in enumerate(words):
        if at <= cancelled or not (word in _MARKERS or word in english.CONDITIONS):
            continue
        if (fault := _cancelled_fault(words, at)) is not None:
            cancelled = fault
            start = _subject(words, at) if word in english.NOT else at
            yield _Scope(start, _phrase_end(words, fault), Polarity.CLEARED)
        elif word in NEGATORS:
            yield from _negated(words, at)
        elif word in FAULTS:
            yield from _failing(words, at)
        elif word in english.CONDITIONS:
            yield _Scope(at + 1, min(at + _REACH, len(words)), Polarity.DEFERRED)
        else:
            polarity = Polarity.CLEARED if word in english.FIXED else Polarity.DEFERRED
            yield from _around(words, at, polarity)


def _cancelled_fault(words: Sequence[str], at: int) -> int | None:
    """The second half of a double negation: "not failing", "no tests fail", "fixed the errors"."""
    word = words[at]
    if (word not in NEGATORS and word not in english.FIXED) or word in ("except", "excluding"):
        return None
    for later in range(at + 1, min(at + 7, len(words))):
        if words[later] in FAULTS:
            return later
        is_skipped = words[later] in _FILLERS or words[later] in ("show", "see", "one", "single")
        if word in english.NO:
            is_skipped = words[later] not in NEGATORS | english.PREPOSITIONS | {"to", "so"}
        if not is_skipped:
            break
    return None


def _negated(words: Sequence[str], at: int) -> Iterator[_Scope]:
    is_verbal = words[at] in english.NOT
    end = _phrase_end(words, at, through_prepositions=is_verbal)
    reached = words[at + 1 : end]
    if not english.WAIVED.isdisjoint(reached):
        yield _Scope(_subject(words, at) if is_verbal else at + 1, end, Polarity.ABSENT)
        return
    if not english.ACHIEVED.isdisjoint(reached):
        # "no idea about the constraints"
        yield _Scope(at + 1, _phrase_end(words, at, through_prepositions=True), Polarity.DENIED)
    yield _Scope(at + 1, end, Polarity.NEGATED if is_verbal else Polarity.ABSENT)
    # In "we decided not to rewrite it", the decision stands.
    if is_verbal and reached[:1] != ["to"]:
        yield _Scope(_subject(words, at), at, Polarity.DENIED)
    elif not is_verbal and english.ADVERBS.issuperset(words[at + 1 : at + 3]):
        yield _Scope(_subject(words, at), at, Polarity.ABSENT)


def _failing(words: Sequence[str], at: int) -> Iterator[_Scope]:
    previous, following = words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
    has_noun = following and not following.endswith("ly") and following not in _FILLERS
    has_noun = has_noun and following not in english.PREPOSITIONS and following != "to"
    if words[at] in english.FAILURES:
        yield from () if has_noun else [_Scope(_subject(words, at), at, Polarity.DENIED)]
    elif has_noun and (previous in _BEFORE_NOUN or previous == "is"):
        yield _Scope(at + 1, _phrase_end(words, at), Polarity.DENIED)
    else:
        yield from _around(words, at, Polarity.DENIED)


def _around(words: Sequence[str], at: int, polarity: Polarity) -> Iterator[_Scope]:
    yield _Scope(_subject(words, at), at, polarity)
    if at + 1 < len(words):
        yield _Scope(at + 1, _phrase_end(words, at), polarity)


def _subject(words: Sequence[str], at: int) -> int:
    """Where the word's subject starts; -1 if it starts with the clause, or before it."""
    start, least = at, max(at - _REACH, 0)
    while start > least and words[start - 1] in _FILLERS:
        start -= 1
    if start == 0:
        return 0
    while start > least and words[start - 1] not in _SUBJECT_ENDS:
        start -= 1
    # As in "the tests that we wrote fail".
    for at in range(max(least, 1), start):
        is_relative = words[at] == "which" or (words[at] == "that" and words[at + 1] in ("we", "i"))
        if is_relative and words[at - 1] not in _SUBJECT_ENDS | english.ACHIEVED:
            return at - 1 if at > 1 else -1
    return start or -1


def _phrase_end(words: Sequence[str], at: int, *, through_prepositions: bool = False) -> int:
    """One past the clause's end if the phrase reaches it, and so may go on as a list."""
    for end in range(at + 1, min(at + _REACH, len(words))):
        if words[end] in english.PREPOSITIONS and not through_prepositions and end > at + 1:
            return end
    return len(words) + 1 if at + 1 < len(words) <= at + _REACH else min(at + _REACH, len(words))


def _is_noun(clause: SentenceClause) -> bool:
    if len(clause.tokens) > 2:
        return False
    words = [word for word in clause.words if word not in english.DETERMINERS]
    return len(words) == 1 and words[0] not in _VERBS and not words[0].endswith("ed")


def _items_after(clauses: Sequence[SentenceClause], at: int) -> list[int]:
    """The later items of a list, as in "no tests, logs or screenshots"."""
    later = range(at + 1, min(at + _REACH, len(clauses)))
    series = list(takewhile(lambda one: clauses[one].before in (",", "and", "&"), later))
    for count, item in enumerate(series, start=1):
        first = [token.word for token in clauses[item].tokens[:3]]
        if not english.AUXILIARIES.isdisjoint(first):
            break
        if "or" in first or "nor" in first:
            return series[:count]
        if len(clauses[item].tokens) > 2:
            break
    return list(takewhile(lambda item: _is_noun(clauses[item]), series))


def _items_before(clauses: Sequence[SentenceClause], at: int) -> Iterator[int]:
    """The earlier items of a list, as in "tests, logs and screenshots are missing"."""
    if clauses[at].before in ("and", "&"):
        for item in range(at - 1, max(at - _REACH, -1), -1):
            if not _is_noun(clauses[item]):
                return
            yield item
            if clauses[item].before not in (",", "and", "&"):
                return
