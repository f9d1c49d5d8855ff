"""Merging a topic's work into its target branch: first a plan, which changes nothing.

The merge is made apart from the target's checkout, which is then only fast-forwarded. So that is
never left with conflict markers or half a merge.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from ....system import git, notices
from ....system.errors import BadInput, Refused
from ..checkouts import (
    HEADS,
    branch_in,
    checked_out,
    is_ancestor,
    linked_git_folder,
    need_repository,
    tip_of,
    top_of,
)
from ..controller import ProfileController
from ..permissions import Caller
from ..settings import load_settings
from ..stored_topic import StoredTopic
from . import merge_commit, removal, saving, snapshot
from .changes import placed_folder, target_of
from .creation import LONG_SECONDS
from .removal import Removed
from .snapshot import Snapshot

_MAX_NAMED = 5


class FinishPlan(NamedTuple):
    """What finishing a topic would do."""

    top: str
    target: str
    uncommitted: list[str]
    """These must be committed first."""
    removes: bool
    """False for a worktree that the user made."""
    state: tuple[str, str]
    """Its HEAD and the tree of its files, to tell whether it changed after it was reviewed."""


class Finished(NamedTuple):
    """A topic's work, merged."""

    target: str
    commit: str
    """Where the target branch is now."""
    removed: Removed | None
    refs: tuple[str, ...] = ()
    """With staged versions and commits that were not merged."""


def is_half_finished(controller: ProfileController, name: str) -> bool:
    """The work is merged and its worktree moved aside, so there is no plan, only `finish`."""
    begun = removal.begun_removal(need_repository(controller.root), controller.store.topic(name))
    return begun is not None and begun.is_merged


def plan_finish(controller: ProfileController, name: str, into: str = "") -> FinishPlan:
    """Raises Refused with what stands in the way."""
    # The handoff of a session that has just stopped is a part of the work.
    if controller.handoffs.is_running(name):
        notices.tell(f"waiting for the handoff of {name}, which is being written")
        limit = load_settings(controller.root).user.extraction_limit
        if not controller.handoffs.wait(name, limit):
            raise Refused(f"the handoff of {name} is still being written; try again later")
    return _plan(controller, name, into)


def _plan(controller: ProfileController, name: str, into: str) -> FinishPlan:
    repository, topic = need_repository(controller.root), controller.store.topic(name)
    top = top_of(placed_folder(controller.root, topic))
    if not linked_git_folder(top):
        raise Refused(f"{name} works in the main checkout, so it has no branch to merge; use git")
    removal.check_stopped(controller, name)
    removal.check_quiet(controller, name, top)
    if own := removal.own_worktree(topic):
        removal.check_removable(top)
    target = into or target_of(repository, topic)
    if not (tip := tip_of(top, target)) or git.ask(top, "check-ref-format", HEADS + target) is None:
        cause = f"there is no branch {target}" if target else "the main checkout is on no branch"
        raise BadInput(f"{cause}; name the branch to merge into with --into")
    if target in (branch_in(top), own and own.branch):
        raise Refused(f"{name} works on {target} itself; name another branch with --into")
    _check_committable(top)
    with snapshot.taken(top) as now:
        own_tip = tip_of(top, own.branch) if own else ""
        if own and own_tip and not any(is_ancestor(top, own_tip, one) for one in (now.head, tip)):
            raise Refused(
                f"{top} has left its branch {own.branch}, which has other commits; merge that "
                "branch there, or switch back to it"
            )
        tree = _merged_tree(now, tip, now.commit(name), target)
        _target_checkout(now, target, tip, tree)
        uncommitted = now.names(now.head, now.tree)
        return FinishPlan(top, target, uncommitted, own is not None, (now.head, now.tree))


def finish(
    controller: ProfileController,
    caller: Caller,
    name: str,
    *,
    into: str = "",
    message: str | None = None,
    shown: FinishPlan | None = None,
) -> Finished:
    """With `message`, it first commits what is left. `shown` is the plan that was reviewed."""
    with removal.exclusively(controller, caller, name, "finish") as topic:
        main = need_repository(controller.root).main
        if is_half_finished(controller, name):
            target = into or target_of(need_repository(controller.root), topic)
            removed = removal.take_away(controller, topic, is_merged=True)
            return Finished(target, tip_of(main, target), removed, removed.refs)
        plan = _plan(controller, name, into)
        if shown and shown != plan:
            raise Refused(f"the work of {name} changed after it was shown; review it again")
        if plan.uncommitted and message is None:
            raise Refused(
                f"{name} has uncommitted changes ({_some(plan.uncommitted)}); commit them, or add "
                "--commit"
            )
        refs = _commit(plan.top, topic, message or "") if plan.uncommitted else ()
        commit = _merge(plan, name)
        if not plan.removes:
            removal.release(controller, name, "finish", f"merged into {plan.target}")
            return Finished(plan.target, commit, None, refs)
        removed = removal.take_away(controller, topic, is_merged=True, refs=refs)
        return Finished(plan.target, commit, removed, removed.refs)


