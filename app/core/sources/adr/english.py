"""Putting a status into a few English words, so that one set of rules reads every language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from ...model.record_numbers import BY_NAME
from ...system.markdown.blocks import InlineText
from . import vocabulary as words

LINK = "\ufffc"
"""Stands for a link in a text, since its label is another record's title."""
RECORD = rf"(?:{LINK}|(?<![a-z\d-])(?:[a-z][a-z-]{{1,24}}[ -]?#?|#)?\d{{1,9}}(?![-./年]?\d|年))"
"""A link or a number. Use it with `re.IGNORECASE`."""

# The longer phrases come first.
_MEANINGS = (
    *(words.THIS_RECORD_IS, words.REPLACED_BY, words.AMENDED_BY, words.PROPOSED, words.ON_HOLD),
    *(words.ENDED, words.REPLACED, words.REPLACES, words.DRAFT, words.ACCEPTED),
    *(words.PARTLY, words.NOT, words.ON, words.SECTION, words.STILL, words.IF, words.NONE),
)
_NAMED = re.compile(
    r"\[\[(?P<wiki>[^\[\]|#]++)[^\[\]]*+\]\]"
    r"|(?<![\w./:-])(?:(?P<file>(?>[\w./-]+?\.(?:mdx?|markdown|rst|adoc)\b))"
    r"|(?P<slug>/?(?:[\w.-]++/)*+(?:[a-zA-Z]++[-_]){0,3}(?:\d++[-_])++[a-zA-Z][\w-]++))"
)
_HYPHENATED = r"(?<![\w-])(?!part|super|repl|rempl|obsol|amend|on-|in-|under-)[a-z]++(?:-\w++)++"
_PARTICLE_BEFORE_PARTLY = re.compile(f"(により|によって|[にでを]) ?({words.pattern(words.PARTLY)})")
# In "Accepted, replaced ADR-1" the verb has an object, so it is not this record that ended.
_WITH_AN_OBJECT = re.compile(
    rf"((?:accepted|proposed) ?[,;(—–-] ?)superseded"
    rf"(?= (?:(?:the|an?|our|all|d[ai][se]|den)\b|{LINK}|(?-i:[A-Z-]{{2,24}}) ?\d))",
    re.I,
)
_VERB_IN_LABEL = re.compile(
    rf"{words.pattern(words.REPLACED_BY, words.REPLACES)}"
    rf"|(?:{words.pattern(words.PARTLY)} )?{words.pattern(*words.STATUS_WORDS)}$",
    re.I,
)


def in_english(runs: Sequence[InlineText]) -> list[InlineText]:
    """Synonyms become one word too, and a file, a slug or a wiki link becomes a link."""
    runs = [part for run in runs for part in _parts(run)]
    links = [run for run in runs if run.href is not None]
    text = unicodedata.normalize("NFKC", text_of(runs)).replace("。", ". ").replace("、", ", ")
    text = _PARTICLE_BEFORE_PARTLY.sub(r"\2\1", text)
    for meaning, phrase in _around_a_record():
        # Few texts have the phrase's own words, and the whole pattern is slow to compile.
        if all(re.search(part, text, re.I) for part in phrase.split(words.SLOT)):
            text = re.sub(_with_record(phrase), rf" {meaning} \g<record> ", text, flags=re.I)
    text = re.sub(" +", " ", _phrases().sub(_meaning, text))
    first, *rest = _WITH_AN_OBJECT.sub(r"\1amends", text).split(LINK)
    result = [InlineText(first)]
    for link, after in zip(links, rest, strict=True):
        result += link, InlineText(after)
    return result


def text_of(runs: Sequence[InlineText]) -> str:
    return "".join(run.text.replace(LINK, "") if run.href is None else LINK for run in runs)


def _parts(run: InlineText) -> list[InlineText]:
    if run.href is not None:
        # `[Superseded by 3](…)` says what `Superseded by [3](…)` does.
        verb = _VERB_IN_LABEL.match(run.text)
        return [InlineText(f"{verb[0]} "), run] if verb else [run]
    parts, at = list[InlineText](), 0
    for match in _NAMED.finditer(run.text):
        href = match["file"] or BY_NAME + (match["wiki"] or match["slug"])
        parts += InlineText(run.text[at : match.start()]), InlineText(match[0], href)
        at = match.end()
    return [*parts, InlineText(run.text[at:])]


def _meaning(match: re.Match[str]) -> str:
    return f" {_MEANINGS[match.lastindex - 1]} " if match.lastindex else match[0]


@cache
def _phrases() -> re.Pattern[str]:
    groups = (f"({words.pattern(meaning)})" for meaning in _MEANINGS)
    return re.compile("|".join([_HYPHENATED, *groups]), re.I)


@cache
def _around_a_record() -> list[tuple[str, str]]:
    """Phrases such as "durch … ersetzt"."""
    return [
        (meaning, phrase.replace("[ _-]…", ":? ?…"))
        for meaning in (words.REPLACED_BY, words.REPLACES)
        for phrase in words.phrases(meaning)
        if words.SLOT in phrase
    ]


def _with_record(phrase: str) -> str:
    title = r"(?: ?[(「][^()「」]{1,80}[)」])?"
    partly = words.pattern(words.PARTLY)
    record = rf"(?P<record>(?:{partly} )?{RECORD}{title}(?: ?の? ?{partly})?)"
    return phrase.replace(words.SLOT, record)
