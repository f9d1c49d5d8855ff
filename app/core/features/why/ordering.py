"""The order of reasons: the strongest kind first, and a mix of kinds on the first page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum

from ...model import entry
from . import reasons as link
from .reasons import WEIGHTS, Reason

_PAGE = 10
_TOP = 5
"""The commit that wrote the lines is among the top five, unless close records fill those."""
_MIN_LOOSE = 3
_NOTE_WEIGHT = 0.01


class _Group(IntEnum):
    """The kinds of reason, best first."""

    RECORD = 0
    LOOSE_RECORD = 1
    """It only names the file, or is superseded."""
    COMMENT = 2
    WRITER = 3
    MOVER = 4
    MERGE = 5
    EARLIER = 6
    NOTE = 7


_FILL_ORDER = (
    *(
        _Group.COMMENT,
        _Group.MERGE,
        _Group.NOTE,
        _Group.EARLIER,
        _Group.MOVER,
        _Group.WRITER,
        _Group.COMMENT,
    ),
    *(_Group.EARLIER, _Group.WRITER, _Group.NOTE),
)
"""How the first page is filled, after the records and the commit that wrote most."""


def _group_of(reason: Reason) -> _Group:
    hit, kinds = reason.hit, {one.kind for one in reason.links}
    if hit.kind == entry.NOTE:
        return _Group.NOTE
    if hit.kind == entry.COMMENT:
        return _Group.COMMENT
    if hit.kind != entry.COMMIT:
        is_close = (
            kinds & {link.COMMENT, link.SYMBOL, link.COMMIT, link.SOURCE, link.MESSAGE}
            and hit.status != entry.SUPERSEDED
        )
        return _Group.RECORD if is_close else _Group.LOOSE_RECORD
    if kinds & {link.WROTE, link.CHANGED}:
        return _Group.WRITER
    if kinds & {link.MOVED, link.REFORMATTED}:
        return _Group.MOVER
    return _Group.MERGE if link.MERGED in kinds else _Group.EARLIER


def ordered(
    reasons: Sequence[Reason], ranks: Mapping[str, int], *, targets: int, of_lines: bool
) -> list[Reason]:
    """Records are in order already. `ranks` gives the order of the others, by id."""
    groups: dict[_Group, list[Reason]] = {group: [] for group in _Group}
    for reason in reasons:
        groups[_group_of(reason)].append(_rescored(reason))
    for group in list(_Group)[_Group.COMMENT :]:
        groups[group].sort(key=lambda one: ranks.get(one.hit.id, 0))
    groups[_Group.NOTE] = _each_document_first(groups[_Group.NOTE])
    taken = _page(Counter({group: len(found) for group, found in groups.items()}), targets)
    page = [one for group in _Group for one in groups[group][: taken[group]]]
    if of_lines and taken[_Group.WRITER]:
        page = _writer_near_top(page, taken)
    return [*page, *(one for group in _Group for one in groups[group][taken[group] :])]


def _rescored(reason: Reason) -> Reason:
    hit = reason.hit
    if hit.kind == entry.NOTE:
        hit = hit._replace(score=hit.score * _NOTE_WEIGHT)
    elif hit.kind in (entry.COMMENT, entry.COMMIT):
        hit = hit._replace(score=min(WEIGHTS[reason.links[0].kind], WEIGHTS[link.COVERS]))
    return reason._replace(hit=hit)


def _each_document_first(notes: list[Reason]) -> list[Reason]:
    """A document's second section comes after the first of every other document."""
    seen: Counter[str] = Counter()
    turns = []
    for note in sorted(notes, key=lambda one: -one.hit.score):
        turns.append((seen[note.hit.path], note))
        seen[note.hit.path] += 1
    return [note for _, note in sorted(turns, key=lambda pair: pair[0])]


def _page(sizes: Counter[_Group], targets: int) -> Counter[_Group]:
    """How many of each group are on the first page."""
    is_crowded = sizes[_Group.RECORD] + sizes[_Group.LOOSE_RECORD] >= _PAGE
    wanted = [
        *[_Group.RECORD] * _PAGE,
        # If not all records fit, one more or less matters little beside the code's own reasons.
        *[_Group.WRITER, _Group.COMMENT] * is_crowded,
        *[_Group.LOOSE_RECORD] * _PAGE,
        *[_Group.WRITER] * targets,
        *[_Group.COMMENT] * (targets - 1),
        *_FILL_ORDER,
        *(group for group in _Group for _ in range(_PAGE)),
    ]
    taken: Counter[_Group] = Counter()
    for group in wanted:
        if taken[group] < sizes[group] and taken.total() < _PAGE:
            taken[group] += 1
    return taken


def _writer_near_top(page: list[Reason], taken: Counter[_Group]) -> list[Reason]:
    """Moves outer comments, and then loose records, behind the commit that wrote the lines."""
    close, loose, comments = (taken[group] for group in list(_Group)[: _Group.WRITER])
    kept_comments = max(min(comments, _TOP - 1 - close - loose), min(comments, 1))
    kept_loose = min(loose, max(_TOP - 1 - close - kept_comments, _MIN_LOOSE))
    first_comment, writer = close + loose, close + loose + comments
    return [
        *page[: close + kept_loose],
        *page[first_comment : first_comment + kept_comments],
        page[writer],
        *page[close + kept_loose : first_comment],
        *page[first_comment + kept_comments : writer],
        *page[writer + 1 :],
    ]
