"""Finding a topic's checkout again, wherever git or the user has moved it."""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from ...project.other_checkouts import MARK, WORKTREES
from ...system import files, git
from ...system.errors import BadInput, Refused
from ...system.git.folders import git_folders, git_text, linked_checkout
from ...system.lock import Lock
from .stored_checkout import Checkout
from .stored_topic import StoredTopic

HEADS = "refs/heads/"
_LOCK_SECONDS = 120


class FolderGone(Refused):
    """The folder that a topic works in does not exist."""


class Worktree(NamedTuple):
    """A linked worktree, as it is shown. The branch is None for a detached HEAD."""

    path: str
    branch: str | None

    @property
    def branch_text(self) -> str:
        return f"branch {self.branch}" if self.branch else "on no branch"


class ProjectRepository(NamedTuple):
    """A project's git repository, seen from one of its checkouts."""

    top: str
    common: str
    prefix: str
    """From a checkout's top to the project's root."""

    @property
    def main(self) -> str:
        """The main checkout, or this one where git does not say."""
        if os.path.basename(self.common) == ".git":
            return os.path.dirname(self.common)
        parent = os.path.dirname(self.top)
        return os.path.dirname(parent) if os.path.basename(parent) == WORKTREES else self.top

    def root_in(self, top: str) -> str:
        return os.path.normpath(os.path.join(top, self.prefix))

    def lock(self) -> Lock:
        """Held to choose, make or remove a checkout. All projects of the repository share it."""
        path = os.path.join(self.common, "ktw", "locks", "checkouts")
        return Lock(path, "this repository's worktrees", _LOCK_SECONDS)


def repository_at(root: str) -> ProjectRepository | None:
    if (top := git.toplevel(root)) is None:
        return None
    return ProjectRepository(top, git_folders(top).common, files.relative(root, top))


def need_repository(root: str) -> ProjectRepository:
    if repository := repository_at(root):
        return repository
    raise BadInput(f"{root} is not in a git repository, and this needs one; run `git init`")


def top_of(folder: str) -> str:
    return git.toplevel(folder) or folder


def linked_git_folder(top: str) -> str:
    """Empty for a main checkout, and without git."""
    own, common = git_folders(top)
    return own * (own != common)


def git_folder_of(repository: ProjectRepository, topic: StoredTopic) -> str:
    """Git's folder for the topic's linked worktree. Empty if git has forgotten the worktree."""
    if not (topic.checkout and (name := os.path.basename(topic.checkout.git_folder))):
        return ""
    folder, own = os.path.join(repository.common, "worktrees", name), topic.checkout.own
    is_same = own is None or git_text(os.path.join(folder, MARK)) == own.token
    return folder if is_same and os.path.isdir(folder) else ""


def linked_top(repository: ProjectRepository, topic: StoredTopic) -> str:
    """Where its linked worktree is now, or empty."""
    top = linked_checkout(git_folder_of(repository, topic))
    return top and os.path.realpath(top)


def folder_of(root: str, topic: StoredTopic) -> str:
    """The project's root in the topic's checkout, or empty if it has none. Raises FolderGone."""
    if not (place := topic.workplace):
        return ""
    repository, checkout = repository_at(root), topic.checkout
    if repository is None:
        return topic.folder(root)
    if checkout is None:
        top = top_of(place)
    elif checkout.git_folder or checkout.own:
        top = linked_top(repository, topic)
    else:
        top = repository.main
    if top and os.path.isdir(place) and top_of(place) == top:
        return place
    if top and checkout and os.path.isdir(repository.root_in(top)):
        return repository.root_in(top)
    raise FolderGone(why_gone(repository, topic))


