"""Removing a topic's worktree without losing work, and forgetting a topic.

A worktree is first moved aside, in one step. A file is deleted there only once it is known to be
in a commit, and each later step can be repeated, so a process may be killed at any point.
"""

import contextlib
import os
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from ....system import atomic, files, git, notices
from ....system.errors import NeedsConfirmation, NotFound, Refused
from ....system.git.folders import git_folders, git_text
from .. import permissions, switching
from ..checkouts import (
    FolderGone,
    ProjectRepository,
    checked_out,
    git_folder_of,
    is_ancestor,
    linked_top,
    moved,
    need_repository,
    relink,
    renamed_top,
    repository_at,
    tip_of,
    why_gone,
)
from ..controller import ProfileController
from ..permissions import Caller
from ..stored_checkout import OwnWorktree, WorktreeRemoval
from ..stored_topic import StoredTopic
from . import creation, leftovers, saving, snapshot
from .changes import target_of
from .occupancy import occupant


class Removed(NamedTuple):
    """A worktree that is gone, and where its work is."""

    path: str
    branch: str
    refs: tuple[str, ...]
    """After a discard, the first has the work. Any other has what its branch never had."""
    kept_folder: str | None
    """With what git does not have: ignored files, and repositories inside it."""
    kept_names: list[str]

    @property
    def restore_command(self) -> str:
        """Into a new worktree, since an agent may be running in the current checkout."""
        folder = f"{self.path}.restored-{os.path.basename(self.refs[0])}"
        branch = os.path.basename(folder)
        return shlex.join(["git", "worktree", "add", "-b", branch, folder, self.refs[0]])


@contextlib.contextmanager
def exclusively(
    controller: ProfileController, caller: Caller, name: str, action: str
) -> Iterator[StoredTopic]:
    """During the block no agent starts, and the topic writes no handoff."""
    repository, locations = repository_at(controller.root), controller.locations
    with controller.auditing(name, action), contextlib.ExitStack() as stack:
        permissions.check_operator(controller.store.topic(name), caller)
        for lock in (locations.lock(name), locations.lock(name, "handoff")):
            stack.enter_context(lock.held(wait=True))
        if repository:
            stack.enter_context(repository.lock().held(wait=True))
        switching.record_exit(controller, name)
        check_stopped(controller, name)
        creation.recover(controller, name)
        relink(controller.root, topic := controller.store.topic(name))
        yield topic


def check_stopped(controller: ProfileController, name: str) -> None:
    if (status := controller.status(name)).is_running or status.topic.is_owed_session:
        raise Refused(
            f"{name} is running; stop it first with `ktw profile stop {shlex.quote(name)}`"
        )


def check_quiet(controller: ProfileController, name: str, top: str) -> None:
    if other := occupant(controller, top, name):
        raise Refused(f"{other} is running in {top}; stop it first")
    snapshot.check_no_operation(top)


def check_removable(top: str) -> None:
    if os.path.exists(os.path.join(git_folders(top).own, "locked")):
        raise Refused(
            f"{top} is locked; `git worktree unlock {shlex.quote(top)}` allows removing it"
        )
    if inner := [one for one in checked_out(top) if one != top and files.is_within(one, top)]:
        raise Refused(f"the worktree {inner[0]} lies inside {top}; move or remove it first")


def own_worktree(topic: StoredTopic) -> OwnWorktree | None:
    return topic.checkout.own if topic.checkout else None


def begun_removal(repository: ProjectRepository, topic: StoredTopic) -> WorktreeRemoval | None:
    """One that was cut off after the worktree was moved aside."""
    if not ((own := own_worktree(topic)) and own.removal):
        return None
    is_begun = os.path.isdir(own.removal.folder) or not git_folder_of(repository, topic)
    return own.removal if is_begun else None


def discard(controller: ProfileController, caller: Caller, name: str) -> Removed:
    """Removes the topic's worktree and branch, and keeps all their work under a ref."""
    with exclusively(controller, caller, name, "discard") as topic:
        if own_worktree(topic) is None:
            where = f"; it works in {topic.workplace}" * bool(topic.workplace)
            raise NotFound(f"{name} has no worktree that ktw made, so nothing is discarded{where}")
        return take_away(controller, topic, is_merged=False)


