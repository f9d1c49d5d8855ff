"""What a decision record's status means. When in doubt it is shown as written, never as active."""

import re
from collections.abc import Iterator, Sequence

from ...model.entry import ACTIVE, NEEDS_REVIEW, PENDING, STATUSES, SUPERSEDED
from ...system.markdown.blocks import InlineText
from ...system.text import shorten
from . import vocabulary as words
from .dates import ANY_DATE
from .english import RECORD, in_english, text_of

# adr-tools spelled it "superceded" for years.
SUPERSEDE = r"super[sc]ee?de"

# The rules below read a status after `in_english`.
_MEANINGS = {words.ACCEPTED: ACTIVE, words.PROPOSED: PENDING, words.ON_HOLD: NEEDS_REVIEW}
_LIVE = "|".join(_MEANINGS)
THIS_RECORD = r"(?:this|it)(?: (?:adr|decision|record|document|design|proposal|rf[cd]|[a-z]ep))?"
_IS = r"(?:is|was|has(?: now| since)? been)"
_OPENING = (
    rf"[\W\d]{{0,40}}(?:(?:note|update|warning|important|caution|attention)[\W\d]{{1,30}})?"
    rf"(?:{THIS_RECORD} {_IS} )?(?:(?:now|later|since|then|fully|completely) )?"
)
PART = (
    r"§|(?<!-)(?<!as )\b"
    r"(?:partly|only|except|parts?|portions?|sections?|aspects?|clauses?|some of)\b(?!-)"
)
EXPLANATION = r";|\b(?:which|whose|because|since|so)\b"
_SAYS = (
    rf"{_OPENING}(?:partly )?(?:{{}})"
    r"(?= (?:by|on|in|at|as|since|because|partly|with|for|see|from)\b|\s*[^a-z\s]|\s*$)"
)
_IS_NOTICE = re.compile(_SAYS.replace("{}", "superseded|deprecated"))
_IS_ABOUT_THE_RECORD = re.compile(
    _SAYS.replace("{}", "superseded|deprecated|on hold")
    + rf"|{_OPENING}(?:no longer\b|(?:proposed|draft)(?: on)?[\W\d]*$)"
)
_CLAUSE_START = r"(?:^|[.,;:(\]→>—–]|\s-|\b(?:and|but|now|then|later|since)\b|\d)\W{0,20}"
_IS_SUPERSEDED = re.compile(
    rf"(?:{_CLAUSE_START}|^\W*(?:{_LIVE}) )(?:{THIS_RECORD} {_IS} )?(?:(?:fully|completely) )?"
    r"superseded\b"
)
_BY_A_RECORD = rf"superseded (?:partly on|by)\W{{0,5}}{RECORD}"
_IS_PARTLY_SUPERSEDED = re.compile(
    rf"\bpartly\W{{1,3}}superseded|superseded\W{{1,3}}partly"
    rf"|(?:{PART})[^;]{{0,80}}?{_BY_A_RECORD}"
    rf"|{_BY_A_RECORD}(?:\W{{0,3}}for the\b|(?:(?!{EXPLANATION}).){{0,80}}?(?:{PART}))"
)
_LEADING_WORD = re.compile(rf"[\W\d]*({_LIVE})\b(.*)")
_HARMLESS_REMARK = re.compile(
    r"[^\w?]*$|\s*[.,;:(—–/]|\s+[-\d\ufffc]"
    r"|\s+(?:on|in|by|at|as of|since|and|supersedes|amend\w+)\b"
)
_CONTRADICTS = re.compile(
    r"\b(?:not|never|but|then|until|unless|except|if|subject to|partly"
    r"|(?:provision|condition)al(?:ly)?|draft)\b"
)
_NO_LONGER_HOLDS = re.compile(r"\b(?:deprecated|no longer|superseded)\b")
_EARLIER_STEPS = re.compile(rf"[\W\d]*(?:(?:{_LIVE}|draft)[\s\d()-]*(?:→|[-=]?>)\s*)+(?=\w)")
_SENTENCE_END = re.compile(r"(?<=[.!]) ")
_CHECKBOX = re.compile(r"\[ \][^\[]*|\[[xX]\]")
_PROGRESS = re.compile(
    r"(?<=[,;(—–-]) ?(?:but )?(?:(?:not(?: yet)?|partly|partially) implemented"
    r"|implementation \w+(?: \w+)?|pending implementation)",
    re.I,
)
# A template's line that nobody filled in.
_EMPTY_LINK = re.compile(
    rf"(?:{SUPERSEDE}|replace)(?:s|d.by) ?:[\s—–-]*"
    rf"(?:\(?(?:none|n/?a|null|nothing|tbd)\b\W*|~$|$|(?={SUPERSEDE}))",
    re.I,
)
_MAX_SHOWN = 60
_MAX_READ = 2_000


