"""A checkout's files as git objects, made without touching its staging area or its branch."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ....system import git
from ....system.errors import Refused
from ....system.git.folders import git_folders

_UNSPLIT = ("-c", "core.splitIndex=false")
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# A commit that only keeps work must not fail for lack of a name.
_KEEPER = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "ktw"), ("EMAIL", "ktw@localhost"))
}


class Snapshot(NamedTuple):
    """A checkout, with a staging area of its own that has every file which is not ignored."""

    top: str
    variables: dict[str, str]
    head: str
    tree: str

    def run(self, *arguments: str) -> str:
        return git.run(self.top, *_UNSPLIT, *arguments, variables=self.variables)

    def call(self, *arguments: str) -> git.GitCall:
        return git.GitCall(self.top, arguments, variables=self.variables)

    def names(self, old: str, new: str, *options: str) -> list[str]:
        """The files that differ between two trees or commits."""
        return self.run("diff-tree", "-r", "-z", "--name-only", *options, old, new).split("\0")[:-1]

    def commit(self, message: str, parents: Sequence[str] = (), tree: str = "") -> str:
        """On no branch. By default it has the files, and follows HEAD."""
        flags = [word for one in dict.fromkeys(parents or [self.head]) for word in ("-p", one)]
        arguments = ("commit-tree", "-m", message, *flags, tree or self.tree)
        return git.run(self.top, *arguments, variables=self.variables | _KEEPER).strip()


@contextlib.contextmanager
def taken(top: str, *, lasting: bool = False) -> Iterator[Snapshot]:
    """Unless `lasting`, new objects go to a temporary folder, and the repository is only read."""
    own, common = git_folders(top)
    if (head := git.head(top)) is None:
        raise Refused(f"{top} has no commit to compare with; make one first")
    with tempfile.TemporaryDirectory(prefix="ktw-snapshot-") as scratch:
        variables = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(os.path.join(own, "index"), scratch)
        if not lasting:
            (info := Path(scratch, "objects", "info")).mkdir(parents=True)
            (info / "alternates").write_bytes(os.fsencode(os.path.join(common, "objects")))
            variables["GIT_OBJECT_DIRECTORY"] = str(info.parent)
        # Of a repository inside it, git would record one commit's id and none of the files.
        nested = [f":(exclude,literal){one}" for one in untracked(top) if one.endswith("/")]
        snapshot = Snapshot(top, variables, head, "")
        snapshot.run("add", "--all", "--sparse", "--", ".", *nested)
        yield snapshot._replace(tree=snapshot.run("write-tree").strip())


def untracked(folder: str) -> list[str]:
    """A repository among them ends in a slash."""
    return git.run(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]


class TrackedChange(NamedTuple):
    """A tracked file that differs from the last commit."""

    path: str
    is_conflicted: bool
    is_staged_apart: bool
    """The staged version is neither the committed one nor the one in the folder."""
    is_dirty_submodule: bool


def tracked_changes(top: str, *, submodules: str = "none") -> list[TrackedChange]:
    """`submodules` is what to pass over in them, as in git's `--ignore-submodules`."""
    options = ("--porcelain=v2", "-z", "--no-renames", f"--ignore-submodules={submodules}")
    found = []
    # With `-uno`, git would not look for new files in submodules either.
    for record in git.run(top, "status", *options, "-unormal").split("\0"):
        if record[:1] in ("1", "u"):
            kind, state, module, *_, path = record.split(" ", 10 if record[0] == "u" else 8)
            is_apart = kind == "1" and "." not in state
            found.append(TrackedChange(path, kind == "u", is_apart, module[2:] != ".."))
    return found


def check_no_operation(top: str) -> None:
    own = git_folders(top).own
    for name, operation in _OPERATIONS.items():
        if os.path.exists(os.path.join(own, name)):
            raise Refused(f"a {operation} is under way in {top}; complete or abort it first")
