"""What a decision record's status means. When in doubt it is shown as written, never as active."""

import re
from collections.abc import Iterable, Sequence

from ...model.entry import ACTIVE, NEEDS_REVIEW, PENDING, STATUSES, SUPERSEDED
from ...system.markdown.blocks import InlineText
from ...system.text import shorten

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
_CLAUSE_START = r"(?:^|[.,;:(\]→>—–]|\s-|\b(?:and|but|now|then|later|since)\b|\d|\n)\W{0,20}"
_THIS_RECORD_IS = r"(?:this(?: \w+)? (?:is|was|has been) (?:now )?)?"
_IS_PARTLY_SUPERSEDED = re.compile(
    rf"{_CLAUSE_START}{_THIS_RECORD_IS}(?:{_PARTLY}[ -]{SUPERSEDE}d|{SUPERSEDE}d \(?{_PARTLY})\b"
)
_IS_SUPERSEDED = re.compile(
    rf"(?:{_CLAUSE_START}|^\W*(?:{_STATUS_WORD}) ){_THIS_RECORD_IS}{SUPERSEDE}d(?:\b|_by)"
)
_LEADING_WORD = re.compile(rf"[\W\d]*({_STATUS_WORD})\b(.*)")
_HARMLESS_REMARK = re.compile(
    rf"[^\w?]*$|\s*[.,;:(—–]|\s+[-\d…]|\s+(?:on|by|at|as of|since|{SUPERSEDE}s|amend\w+)\b"
)
_NO_LONGER_HOLDS = re.compile(
    r"\b(?:deprecated|withdrawn|obsoleted?|retired|reverted|reversed|revoked|rescinded|abandoned"
    r"|cancell?ed|overruled|overturned|overridden|expired|outdated|out of date|discontinued"
    r"|suspended|archived|invalid(?:ated)?|rolled back|no longer|replaced (?:by|with)"
    rf"|{SUPERSEDE}d)\b"
    r"|(?:^|\n)[\W\d]{0,30}(?:rejected|declined|draft|dropped|replaced)\b"
)
_CONTRADICTS = re.compile(
    r"\b(?:not|never|but|then|until|unless|except|if|subject to|partly|partially|in part"
    r"|(?:provision|condition)al(?:ly)?|rejected|declined|draft|dropped|replaced)\b"
)
_CHECKBOX = re.compile(r"\[ \][^\[]*|\[[xX]\]")
# A template's line that nobody filled in.
_EMPTY_LINK = re.compile(
    rf"{SUPERSEDE}(?:s|d.by) ?:[\s—–-]*(?:\(?(?:none|n/?a|null|nothing)\b\W*|~$|$|(?={SUPERSEDE}))",
    re.I,
)
_NOTICE = re.compile(
    r"\W*(?:(?:note|update|warning|important|caution)\W+)?"
    r"(?:this (?:adr|decision|record|document) (?:is|was|has been) (?:now )?)?"
    rf"(?:{_PARTLY} )?(?:{SUPERSEDE}d|deprecated|obsolete|withdrawn)"
    r"(?= by\b| in (?:part|favou?r)|\s*[^\w\s]|$)",
    re.I,
)
_MAX_SHOWN = 60


def is_notice(text: str) -> bool:
    """Whether a paragraph opens by saying that its own record no longer holds."""
    return _NOTICE.match(text) is not None


def status_of(statements: Sequence[Sequence[InlineText]]) -> str:
    """Each statement is a line or paragraph that gives the status or comments on it."""
    filled = [runs for runs in statements if _join(runs)]
    if not filled:
        return ""
    written = [_join(runs) for runs in filled]
    said = [_join(map(_without_title, runs)).lower() for runs in filled]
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


def _without_title(run: InlineText) -> InlineText:
    """A link's label is another record's title, and says nothing about this one."""
    return InlineText("…") if run.href and not re.fullmatch(_STATUS_WORD, run.text, re.I) else run


def _join(runs: Iterable[InlineText]) -> str:
    text = " ".join("".join(run.text for run in runs).split())
    return _EMPTY_LINK.sub("", _CHECKBOX.sub("", text)).strip()


def _shown(statements: Sequence[str]) -> str:
    return shorten("; ".join(statements), _MAX_SHOWN)
