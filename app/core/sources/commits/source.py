"""The messages of the commits that HEAD reaches."""

import contextlib
import os
import re
from collections.abc import Sequence
from typing import ClassVar

from ...model.entry import COMMIT, Parsed, Problem
from ...repo import files
from ...repo.project import Project
from ...system import git
from ...system.git_clone import mailmap_options
from ...system.git_folders import shallow_edge
from ...text import encodable
from .. import layout
from ..source import Reading, Source, Survey, Task, Unit

MAX_COMMITS = 200_000
_FIELDS = ("%H", "%P", "%aN", "%aE", "%aI", "%B")
_LOG = ("log", "--no-walk=unsorted", "--stdin", "-z", "--no-notes")
_CHANGES = ("diff-tree", "--stdin", "-r", "--root", "--raw", "-z", "--no-renames", "--always")
_CHANGE = re.compile(r":[^\0]*\0([^\0]*)\0|(\w+)\0")


class Commits(Source):
    """A commit never changes, but its author's name does with `.mailmap`."""

    READERS: ClassVar = {layout.COMMIT: COMMIT}

    def units(self, survey: Survey) -> dict[Unit, str]:
        listing = survey.listing
        before, survey.history = survey.history, ""
        if not (listing.head and survey.project.config.commits):
            return {}
        edge = files.blob_id(" ".join(sorted(listing.shallow_edge)).encode())
        earlier_head, _, earlier_edge = before.partition(" ")
        try:
            found = _moved(survey, earlier_head) if earlier_edge == edge else None
            if found is None:
                limit = f"--max-count={MAX_COMMITS}"
                found = git.run(listing.top, "rev-list", limit, listing.head, "--").split()
        except git.GitError as error:
            survey.problems.append(Problem(".", 0, f"no commit is searched: {error}"))
            survey.is_whole = False
            return {}
        survey.history = f"{listing.head} {edge}"
        stamp = f"commit {listing.mailmap[:12]}"
        return {
            Unit(commit, layout.COMMIT): stamp + " edge" * (commit in listing.shallow_edge)
            for commit in found
        }

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> list[Reading]:
        from .messages import Commit, as_record

        top = git.toplevel(project.root) or project.root
        asked = "".join(f"{task.unit.key}\n" for task in tasks).encode()
        command = [*mailmap_options(top), *_LOG, f"--format={'%x00'.join(_FIELDS)}", "--"]
        log = git.Call(top, command, stdin=asked).output()
        fields = log.decode(errors="replace").split("\0")
        size = len(_FIELDS)
        commits = [Commit(*fields[at : at + size]) for at in range(0, len(fields) - 1, size)]
        changed = _changed_files(project, top, {one.hash: one.parents for one in commits})
        is_part = not any(files.is_within(top, folder) for folder in project.boundaries)
        prefixes = tuple("" if m.folder == "." else f"{m.folder}/" for m in project.members)
        readings = []
        for task, commit in zip(tasks, commits, strict=True):
            paths = changed.get(commit.hash)
            record = as_record(commit)._replace(files=paths or ())
            # A project in a folder of a larger repository has only the commits that touch it.
            if is_part and paths and not any(_is_under(path, prefixes) for path in paths):
                record = record._replace(is_reason=False)
            readings.append(Reading(task.stamp, task.stamp, Parsed("", [record]), layout.COMMIT))
        return readings


def _is_under(path: str, prefixes: Sequence[str]) -> bool:
    return any(path.startswith(one) and not path.startswith("../", len(one)) for one in prefixes)


def _moved(survey: Survey, earlier_head: str) -> list[str] | None:
    """The commits now, from those of an earlier HEAD. None if all must be listed again."""
    known, head = survey.known.get(layout.COMMIT, ()), survey.listing.head
    if len(known) >= MAX_COMMITS:
        return None
    if earlier_head == head:
        return list(known)
    with contextlib.suppress(git.GitError):  # The earlier HEAD may have been pruned.
        ends = f"{earlier_head}...{head}"
        sides = git.run(survey.listing.top, "rev-list", "--left-right", ends, "--").split()
        gone = {one[1:] for one in sides if one[0] == "<"}
        found = [*(one[1:] for one in sides if one[0] == ">"), *(k for k in known if k not in gone)]
        return found if len(found) <= MAX_COMMITS else None
    return None


def _changed_files(project: Project, top: str, parents: dict[str, str]) -> dict[str, list[str]]:
    """Against the first parent. Commits whose trees this clone lacks are not among them."""
    edge = shallow_edge(top)
    pairs = ([commit, *others.split()[:1]] for commit, others in parents.items())
    asked = "".join(" ".join(pair) + "\n" for pair in pairs if pair[0] not in edge)
    try:
        output = git.run(top, *_CHANGES, stdin=asked.encode())
    except git.GitError:
        return {}
    found: dict[str, list[str]] = {}
    paths: list[str] = []
    for path, commit in _CHANGE.findall(encodable(output)):
        if commit:
            paths = found[commit] = []
        elif top == project.root:
            paths.append(path)
        else:
            paths.append(files.relative(os.path.join(top, path), project.root))
    return found
