"""The files and lines that a change touches."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import BadInput
from ..repo import files
from ..system import git, git_clone
from ..system.git_folders import shallow_edge
from .blame import unquoted
from .source import Lines

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.M)
_PATCH = ("-p", "-U0", "-M", "--full-index", "--ignore-submodules", "--relative", "--no-prefix")


class Change(NamedTuple):
    """Paths are from the folder that was compared, and empty on a side that lacks the file."""

    old_path: str
    new_path: str
    old_lines: Lines
    new_lines: Lines | None
    """None for all of an untracked file."""
    new_blob: str = ""


class Diff(NamedTuple):
    base: str
    """The commit that the old lines are in."""
    changes: list[Change]
    is_working_tree: bool


def read_diff(folder: str, rev: str | None, *, staged: bool) -> Diff:
    """Git's plumbing is used because the user's settings change the output of `git diff`."""
    if git.toplevel(folder) is None:
        raise BadInput(f"git cannot compare {folder}; run this in a repository")
    base, tip = _ends(folder, rev)
    if tip and staged:
        raise BadInput("--staged compares with one commit; give one, or leave --staged out")
    command = ["diff-tree", "-r"] if tip else ["diff-index", *["--cached"] * staged]
    index = _hook_index(folder) if staged else ""
    variables = {"GIT_INDEX_FILE": index} if index else {}
    try:
        ends = filter(None, [base, tip])
        patch = git.run(folder, *command, *_PATCH, *ends, "--", variables=variables)
    except git.GitError as error:
        raise BadInput(git_clone.explained(folder, error)) from None
    changes = list(parse_patch(patch))
    if is_working_tree := not (tip or staged):
        untracked = git.run(folder, "ls-files", "-z", "--others", "--exclude-standard")
        changes += [Change("", path, [], None) for path in untracked.split("\0")[:-1]]
    return Diff(base, changes, is_working_tree)


def in_commit_hook() -> bool:
    return "GIT_INDEX_FILE" in os.environ


def _hook_index(folder: str) -> str:
    """`git commit -a` and `git commit PATH` stage into a file of their own, and name it."""
    named = os.path.join(git.toplevel(folder) or folder, os.environ.get("GIT_INDEX_FILE", ""))
    own = git.run(folder, "rev-parse", "--absolute-git-dir").removesuffix("\n")
    is_ours = files.is_within(os.path.realpath(named), os.path.realpath(own))
    return named if in_commit_hook() and is_ours else ""


def _ends(folder: str, rev: str | None) -> tuple[str, str]:
    """The second is empty for the working tree."""
    if rev is None:
        return git.head(folder) or _empty_tree(folder), ""
    if rev.endswith("^!"):
        tip = _commit(folder, rev[:-2])
        parent = git.ask(folder, "rev-parse", "--verify", "--quiet", f"{tip}^")
        if not parent and tip in shallow_edge(folder):
            raise BadInput(f"this shallow clone lacks the commit before it; {git_clone.UNSHALLOW}")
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
        raise BadInput(f"{name!r} is no commit here; give a branch, a tag, a hash, or A..B")
    return found


def parse_patch(patch: str) -> Iterator[Change]:
    for section in f"\n{patch}".split("\ndiff --git ")[1:]:
        names, *header = section.partition("\n@@ ")[0].split("\n")
        fields = dict(
            re.findall(r"(?m)^(rename \w+|new file|deleted|index) (.*)", "\n".join(header))
        )
        same = names[: len(names) // 2]
        old, new = (unquoted(fields.get(f"rename {end}", same)) for end in ("from", "to"))
        hunks = _HUNK.findall(section)
        yield Change(
            "" if "new file" in fields else old,
            "" if "deleted" in fields else new,
            _runs([hunk[:2] for hunk in hunks]),
            _runs([hunk[2:] for hunk in hunks]),
            fields.get("index", "").partition("..")[2].partition(" ")[0],
        )


def _runs(hunks: list[tuple[str, str]]) -> Lines:
    return [(int(at), int(at) + int(count or 1) - 1) for at, count in hunks if count != "0"]
