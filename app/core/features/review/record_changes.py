"""Which record became which, between two versions of the records. Pure."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from ...model.entry import Record, prose_of


class FiledRecord(NamedTuple):
    """A record with the path of its file."""

    path: str
    record: Record

    @property
    def ref(self) -> str:
        return self.path if self.record.anchor is None else f"{self.path}#{self.record.anchor}"

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(prose_of(self.record.text, self.record.metadata_lines).split())

    @property
    def substance(self) -> Hashable:
        """It stays the same when the record is moved, rewrapped or given an Id."""
        one = self.record
        facts = tuple((name, *value.split()) for name, value in one.facts)
        links = tuple((link.kind, link.written) for link in one.references)
        return one.title, one.status, one.evidence, tuple(one.types), facts, links, self.words


Pair = tuple[FiledRecord | None, FiledRecord | None]

_IDENTITIES: tuple[Callable[[FiledRecord], Hashable], ...] = (
    lambda one: one.record.uuid and (one.record.uuid, one.path),
    lambda one: one.record.uuid,
    lambda one: one.substance,
    lambda one: one.ref,
    lambda one: one.record.title,
    lambda one: one.words,
)
"""What shows that two records are the same one, surest first."""


def paired(before: Sequence[FiledRecord], after: Sequence[FiledRecord]) -> list[Pair]:
    """Each record before and after. One that was added or deleted has None on the other side."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    pairs: list[Pair] = []
    for identity in _IDENTITIES:
        waiting = defaultdict(list)
        for at, one in old.items():
            waiting[identity(one)].append(at)
        for at, one in list(new.items()):
            same = waiting[key] if (key := identity(one)) else []
            fitting = (n for n in same if n in old and not _have_other_ids(old[n], one))
            if (found := next(fitting, None)) is not None:
                pairs.append((old.pop(found), new.pop(at)))
    return [*pairs, *((one, None) for one in old.values()), *((None, one) for one in new.values())]


def _have_other_ids(old: FiledRecord, new: FiledRecord) -> bool:
    return bool(old.record.uuid and new.record.uuid and old.record.uuid != new.record.uuid)
