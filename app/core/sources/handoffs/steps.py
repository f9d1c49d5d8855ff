"""The words of a step or an approach. Signs, units and identifiers are kept as they are."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ...system import tokens

COMMA = ","
_SPELLINGS = (
    (r"\*\*(?=\w)|(?<=\w)\*\*|[`\"“”„«»]", ""),
    (r"[‘’]", "'"),
    (r"−|(?<!\S)–(?=\d)", "-"),
    (r"(?<!\S)(?:-+>|=>)(?!\S)|→", " to "),
    (r"[—…，。、；：！？\n]|(?<!\S)(?:--?|–)(?!\S)|\.{3}(?!\S)", " , "),
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r"(?i)\blet'?s\b", "let us"),
    (r"(?i)\b(?:can'?t|cannot)\b", "can not"),
    (r"(?i)\bwon'?t\b", "will not"),
    (r"(?i)\b(do|does|did|is|are|was|should|could|would|must|have|has)n'?t\b", r"\1 not"),
    (r"(?i)\b(i|we|you)'(?:d|ll|m|re|ve)\b", r"\1"),
    (r"(?i)(?<=\w)'s\b", ""),
)
_NUMBER = re.compile(r"([<>=!~^]*)(?:[vV](?=\d))?([-+]?\.?\d[\d.]*)-?([A-Za-z]+|%)?")
_PLAIN = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)*(?:-\d[\d.]*)?")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]")
_SHORT_FLAG = re.compile(r"-[A-Za-z]+")
_ENDING = re.compile(r"(?:ie[sd]|y|e?s|ed|ing|e)$")
_COMMON = (
    "add adding going let lets make maybe need next now please put simply try trying use using want"
)
NOT_CONTENT = tokens.STOP_WORDS | {*_COMMON.split()}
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


class StepWord(NamedTuple):
    """A word, number, identifier or symbol. COMMA stands for any mark that ends a clause."""

    written: str
    term: str
    """The same for each inflection of a word."""
    is_hyphenated: bool = False
    """A hyphen joins it to the next word."""


def step_words(text: str) -> list[StepWord]:
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    if not text.isascii():
        text = " ".join("".join(run) for _, run in groupby(text, tokens.is_unspaced))
    return [word for chunk in text.split() for word in _words_of(chunk)]


def step_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation and inflection. Empty without words."""
    key = " ".join(word.term for word in step_words(text) if word.term != COMMA)
    return key if any(map(str.isalnum, key)) else ""


def content_terms(text: str) -> list[str]:
    """The stems that say what a text is about, for finding others like it."""
    words = (word for word in tokens.words(text) if word not in NOT_CONTENT)
    return list(dict.fromkeys(tokens.stems(_PLAIN_FORMS.get(word, word) for word in words)))


@lru_cache(maxsize=20_000)
def term_of(word: str) -> str:
    """The stemmer alone would also make "production" of "product", and "export" of "exporter"."""
    word = word.lower()
    word = _PLAIN_FORMS.get(word, word)
    stem = tokens.stem(word)
    if stem == word.removesuffix("s") or word.endswith(("ings", "eds")):
        word = word.removesuffix("s")
    rest = _ENDING.sub("", _ENDING.sub("", word))[len(stem) :].lstrip(stem[-1:])
    return f"{stem}+{rest}" if rest else stem


@lru_cache(maxsize=20_000)
def _words_of(chunk: str) -> tuple[StepWord, ...]:
    if chunk in (".", ".."):
        return (StepWord(chunk, chunk),)
    bare = chunk.lstrip("'([").rstrip("')],;:.!?")
    ends_clause = bool({*chunk[len(chunk.rstrip("')],;:.!?")) :]} & {*",;:.!?"})
    return (*_parts(bare), *[StepWord(COMMA, COMMA)] * ends_clause)


def _parts(chunk: str) -> Iterator[StepWord]:
    if number := _NUMBER.fullmatch(chunk):
        yield from (StepWord(part, part.lower()) for part in number.groups() if part)
    elif _PLAIN.fullmatch(chunk) and not _CAMEL_CASE.search(chunk):
        parts = chunk.split("-")
        yield from (StepWord(one, term_of(one), at < len(parts)) for at, one in enumerate(parts, 1))
    elif not (chunk.isascii() or re.search(r"[!-&(-,.-@\[-`{-~]", chunk)) and tokens.words(chunk):
        yield from (StepWord(one, term_of(one)) for one in tokens.words(chunk))
    elif chunk:
        yield StepWord(chunk, chunk if _SHORT_FLAG.fullmatch(chunk) else chunk.casefold())
