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
    rf"|{_BY_A_RECORD}[^;,]{{0,80}}(?:[;,]|\bbut) (?:but )?(?:it )?still"
    r" (?:applies|holds|valid|accepted)"
)
# Both are what follows a record. Japanese and German put the "not" last.
DENIED = r"\s?[ぁ-ん]{0,8}\s?not\W*$"
CONDITION = r"\W{0,3}[ぁ-ん]{0,8}\s?(?:if|unless|once(?! accepted\W*$))\b"
_HAS_NOT_HAPPENED = re.compile(
    rf"{_BY_A_RECORD}(?:{DENIED}|{CONDITION}|\W{{0,3}}once\b|\s?\?|\W{{1,3}}proposed\W*$)"
    r"|\b(?:not|be) superseded"
    # A template's choices.
    rf"|\bone of\W+(?:{_LIVE}|draft)|(?:{_LIVE}) ?[,|] ?deprecated ?[,|][\s|.]*(?:or )?superseded"
)
_IS_REINSTATED = re.compile(r"(?:^|[,;(] ?|\b(?:then|but|later) )reinstated\b")
_IS_UNANSWERED = re.compile(
    r"(?:superseded(?: by)?|deprecated) ?"
    r"(?:[:?][^\w\ufffc]*+(?:no|not|none|false|n/a|leave \w+|if \w+)?"
    r"|\W*[a-z]+-(?:x{3,}|n{3,}))[^\w\ufffc]*"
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
_SENTENCE_END = re.compile(r"(?<=[.!])(?<!\.\.) ")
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
    text = _undated(text_of(english)[:_MAX_READ])
    # Outside the status, "it" is whatever the paragraph before spoke of.
    return _IS_NOTICE.match(text) is not None and not text.startswith("it ")


def status_of(statements: Sequence[Sequence[InlineText]]) -> str:
    """The first gives the status. The others count only where they speak of the record itself."""
    filled = [(_join(runs), list(_sentences(runs))) for runs in statements]
    filled = [(written, said) for written, said in filled if written and said]
    if not filled:
        return ""
    first, *rest = (sentence for _, said in filled for sentence in said)
    rest = [sentence for sentence in rest if not _IS_UNANSWERED.fullmatch(sentence)]
    later = [sentence for sentence in rest if _IS_ABOUT_THE_RECORD.match(sentence)]
    own = [first, *later]
    if any(map(_is_wholly_superseded, own)):
        is_back = any(map(_IS_REINSTATED.search, (first, *rest)))
        return NEEDS_REVIEW if is_back or _says_which_part(own) else SUPERSEDED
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


def _is_wholly_superseded(sentence: str) -> bool:
    return _IS_SUPERSEDED.search(sentence) is not None and not (
        _IS_PARTLY_SUPERSEDED.search(sentence) or _HAS_NOT_HAPPENED.search(sentence)
    )


def _says_which_part(sentences: Sequence[str]) -> bool:
    """A `superseded-by` field has no room to say "in part", so the status may."""
    return _IS_PARTLY_SUPERSEDED.search(sentences[0]) is not None and not any(
        re.search(r"\b(?:fully|completely)\b", one) for one in sentences
    )


def _has_lost_a_part(first: str, remarks: Sequence[str]) -> bool:
    has_happened = re.search(_BY_A_RECORD, first) and not _HAS_NOT_HAPPENED.search(first)
    return bool(has_happened) or any(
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
