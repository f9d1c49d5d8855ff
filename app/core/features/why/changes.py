"""From a change to the recorded constraints and rejected alternatives that it touches."""

import re
from itertools import chain

from ...index.excerpt import Highlights, gist
from ...index.workspace import Workspace
from ...model.entry import HANDOFF, SUPERSEDED
from ...project import layout, submodules
from ...project.project import LEGACY_CONFIG_FILE
from ...system.errors import BadInput
from ...system.files import MAX_CODE_BYTES
from ...system.git.clone import UNSHALLOW
from ...system.text import counted
from ..handoffs.rejected import REJECTED
from .answers import reasons_from
from .code import Code
from .history.diffs import MAX_CHANGED_FILES, ChangedFile, Diff, read_diffs
from .links.commits import earlier_names, link_edited, traced
from .links.linker import Linker, with_linker
from .links.notes import link_notes
from .reasons import Reason, Reasons

_REJECTED_HEADING = r"(?ims)^#+ [^\n]*(?:rejected|alternatives|considered options)[^\n]*\n(.+)"
_SHALLOW = f"this shallow clone lacks the commits that wrote the changed lines; {UNSHALLOW}"


def why_diff(
    workspace: Workspace, rev: str | None = None, *, staged: bool = False, every: bool = False
) -> Reasons:
    """The constraints and rejected alternatives that a change touches, or with `every` all entries.

    The change is the working tree or the staging area since `rev` or HEAD, or else a range.
    """
    diffs = read_diffs(workspace.project, rev, staged=staged)
    changes = [(diff, change) for diff in diffs for change in diff.changes]
    if len(changes) > MAX_CHANGED_FILES:
        raise BadInput(
            f"the change has {len(changes):,} files, over the limit of "
            f"{MAX_CHANGED_FILES:,}; compare closer commits, or have git ignore generated files"
        )
    if not changes:
        return Reasons([], ("nothing is staged" if staged else "nothing has changed",))

    touched = {change.new_path for _, change in changes if change.submodule}
    apart = touched and touched.intersection(submodules.unread_projects(workspace.project))
    not_read = [submodules.not_read(one) for one in sorted(apart)]

    def answer(linker: Linker) -> Reasons:
        traced_whole = [_link_change(linker, diff, change) for diff, change in changes]
        constraints, others = _split(linker)
        causes = filter(None, [_unread(linker, is_whole=all(traced_whole)), *not_read])
        if not (constraints or (others and every)) and (cause := next(causes, "")):
            raise BadInput(f"cannot tell what the change touches: {cause}")
        linker.hints += not_read
        if others and not every:
            more = counted(len(others), "other entry", "other entries")
            linker.hints.append(f"{more} touched, which `ktw why --diff --all` also lists")
        return Reasons([*constraints, *others * every], tuple(dict.fromkeys(linker.hints)))

    return with_linker(workspace, answer)


def _unread(linker: Linker, *, is_whole: bool) -> str:
    """Why a record may have been missed, or empty."""
    work_log = (layout.HANDOFF_STORE, layout.REVIEW_STORE)
    skipped = (
        f"{one.path}: {one.message}"
        for one in linker.index.problems
        if one.hides_entries
        and not one.path.startswith(work_log)
        and not one.path.endswith(LEGACY_CONFIG_FILE)
    )
    # Without a record there is nothing that a commit could have linked.
    history = [*linker.git_failures, *[_SHALLOW] * (not is_whole)] if linker.readers else []
    return next(chain(history, skipped), "")


def _link_change(linker: Linker, diff: Diff, change: ChangedFile) -> bool:
    """The old side shows what is removed or rewritten, the new side where lines are added.

    False if a shallow clone lacks the commit that wrote one of the lines.
    """
    old, new = change.old_path, change.new_path
    if change.submodule:
        linker.link_file(new or old)
        return True
    repository = linker.repository(old or new)
    if repository is None or (new or old) in linker.readers:
        return True
    earlier = {old} if old else set()
    sides, is_whole = [], True
    if new and change.new_lines != []:
        data = (
            linker.tree.read(new) if diff.is_working_tree else repository.content(change.new_blob)
        )
        if len(data) <= MAX_CODE_BYTES:
            sides.append(Code(new, data, change.new_lines))
    if old:
        data = repository.content_at(diff.base, old)
        code = Code(old, data, change.old_lines, diff.base)
        if code.lines and len(data) <= MAX_CODE_BYTES:
            sides.append(code._replace(path=new or old))
        trace = traced(linker, code, budget=0) if code.lines else None
        if trace:
            link_edited(linker, old, trace)
            is_whole = repository.shallow_edge.isdisjoint(
                one.version.commit for one in trace.blame.origins
            )
        earlier |= earlier_names(linker, code, trace)
    for side in sides:
        linker.link_content(side)
    linker.link_file(new or old, earlier)
    if linker.index.lists_notes:
        for side in sides or [Code(new or old, b"")]:
            link_notes(linker, side, earlier, limit=None)
    return is_whole


def _split(linker: Linker) -> tuple[list[Reason], list[Reason]]:
    """The constraints and records with a rejected alternative (as their gist), and the rest."""
    constraints, others = [], []
    for hit, links in reasons_from(linker):
        if hit.kind != HANDOFF and hit.path not in linker.readers:
            continue
        prose = linker.index.get(hit.id).prose
        is_constraint = "constraint" in hit.types
        rejected = REJECTED.search(prose) or re.search(_REJECTED_HEADING, prose)
        if hit.status == SUPERSEDED or not (is_constraint or rejected or hit.status == "rejected"):
            others.append(Reason(hit, links))
        elif rejected and not is_constraint:
            text = f"Rejected: {gist(rejected[1], Highlights())}"
            constraints.append(Reason(hit._replace(gist=text), links))
        else:
            constraints.append(Reason(hit, links))
    return constraints, others
