"""What records and documents rejected, and the commits that were reverted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...index.excerpt import flatten
from ...index.lookup.handoff_tables import HandoffTables
from ...model.entry import ACTIVE, RECORD
from ...sources.commits.subjects import split_scope, without_pull_number
from ...sources.handoffs.steps import content_terms
from ...system.markdown.html_comments import without_comments
from ...system.markdown.structure import fenced_lines
from .step_lookup import StepLookup, Worded, copy_key, worded

REJECTED = re.compile(
    r"^[-*_ ]*rejected(?: \w+)?[*_]*:[*_]*\s*(.+?)(?=\n\s*\n(?![-*] )|\Z)", re.I | re.M | re.S
)
REJECTED_ALTERNATIVE, REVERTED_COMMIT = "rejected_alternative", "reverted_commit"

_KINDS = "(?:alternative|option|idea|approach|design|solution)e?s?"
_LABEL = rf"^[-*_ ]*rejected(?: {_KINDS})?( \([^()\n]{{0,200}}\))?[*_]*:[*_]*"
_PASSAGE = re.compile(
    rf"{_LABEL}\s*(.+?)(?=\n\s*\n(?![-*] )|\n{_LABEL}|\n\*\*\w[\w ]*:\*\*|\Z)", re.I | re.M | re.S
)
_SECTION = re.compile(
    rf"^(#+) +(rejected {_KINDS}|alternatives(?: considered)?)[ :]*\n"
    r"(.+?)(?=^(?!\1#)#+ |\Z)",
    re.I | re.M | re.S,
)
_DECISION = re.compile(r"^#+ +decision(?: outcome)?[ :]*\n(.+?)(?=^#+ |\Z)", re.I | re.M | re.S)
_CHOSEN = re.compile(r"(?i)\b(?:chosen|chose|selected|accepted|adopted|preferred)\b|[✓✔✅]")
_OPTION_NUMBER = re.compile(r"(?i)^(?:option|alternative) \w{1,2}(?:[:.]| [—–-]) ")
_ITEM = re.compile(r"^(?:[-*+]|\d+[.)]|#+) +", re.M)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)\.(?: |$)")
_REASON_BEGINS = re.compile(r" [—–] | --? |[:;] |,? because |, (?:which|since|as it|as they) ")
_REMARK = re.compile(r" \([^()]*\)$")
_MAX_APPROACH = 400


class Rejection(NamedTuple):
    """An approach that an entry rejected, or that a reverted commit took."""

    kind: str
    entry: str
    approach: str
    passage: str
    """All that the entry says of it."""
    is_binding: bool
    """An active record rejects it without reservation."""


class _Text(NamedTuple):
    id: str
    kind: str
    title: str
    status: str
    text: str


class _Commit(NamedTuple):
    id: str
    title: str


def rejections(tables: HandoffTables) -> StepLookup[Rejection]:
    found = [one for entry in tables.rejecting(_Text) for one in _rejected_by(entry)]
    for commit in tables.reverted_commits(_Commit):
        title = split_scope(without_pull_number(commit.title))[1]
        found.append(Rejection(REVERTED_COMMIT, commit.id, title, "", False))
    return StepLookup(wording for one in found for wording in _wordings(one))


def _rejected_by(entry: _Text) -> Iterator[Rejection]:
    if entry.status == "rejected":
        yield Rejection(REJECTED_ALTERNATIVE, entry.id, entry.title, "", False)
    text = _as_shown(entry.text)
    items = [
        (one, not remark) for remark, part, _ in _PASSAGE.findall(text) for one in _items(part)
    ]
    for _, heading, part in _SECTION.findall(text):
        is_plain = heading.lower().startswith("rejected")
        items += [(one, is_plain or _is_not_chosen(one, entry.title, text)) for one in _items(part)]
    is_active = (entry.kind, entry.status) == (RECORD, ACTIVE)
    for item, is_plain in items:
        if approach := _approach(passage := _OPTION_NUMBER.sub("", flatten(item))):
            yield Rejection(
                REJECTED_ALTERNATIVE, entry.id, approach, passage, is_active and is_plain
            )


def _as_shown(text: str) -> str:
    """An example in a code block rejects nothing, nor does a comment."""
    lines, code = without_comments(text).replace("\xa0", " ").split("\n"), fenced_lines(text)
    return "\n".join("" if at in code else line for at, line in enumerate(lines))


def _approach(passage: str) -> str:
    return _REASON_BEGINS.split(_SENTENCE_END.split(passage, 1)[0], 1)[0][:_MAX_APPROACH]


def _is_not_chosen(item: str, title: str, text: str) -> bool:
    """The alternatives that were considered may include the one that was taken."""
    if not (decision := _DECISION.search(text)) or _CHOSEN.search(item):
        return False
    own = content_terms(_approach(_OPTION_NUMBER.sub("", flatten(item))))
    return {*own}.isdisjoint(content_terms(f"{title} {decision[1]}"))


def _items(text: str) -> list[str]:
    """A list under a subheading or a paragraph gives reasons, not more alternatives."""
    if (text := text.strip()).startswith("#"):
        parts = (one.partition("\n") for one in re.split(r"(?m)^#+ +", text)[1:])
        return [f"{title.rstrip('. ')}. {rest}" for title, _, rest in parts]
    return _ITEM.split(text)[1:] if _ITEM.match(text) else [text]


def _wordings(one: Rejection) -> Iterator[Worded[Rejection]]:
    """The approach alone, and with its reason, as it may be copied from the entry."""
    approaches = dict.fromkeys([one.approach, _REMARK.sub("", one.approach)])
    yield from (worded(one, text) for text in approaches)
    for text in dict.fromkeys([_SENTENCE_END.split(one.passage, 1)[0], one.passage]):
        if text and text not in approaches and len(text) <= _MAX_APPROACH:
            yield Worded(one, text, copy_key(text), ())