def is_notice(english: Sequence[InlineText]) -> bool:
    """Whether a paragraph opens by saying that its own record no longer holds."""
    return _IS_NOTICE.match(_undated(text_of(english)[:_MAX_READ])) is not None


def status_of(statements: Sequence[Sequence[InlineText]]) -> str:
    """The first gives the status. The others count only where they speak of the record itself."""
    filled = [(_join(runs), list(_sentences(runs))) for runs in statements]
    filled = [(written, said) for written, said in filled if written and said]
    if not filled:
        return ""
    first, *rest = (sentence for _, said in filled for sentence in said)
    later = [sentence for sentence in rest if _IS_ABOUT_THE_RECORD.match(sentence)]
    own = [first, *later]
    if any(_IS_SUPERSEDED.search(one) and not _IS_PARTLY_SUPERSEDED.search(one) for one in own):
        return NEEDS_REVIEW if _says_which_part(own) else SUPERSEDED
    leading = _LEADING_WORD.match(first)
    if any(map(_IS_PARTLY_SUPERSEDED.search, own)) or (leading and _has_lost_a_part(first, rest)):
        return NEEDS_REVIEW
    written = filled[0][0]
    if leading is None:
        return written.lower() if written.lower() in STATUSES else shorten(written, _MAX_SHOWN)
    others = (said[0] for _, said in filled[1:] if re.fullmatch(rf"\W*(?:{_LIVE})\W*", said[0]))
    meanings = {_MEANINGS[w] for one in (*own, *others) for w in re.findall(_LIVE, one)}
    is_doubtful = ACTIVE in meanings and (
        not _HARMLESS_REMARK.match(leading[2])
        or _CONTRADICTS.search(" ".join([leading[2], *later]))
    )
    if len(meanings) > 1 or is_doubtful or any(map(_NO_LONGER_HOLDS.search, own)):
        return shorten("; ".join(written for written, _ in filled), _MAX_SHOWN)
    return meanings.pop()


def _says_which_part(sentences: Sequence[str]) -> bool:
    """A `superseded-by` field has no room to say "in part", so the status may."""
    return _IS_PARTLY_SUPERSEDED.search(sentences[0]) is not None and not any(
        re.search(r"\b(?:fully|completely)\b", one) for one in sentences
    )


def _has_lost_a_part(first: str, remarks: Sequence[str]) -> bool:
    return bool(re.search(_BY_A_RECORD, first)) or any(
        _IS_PARTLY_SUPERSEDED.search(one) and re.search(_BY_A_RECORD, one) for one in remarks
    )


def _sentences(runs: Sequence[InlineText]) -> Iterator[str]:
    cleaned = [
        run if run.href else InlineText(_PROGRESS.sub("", _CHECKBOX.sub("", run.text)))
        for run in runs
    ]
    text = _undated(_EMPTY_LINK.sub("", text_of(in_english(cleaned))[:_MAX_READ].strip()))
    if steps := _EARLIER_STEPS.match(text):
        text = text[steps.end() :]
    return (one for one in _SENTENCE_END.split(text) if re.search(r"[^\W\d]|\ufffc", one))


def _undated(text: str) -> str:
    """With digits alone for each date, whose month may be a word."""
    return " ".join(re.sub(ANY_DATE, " 0000-00-00", text).lower().split())


def _join(runs: Sequence[InlineText]) -> str:
    text = " ".join("".join(run.text for run in runs).split())
    return _EMPTY_LINK.sub("", _CHECKBOX.sub("", text)).strip()
