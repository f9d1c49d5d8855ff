"""The messages of the commits that HEAD reaches."""

import os
import re
from collections.abc import Sequence
from typing import ClassVar

from ...model.entry import COMMIT, SUPERSEDED_BY, Parsed, Problem, Reference
from ...project import layout
from ...project.project import MAX_COMMITS, Project
from ...system import files, git
from ...system.git.clone import is_treeless, mailmap_options
from ...system.git.folders import shallow_edge
from ...system.text import encodable
from ..source import Source, SourceScan, Task, Unit, UnitContent

_MAX_BRANCH = 100
_FIELDS = ("%H", "%P", "%aN", "%aE", "%aI", "%B")
_LOG = ("log", "--no-walk=unsorted", "--stdin", "-z", "--no-notes")
_CHANGES = ("diff-tree", "--stdin", "-r", "--root", "--raw", "-z", "--no-renames", "--always")
_CHANGE = re.compile(r":[^\0]*\0([^\0]*)\0|(\w+)\0")


class CommitSource(Source):
    """Every commit that HEAD reaches. One is read again only if `.mailmap` changes."""

    READERS: ClassVar = {layout.COMMIT: COMMIT}

    def units(self, scan: SourceScan) -> dict[Unit, str]:
        listing = scan.listing
        head = listing.head if scan.project.config.commits else ""
        try:
            found = _all(scan, head) if scan.scope is None else _since_last(scan, head)
        except git.GitError as error:
            if scan.scope is not None:  # The earlier HEAD may have been pruned.
                scan.scope = None
                return {}
            scan.problems.append(Problem(".", 0, f"skipped: all commits, as {error}"))
            scan.is_whole = False
            return {}
        if scan.history.endswith(f" {MAX_COMMITS}") and not scan.project.config.max_commits:
            message = (
                f"only the newest {MAX_COMMITS:,} commits are searched; "
                "set `max_commits` in [index] to that or fewer"
            )
            scan.problems.append(Problem(layout.TEAM_CONFIG, 0, message))
        stamp = f"commit {listing.mailmap[:12]}"
        return {
            Unit(commit, layout.COMMIT): stamp + " edge" * (commit in listing.shallow_edge)
            for commit in found
        }

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> list[UnitContent]:
        from .messages import Commit, as_record, reverted_ranges

        top = git.toplevel(project.root) or project.root
        asked = "".join(f"{task.unit.key}\n" for task in tasks).encode()
        command = [*mailmap_options(top), *_LOG, f"--format={'%x00'.join(_FIELDS)}", "--"]
        log = git.GitCall(top, command, stdin=asked).output()
        fields = log.decode(errors="replace").split("\0")
        size = len(_FIELDS)
        commits = [Commit(*fields[at : at + size]) for at in range(0, len(fields) - 1, size)]
        changed = _changed_files(project, top, {one.hash: one.parents for one in commits})
        is_part = not any(files.is_within(top, folder) for folder in project.boundaries)
        prefixes = tuple("" if m.folder == "." else f"{m.folder}/" for m in project.members)
        contents = []
        for task, commit in zip(tasks, commits, strict=True):
            paths = changed.get(commit.hash)
            record = as_record(commit)._replace(files=paths or ())
            if ranges := reverted_ranges(commit.message):
                record = record._replace(references=[*record.references, *_brought(top, ranges)])
            if paths is None:
                record = record._replace(
                    facts=[("Files", "not known, since this clone lacks them")]
                )
            # A project in a folder of a larger repository has only the commits that touch it.
            if is_part and paths and not any(_is_under(path, prefixes) for path in paths):
                record = record._replace(is_reason=False)
            contents.append(
                UnitContent(task.stamp, task.stamp, Parsed("", [record]), layout.COMMIT)
            )
        return contents


def _brought(top: str, ranges: Sequence[str]) -> list[Reference]:
    """A branch goes with its merge. A very long one is a trunk, whose commits live on."""
    options = ("--ignore-missing", "--no-merges", f"--max-count={_MAX_BRANCH + 1}", "--stdin")
    found = git.run(top, "rev-list", *options, stdin="\n".join(ranges).encode()).split()
    references = [Reference(SUPERSEDED_BY, "", commit, backwards=True) for commit in found]
    return references if len(found) <= _MAX_BRANCH else []


def _is_under(path: str, prefixes: Sequence[str]) -> bool:
    return any(path.startswith(one) and not path.startswith("../", len(one)) for one in prefixes)


def _limit(scan: SourceScan) -> int:
    return scan.project.config.max_commits or MAX_COMMITS


def _all(scan: SourceScan, head: str) -> list[str]:
    limit = f"--max-count={_limit(scan)}"
    found = git.run(scan.listing.top, "rev-list", limit, head, "--").split() if head else []
    scan.history = f"{head} {len(found)}"
    return found


def _since_last(scan: SourceScan, head: str) -> list[str]:
    """The new commits. They and those that went are added to the scan's scope."""
    earlier, count = scan.history.split(" ")
    if earlier == head:
        return []
    if not (earlier and head and scan.scope is not None):
        scan.scope = None
        return []
    ends = f"{earlier}...{head}"
    sides = git.run(scan.listing.top, "rev-list", "--left-right", ends, "--").split()
    new = [one[1:] for one in sides if one[0] == ">"]
    total = int(count) + 2 * len(new) - len(sides)
    scan.history = f"{head} {total}"
    is_within_limit = max(int(count), total) < _limit(scan)
    scan.scope = scan.scope | {one[1:] for one in sides} if is_within_limit else None
    return new


def _changed_files(project: Project, top: str, parents: dict[str, str]) -> dict[str, list[str]]:
    """Against the first parent. Commits whose trees this clone lacks are not among them."""
    edge = shallow_edge(top)
    pairs = ([commit, *others.split()[:1]] for commit, others in parents.items())
    asked = "".join(" ".join(pair) + "\n" for pair in pairs if pair[0] not in edge)
    try:
        output = git.run(top, *_CHANGES, stdin=asked.encode())
    except git.GitError:
        if is_treeless(top):
            return {}
        raise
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
