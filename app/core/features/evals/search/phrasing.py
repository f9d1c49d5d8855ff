"""Taking a question's words from an entry, without giving away the entry's title."""

import re
from collections.abc import Iterator

from ....system.tokens import STOP_WORDS, stems, words

MAX_TITLE_SHARE = 0.4

_SHORTEST, _LONGEST = 4, 30
_MAX_PROSE = 20_000
_NOT_PROSE = re.compile(
    r"^ *(```|~~~).*?^ *\1|(?<=\n\n) {4}.*?(?=\n\n|\Z)|^[#|<>][^\n]*", re.M | re.S
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)|<?https?://\S+")
_BLOCK_START = re.compile(r"\n\s*\n|^ *(?:[-*+]|\d+\.) ", re.M)
_LABEL = re.compile(r"\*\*([^*]{1,40}):\*\*")
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.) (?=[^a-z])|(?<=[。？！])")


def title_share(question: str, title: str) -> float:
    """The share of a title's words that a question repeats in any inflection: the higher of that
    with stop words and that without."""
    asked, written = set(stems(words(question))), words(title)
    countings = (set(stems(written)), set(stems(w for w in written if w not in STOP_WORDS)))
    return max(len(terms & asked) / len(terms) if terms else 0.0 for terms in countings)


def is_fair(question: str, *titles: str) -> bool:
    return all(title_share(question, title) <= MAX_TITLE_SHARE for title in titles)


def says_enough(text: str) -> bool:
    return _SHORTEST <= sum(word not in STOP_WORDS for word in words(text)) <= _LONGEST


def sentences(prose: str) -> Iterator[tuple[str, str]]:
    """Without markup, each after the bold label of its paragraph, if that has one."""
    text = _LINK.sub(lambda link: link[1] or "", _NOT_PROSE.sub("", prose[:_MAX_PROSE]))
    for block in _BLOCK_START.split(text):
        label = _LABEL.match(block := block.strip())
        plain = " ".join(re.sub(r'[*`"\\]', "", block[label.end() if label else 0 :]).split())
        for sentence in _SENTENCE_END.split(plain):
            if says_enough(sentence) and len(sentence) <= 400:
                yield label[1] if label else "", sentence.rstrip(".:;,?!。 ")
