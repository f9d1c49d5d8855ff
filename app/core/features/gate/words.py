"""The gate's one tokeniser, for rules and sentences alike."""

from typing import NamedTuple

from ...system import tokens

# Whoosh's list, plus "no". A test compares them; importing Whoosh would double a call's time.
_STOP_WORDS = """
a an and are as at be by can for from have if in is it may no not of on or tbd that the this to us
we when will with yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


class Word(NamedTuple):
    """A word as it was written, with its stem and its offset."""

    written: str
    stem: str
    start: int


def words_of(text: str) -> list[Word]:
    kept = [found for found in zip(*tokens.locate(text), strict=True) if _counts(found[2])]
    stems = tokens.stems(word for _, _, word in kept)
    return [
        Word(text[start:end], stem, start)
        for (start, end, _), stem in zip(kept, stems, strict=True)
    ]


def stems_of(text: str) -> list[str]:
    return [word.stem for word in words_of(text)]


def _counts(word: str) -> bool:
    is_letter = len(word) == 1 and word.isalpha() and not tokens.is_unspaced(word)
    return not is_letter and word not in STOP_WORDS
