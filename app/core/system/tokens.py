"""The one tokeniser of index, query and excerpts.

A word is a run of letters and digits with their combining marks, so `snake_case` and `CLAUDE.md`
are two words each and are matched as phrases. In scripts written without spaces each letter is a
word. A term is a word without case, accents or inflection (Porter2).
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import Stemmer

_RUN = re.compile(r"([CcFf](?:\+\+|#(?![^\W_]))|[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*)")
# `re` has no class for combining marks, so each is looked up, and stands in as an accent.
_MAYBE_MARK = r"[^\w\x00-\u036f\u2000-\u200b\u200e-\u206f]|[\u200c\u200d]"
_JOINERS, _HALF_WIDTH_MARKS = "\u200c\u200d", "\uff9e\uff9f"
_UNSPACED_SCRIPTS = (
    ("\u0e00", "\u0eff"),  # Thai, Lao
    ("\u1000", "\u109f"),  # Myanmar
    ("\u1780", "\u17ff"),  # Khmer
    ("\u3005", "\u30ff"),  # kana
    ("\u3400", "\u9fff"),  # Han
    ("\uac00", "\ud7af"),  # Hangul, whose particles attach to the word
    ("\uf900", "\ufaff"),
    ("\uff66", "\uff9f"),
    ("\U00020000", "\U000323af"),
)
# Marks that writers may leave out. Any other, such as an Indic or Thai vowel sign, is spelling.
_OPTIONAL_MARKS = (
    (0x300, 0x36F),  # accents
    (0x483, 0x489),  # Cyrillic
    (0x591, 0x5C7),  # Hebrew points
    (0x610, 0x61A),  # Arabic vowels, hamza and tatweel
    (0x640, 0x640),
    (0x64B, 0x65F),
    (0x670, 0x670),
    (0x6D6, 0x6E4),
    (0x6E7, 0x6ED),
    (0x730, 0x74A),  # Syriac
    (0x1AB0, 0x1AFF),  # more accents
    (0x1DC0, 0x1DFF),
    (0x20D0, 0x20FF),
    (0xFE00, 0xFE2F),  # variation selectors
    (0xE0100, 0xE01EF),
)
_WITHOUT_ACCENTS = {code: "" for a, z in _OPTIONAL_MARKS for code in range(a, z + 1)} | {
    ord(letter): plain
    for letter, plain in zip("øłđıæœ", ("o", "l", "d", "i", "ae", "oe"), strict=True)
}
_MAX_WORD = 100

# Left out of queries only. The index keeps them, so that phrases match exactly.
_STOP_WORDS = """
a about after again all also am an and any are aren as at be because been before being both but by
can cannot could couldn d did didn do does doesn don each even ever for from had has hasn have
haven he her here him his how i if in instead into is isn it its just ll m may me might more most
much must my no nor not of on once or other our over rather re really s same she should shouldn so
some still such t than that the their them then there these they this those to too us ve very was
wasn we were weren what when where which while who whose why will with won would wouldn yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(a <= character <= z for a, z in _UNSPACED_SCRIPTS)


class Located(NamedTuple):
    """The words of a text, with the offsets at which each starts and ends."""

    starts: Sequence[int]
    ends: Sequence[int]
    words: list[str]
    """Without case or accents."""


def locate(text: str) -> Located:
    pieces = _RUN.split(text if text.isascii() else re.sub(_MAYBE_MARK, _as_accent, text))
    offsets = list(accumulate(map(len, pieces)))
    runs, starts, ends = pieces[1::2], offsets[:-1:2], offsets[1::2]
    joined = " ".join(runs)
    if joined.isascii() and max(map(len, runs), default=0) <= _MAX_WORD:
        return Located(starts, ends, joined.lower().split())
    spans = zip(starts, ends, strict=True)
    located = [found for start, end in spans for found in _split_run(text[start:end], start)]
    return Located(*map(list, zip(*located, strict=True))) if located else Located([], [], [])


def _as_accent(found: re.Match[str]) -> str:
    # After a letter a non-joiner parts two words, as in Persian. After a mark it only shapes one.
    parts = found[0] == _JOINERS[0] and found.string[found.start() - 1].isalpha()
    return "\u0300" if _is_mark(found[0]) and not parts else found[0]


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or character in _JOINERS + _HALF_WIDTH_MARKS


def _split_run(run: str, at: int) -> Iterator[tuple[int, int, str]]:
    if run.isascii():
        yield at, at + len(run), run[:_MAX_WORD].lower()
        return
    starts = [offset for offset, c in enumerate(run) if not (offset and _is_mark(c))]
    letters = (run[start:end] for start, end in pairwise([*starts, len(run)]))
    for unspaced, group in groupby(letters, lambda letter: is_unspaced(letter[0])):
        for written in group if unspaced else ["".join(group)]:
            if word := _fold(written):
                yield at, at + len(written), word
            at += len(written)


def words(text: str) -> list[str]:
    return locate(text).words


def _fold(word: str) -> str:
    bare = unicodedata.normalize("NFKD", word[:_MAX_WORD]).casefold().translate(_WITHOUT_ACCENTS)
    composed = unicodedata.normalize("NFC", bare)
    return "".join(c for c in composed if c.isalnum() or unicodedata.category(c)[0] == "M")


def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english", 0)


def stems(words: Iterable[str]) -> tuple[str, ...]:
    # A stemmer is not thread-safe, and a new one costs less than a lock.
    return tuple(_stemmer().stemWords(words))


def stem(word: str) -> str:
    return stems([word])[0]


class BulkTokeniser(dict[bytes, str]):
    """Turns many texts into space-separated terms, working out each distinct chunk only once."""

    # Splitting bytes at ASCII punctuation is several times faster than a regular expression.
    _CHUNKS = bytes(
        byte if byte > 127 or chr(byte).isalnum() or byte in b"+#" else 32 for byte in range(256)
    ).lower()

    def __init__(self) -> None:
        self._stemmer = _stemmer()
        self.vocabulary: dict[str, str] = {}
        """Each word seen, with its term. The owner may empty it to learn of new words only."""

    def __missing__(self, chunk: bytes) -> str:
        if len(self) > 300_000:
            self.clear()
        if chunk.isalnum():
            word = chunk[:_MAX_WORD].decode()
            term: str = self._stemmer.stemWord(word)
            self[chunk] = self.vocabulary[word] = term
            return term
        found = words(chunk.decode())
        terms = self._stemmer.stemWords(found)
        self.vocabulary.update(zip(found, terms, strict=True))
        self[chunk] = joined = " ".join(terms)
        return joined

    def terms(self, text: str) -> str:
        chunks = text.encode().translate(self._CHUNKS).split()
        return " ".join(map(self.__getitem__, chunks))