def why_gone(repository: ProjectRepository, topic: StoredTopic) -> str:
    name, own = shlex.quote(topic.name), topic.checkout and topic.checkout.own
    if own and own.removal and os.path.isdir(own.removal.folder):
        verb = "finish" if own.removal.is_merged else "discard"
        return f"the worktree of {topic.name} is half removed; run `ktw profile {verb} {name}`"
    if _after_move(repository, topic):
        return f"the repository was moved; `ktw profile start {name}` links its worktree again"
    if not linked_top(repository, topic) and (renamed := renamed_top(repository, topic)):
        return (
            f"the worktree of {topic.name} was renamed; tell git with `git worktree repair "
            f"{shlex.quote(renamed)}`"
        )
    way_out = f"discard {name}" if own else f"start {name} --here --fresh"
    return (
        f"the folder of {topic.name}, {topic.workplace}, is gone. If you moved it, run `git "
        f"worktree repair` in it; if not, run `ktw profile {way_out}`"
    )


def renamed_top(repository: ProjectRepository, topic: StoredTopic) -> str:
    """For a worktree that is not where git expects it: the folder beside that place that is it."""
    git_folder, home = git_folder_of(repository, topic), Path(repository.main, WORKTREES)
    tops = (str(link.parent) for link in home.glob("*/.git"))
    return next((top for top in tops if git_folders(top).own == git_folder), "")


def _after_move(repository: ProjectRepository, topic: StoredTopic) -> str:
    """Its own worktree, if that was moved or copied along with the whole repository."""
    if not (topic.checkout and topic.checkout.own):
        return ""
    if not (git_folder := git_folder_of(repository, topic)) or linked_checkout(git_folder):
        return ""
    top = os.path.join(repository.main, WORKTREES, os.path.basename(topic.checkout.own.path))
    is_same = os.path.basename(git_folders(top).own) == os.path.basename(git_folder)
    return top if is_same and os.path.isfile(os.path.join(top, ".git")) else ""


def relink(root: str, topic: StoredTopic) -> None:
    """Not `git worktree repair`, which in a copied repository takes the original's worktrees."""
    if (repository := repository_at(root)) and (top := _after_move(repository, topic)):
        git_folder = git_folder_of(repository, topic)
        Path(git_folder, "gitdir").write_bytes(os.fsencode(f"{top}/.git\n"))
        Path(top, ".git").write_bytes(os.fsencode(f"gitdir: {git_folder}\n"))


def worktree_of(topic: StoredTopic) -> Worktree | None:
    """None in the main checkout. It reads only files, so that a list can call it for every row."""
    if not topic.workplace:
        return None
    checkout = topic.checkout
    git_folder = checkout.git_folder if checkout else linked_git_folder(top_of(topic.workplace))
    own = checkout.own if checkout else None
    if not (top := linked_checkout(git_folder)):
        if own:
            return Worktree(own.path, own.branch)
        return Worktree(topic.workplace, None) if git_folder else None
    head = git_text(os.path.join(git_folder, "HEAD")).strip()
    branch = head.removeprefix(f"ref: {HEADS}") if head.startswith("ref: ") else None
    # With reftable, that file has a placeholder.
    return Worktree(top, (branch_in(top) or None) if branch == ".invalid" else branch)


def moved(topic: StoredTopic, folder: str, checkout: Checkout | None) -> StoredTopic:
    """A conversation is never resumed in another checkout."""
    parked = topic.parked and topic.parked.replace(way_back=None)
    return topic.replace(workplace=folder, checkout=checkout, resumable=None, parked=parked)


def branch_in(top: str) -> str:
    """Empty for a detached HEAD."""
    return (git.ask(top, "symbolic-ref", "--quiet", "HEAD") or "").removeprefix(HEADS)


def tip_of(top: str, branch: str) -> str:
    """Empty if there is no such branch."""
    return (branch and git.commit_named(top, HEADS + branch)) or ""


def checked_out(top: str) -> dict[str, str]:
    """Every checkout that git knows of, with its branch."""
    found = {}
    for block in git.run(top, "worktree", "list", "--porcelain", "-z").split("\0\0")[:-1]:
        fields = dict(line.partition(" ")[::2] for line in block.split("\0"))
        found[fields["worktree"]] = fields.get("branch", "").removeprefix(HEADS)
    return found


def is_ancestor(top: str, older: str, newer: str) -> bool:
    return git.ask(top, "merge-base", "--is-ancestor", older, newer) is not None
