"""The files and lines that a change touches."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....project.listing import separate_trees
from ....project.project import Project
from ....sources.comments.languages import has_comments
from ....system import files, git
from ....system.errors import BadInput
from ....system.git import clone, objects
from ....system.git.folders import shallow_edge
from ..code import Lines
from .blame import unquoted
from .hunks import LineEdit, parse_hunks

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.M)
_PATCH = ("-p", "-U0", "-M", "--full-index", "--relative", "--no-prefix", "--submodule=short")
_SUBMODULE = re.compile(r"^([-+])Subproject commit (\w+)", re.M)
MAX_CHANGED_FILES = 2_000


class ChangedFile(NamedTuple):
    """One changed file. A path is empty on a side that lacks the file."""

    old_path: str
    new_path: str
    old_lines: Lines
    new_lines: Lines | None
    """None for all of an untracked file."""
    new_blob: str = ""
    is_binary: bool = False
    submodule: tuple[str, str] | None = None
    """For a submodule: its commit before and after, either of which may be empty."""
    old_blob: str = ""
    edits: Sequence[LineEdit] = ()


class Diff(NamedTuple):
    """The changes in one repository. Paths are from the project's root."""

    base: str
    """The commit that the old lines are in."""
    changes: list[ChangedFile]
    is_working_tree: bool
    folder: str
    tip: str
    """The commit that the new lines are in, if they are committed."""


def read_diffs(project: Project, rev: str | None, *, staged: bool) -> list[Diff]:
    """The diffs of the root, of sub-projects beside it, and of every submodule that changed."""
    root = project.root
    if (top := git.toplevel(root)) is None:
        raise BadInput(f"git cannot compare {root}; run this in a repository")
    base, tip = revision_ends(root, rev)
    if tip and staged:
        raise BadInput("--staged compares with one commit; give one, or leave --staged out")
    folders = [one for one in separate_trees(project) if git.toplevel(one) == top]
    return [diff for one in folders for diff in _diffs(root, one, base, tip, staged=staged)]


def _diffs(root: str, folder: str, base: str, tip: str, *, staged: bool) -> Iterator[Diff]:
    changes = _changes(folder, base, tip, staged=staged)
    if is_working_tree := not (tip or staged):
        untracked = git.run(folder, "ls-files", "-z", "--others", "--exclude-standard")
        changes += [ChangedFile("", path, [], None) for path in untracked.split("\0")[:-1]]

    def from_root(path: str) -> str:
        return path and files.relative(os.path.join(folder, path), root)

    rooted = [
        c._replace(old_path=from_root(c.old_path), new_path=from_root(c.new_path)) for c in changes
    ]
    yield Diff(base, rooted, is_working_tree, folder, tip)
    for change in changes:
        inner = os.path.join(folder, change.new_path)
        if change.submodule and change.new_path and git.toplevel(inner) == inner:
            before, after = change.submodule
            # The working tree of a submodule may hold more than its commit does.
            ends = before or _empty_tree(inner), "" if is_working_tree else after
            yield from _diffs(root, inner, *ends, staged=False)


def commit_changes(folder: str, commit: str) -> list[ChangedFile]:
    """Against its first parent. Raises GitError."""
    parent = git.commit_named(folder, f"{commit}^") or _empty_tree(folder)
    return list(parse_patch(git.run(folder, "diff-tree", "-r", *_PATCH, parent, commit, "--")))


def _changes(folder: str, base: str, tip: str, *, staged: bool) -> list[ChangedFile]:
    """Git's plumbing is used because the user's settings change the output of `git diff`."""
    command = ["diff-tree", "-r"] if tip else ["diff-index", *["--cached"] * staged]
    command += [*_PATCH, "--ignore-submodules=none", *filter(None, [base, tip])]
    index = _hook_index(folder) if staged else ""
    variables = objects.LITERAL | ({"GIT_INDEX_FILE": index} if index else {})
    try:
        changes = list(parse_patch(git.run(folder, *command, "--", variables=variables)))
        # The attribute -diff makes git call code binary, and print no lines of it.
        code = [
            one for one in changes if one.is_binary and has_comments(one.new_path or one.old_path)
        ]
        if 0 < len(code) <= MAX_CHANGED_FILES:
            paths = [path for one in code for path in (one.old_path, one.new_path) if path]
            patch = git.run(folder, *command, "--text", "--", *paths, variables=variables)
            changes = [*(one for one in changes if one not in code), *parse_patch(patch)]
    except git.GitError as error:
        raise BadInput(clone.explained(folder, error)) from None
    return changes