def _check_committable(top: str) -> None:
    changes = snapshot.tracked_changes(top)
    if paths := [one.path for one in changes if one.is_conflicted]:
        raise Refused(f"{top} has unresolved conflicts ({_some(paths)}); resolve them first")
    if paths := [one.path for one in changes if one.is_dirty_submodule]:
        raise Refused(f"a submodule in {top} has changes ({_some(paths)}); commit them there first")


def _merged_tree(now: Snapshot, tip: str, commit: str, target: str) -> str:
    call = now.call("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", tip, commit)
    tree, *conflicts = os.fsdecode(call.output(ok=(0, 1))).split("\0")[:-1] or [""]
    if call.code:
        raise Refused(
            f"merging into {target} would conflict in {_some(conflicts)}, so nothing was changed; "
            f"run `git merge {shlex.quote(target)}` in {now.top} and resolve it there"
        )
    return tree


def _target_checkout(now: Snapshot, target: str, tip: str, tree: str) -> tuple[str, list[str]]:
    """Where the target is checked out, and its untracked files that the merge brings unchanged."""
    places = [top for top, branch in checked_out(now.top).items() if branch == target]
    if not places:
        return "", []
    top = places[0]
    snapshot.check_no_operation(top)
    if dirty := [one.path for one in snapshot.tracked_changes(top, submodules="all")]:
        raise Refused(
            f"{target} has uncommitted changes in {top} ({_some(dirty)}), so nothing was changed; "
            "commit or stash them"
        )
    added = now.names(tip, tree, "--diff-filter=A")
    there = [path for path in added if _is_file(os.path.join(top, path))]
    in_the_way = [path for path in there if not _has_same(now, top, tree, path)]
    if in_the_way := in_the_way + _of_other_kind(top, added):
        raise Refused(
            f"the merge would overwrite files in {top} that git does not track "
            f"({_some(in_the_way)}), so nothing was changed; move them away"
        )
    return top, there


def _of_other_kind(top: str, added: list[str]) -> list[str]:
    """The untracked files where the merge needs a folder, or in a folder where it needs a file."""
    parents = {str(one) for path in added for one in PurePath(path).parents[:-1]}
    places = [one for one in sorted(parents) if _is_file(os.path.join(top, one))]
    places += [one for one in added if os.path.isdir(os.path.join(top, one))]
    listing = ("--literal-pathspecs", "ls-files", "-z", "--others", "--", *places)
    return git.run(top, *listing).split("\0")[:-1] if places else []


def _is_file(path: str) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def _has_same(now: Snapshot, top: str, tree: str, path: str) -> bool:
    if os.path.islink(os.path.join(top, path)):
        return False
    return git.run(top, "hash-object", "--", path) == now.run("rev-parse", f"{tree}:{path}")


def _commit(top: str, topic: StoredTopic, message: str) -> tuple[str, ...]:
    """As the user's own commit, with their hooks. If one refuses, the staging area is as it was."""
    with snapshot.taken(top, lasting=True) as now:
        refs = saving.keep_staged(now, topic.name)
        committing = ("commit", "--quiet", "-m", message.strip() or f"Finish {topic.name}")
        git.run(top, *committing, variables=now.variables, seconds=LONG_SECONDS, online=True)
    git.run(top, "reset", "--quiet")
    return refs


def _merge(plan: FinishPlan, name: str) -> str:
    top, target = plan.top, plan.target
    with snapshot.taken(top, lasting=True) as now:
        if left := now.names(now.head, now.tree):
            raise Refused(f"files changed during the commit ({_some(left)}); review them again")
        if is_ancestor(top, now.head, tip := tip_of(top, target)):
            return tip
        tree = _merged_tree(now, tip, now.head, target)
        place, same = _target_checkout(now, target, tip, tree)
    commit = now.head
    if not is_ancestor(top, tip, commit):
        commit = merge_commit.make(top, tip, commit, tree, f"Merge topic {name} into {target}")
    if place:
        _fast_forward(place, commit, same)
    else:
        git.run(top, "update-ref", "-m", f"merge topic {name}", HEADS + target, commit, tip)
    return commit


def _fast_forward(top: str, commit: str, same: Sequence[str]) -> None:
    """Git refuses to replace an untracked file even with itself, but not a staged one."""
    paths = os.fsencode("".join(f"{path}\0" for path in same))
    if same:
        git.run(top, "update-index", "--add", "-z", "--stdin", stdin=paths)
    try:
        options = ("--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash")
        git.run(top, "merge", *options, commit, seconds=LONG_SECONDS, online=True)
    except git.GitError:
        if same and git.head(top) != commit:
            git.run(top, "update-index", "--force-remove", "-z", "--stdin", stdin=paths)
        raise


def _some(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _MAX_NAMED:,} more" * (len(paths) > _MAX_NAMED)
    return ", ".join(paths[:_MAX_NAMED]) + more
