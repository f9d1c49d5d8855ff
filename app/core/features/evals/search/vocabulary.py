"""Swapping a project's most common title words, so that copies of an entry differ."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from ....index.lookup.catalog import EntryText
from ....model.entry import EVIDENCE, STATUSES, TYPES
from ....project.linter import FIELD_NAMES
from ....system.tokens import STOP_WORDS

SHUFFLED_WORDS = 150
NEIGHBOURS = 10

_WORD = re.compile(r"([^\W_]+)")
URL = r"\b[a-zA-Z][a-zA-Z0-9+.-]{1,15}://[^\s<>()\[\]`]+|\b(?:www\.|mailto:)[^\s<>()\[\]`]+"

# Of Keep the Why, and of Nygard's and MADR's decision records.
_FORMAT_TEXT = """
reason rejected alternative alternatives consequence consequences none md index
adr title date context problem statement background considered options drivers outcome pros cons
good bad neutral accepted proposed deprecated supersedes replaces replaced amends amended
related relates refines extends
"""
FORMAT_WORDS = frozenset(
    _WORD.findall(" ".join([*FIELD_NAMES, *STATUSES, *EVIDENCE, *TYPES, _FORMAT_TEXT]).lower())
)


def neighbour_groups(documents: Sequence[EntryText], seed: int) -> list[list[str]]:
    """Chosen by their frequency in titles, but grouped by the number of entries that use them
    anywhere, which is what a ranker weighs a word by."""
    in_titles = Counter(word for one in documents for word in _words(one.title))
    chosen = sorted(filter(_may_move, in_titles), key=lambda word: (-in_titles[word], word))
    del chosen[SHUFFLED_WORDS:]
    spread = Counter(word for one in documents for word in {*_words(f"{one.title} {one.prose}")})
    chosen.sort(key=lambda word: (-spread[word], word))
    count = max(1, len(chosen) // NEIGHBOURS)
    groups = [
        chosen[len(chosen) * n // count : len(chosen) * (n + 1) // count] for n in range(count)
    ]
    shuffler = random.Random(seed)
    for group in groups:
        shuffler.shuffle(group)
    return [group for group in groups if len(group) > 1]


class WordSwap(dict[str, str]):
    """The words of one copy. Each copy rotates every group one step further, so no two agree."""

    def __init__(self, groups: Sequence[Sequence[str]], copy: int) -> None:
        self._others = {
            word: group[(at + 1 + (copy - 1) % (len(group) - 1)) % len(group)]
            for group in groups
            for at, word in enumerate(group)
        }

    def __missing__(self, word: str) -> str:
        """In the same letter case."""
        if (other := self._others.get(word.lower())) is None:
            other = word
        elif word[0].isupper():
            other = other.upper() if word.isupper() else other.capitalize()
        return self.setdefault(word, other)

    def applied(self, text: str) -> str:
        if not self._others:
            return text
        pieces = _WORD.split(text)
        pieces[1::2] = map(self.__getitem__, pieces[1::2])
        return "".join(pieces)


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(URL, " ", text).lower())


def _may_move(word: str) -> bool:
    return word.isalpha() and len(word) > 1 and word not in STOP_WORDS | FORMAT_WORDS
