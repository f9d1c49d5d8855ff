"""A source whose units are files."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar, cast

from ..model.entry import Parsed
from ..project import data_roots, layout
from ..project.project import Member, Project
from ..system import conflicts, files, git
from ..system.git import sparse
from ..system.git.objects import BlobReader
from . import generated
from .conflicted import parse_conflicted
from .source import LeftOut, Source, SourceScan, Task, Unit, UnitContent
from .table import source_of

TEMPLATE = "a template or an index"
IN_GIT = "in git: "
"""The stamp of a file outside a sparse checkout is this prefix and its blob id."""
# The coarsest clock of a common file system. A file younger than this may change again unseen.
_SETTLE_SECONDS = 2.0


def is_settled(changed_at: float, listed_at: float) -> bool:
    """Whether a file is old enough that the listing's stamp surely describes its content."""
    return changed_at <= listed_at - _SETTLE_SECONDS


def file_unit(project: Project, path: str, reader: str, member: Member, topic: str = "") -> Unit:
    """A file from a Mac may spell é as two characters, which no keyboard does."""
    notes = project.config.notes
    is_unproven = reader in (layout.MAYBE_ADR, layout.MAYBE_TOPIC)
    return Unit(
        path,
        reader,
        "" if member is project.members[0] else member.name,
        topic if topic.isascii() else unicodedata.normalize("NFC", topic),
        may_be_note=is_unproven and (notes is None or layout.matches(path, notes)),
    )


def file_source_of(reader: str) -> "FileSource":
    return cast(FileSource, source_of(reader))


class FileSource(Source):
    """A source whose units are files. A subclass sets `READERS` and `SUFFIXES`, and parses text."""

    SUFFIXES: ClassVar[tuple[str, ...]] = ("",)
    """In lower case. Only paths that end so, in any case, are offered to `claim`."""
    MAX_BYTES: ClassVar[int] = files.MAX_FILE_BYTES
    IS_QUIET: ClassVar[bool] = False
    """Its files were not written for ktw, so an unreadable one gives no warning."""
    NEEDS_CHECKOUT: ClassVar[bool] = False
    """If not, a file that a sparse checkout leaves out is read from git."""

    def claim(self, project: Project, path: str) -> Unit | LeftOut | None:
        """None leaves the file to a later source. By default the first reader takes every file."""
        reader = next(iter(self.READERS))
        return file_unit(
            project, path, reader, layout.owner(project, path), path.rpartition(".")[0]
        )

    def parse(self, reader: str, text: str, path: str) -> Parsed | None:
        """None if the file is not what its path suggested."""
        raise NotImplementedError

    def parse_any(self, reader: str, text: str, path: str) -> Parsed | None:
        """Like `parse`, but each side of a merge conflict in Markdown is parsed alone."""
        parse_side = partial(self.parse, reader, path=path)
        if not layout.is_markdown(path) or not (conflict := conflicts.find(text)):
            return parse_side(text)
        is_one_entry = reader in (layout.ADR, layout.MAYBE_ADR, layout.HANDOFF)
        return parse_conflicted(text, conflict, parse_side, is_one_entry=is_one_entry)

    def decode(self, data: bytes) -> str:
        return files.decode(data)

    def units(self, scan: SourceScan) -> dict[Unit, str]:
        found = {}
        for path in [path for path in scan.unclaimed if path.lower().endswith(self.SUFFIXES)]:
            if claimed := self.claim(scan.project, path):
                stamp = scan.unclaimed.pop(path)
                if isinstance(claimed, Unit):
                    found[claimed] = stamp
                else:
                    scan.left_out.append(claimed)
        return found

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> list[UnitContent]:
        contents = {}
        in_git: dict[str, list[Task]] = {}
        for task in tasks:
            if task.stamp.startswith(IN_GIT):
                top = git.toplevel(project.absolute(task.unit.key)) or project.root
                in_git.setdefault(top, []).append(task)
            else:
                contents[task] = self._read(project, task, listed_at)
        for top, own in in_git.items():
            contents.update(zip(own, self._read_from_git(top, own), strict=True))
        return [contents[task] for task in tasks]

    def _read_from_git(self, top: str, tasks: Sequence[Task]) -> Iterator[UnitContent]:
        blobs = [task.stamp.removeprefix(IN_GIT) for task in tasks]
        reader = BlobReader(top, self.MAX_BYTES)
        reader.expect(blobs)
        for task, blob in zip(tasks, blobs, strict=True):
            try:
                yield self._content(task, sparse.read_blob(reader, blob, self.MAX_BYTES))
            except files.Unreadable as error:
                yield self.skipped(task.unit, task.stamp, str(error), str(error))

    def _read(self, project: Project, task: Task, listed_at: float) -> UnitContent:
        unit, stamp, _ = task
        path = project.absolute(unit.key)
        try:
            if self.IS_QUIET and os.path.isfile(path) and os.path.getsize(path) > self.MAX_BYTES:
                raise files.Unreadable(f"larger than {self.MAX_BYTES // 1_000_000} MB")
            within = (
                data_roots.readable(project) if unit.key.startswith("../") else project.boundaries
            )
            if unit.reader == layout.CLONED_TOPIC:
                within = project.cloned_contexts
            data, changed_at = files.read(path, within)
        except files.Unreadable as error:
            # Its permissions may change, or it may come back, and git's stamp shows neither.
            is_lasting = not isinstance(error.__cause__, OSError) or os.path.islink(path)
            return self.skipped(unit, stamp if is_lasting else "", str(error), str(error))
        content = self._content(task, data)
        return (
            content if is_settled(changed_at, listed_at) else content._replace(stamp=content.digest)
        )

    def _content(self, task: Task, data: bytes) -> UnitContent:
        unit, stamp, known_digest = task
        digest = files.blob_id(data)
        if digest == known_digest:
            return UnitContent(stamp, digest, None)
        try:
            return self._parsed(unit, data)._replace(stamp=stamp, digest=digest)
        except files.Unreadable as error:
            return self.skipped(unit, stamp, digest, str(error))
        except ImportError:  # No fault of this file, so it must not be remembered as one.
            raise
        except Exception as error:  # One odd file must not keep the others from being read.
            return self.skipped(unit, stamp, digest, f"its reader failed ({error!r:.200})")

    def _parsed(self, unit: Unit, data: bytes) -> UnitContent:
        if self.IS_QUIET and b"\0" in data:
            raise files.Unreadable("binary, or not UTF-8")
        text = self.decode(data)
        for reader in [unit.reader, *[layout.NOTES] * unit.may_be_note]:
            is_judged = not unit.is_included and (self.IS_QUIET or reader == layout.NOTES)
            if is_judged and (reason := generated.reason(text, is_code=reader != layout.NOTES)):
                return UnitContent("", "", Parsed("", []), left_out=reason)
            source = self if reader in self.READERS else file_source_of(reader)
            if parsed := source.parse_any(reader, text, unit.key):
                return UnitContent("", "", parsed, reader)
        return UnitContent("", "", Parsed("", []))

    def skipped(self, unit: Unit, stamp: str, digest: str, reason: str) -> UnitContent:
        is_unproven = unit.reader in (layout.MAYBE_ADR, layout.MAYBE_TOPIC)
        if self.IS_QUIET or unit.reader == layout.MAYBE_ADR:
            return UnitContent(stamp, digest, Parsed("", []), left_out=reason.partition(";")[0])
        parsed = Parsed("", [], [(0, f"skipped: {reason}")])
        return UnitContent(stamp, digest, parsed, "" if is_unproven else unit.reader)
