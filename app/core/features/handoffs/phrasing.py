"""A step in a plain form: without filler, and with one spelling for words that mean the same."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from ...sources.handoffs.steps import COMMA, StepWord, term_of
from .filler import without_closing, without_inner, without_opening


def _table(text: str) -> dict[str, str]:
    """Groups are parted by commas. Each word stands for the first of its group."""
    return {word: group[0] for group in map(str.split, text.split(",")) for word in group}


CONDITIONS = _table("before, after, when whenever, if, unless, until, while, except, without")
PREPOSITIONS = CONDITIONS | _table(
    "in on at inside within upon, to into onto, with using via, from, for, by, as, per, around,"
    " between, over, under, above, below, behind, through, across, against, during, outside"
)
_SAME = _table("every all each, not never, and then &, 1 one single, 2 two, 3 three, 4 four")
_SAME |= _table("5 five, 6 six, 7 seven, 8 eight, 9 nine, 10 ten")
_UNITS = _table(
    "s sec secs second seconds, ms millisecond milliseconds, min mins minute minutes,"
    " h hr hrs hour hours, d day days, % percent, kb kilobytes, mb megabytes, gb gigabytes"
)
_VERBS = {
    term_of(word): term_of(same)
    for word, same in _table("remove delete, increase raise, decrease lower reduce").items()
}
_VERSION_VERBS = frozenset(map(term_of, ("upgrade", "downgrade", "update", "bump", "pin")))
_SWITCHED = {"on": "enable", "off": "disable"}
_LIGHT_VERBS = {
    tuple(map(term_of, phrase.split("_"))): same
    for phrase, same in _table("use adopt go_with switch_to, add put introduce, do").items()
}
_DEFINITE, _INDEFINITE = ("the", "our", "my", "its"), ("a", "an")
_MODALS = ("should", "could", "can", "will", "would", "must", "might")
_SIDES = ("client", "server", "browser", "backend", "frontend")
_NOT_NOUNS = ("instead", "out", "ahead", "front", "top", "rid", "half", "most", "some", "none")
_NOT_ADVERBS = ("only", "apply", "reply", "supply", "rely", "multiply", "family", "assembly")

Terms = tuple[str, ...]


class Phrasing(NamedTuple):
    """What a step says."""

    terms: Terms
    fronted: Terms
    """A phrase that opened it, as in "On start, delete the file"."""
    light_verb: str
    """An opening "use" or "add", which is not among the terms."""
    article: str
    """"the" or "a" if the terms open with a noun, "verb" if with a verb and its object."""


def phrasing_of(words: Sequence[StepWord]) -> Phrasing:
    fronted, main = _clauses(words)
    apart = _with_names_apart([*main, *fronted])
    main, fronted = _verb_first(apart[: len(main)]), apart[len(main) :]
    light_verb = ""
    for opening, verb in _LIGHT_VERBS.items():
        rest = main[len(opening) :]
        is_before_noun = rest and rest[0].written.lower() not in PREPOSITIONS
        if tuple(word.term for word in main[: len(opening)]) == opening and is_before_noun:
            light_verb, main = verb, rest
            break
    articles = [_article(main, at) for at in (0, 1)]
    article = articles[0] or ("verb" if articles[1] and not light_verb else "")
    terms = _terms(main)
    if terms and article in ("", "verb") and not light_verb:
        terms[0] = _VERBS.get(terms[0], terms[0])
    if (
        len(terms) == 4
        and terms[0] in _VERSION_VERBS
        and terms[1] == "to"
        and terms[3][0].isdigit()
    ):
        terms[1:3] = terms[2], "to"
    return Phrasing(tuple(terms), tuple(_terms(fronted)), light_verb, article)


def _with_names_apart(words: Sequence[StepWord]) -> list[StepWord]:
    """In "rename user to users" or "from foo to Foo", the spelling is all that differs."""
    spellings: dict[str, set[str]] = {}
    for word in words[1:]:
        if word.written.lower() not in (*_DEFINITE, *_INDEFINITE, *PREPOSITIONS):
            spellings.setdefault(word.term, set()).add(word.written)
    return [
        word._replace(term=f"={word.written}") if len(spellings.get(word.term, ())) > 1 else word
        for word in words
    ]


def _clauses(words: Sequence[StepWord]) -> tuple[list[StepWord], list[StepWord]]:
    """The phrase that opens the step, if a comma or a subject ends it, and the rest."""
    parts = groupby(words, lambda word: word.term == COMMA)
    fronted: list[StepWord] = []
    main: list[StepWord] = []
    clauses = [list(part) for is_comma, part in parts if not is_comma]
    for at, clause in enumerate(clauses):
        clause = clause if main else without_opening(clause)
        if not (main or fronted) and _opens_phrase(clause):
            ends = (n for n, word in enumerate(clause) if n > 1 and _is_subject(word))
            if end := next(ends, len(clause) * (at + 1 < len(clauses))):
                fronted, clause = clause[:end], without_opening(clause[end:])
        if clause := without_closing(clause):
            main += [StepWord("and", "and")] * bool(main and not _opens_phrase(clause)) + clause
    if not main:
        fronted, main = [], fronted or [word for word in words if word.term != COMMA]
    if any(word.term in ("and", "or", "then") for word in main):  # It governs all that follows.
        fronted, main = [], [*fronted, *[StepWord(COMMA, COMMA)] * bool(fronted), *main]
    return without_inner(fronted), without_inner(main)


def _opens_phrase(clause: Sequence[StepWord]) -> bool:
    opening = [word.written.lower() for word in clause[:2]]
    is_contrast = opening in (["instead", "of"], ["rather", "than"])
    return is_contrast or (len(opening) > 1 and opening[0] in PREPOSITIONS)


def _is_subject(word: StepWord) -> bool:
    return word.written.lower() in ("i", "we", "let")


def _verb_first(words: list[StepWord]) -> list[StepWord]:
    """Undoes "X should be stored", "turn X off" and "manually edit X"."""
    plain = [word.written.lower() for word in words]
    if {"and", "or", "not", "never", "no", "only", *CONDITIONS} & {*plain}:
        return words
    for at in range(1, len(words) - 2):
        if plain[at] in _MODALS and plain[at + 1] == "be" and plain[at + 2] not in PREPOSITIONS:
            return [words[at + 2], *words[:at], *words[at + 3 :]]
    if len(words) > 2 and words[0].term in ("turn", "switch"):
        for at in (1, len(words) - 1):
            if verb := _SWITCHED.get(plain[at]):
                return [StepWord(verb, term_of(verb)), *words[1:at], *words[at + 1 :]]
    if len(words) > 2 and plain[0].endswith("ly") and plain[0] not in _NOT_ADVERBS:
        return [*words[1:], words[0]]
    return words


def _article(words: Sequence[StepWord], at: int) -> str:
    """A capital, or no noun after it, makes "A" a name."""
    if at + 1 >= len(words) or words[at].is_hyphenated:
        return ""
    written, following = words[at].written, words[at + 1]
    if written.lower() in _DEFINITE:
        return "the"
    is_name = (written == "A" and at > 0) or (
        following.written.lower() in (*PREPOSITIONS, "and") and not following.is_hyphenated
    )
    return "a" if written.lower() in _INDEFINITE and not is_name else ""


def _terms(words: Sequence[StepWord]) -> list[str]:
    kept = [word for at, word in enumerate(words) if not _article(words, at)]
    terms: list[str] = []
    for at, word in enumerate(kept):
        plain = word.written.lower()
        before = terms[-1] if terms else ""
        after = kept[at + 1].written.lower() if at + 1 < len(kept) else ""
        if word.term.startswith("="):
            terms.append(word.term)
        elif plain == "side" and before in _SIDES:
            terms[-1:] = [before] if {*terms[-2:-1]} & {*PREPOSITIONS} else ["in", before]
        elif (plain, before) in (("of", "instead"), ("than", "rather")):
            terms[-1] = "instead"
        elif plain in PREPOSITIONS:
            terms.append(_preposition(plain, after))
        elif plain in _UNITS and before[-1:].isdigit():
            terms.append(_UNITS[plain] + "it" * word.written.endswith(("Kb", "Mb", "Gb")))
        elif not (
            (plain == "version" and after[:1].isdigit())
            or (plain == "of" and before == "every")
            or (_SAME.get(plain) == before == "and")
        ):
            terms.append(_SAME.get(plain, word.term))
    return list(_without_of(terms))


def _preposition(word: str, following: str) -> str:
    """A last "on" belongs to the verb, and "in 5 seconds" is not "within 5 seconds"."""
    if not following:
        return f"{word}+"
    return word if PREPOSITIONS[word] == "in" and following[0].isdigit() else PREPOSITIONS[word]


def _without_of(terms: list[str]) -> Iterator[str]:
    """Makes "pool size" of "size of pool". "Batches of 100" is not "100 batches"."""
    at = 0
    while at < len(terms):
        if at and terms[at + 1 : at + 2] == ["of"] and terms[at] not in _NOT_NOUNS:
            owner = list(takewhile(lambda one: one not in PREPOSITIONS, terms[at + 2 :]))
            moved = [*owner, terms[at]]
            if owner and all(one[0].isalpha() and one not in ("and", "or", "of") for one in moved):
                yield from moved
                at += len(moved) + 1
                continue
        yield terms[at]
        at += 1
