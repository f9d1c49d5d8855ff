"""Choosing the checkout in which a topic's agent starts."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from ....project.other_checkouts import MARK
from ....system import git, notices
from ....system.errors import Refused
from ..checkouts import (
    FolderGone,
    folder_of,
    linked_git_folder,
    moved,
    relink,
    repository_at,
    top_of,
)
from ..controller import ProfileController
from ..settings import StartIn, load_settings
from ..stored_checkout import Checkout
from ..stored_topic import StoredTopic
from . import creation
from .occupancy import STARTING, occupant, topics_in


@contextlib.contextmanager
def reserved(
    controller: ProfileController, name: str, where: StartIn | None, *, fresh: bool
) -> Iterator[None]:
    """Stores the topic's folder, which no other start takes during the block.

    The caller holds the topic's lock. `where` is what the operator asked for, if anything.
    """
    repository = repository_at(controller.root)
    choosing = repository.lock() if repository else controller.locations.lock("", "checkouts")
    with contextlib.ExitStack() as stack:
        with choosing.held(wait=True):
            creation.recover(controller, name)
            relink(controller.root, topic := controller.store.topic(name))
            if folder := _choose(controller, topic, where, fresh=fresh):
                _settle(controller, topic, folder)
            else:
                creation.create(controller, name)
            stack.enter_context(controller.locations.lock(name, STARTING).held(wait=True))
        creation.prepare(controller, name)
        yield


def _choose(
    controller: ProfileController, topic: StoredTopic, where: StartIn | None, *, fresh: bool
) -> str:
    """Empty for a new worktree."""
    root, name, quoted = controller.root, topic.name, shlex.quote(topic.name)
    default = load_settings(root).usable().user.start_in
    is_own = bool(topic.checkout and topic.checkout.own)
    conversations = (topic.resumable, topic.parked.way_back if topic.parked else None)
    resumes = not fresh and any(
        controller.host.transcript_size(c) is not None for c in conversations
    )
    try:
        last = folder_of(root, topic)
    except FolderGone:
        # An older record cannot tell a removed worktree from a repository that was moved.
        if is_own or resumes or not (where or fresh or topic.checkout is None):
            raise
        notices.tell(f"the last folder of {name}, {topic.workplace}, is gone")
        last = ""
    is_linked = bool(last and linked_git_folder(top_of(last)))
    if where == "here":
        is_moved = last and top_of(last) != top_of(root)
        if is_moved and is_own:
            raise Refused(
                f"{name} works in {last}; leave out --here, or first run `ktw profile finish "
                f"{quoted}` or `discard`"
            )
        if is_moved and resumes:
            raise Refused(_would_not_resume(name, last, "--here"))
        return root if is_moved or not last else last
    if where == "worktree" and not is_linked:
        if last and resumes:
            raise Refused(_would_not_resume(name, last, "--worktree"))
        return ""
    if not last:
        is_free = default == "here" or (default == "auto" and not _holder(controller, name))
        return root if is_free else ""
    if (where or default) == "here" or not (other := occupant(controller, top_of(last), name)):
        return last
    if resumes or is_own:
        elsewhere = "" if is_own else ", or add --worktree --fresh to begin anew in a worktree"
        raise Refused(
            f"{name} works in {last}, where {other} is running. Stop {other}, or start {name} from "
            f"that folder with --here to share it{elsewhere}"
        )
    return ""


def _holder(controller: ProfileController, name: str) -> str:
    """The topic that runs in the current checkout, or that it was made for."""
    top = top_of(controller.root)
    there = topics_in(controller.root, controller.store, top)
    owners = (one.name for one in there if one.checkout and one.checkout.own)
    return next(owners, "") or occupant(controller, top, name)


def _would_not_resume(name: str, folder: str, flag: str) -> str:
    return (
        f"the conversation of {name} can only be resumed in {folder}; leave out {flag}, or add "
        "--fresh to begin a new one"
    )


def _settle(controller: ProfileController, topic: StoredTopic, folder: str) -> None:
    git_folder, is_same = linked_git_folder(top_of(folder)), False
    with contextlib.suppress(FolderGone):
        is_same = folder_of(controller.root, topic) == folder
    checkout = (topic.checkout if is_same else None) or Checkout(base=git.head(folder) or "")
    checkout = checkout.replace(git_folder=git_folder)
    if git_folder and not os.path.exists(mark := os.path.join(git_folder, MARK)):
        Path(mark).touch()
        os.utime(mark, (0, 0))  # Its handoffs from before count too.
    with controller.store.writing() as stored:
        now = stored.topic(topic.name)
        is_moved = now.workplace and not is_same
        stored.put(
            moved(now, folder, checkout)
            if is_moved
            else now.replace(workplace=folder, checkout=checkout)
        )
