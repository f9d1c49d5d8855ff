"""What a decision record's status means. When in doubt it is shown as written, never as active."""

import re
from collections.abc import Iterable, Sequence

from ..text import shorten
from .entry import ACTIVE, NEEDS_REVIEW, PENDING, STATUSES, SUPERSEDED
from .markdown import Run

# adr-tools spelled it "superceded" for years.
SUPERSEDE = r"super[sc]ee?de"

_MEANINGS = {
    "accepted": ACTIVE,
    "approved": ACTIVE,
    "proposed": PENDING,
    "pending": PENDING,
    "on hold": NEEDS_REVIEW,
}
_STATUS_WORD = r"accepted|approved|proposed|pending|on[ _-]hold"
_PARTLY = r"(?:partly|partially|in part)"
_CLAUSE_START = r"(?:^|[.,;:(→>—–]|\s-|\b(?:and|but|now|then|later|since)\b|\d|\n)\W*"
_THIS_RECORD_IS = r"(?:this(?: \w+)? (?:is|was|has been) (?:now )?)?"
_IS_PARTLY_SUPERSEDED = re.compile(
    rf"{_CLAUSE_START}{_THIS_RECORD_IS}(?:{_PARTLY}[ -]{SUPERSEDE}d|{SUPERSEDE}d \(?{_PARTLY})\b"
)
_IS_SUPERSEDED = re.compile(
    rf"(?:{_CLAUSE_START}|^\W*(?:{_STATUS_WORD}) ){_THIS_RECORD_IS}{SUPERSEDE}d\b"
)
_LEADING_WORD = re.compile(rf"\W*({_STATUS_WORD})\b(.*)")
_HARMLESS_REMARK = re.compile(
    rf"[^\w?]*$|\s*[.,;:(—–]|\s+[-\d]|\s+(?:on|by|at|as of|since|{SUPERSEDE}s|amend\w+)\b"
)
_NO_LONGER_HOLDS = re.compile(
    rf"\b(?:deprecated|withdrawn|obsolete|retired|reverted|revoked|abandoned|no longer"
    rf"|replaced by|{SUPERSEDE}d)\b|(?:^|\n)\W*(?:rejected|declined|draft)\b"
)
_CONTRADICTS = re.compile(r"\b(?:not|never|but|rejected|declined|draft)\b")
_MAX_SHOWN = 60


def status_of(statements: Sequence[Sequence[Run]]) -> str:
    """Each statement is a line or paragraph that gives the status or comments on it."""
    # A link's label is another record's title, and says nothing about this one.
    said = [_join(run for run in runs if not run.href).lower() for runs in statements]
    written = [text for runs in statements if (text := _join(runs))]
    if not written:
        return ""
    everything = "\n".join(said)
    if _IS_PARTLY_SUPERSEDED.search(everything):
        return NEEDS_REVIEW
    if _IS_SUPERSEDED.search(everything):
        return SUPERSEDED
    first = _LEADING_WORD.match(said[0])
    if first is None:
        return written[0].lower() if written[0].lower() in STATUSES else _shown(written[:1])
    later = [match[1] for text in said[1:] if (match := _LEADING_WORD.match(text))]
    words = [*re.findall(rf"\b(?:{_STATUS_WORD})\b", said[0]), *later]
    meanings = {_MEANINGS[re.sub("[_-]", " ", word)] for word in words}
    doubtful = ACTIVE in meanings and (
        not _HARMLESS_REMARK.match(first[2]) or _CONTRADICTS.search(first[2])
    )
    if len(meanings) > 1 or doubtful or _NO_LONGER_HOLDS.search(everything):
        return _shown(written)
    return meanings.pop()


def _join(runs: Iterable[Run]) -> str:
    return " ".join("".join(run.text for run in runs).split())


def _shown(statements: Sequence[str]) -> str:
    return shorten("; ".join(statements), _MAX_SHOWN)
