"""Links from one decision record to another."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from ...model.entry import NEEDS_REVIEW, SEE, SUPERSEDED, SUPERSEDED_BY, Reference
from ...model.record_numbers import BY_NAME, RecordNumber, cited_numbers
from ...project import layout
from ...system.markdown.blocks import InlineText
from ..docs.formats import SUFFIXES
from .english import LINK, text_of
from .status import CONDITION, DENIED, EXPLANATION, PART, THIS_RECORD

_BY, _OF, _AMENDED = "by", "of", "amended"
_WHEN = r"(?: (?:on |in |as of |\()?[\w ,./-]{0,16}?\d{2,4}\)?)?"
_VERB = re.compile(
    rf"\b(?:(?P<by>superseded(?:(?: \(? ?partly ?\)?)?{_WHEN} by| partly on)|in favou?r of)"
    r"|(?P<of>supersedes)|(?P<amended>amended by)|amends|see|related? to"
    r"|relates to|refine[sd]|extend(?:s|ed))\b"
    rf"|\b(?P<bare>superseded(?:\W+see\b|(?=\W{{0,9}}(?:{LINK}|(?-i:[A-Z-]{{2,20}} ?\d)))))"
    r"|\.\s+(?!only|partly)(?=(?-i:[A-Z]))",
    re.I,
)
_OWN_VERB = rf"(?:{THIS_RECORD} )?(?:(?:also|fully|hereby|now) )?(?P<partly>partly\W{{1,3}})?$"
_LEADS = re.compile(rf"^[\W\d]*{_OWN_VERB}", re.I)
_STARTS_A_CLAUSE = re.compile(
    rf"(?:^|[^\w\s{LINK}]|\band|accepted|proposed|\d{{4}}-\d\d-\d\d) *{_OWN_VERB}", re.I
)
# After a comma a number may as well be a date.
_BARE_NUMBER = re.compile(
    r"(?:^[\s:#\[]*|(?:,|\band)\s#?(?!(?:19|20)\d\d\b)(?=\d+(?:\W*$|[^\w\s]|\s+and\b)))"
    # "3 cron jobs" is a count.
    r"(?!(?<!#)[1-9]\d* (?!(?:and|on|in|as|at|for|because|since|which|partly|section)\b)[a-z]{2})"
    r"(\d{1,8})\b(?![-./]\d)"
)
_BARE_SLUG = re.compile(r"(?:^[\s:]*|, )([a-z]\w*+(?:-\w++)++)(?=\W*$|,| \()")
_TITLE = r"(?: ?\([^()]*+\)|[ :,–—-]*+[\"“][^\"”]*+[\"”])?"
_IN_A_LIST = re.compile(rf"{_TITLE}\W*(?:(?:and|et|und|y|e|和|と)\W*)?(?:the )?(?:adrs?\W*)?", re.I)
_THE_WHOLE = re.compile(
    r"\W*(?:(?:the|our|both|l[ae']?|el|die|den|das) ?)?(?:(?:earlier|previous|original|old) )?"
    r"(?:(?:adrs?|decisions?|records?)(?: (?:in|of|from))?)?\W*",
    re.I,
)
_LIMITED = re.compile(
    rf"^(?:['’]s|{_TITLE}\W*(?:for|regarding|concerning|as far|insofar|with re(?:spect|gard))\b)"
    rf"|^{CONDITION}|{PART}",
    re.I,
)
_IS_A_SUBJECT = re.compile(rf"{_TITLE}[\sは]*(?:still|is|was|has|holds|stands|applies)\b", re.I)
_MAX_GAP = 200
_PLACEHOLDER = re.compile(r"(?i)(?<![a-z])(?:x{3,}|n{3,}|y{4}|tbd)|[{<]")


class _Mention(NamedTuple):
    start: int
    end: int
    reference: Reference | None
    """None for a link to something that is no record."""
    label: str = ""


class CitingRecord(NamedTuple):
    """The record that holds a text."""

    path: str
    prefix: str
    """Of its own number, which a bare number is taken to share."""


def references(
    english: Sequence[InlineText], place: CitingRecord, *, is_metadata: bool, wants_successor: bool
) -> Iterator[Reference]:
    """Prose often speaks of other records, so there a verb counts only as the first word, or as
    the "superseded by" that this record's status leaves open."""
    text = text_of(english)
    links = (run for run in english if run.href is not None)
    verb, is_partial, position = "", False, 0
    for match in [*_VERB.finditer(text), None]:
        clause = text[position : match.start() if match else None]
        mentions = sorted(_mentions(clause, links, verb, place), key=lambda one: one.start)
        yield from _meant(clause, mentions, verb, is_partial=is_partial)
        if match is None:
            return
        before, position = text[max(match.start() - 80, 0) : match.start()], match.end()
        own = (_STARTS_A_CLAUSE if is_metadata else _LEADS).search(before)
        is_partial = bool(own and own["partly"])
        if re.search(r"\bnot $", before):
            verb = ""
        elif (match[_BY] and (is_metadata or own or wants_successor)) or (
            match["bare"] and (is_metadata or own)
        ):
            verb = _BY
        else:
            verb = _OF if match[_OF] and own else _AMENDED if match[_AMENDED] else ""


