"""Whether two texts name the same step. In doubt they do not, since a yes stops an agent.

Every word that is not filler must be in both, in the same order. Only whole phrases may move.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from ...sources.handoffs.steps import StepWord, step_words, term_of
from .phrasing import CONDITIONS, PREPOSITIONS, Phrasing, Terms, phrasing_of

MAX_WORDS = 200
"""Longer texts are the same only word for word."""
# A phrase that moves past one of these would come to mean something else.
_FIXING = frozenset(("and", "or", "but", "not", "no", "nor", term_of("only"), "than"))
_OPENS_CLAUSE = frozenset((*CONDITIONS, "instead"))


def is_same_step(first: str, second: str) -> bool:
    ours, theirs = step_words(first), step_words(second)
    if max(len(ours), len(theirs)) > MAX_WORDS:
        return [word.term for word in ours] == [word.term for word in theirs]
    if (len(_before_reason(ours)) < len(ours)) != (len(_before_reason(theirs)) < len(theirs)):
        ours, theirs = _before_reason(ours), _before_reason(theirs)
    one, other = phrasing_of(_joined(ours, theirs)), phrasing_of(_joined(theirs, ours))
    return (
        bool(one.terms)
        and _open_alike(one, other)
        and (
            one.terms + one.fronted in _orders(other) or other.terms + other.fronted in _orders(one)
        )
    )


def _before_reason(words: Sequence[StepWord]) -> list[StepWord]:
    return list(takewhile(lambda word: word.written.lower() != "because", words))


def _joined(words: Sequence[StepWord], others: Sequence[StepWord]) -> list[StepWord]:
    """Joins "start up" where the other has "startup". "A synchronous" is not "asynchronous"."""
    known = {word.term for word in others}
    found: list[StepWord] = []
    for word in words:
        if found and (found[-1].is_hyphenated or found[-1].term not in ("a", "an", "in", "no")):
            whole = found[-1].written + word.written
            term = term_of(whole) if whole.isalpha() else whole.casefold()
            if term in known and found[-1].written[-1].isalpha() and found[-1].term not in known:
                found[-1] = StepWord(whole, term, word.is_hyphenated)
                continue
        found.append(word)
    return found


def _open_alike(one: Phrasing, other: Phrasing) -> bool:
    """To lock the file is not to use the lock file, and to add 5 workers is not to use 5."""
    articles, verbs = {one.article, other.article}, {one.light_verb, other.light_verb} - {""}
    if "verb" in articles and (verbs or articles & {"the", "a"}):
        return False
    is_new_thing = "the" not in articles and not one.terms[0][0].isdigit()
    return len(verbs) < 2 or (verbs == {"use", "add"} and is_new_thing)


def _orders(step: Phrasing) -> Iterator[Terms]:
    """The orders of its phrases that say the same."""
    whole = step.terms + step.fronted
    yield whole
    head, *phrases = _phrases(whole)
    openers = [phrase[0] for phrase in phrases]
    if not head or _FIXING & {*whole} or len({*openers}) < len(openers):
        return
    if step.fronted:
        parts = _phrases(step.terms)
        for at in range(1, len(parts)):
            yield (*chain(*parts[:at]), *step.fronted, *chain(*parts[at:]))
    for at, phrase in enumerate(phrases):
        if not _OPENS_CLAUSE & {*openers[:at]}:
            yield (*phrase, *head, *chain(*phrases[:at], *phrases[at + 1 :]))
    if len(phrases) == 2 and not _OPENS_CLAUSE & {*openers}:
        yield (*head, *phrases[1], *phrases[0])


def _phrases(terms: Terms) -> list[Terms]:
    """What comes before the first preposition, and then each one with the words that it governs."""
    found: list[Terms] = [()]
    for term in terms:
        if term in PREPOSITIONS or term == "instead":
            found.append(())
        found[-1] += (term,)
    return found
