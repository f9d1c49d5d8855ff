"""Looking up records by a title, as prose gives it. No lookup goes through all titles."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator

_WORD = re.compile(r"\w+")
# Unquoted, a shorter title is as likely to be an ordinary phrase.
_FEWEST_WORDS = 3
_FEWEST_WORDS_IN_ANY_CASE = 5
_MOST_WORDS = 40
_MOST_BEGUN = 20

TitleWords = tuple[str, ...]


def title_words(text: str) -> TitleWords:
    return tuple(map(str.lower, _written_words(text)))


def _written_words(text: str) -> TitleWords:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text)))


class TitleTable:
    """Ids by title. Letter case, punctuation and markup do not count."""

    def __init__(self, titles: Iterable[tuple[str, str]]) -> None:
        """Each id with its title."""
        self._ids: dict[TitleWords, list[str]] = {}
        self._spellings: set[TitleWords] = set()
        self._lengths: dict[TitleWords, set[int]] = {}
        for entry, title in titles:
            if words := title_words(title):
                self._ids.setdefault(words, []).append(entry)
                self._spellings.add(_written_words(title))
            if _FEWEST_WORDS <= len(words) <= _MOST_WORDS:
                self._lengths.setdefault(words[:_FEWEST_WORDS], set()).add(len(words))
        self._sorted = sorted(self._ids)

    def equal_to(self, words: TitleWords) -> list[str]:
        return self._ids.get(words, [])

    def beginning_with(self, words: TitleWords) -> list[str]:
        """Empty if the words are too few, or begin too many titles, to mean one."""
        at = bisect_left(self._sorted, words)
        begun = [one for one in self._sorted[at : at + _MOST_BEGUN] if one[: len(words)] == words]
        is_vague = len(words) < _FEWEST_WORDS or len(begun) == _MOST_BEGUN
        return [] if is_vague else [entry for title in begun for entry in self._ids[title]]

    def within(self, text: str) -> Iterator[list[str]]:
        """The ids of each whole title in running text. Of titles that overlap, the longest."""
        written = _written_words(text)
        words = tuple(map(str.lower, written))
        free_from = 0
        for at, opening in enumerate(zip(words, words[1:], words[2:], strict=False)):
            if opening not in self._lengths or at < free_from:
                continue
            for length in sorted(self._lengths[opening], reverse=True):
                if (title := words[at : at + length]) in self._ids:
                    is_long = len(title) >= _FEWEST_WORDS_IN_ANY_CASE
                    if is_long or written[at : at + length] in self._spellings:
                        free_from = at + len(title)
                        yield self._ids[title]
                    break
