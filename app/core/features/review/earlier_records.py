"""The records as they were before a change, and what the change does to them."""

import contextlib
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...index.index import Index
from ...model.entry import RECORD, Detail, Hit, Parsed
from ...project import layout
from ...sources.readers import record_reader
from ...sources.revisions import changes_in, is_absent, records_in
from ...system import files, git
from ...system.git import objects
from ..why.history.diffs import Diff
from ..why.links.linker import Linker
from ..why.reasons import EntryName
from .findings import ADDED, CHANGED, REMOVED, ChangedRecord
from .hunks import EditedFile
from .record_changes import FiledRecord, paired

_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative")


class EarlierRecords:
    """Looks entries up as of the change's base. A record that came later is read as it is now."""

    def __init__(self, linker: Linker, diffs: Sequence[Diff]) -> None:
        self._linker = linker
        before, now = [], []
        for diff in diffs:
            for path, blob in self._differing(diff):
                before += self._records(path, blob)
                now += self._records(path, None)
        # A record that is the same today keeps today's place, and its marks.
        pairs = [(old, new) for old, new in paired(before, now) if old]
        self._today = {old.ref: new.ref for old, new in pairs if new}
        self._outdated = {
            old.ref for old, new in pairs if not new or old.substance != new.substance
        }
        self._index = _index_of(before)
        self._refs = {
            hit.id: ref for ref, hit in self._index.named(one.ref for one in before).items()
        }
        self._earlier_refs = {new: old for old, new in self._today.items()}
        linker.include(self._index)

    def close(self) -> None:
        self._index.close()

    def _reader(self, path: str) -> str:
        linker = self._linker
        if path in linker.tree.paths and path in linker.record_readers:
            return linker.record_readers[path]
        project = linker.tree.project
        if path in linker.tree.paths or not layout.is_markdown(path):
            return record_reader(project, path) if path else ""
        # The project no longer knows a context folder that was deleted or moved.
        member, (folder, name) = layout.owner(project, path), posixpath.split(path)
        usual = posixpath.normpath(f"{member.folder}/context")
        is_lost = folder == usual or (member.configured and not member.context)
        is_topic = is_lost and name not in layout.GUARD_FILES
        return record_reader(project, path) or layout.MAYBE_TOPIC * bool(is_topic)

    def _differing(self, diff: Diff) -> Iterator[tuple[str, str]]:
        """The files of records that may have changed since the base, each with its blob there."""
        root = self._linker.tree.project.root
        listed = git.run(diff.folder, "diff-index", *_RAW, diff.base, "--")
        for own_path, blob, _ in changes_in(listed):
            if self._reader(path := files.relative(os.path.join(diff.folder, own_path), root)):
                yield path, blob

    def _records(self, path: str, blob: str | None) -> list[FiledRecord]:
        """Of a blob, or with None of the working tree."""
        repository = self._linker.repository(path)
        if not (repository and (reader := self._reader(path))):
            return []
        data = self._linker.tree.read(path) if blob is None else repository.content(blob)
        data *= len(data) <= files.MAX_FILE_BYTES
        return [FiledRecord(path, one) for one in records_in(data, path, reader)]

    def holds_records(self, file: EditedFile) -> bool:
        old = file.change.old_path
        return file.path in self._linker.readers or bool(old and self._index.texts(old))

    def look_up(self, names: Iterable[EntryName]) -> dict[EntryName, Detail]:
        """Leaves out a name that stands for no entry, or for several."""
        found = {}
        for name in names:
            if hit := _hit_named(self._index, name):
                found[name] = self._as_before(self._refs.get(hit.id, ""), hit)
            elif hit := _hit_named(self._linker.index, name):
                found[name] = self._from_today(hit)
        return found

    def _from_today(self, hit: Hit) -> Detail:
        index = self._linker.index
        texts = index.texts(hit.path) if self._outdated and hit.kind == RECORD else []
        ref = next((one.ref for one in texts if one.id == hit.id), "")
        earlier = self._earlier_refs.get(ref, "")
        return self._index.get(earlier) if earlier in self._outdated else index.get(hit.id)

    def _as_before(self, ref: str, hit: Hit) -> Detail:
        today = self._today.get(ref, "")
        if ref not in self._outdated and self._linker.index.named([today]):
            return self._linker.index.get(today)
        return self._index.get(hit.id)

    def changes(self, edited: Sequence[tuple[Diff, EditedFile]]) -> list[ChangedRecord]:
        """What the change itself does, whatever the working tree holds."""
        before, after = [], []
        by_path: dict[str, EditedFile] = {}
        for diff, file in edited:
            change = file.change
            if change.submodule or not (self._reader(change.old_path) or self._reader(file.path)):
                continue
            old_blob, new_blob = change.old_blob, change.new_blob
            if change.old_path and change.new_path and is_absent(old_blob):
                # Git names no blob for a file that was only renamed.
                old_blob = new_blob = self._blob_at(diff.base, change.old_path)
            before += self._records(change.old_path, old_blob)
            after += self._records(change.new_path, None if diff.is_working_tree else new_blob)
            by_path |= dict.fromkeys([change.old_path, change.new_path], file)
        found = []
        with contextlib.closing(_index_of(after)) as later:
            for old, new in paired(before, after):
                if old and new and old.substance == new.substance:
                    continue
                was = old and self._index.named([old.ref]).get(old.ref)
                if old and not was:
                    was = self._linker.index.named([old.ref]).get(old.ref)
                spots = by_path[old.path].spots_in_old(*_lines(old)) if old else []
                spots += by_path[new.path].spots_in_new(*_lines(new)) if new else []
                if hit := later.named([new.ref]).get(new.ref) if new else was:
                    kind = REMOVED if not new else CHANGED if old else ADDED
                    found.append(ChangedRecord(hit, kind, was or None, tuple(sorted(set(spots)))))
        return sorted(found, key=lambda one: (one.change == ADDED, one.hit.path, one.hit.line))

    def _blob_at(self, commit: str, path: str) -> str:
        repository = self._linker.repository(path)
        assert repository
        return objects.blob_at(repository.top, commit, repository.git_path(path)) or ""


def _lines(one: FiledRecord) -> tuple[int, int]:
    return one.record.line, one.record.end_line


def _index_of(records: Iterable[FiledRecord]) -> Index:
    by_path = defaultdict(list)
    for path, record in records:
        by_path[path].append(record)
    return Index.of((path, Parsed(path, found)) for path, found in by_path.items())


def _hit_named(index: Index, name: EntryName) -> Hit | None:
    if hit := index.named([name.name], or_places=True).get(name.name):
        return hit
    titled = index.titled(name.title) if name.title else []
    return titled[0] if len(titled) == 1 else None
