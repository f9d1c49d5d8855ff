"""The files that are not indexed, and why. This is computed on demand."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..project import layout
from ..project.listing import FileListing
from ..sources.scan import scan_sources
from ..sources.source import LeftOut, SourceScan
from .workspace import Workspace


class LeftOutGroup(NamedTuple):
    """A folder or file, and how many of its files are left out for one reason."""

    path: str
    reason: str
    files: int


def left_out(workspace: Workspace) -> list[LeftOut]:
    unread = workspace.index.unread_files()
    project = workspace.project
    files_only = project._replace(config=project.config._replace(commits=False))
    scan = SourceScan(FileListing(files_only, workspace.cache_folder))
    scan_sources(scan)
    return sorted([*scan.left_out, *(LeftOut(path, reason, path) for path, reason in unread)])


def unread_records(workspace: Workspace) -> list[LeftOut]:
    """The documents that look like decision records, and are not read as such."""
    from ..sources.adr.resemblance import resembling

    index = workspace.index
    return resembling(index.declined_files(layout.MAYBE_ADR), index.short_note_titles())


def grouped(files: Iterable[LeftOut]) -> list[LeftOutGroup]:
    """The largest first."""
    counts = Counter((one.place or one.path, one.reason) for one in files)
    return [LeftOutGroup(*key, count) for key, count in counts.most_common()]
