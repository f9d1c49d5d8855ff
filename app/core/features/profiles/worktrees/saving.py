"""Keeping under refs all that git knows of only through a worktree."""

from collections.abc import Sequence

from ....system import git
from ..checkouts import ProjectRepository, tip_of
from ..stored_checkout import OwnWorktree, WorktreeRemoval
from . import snapshot
from .creation import short_name
from .snapshot import Snapshot

_REFS = "refs/ktw/kept"


def save(
    top: str, name: str, own: OwnWorktree, *, is_merged: bool, refs: tuple[str, ...]
) -> WorktreeRemoval:
    """`refs` were made on the way here."""
    tip = tip_of(top, own.branch)
    with snapshot.taken(top, lasting=True) as now:
        is_clean = not now.names(now.head, now.tree)
        commit = now.head if is_clean else now.commit(f"Uncommitted work on {name}")
        if not (is_merged and is_clean):
            refs = (_keep(top, name, commit), *refs)
        refs += keep_staged(now, name) + _keep_strays(now, name, own.branch, tip)
    folder = _aside(top, own)
    return WorktreeRemoval(folder=folder, commit=commit, tip=tip, refs=refs, is_merged=is_merged)


def save_without_folder(
    repository: ProjectRepository, git_folder: str, name: str, own: OwnWorktree, base: str
) -> WorktreeRemoval:
    """Its folder was deleted, or moved behind git's back. What was staged there is still known."""
    main, tip = repository.main, tip_of(repository.main, own.branch)
    refs: tuple[str, ...]
    commit, refs = tip or base, (_keep(main, name, tip),) if tip else ()
    if git_folder:
        left = Snapshot(main, {"GIT_DIR": git_folder}, "HEAD", "")
        if not left.run("ls-files", "--unmerged") and left.run("diff-index", "--cached", "HEAD"):
            staged = left.commit(f"Staged work on {name}", tree=left.run("write-tree").strip())
            refs = (_keep(main, name, staged), *refs)
        refs += _keep_strays(left, name, own.branch, tip)
    return WorktreeRemoval(folder=_aside(own.path, own), commit=commit, tip=tip, refs=refs)


def _aside(top: str, own: OwnWorktree) -> str:
    """Beside it, since a rename cannot leave its file system."""
    return f"{top}.kept-{own.token[:6]}"


def keep_staged(now: Snapshot, name: str) -> tuple[str, ...]:
    """Only a staged version that is neither the committed one nor the one in the folder."""
    changes = snapshot.tracked_changes(now.top, submodules="all")
    if not any(one.is_staged_apart for one in changes):
        return ()
    staged = git.GitCall(now.top, ["ls-files", "-z", "--stage"]).output().split(b"\0")[:-1]
    # Of a file with a conflict, the folder has the only version that is not in a commit.
    merged = b"".join(one + b"\0" for one in staged if one.split(b"\t")[0].endswith(b" 0"))
    variables = {"GIT_INDEX_FILE": now.variables["GIT_INDEX_FILE"] + ".staged"}
    git.run(now.top, "update-index", "-z", "--index-info", stdin=merged, variables=variables)
    tree = git.run(now.top, "write-tree", variables=variables).strip()
    return (_keep(now.top, name, now.commit(f"Staged work on {name}", tree=tree)),)


def _keep_strays(now: Snapshot, name: str, branch: str, tip: str) -> tuple[str, ...]:
    """The commits that its HEAD or branch has been at, and that nothing else leads to."""
    visited = now.run("rev-list", "--walk-reflogs", "HEAD", "--").split()
    private = now.run("for-each-ref", "--format=%(objectname)", "refs/worktree").split()
    strays = _unreachable(now, ["HEAD", *[tip] * bool(tip), *visited, *private], branch)
    if len(strays) > 1:
        strays = [now.commit(f"Earlier work on {name}", strays, f"{strays[0]}^{{tree}}")]
    return tuple(_keep(now.top, name, one) for one in strays)


def _unreachable(now: Snapshot, commits: Sequence[str], besides: str) -> list[str]:
    """The newest of those that no kept ref, no tag, and no branch but `besides` leads to."""
    others = ("--not", f"--exclude={besides}", "--branches", "--tags", f"--glob={_REFS}")
    arguments, stdin = ("rev-list", "--stdin", "--parents", *others), "\n".join(commits) + "\n"
    listed = git.run(now.top, *arguments, stdin=stdin.encode(), variables=now.variables)
    rows = [line.split() for line in listed.splitlines()]
    parents = {parent for row in rows for parent in row[1:]}
    return [row[0] for row in rows if row[0] not in parents]


def _keep(top: str, name: str, commit: str) -> str:
    """Returns a new ref to the commit."""
    start = f"{_REFS}/{short_name(name)}/"
    taken = git.run(top, "for-each-ref", "--format=%(refname)", start).split()
    ref = next(ref for n in range(1, len(taken) + 2) if (ref := f"{start}{n}") not in taken)
    git.run(top, "update-ref", ref, commit, "")
    return ref
