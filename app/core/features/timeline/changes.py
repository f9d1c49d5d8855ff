"""What one commit did to the records in the files that it changed. Pure."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from ...model.entry import SUPERSEDED_BY, Record, prose_of
from ...project import layout

_MAX_COMPARISONS = 250_000
_ALIKE, _ALIKE_IN_PLACE = 0.5, 0.25
_WORD = re.compile(r"\w{3,}")


class RecordState(NamedTuple):
    """What the timeline needs to know of a record at one commit."""

    key: str
    title: str
    path: str
    status: str
    successor: str | None
    """The target of its Superseded by link. Empty if the record says that it has none."""
    supersedes: int
    """How many records it claims to replace."""


class RecordVersion(NamedTuple):
    """A record at one commit, with its text."""

    state: RecordState
    record: Record


class RecordChange(NamedTuple):
    """A record before and after a commit. A side is None where it does not exist."""

    before: RecordState | None
    after: RecordState | None


def key_of(reader: str, uuid: str, path: str, ref: str) -> str:
    """Identifies a record for as long as it is neither moved nor renamed."""
    return path if reader in (layout.ADR, layout.MAYBE_ADR) else uuid or ref


def version_of(record: Record, reader: str, path: str) -> RecordVersion:
    links = [one for one in record.references if one.kind == SUPERSEDED_BY]
    successor = next((one.target or one.url for one in links if not one.backwards), None)
    key = key_of(reader, record.uuid, path, f"{path}#{record.anchor}")
    claims = sum(one.backwards for one in links)
    return RecordVersion(
        RecordState(key, record.title, path, record.status, successor, claims), record
    )


def without_prose(version: RecordVersion) -> RecordVersion:
    return version._replace(record=Record(version.record.title, None, 0, 0, "", (), ""))


def compare(before: Sequence[RecordVersion], after: Sequence[RecordVersion]) -> list[RecordChange]:
    """A record that moved, was reworded or got an Id is one change, not a removal and a new one."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    pairs = [
        *_equal(old, new, lambda one: one.state.key),
        *_equal(old, new, lambda one: (one.state.title, _prose(one))),
        *_equal(old, new, lambda one: one.state.title, _may_be_one),
        *_alike(old, new),
    ]
    return [
        *(RecordChange(was.state, now.state) for was, now in pairs if was.state != now.state),
        *(RecordChange(None, one.state) for one in new.values()),
        *(RecordChange(one.state, None) for one in old.values()),
    ]


def of_merge(sides: Sequence[Sequence[RecordChange]]) -> list[RecordChange]:
    """Of its changes against each parent, those that the merge itself made."""
    news = [
        {now.key for was, now in side if now and (not was or was.status != now.status)}
        for side in sides
    ]
    own = set.intersection(*news)
    return [one for one in sides[0] if one.after and one.after.key in own]


def _equal(
    old: dict[int, RecordVersion],
    new: dict[int, RecordVersion],
    trait: Callable[[RecordVersion], Hashable],
    fits: Callable[[RecordVersion, RecordVersion], bool] = lambda was, now: True,
) -> Iterator[tuple[RecordVersion, RecordVersion]]:
    """Takes the pairs that it finds out of `old` and `new`, as `_alike` does."""
    waiting: dict[Hashable, list[int]] = {}
    for at in reversed(old) if new else ():
        waiting.setdefault(trait(old[at]), []).append(at)
    for at in list(new) if old else ():
        if (same := waiting.get(trait(new[at]))) and fits(old[same[-1]], new[at]):
            yield old.pop(same.pop()), new.pop(at)


def _alike(
    old: dict[int, RecordVersion], new: dict[int, RecordVersion]
) -> Iterator[tuple[RecordVersion, RecordVersion]]:
    if not 0 < len(old) * len(new) <= _MAX_COMPARISONS:
        return
    earlier, later = ({at: _words(one) for at, one in side.items()} for side in (old, new))
    scored = [
        (-share, was, now)
        for was, words in earlier.items()
        for now, others in later.items()
        if _may_be_one(old[was], new[now])
        and (share := len(words & others) / (len(words | others) or 1))
        >= (_ALIKE_IN_PLACE if _place(old[was]) == _place(new[now]) else _ALIKE)
    ]
    for _, was, now in sorted(scored):
        if was in old and now in new:
            yield old.pop(was), new.pop(now)


def _may_be_one(was: RecordVersion, now: RecordVersion) -> bool:
    return not (was.record.uuid and now.record.uuid)


def _place(one: RecordVersion) -> Hashable:
    """A numbered record's folder and number, or else its file and line."""
    return one.record.alias or (one.state.path, one.record.line)


def _prose(one: RecordVersion) -> str:
    return prose_of(one.record.text, one.record.metadata_lines)


def _words(one: RecordVersion) -> set[str]:
    return set(_WORD.findall(f"{one.state.title} {_prose(one)}".lower()))