def _meant(
    clause: str, mentions: list[_Mention], verb: str, *, is_partial: bool
) -> Iterator[Reference]:
    """The verb holds for the first record after it, and for those in one list with that."""
    is_listed = True
    for at, (start, end, reference, label) in enumerate(mentions):
        gap = clause[mentions[at - 1].end if at else 0 : start]
        tail = clause[end : mentions[at + 1].start] if at + 1 < len(mentions) else clause[end:]
        gap, tail = gap[-_MAX_GAP:], re.split(EXPLANATION, tail[:_MAX_GAP])[0]
        names_a_part = bool(re.search(rf"(?:{PART})[^,;]{{0,80}}$", gap, re.I))
        if at:
            is_listed = is_listed and (names_a_part or bool(_IN_A_LIST.fullmatch(gap)))
            is_listed = is_listed and not _IS_A_SUBJECT.match(tail)
        elif verb == _OF and not _THE_WHOLE.fullmatch(gap):
            is_listed = names_a_part or not re.search("[,;(]", gap)
            names_a_part = True
        is_listed = is_listed and not re.match(DENIED, tail)
        is_partial = is_partial or names_a_part
        if reference is None:
            continue
        if verb == _AMENDED:
            yield reference._replace(backwards=True)
        elif verb == _BY and is_listed:
            yield reference._replace(kind=SUPERSEDED_BY)
        elif verb == _OF and is_listed:
            own_tail = tail.partition(" and ")[0] if at + 1 < len(mentions) else tail
            is_limited = _LIMITED.search(own_tail) or re.search(r"(?i)§|\bsection \d", label)
            status = NEEDS_REVIEW if is_partial or is_limited else SUPERSEDED
            yield reference._replace(kind=SUPERSEDED_BY, backwards=True, status=status)
        elif not reference.url and not reference.target.startswith((BY_NAME, "#")):
            yield reference


def _mentions(
    clause: str, links: Iterator[InlineText], verb: str, place: CitingRecord
) -> Iterator[_Mention]:
    for match in re.finditer(LINK, clause):
        link = next(links)
        yield _Mention(*match.span(), _linked(link.href or "", verb, place.path), link.text)
    if not verb:
        return
    folder = layout.record_folder(place.path)
    for written, start, end, number in cited_numbers(clause):
        if number.is_of_known_series or number.prefix == place.prefix or "-0" in written:
            yield _Mention(start, end, Reference(SEE, written, number.alias(folder)))
    for match in _BARE_NUMBER.finditer(clause):
        number = RecordNumber(place.prefix, int(match[1]))
        written = f"{place.prefix.upper()} {match[1]}"
        yield _Mention(*match.span(1), Reference(SEE, written, number.alias(folder)))
    for match in _BARE_SLUG.finditer(clause):
        if not any(cited_numbers(match[1])) and not _PLACEHOLDER.search(match[1]):
            yield _Mention(*match.span(1), Reference(SEE, match[1], BY_NAME + match[1]))


def _linked(href: str, verb: str, path: str) -> Reference | None:
    if href.startswith(BY_NAME):
        name = href.removeprefix(BY_NAME).strip()
        return None if _PLACEHOLDER.search(name) else Reference(SEE, name, BY_NAME + name)
    if re.match(r"[a-zA-Z][\w+.-]*:|//", href):
        return Reference(SEE, href, href, href)
    file = unquote(href.partition("#")[0])
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), file)).lstrip("/")
    if not file or layout.is_left_out_of_adrs(target):
        return None
    is_sibling = posixpath.dirname(target) == posixpath.dirname(path)
    is_record = file.lower().endswith(SUFFIXES) and (
        is_sibling or layout.record_number(target) is not None
    )
    return Reference(SEE, file, target) if verb or is_record else None


def is_placeholder(source: str) -> bool:
    """Whether a field has its template's value, such as `ADR-XXXX`, or one word such as "none"."""
    if re.fullmatch(r"\W*+[^\W\d]*+\W*+|(?i:\W*+(?:not?|none|nothing) \D*)", source):
        return "[[" not in source and not source.endswith("_")
    return _PLACEHOLDER.search(re.sub(r"<<|<\w+://|<\S+\.\w+>|<a ", "", source)) is not None