def take_away(
    controller: ProfileController,
    topic: StoredTopic,
    *,
    is_merged: bool,
    refs: tuple[str, ...] = (),
) -> Removed:
    """For a topic with a worktree of its own, inside `exclusively`."""
    repository, own = need_repository(controller.root), own_worktree(topic)
    assert own and topic.checkout
    # The project's root may lie in the worktree that is about to go.
    repository = repository._replace(top=repository.main)
    git_folder, base = git_folder_of(repository, topic), topic.checkout.base
    if not (removal := begun_removal(repository, topic)):
        if top := linked_top(repository, topic):
            check_quiet(controller, topic.name, top)
            check_removable(top)
            removal = saving.save(top, topic.name, own, is_merged=is_merged, refs=refs)
        elif renamed_top(repository, topic):
            raise FolderGone(why_gone(repository, topic))
        else:
            removal = saving.save_without_folder(repository, git_folder, topic.name, own, base)
            notices.tell(
                f"{own.path} was gone, so only what was committed or staged there is kept; if you "
                "moved it, its files are still where you put them"
            )
        with controller.store.writing() as stored:
            checkout = topic.checkout.replace(own=own.replace(removal=removal))
            stored.put(stored.topic(topic.name).replace(checkout=checkout))
        if top:
            os.rename(top, removal.folder)
    path = (
        os.path.dirname(git_text(os.path.join(git_folder, "gitdir")).strip()) if git_folder else ""
    )
    path = os.path.normpath(os.path.join(git_folder, path)) if path else own.path
    left = _clean_up(repository, git_folder, path, own, removal, base)
    removed = Removed(path, own.branch, removal.refs, removal.folder if left else None, left)
    kept = ", ".join(filter(None, [*removal.refs, removed.kept_folder]))
    detail = f"removed {path}" + f"; kept {kept}" * bool(kept)
    release(controller, topic.name, "finish" if removal.is_merged else "discard", detail)
    return removed


def release(controller: ProfileController, name: str, action: str, detail: str) -> None:
    """Its next start chooses a checkout, and begins a new conversation."""
    with controller.store.writing() as stored:
        stored.put(moved(stored.topic(name), "", None).logged(action, detail))


def _clean_up(
    repository: ProjectRepository,
    git_folder: str,
    path: str,
    own: OwnWorktree,
    removal: WorktreeRemoval,
    base: str,
) -> list[str]:
    main, folder = repository.main, removal.folder
    if git_folder:
        leftovers.keep_submodules(folder, git_folder, path)
        # Git's own command would delete whatever has taken the worktree's place since.
        trash = os.path.join(repository.common, "ktw", f"removed-{own.token}")
        os.rename(git_folder, trash)
        atomic.remove(trash)
    is_unmoved = removal.tip and tip_of(main, own.branch) == removal.tip
    if is_unmoved and own.branch not in checked_out(main).values():
        git.run(main, "branch", "--quiet", "--delete", "--force", own.branch)
    if not os.path.isdir(folder):
        return []
    with contextlib.suppress(FileNotFoundError):
        os.unlink(os.path.join(folder, ".git"))
    saved = leftovers.unchanged_files(repository, folder, removal.commit)
    elsewhere = saved
    if not removal.is_merged:
        new = git.run(main, "diff-tree", "-r", "-z", "--name-only", base, removal.commit).split(
            "\0"
        )
        elsewhere = saved - set(new)
    leftovers.keep_handoffs(repository, folder, sorted({*leftovers.all_files(folder)} - elsewhere))
    return leftovers.clear(repository, folder, saved)


def remove(
    controller: ProfileController, caller: Caller, name: str, *, confirmed: bool = False
) -> Removed | None:
    """Forgets a topic, and removes its worktree if that has no work. Handoffs and the log stay."""
    check_stored(controller, name)
    with exclusively(controller, caller, name, "remove") as topic:
        check_forgettable(controller, topic)
        is_placed = own_worktree(topic) is not None
        if topic.pin.named and not confirmed:
            raise NeedsConfirmation(f"removing {name} forgets its pin: {topic.pin.text}")
        removed = take_away(controller, topic, is_merged=True) if is_placed else None
        with controller.store.writing() as writer:
            writer.forget(topic)
        return removed


def check_stored(controller: ProfileController, name: str) -> None:
    with controller.store.reading() as stored:
        if not stored.has(name):
            raise NotFound(f"{name} has no pin and has never run, so there is nothing to remove")


def check_forgettable(controller: ProfileController, topic: StoredTopic) -> None:
    name = topic.name
    if topic.is_protected:
        raise Refused(f"{name} is protected; unprotect it first")
    if own_worktree(topic) and not _is_untouched(need_repository(controller.root), topic):
        raise Refused(
            f"{name} has work in its worktree; first run `ktw profile finish "
            f"{shlex.quote(name)}` or `discard`"
        )


def _is_untouched(repository: ProjectRepository, topic: StoredTopic) -> bool:
    if not (top := linked_top(repository, topic)):
        if begun_removal(repository, topic):
            return True
        raise FolderGone(why_gone(repository, topic))
    target = tip_of(top, target_of(repository, topic))
    with snapshot.taken(top) as now:
        is_clean = not now.names(now.head, now.tree)
        return is_clean and bool(target) and is_ancestor(top, now.head, target)
