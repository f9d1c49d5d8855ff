"""From a change to the reasons that it touches."""

import contextlib
import functools
from collections.abc import Sequence
from itertools import chain

from ...index.workspace import Workspace
from ...project import submodules
from ...project.project import LEGACY_CONFIG_FILE, STORES
from ...system.errors import BadInput
from ...system.git.clone import UNSHALLOW
from ...system.text import shorten
from ..why.history.diffs import MAX_CHANGED_FILES, Diff, read_diffs
from ..why.history.tracing import LineTrace
from ..why.links.linker import Linker, with_linker
from ..why.reasons import EntryName
from . import history
from .earlier_records import EarlierRecords
from .findings import Change, ChangeHunk, ChangeReview, Finding
from .hunks import read_file
from .linking import quoting, touches, trace_removed
from .removed_lines import comments_behind, commits_behind
from .reverted import repeats
from .selection import select

_SHALLOW = f"this shallow clone lacks the commits that wrote the changed lines; {UNSHALLOW}"
_FEW_FILES = 10


def review_change(workspace: Workspace, change: Change) -> ChangeReview:
    """Raises BadInput if it finds no record, but could not look everywhere."""
    diffs = read_diffs(workspace.project, change.rev, staged=change.staged)
    changed = [one for diff in diffs for one in diff.changes]
    if len(changed) > MAX_CHANGED_FILES:
        raise BadInput(
            f"the change has {len(changed):,} files, over the limit of "
            f"{MAX_CHANGED_FILES:,}; compare closer commits, or have git ignore generated files"
        )
    if not changed:
        hint = "nothing is staged" if change.staged else "nothing has changed"
        return ChangeReview([], [], [], [], [], [], hints=(hint,))

    touched = {one.new_path for one in changed if one.submodule}
    apart = touched and touched.intersection(submodules.unread_projects(workspace.project))
    not_read = [submodules.not_read(one) for one in sorted(apart)]

    def answer(linker: Linker) -> ChangeReview:
        with contextlib.closing(EarlierRecords(linker, diffs)) as earlier:
            review = _review(linker, earlier, diffs, change.message)
        gap = review.gap or next(iter(not_read), "")
        if gap and not (review.linked or review.records or review.repeats):
            raise BadInput(f"cannot tell what the change touches: {gap}")
        missing = [f"reasons may be missing: {gap}"] * (gap not in ("", *not_read))
        hints = dict.fromkeys([*linker.hints, *missing, *not_read])
        return review._replace(hints=tuple(hints), gap=gap)

    return with_linker(workspace, answer)


def _review(
    linker: Linker, earlier: EarlierRecords, diffs: Sequence[Diff], message: str
) -> ChangeReview:
    hunks: list[ChangeHunk] = []
    edited = [(d, read_file(linker, d, one, hunks)) for d in diffs for one in d.changes]
    records = earlier.changes(edited)
    code = [file for _, file in edited if not earlier.holds_records(file)]
    is_small = len(code) <= _FEW_FILES
    found, traces = [], []
    comments: list[Finding] = []
    for file in code:
        if trace := trace_removed(linker, file, follows=is_small):
            traces.append((file, trace))
        found += touches(linker, file, trace)
        comments += comments_behind(linker, file)

    files = {path: (d, file) for d, file in edited for path in (file.old.path, file.new.path)}

    @functools.cache
    def is_name_enough(path: str) -> bool:
        diff, file = files[path]
        earlier_path = file.old.path or path
        return not file.is_only_reformatted and history.is_rarely_changed(
            linker, diff, earlier_path
        )

    own = history.own_commits(diffs[0])
    trailers = [*chain(*own.values()), *history.acknowledgements(diffs[0].folder, message)]
    entries = earlier.look_up(dict.fromkeys(one.entry for one in found))
    found += list(quoting(found, entries, code))
    acknowledged = _acknowledged(linker, earlier, trailers)
    linked, others = select(found, entries, records, acknowledged, is_name_enough)
    behind = [*sorted(comments, key=lambda one: one.spots), *commits_behind(linker, traces)]
    return ChangeReview(
        hunks,
        linked,
        repeats(linker, diffs[0], code, own),
        records,
        [one for one in behind if one.is_strong],
        others,
        [one for one in behind if not one.is_strong],
        gap=_unread(linker, [trace for _, trace in traces], has_records=bool(records)),
    )


def _acknowledged(linker: Linker, earlier: EarlierRecords, trailers: Sequence[str]) -> set[str]:
    """A trailer may name several records, and go on to say why."""
    found = set()
    for value in dict.fromkeys(trailers):
        named = earlier.look_up(EntryName(one) for one in value.replace(",", " ").split())
        found |= {one.hit.id for one in named.values()}
        if not named:
            linker.hints.append(f"`{history.TRAILER}: {shorten(value, 80)}` names no record")
    return found


def _unread(linker: Linker, traces: Sequence[LineTrace], *, has_records: bool) -> str:
    """Why a record may have been missed, or empty."""
    skipped = (
        f"{one.path}: {one.message}"
        for one in linker.index.problems
        if one.hides_entries
        and not one.path.startswith(STORES)
        and not one.path.endswith(LEGACY_CONFIG_FILE)
    )
    is_shallow = any(
        origin.version.commit in trace.repository.shallow_edge
        for trace in traces
        for origin in trace.blame.origins
    )
    # Without a record there is nothing that a commit could have linked.
    failures = [*linker.git_failures, *[_SHALLOW] * is_shallow]
    return next(chain(failures if linker.readers or has_records else [], skipped), "")
