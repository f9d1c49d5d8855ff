"""Planning how to mend the conflicts that a merge, rebase or cherry-pick left in the records."""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....project import project_file
from ....project.project import Project
from ....project.project_file import ProjectFile
from ....system import conflicts, files, git
from ....system.errors import BadInput
from ....system.git.merging import BASE, OURS, THEIRS, unmerged
from ....system.line_edits import as_read, lines_of, with_ends
from ....system.text import counted
from ..plan import RecordPlan
from ..topic_files import GUIDES
from .three_way import MergedText, merged, newline_of, with_newline

_MARKER = re.compile(r"([<|=>])\1{6,}(?:\s|$)")


class LeftConflict(NamedTuple):
    """A conflict that a person has to resolve."""

    path: str
    title: str
    """That of the entry, or empty if it concerns the file."""


class MergePlan(NamedTuple):
    """The edits that mend conflicts, and the conflicts that are left after them."""

    change: RecordPlan
    left: list[LeftConflict]


def plan_merge(project: Project, paths: Sequence[str] = ()) -> MergePlan:
    """Without `paths`, for every topic file and index."""
    known = _record_files(project)
    if unknown := [path for path in paths if path not in known]:
        raise BadInput(f"{unknown[0]} is not a topic file or an index; only those are merged")
    steps, resolved, notes, left = [], [], [], []
    for path in dict.fromkeys(paths or known):
        stages = known[path]
        try:
            file = project_file.read(
                project.root, path, members=project.boundaries, limit=files.MAX_FILE_BYTES
            )
            result = _mended(project, file, stages, is_named=bool(paths))
        except BadInput as error:
            if stages or paths:
                notes.append(str(error))
                left.append(LeftConflict(path, ""))
            continue
        if result is None:
            notes += [f"{path} has no conflict markers; if it is right, `git add` it"] * bool(
                stages
            )
            continue
        steps.append(file.edited(result.text.removeprefix("\ufeff")))
        resolved += [file.path] * bool(stages and not result.conflicts)
        left += [LeftConflict(path, title) for title in result.conflicts]
        notes += [conflict_note(path, title) for title in result.conflicts]
    if changed := sum(step.before != step.after for step in steps):
        summary = f"merge {counted(changed, 'file')} entry by entry"
        summary += f", and `git add` {counted(len(resolved), 'file')}" * bool(resolved)
    elif left:
        summary = f"{counted(len(left), 'conflict')} must be resolved by hand"
    else:
        summary = "no topic file or index has a merge conflict"
    return MergePlan(RecordPlan(project.root, summary, steps, "", notes, resolved), left)


def conflict_note(path: str, title: str) -> str:
    return f"{path}: both sides changed “{title}”; resolve that by hand, then `git add` the file"


def _record_files(project: Project) -> dict[str, dict[int, str]]:
    """Each topic file and index, with git's versions of it if it is unmerged."""
    found = {}
    for context in (member.context for member in project.members if member.context):
        stages = unmerged(folder := project.absolute(context))
        for name in sorted({*stages, *(os.listdir(folder) if os.path.isdir(folder) else ())}):
            if name.endswith(".md") and name not in GUIDES:
                found[posixpath.normpath(f"{context}/{name}")] = stages.get(name, {})
    return found


def _mended(
    project: Project, file: ProjectFile, stages: Mapping[int, str], *, is_named: bool
) -> MergedText | None:
    """None if there is nothing to mend. What the user typed since the conflict is never lost."""
    if stages and (file.text is None or OURS not in stages or THEIRS not in stages):
        raise BadInput(
            f"{file.path} was deleted or renamed on one side; keep it with `git add`, or remove "
            "it with `git rm`"
        )
    text = file.text or ""
    if stages:
        base, ours, theirs = (_version(project, file, stages.get(n)) for n in (BASE, OURS, THEIRS))
        result = merged(file.path, base, ours, theirs)
        result = result._replace(text=with_newline(result.text, newline_of(text)))
        if _filled(text) <= _filled("\n".join([base, ours, theirs, result.text])):
            has_markers = any(map(_MARKER.match, lines_of(text)))
            # Deleting the markers keeps every line, but mixes two entries.
            is_mixed = _filled(text) == _filled(result.text) and _mixed(text, result.text)
            is_redone = is_named and result.text != text
            return result if has_markers or is_mixed or is_redone else None
    if not (found := conflicts.find(as_read(text))):
        return None
    lines = with_ends(text)
    ours, theirs = (
        "".join(line for line, part in zip(lines, found.parts, strict=False) if part in kept)
        for kept in (("both", "ours"), ("both", "theirs"))
    )
    return merged(file.path, "", ours, theirs)


def _version(project: Project, file: ProjectFile, blob: str | None) -> str:
    if blob is None:
        return ""
    call = git.GitCall(os.path.dirname(project.absolute(file.path)), ["cat-file", "blob", blob])
    data = call.output(limit=files.MAX_FILE_BYTES + 1)
    try:
        if len(data) > files.MAX_FILE_BYTES:
            raise files.Unreadable(f"over {files.MAX_FILE_BYTES:,} bytes")
        files.decode(data)
    except files.Unreadable as error:
        raise BadInput(f"{file.path}: one side's version is {error}") from None
    return data.decode("utf-8-sig")


def _filled(text: str) -> set[str]:
    return {line for line in lines_of(text) if line.strip() and not _MARKER.match(line)}


def _mixed(text: str, right: str) -> bool:
    """Git writes the lines that two entries share only once."""
    return len(text.split()) < len(right.split())