def in_commit_hook() -> bool:
    return "GIT_INDEX_FILE" in os.environ


def _hook_index(folder: str) -> str:
    """`git commit -a` and `git commit PATH` stage into a file of their own, and name it."""
    named = os.path.join(git.toplevel(folder) or folder, os.environ.get("GIT_INDEX_FILE", ""))
    own = git.run(folder, "rev-parse", "--absolute-git-dir").removesuffix("\n")
    is_ours = files.is_within(os.path.realpath(named), os.path.realpath(own))
    return named if in_commit_hook() and is_ours else ""


def revision_ends(folder: str, rev: str | None) -> tuple[str, str]:
    """The two commits to compare. The second is empty for the working tree."""
    if rev is None:
        return git.head(folder) or _empty_tree(folder), ""
    if rev.endswith("^!"):
        tip = _commit(folder, rev[:-2])
        parent = git.ask(folder, "rev-parse", "--verify", "--quiet", f"{tip}^")
        if not parent and tip in shallow_edge(folder):
            raise BadInput(f"this shallow clone lacks the commit before it; {clone.UNSHALLOW}")
        return parent or _empty_tree(folder), tip
    if ".." not in rev:
        return _commit(folder, rev), ""
    left, dots, right = re.split(r"(\.\.\.?)", rev, maxsplit=1)
    base, tip = _commit(folder, left or "HEAD"), _commit(folder, right or "HEAD")
    if dots == "..." and not (base := git.ask(folder, "merge-base", base, tip) or ""):
        raise BadInput(f"the ends of {rev!r} share no commit; fetch more history, or use two dots")
    return base, tip


def _empty_tree(folder: str) -> str:
    return git.run(folder, "hash-object", "-t", "tree", os.devnull).strip()


def _commit(folder: str, name: str) -> str:
    if not (found := git.commit_named(folder, name)):
        raise BadInput(f"{name!r} is not a commit here; give a branch, a tag, a hash, or A..B")
    return found


def parse_patch(patch: str) -> Iterator[ChangedFile]:
    for section in f"\n{patch}".split("\ndiff --git ")[1:]:
        names, *header = section.partition("\n@@ ")[0].split("\n")
        fields = dict(
            re.findall(r"(?m)^(rename \w+|new file|deleted|index) (.*)", "\n".join(header))
        )
        same = names[: len(names) // 2]
        old, new = (unquoted(fields.get(f"rename {end}", same)) for end in ("from", "to"))
        # One that has only uncommitted changes comes without a mode.
        is_submodule = any(re.fullmatch(r"(?:index|.*mode) .*160000", line) for line in header) or (
            "index" not in fields and bool(_SUBMODULE.search(section))
        )
        commits = dict(_SUBMODULE.findall(section)) if is_submodule else {}
        hunks = [] if is_submodule else _HUNK.findall(section)
        old_blob, _, new_blob = fields.get("index", "").partition(" ")[0].partition("..")
        yield ChangedFile(
            "" if "new file" in fields else old,
            "" if "deleted" in fields else new,
            _ranges([hunk[:2] for hunk in hunks]),
            _ranges([hunk[2:] for hunk in hunks]),
            new_blob,
            any(line.startswith("Binary files ") for line in header),
            (commits.get("-", ""), commits.get("+", "")) if is_submodule else None,
            old_blob,
            [edit for hunk in parse_hunks(section) for edit in hunk.edits] if hunks else [],
        )


def _ranges(hunks: list[tuple[str, str]]) -> Lines:
    return [(int(at), int(at) + int(count or 1) - 1) for at, count in hunks if count != "0"]
