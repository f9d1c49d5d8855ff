"""Links from one decision record to another."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from ...model.entry import SEE, SUPERSEDED_BY, Reference
from ...project.layout import is_left_out_of_adrs, record_number, record_place
from ...project.project import MARKDOWN_SUFFIXES
from ...system.markdown.blocks import InlineText
from .status import SUPERSEDE

_WHEN = r"(?: (?:on |in |as of |\()?[\w ,./-]{0,16}?\d{2,4}\)?)?"
_VERB = re.compile(
    rf"\b(?:(?P<by>{SUPERSEDE}d(?: \(?(?:in part|partly|partially)\)?)?{_WHEN}[ _-]by)"
    rf"|(?P<of>{SUPERSEDE}s)"
    r"|(?P<amended>amended by)|amends|see|related? to|relates to|refine[sd]|extend(?:s|ed))\b"
    rf"|\b(?P<bare>{SUPERSEDE}d(?:\W+see\b|(?=\W*(?:$|ADR))))"
    r"|\.\s+(?=(?-i:[A-Z]))",
    re.I,
)
# Each verb's kind of link, and whether it runs from the other record to this one.
_IN_PART = re.compile(r"\b(?:partly|partially|in part|(?:parts?|portions?|sections?) of)\b", re.I)
_MEANINGS = {
    "": (SEE, False),
    "amended": (SEE, True),
    "by": (SUPERSEDED_BY, False),
    "of": (SUPERSEDED_BY, True),
}
_LABELLED_NUMBER = r"\bADR[ _#-]*(\d+)\b"
# After a comma a number may as well be a date.
_NEXT_IN_LIST = r"(?:,|\band)\s#?(?!(?:19|20)\d\d\b)(?=\d+(?:\W*$|[^\w\s]|\s+and\b))"
_BARE_NUMBER = rf"(?:^[\s:#\[]*|{_NEXT_IN_LIST})(\d{{1,8}})\b(?![-./]\d)"
_VERB_IN_LABEL = re.compile(rf"{SUPERSEDE}(?:d by\b|s\b|d$)", re.I)
_NAMED_RECORD = re.compile(rf"(?<![\w./-])([\w./-]+\.md)\b|{_LABELLED_NUMBER}|{_BARE_NUMBER}", re.I)


def alias(neighbour: str, number: int) -> str:
    """The name under which `ADR-0012` is looked up."""
    return f"{posixpath.dirname(record_place(neighbour))}/ADR {number}"


def with_verbs_outside_links(runs: Sequence[InlineText]) -> list[InlineText]:
    """`[Superseded by 3](…)` says what `Superseded by [3](…)` does."""
    parts = []
    for run in runs:
        if run.href and (verb := _VERB_IN_LABEL.match(run.text)):
            parts += [InlineText(verb[0]), InlineText(run.text[verb.end() :], run.href)]
        else:
            parts.append(run)
    return parts


def references(
    runs: Sequence[InlineText], path: str, *, is_metadata: bool, wants_successor: bool
) -> Iterator[Reference]:
    """Prose often speaks of other records, so there a verb counts only as the first word, or as
    the "superseded by" that this record's status leaves open."""
    verb = ""
    is_partial = any(_IN_PART.search(run.text) for run in runs if run.href is None)
    for at, run in enumerate(runs):
        if run.href is not None:
            yield from _linked(run, verb, path)
            continue
        position = 0
        for match in _VERB.finditer(run.text):
            yield from _named(run.text[position : match.start()], verb, path)
            position = match.end()
            leads = at == 0 and not any(map(str.isalnum, run.text[: match.start()]))
            if (match["by"] and (is_metadata or leads or wants_successor)) or (
                match["bare"] and is_metadata
            ):
                verb = "by"
            elif match["of"] and not is_partial and (is_metadata or leads):
                verb = "of"
            else:
                verb = "amended" if match["amended"] else ""
        yield from _named(run.text[position:], verb, path)


def _reference(verb: str, written: str, target: str, url: str = "") -> Reference:
    kind, backwards = _MEANINGS[verb]
    return Reference(kind, written, target, url, backwards)


def _linked(run: InlineText, verb: str, path: str) -> Iterator[Reference]:
    href = run.href or ""
    if re.match(r"[a-zA-Z][\w+.-]*:|//", href):
        if verb:
            yield _reference(verb, href, href, url=href)
        return
    file = unquote(href.partition("#")[0])
    target = _resolve(file, path)
    if not file or is_left_out_of_adrs(target):
        return
    # Documentation sites link to a page's address, which has no .md.
    is_page = posixpath.splitext(target)[1] in ("", ".html")
    if verb and is_page and (number := record_number(target)) is not None:
        yield _reference(verb, file, alias(target, number))
        return
    is_sibling = posixpath.dirname(target) == posixpath.dirname(path)
    is_record = file.lower().endswith(MARKDOWN_SUFFIXES) and (
        is_sibling or record_number(target) is not None
    )
    if verb or is_record:
        yield _reference(verb, file, target)


def _named(text: str, verb: str, path: str) -> Iterator[Reference]:
    """Records named without a link: `ADR-0012`, `0012` or `0012-title.md`."""
    for match in _NAMED_RECORD.finditer(text) if verb else ():
        file, number = match[1], match[2] or match[3]
        if file:
            yield _reference(verb, file, _resolve(file, path))
        else:
            yield _reference(verb, f"ADR {number}", alias(path, int(number[:9])))


def _resolve(file: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), file)).lstrip("/")
