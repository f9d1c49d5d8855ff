"""The `ktw profile` commands about a topic's work: diff, finish, discard and remove."""

import contextlib
import os
from functools import partial
from typing import NamedTuple, TypeVar

from ...core.features.profiles.checkouts import worktree_of
from ...core.features.profiles.worktrees import changes, finishing, removal
from ...core.features.profiles.worktrees.changes import TopicReview
from ...core.features.profiles.worktrees.finishing import Finished
from ...core.features.profiles.worktrees.removal import Removed
from ...core.system.text import counted
from ..arguments import option
from ..reply import Block, Reply
from .base import TopicCommand
from .worktree_replies import change_json, change_lines, change_notes, removed_json, removed_lines

_Result = TypeVar("_Result")


class RemovingCommand(TopicCommand[_Result]):
    """A command that may remove a worktree."""

    WRITES = True

    def _way_out(self) -> list[str]:
        is_gone = not os.path.isdir(self.controller.root)
        return ["the current folder was in that worktree; change to another one"] * is_gone


class ShowDiff(TopicCommand[TopicReview]):
    """Prints what a topic changed, and the reasons that this touches."""

    DETAILS = """\
In a worktree, that is all that its target branch does not have. In the main
checkout, it is every change there since the topic first started."""

    stat: bool = option("leave out the patch")

    def run(self) -> TopicReview:
        return changes.review_of(self.controller.root, self.controller.store.topic(self.name))

    def reply(self, found: TopicReview) -> Reply:
        worktree, change = worktree_of(self.controller.store.topic(self.name)), found.changes
        patch = "" if self.stat else change.patch
        cut = f"the patch is cut at {changes.MAX_PATCH_BYTES:,} bytes; git shows all of it"
        return Reply(
            [
                *change_lines(self.name, found, self.context.width),
                *["", Block(patch.replace("\r\n", "\n").rstrip("\n"))] * bool(patch),
            ],
            lambda: {
                "topic": self.name,
                "worktree": worktree and worktree._asdict(),
                **change_json(found),
                "patch": None if self.stat else patch,
            },
            notes=[*change_notes(found), *[cut] * bool(patch and not change.is_patch_whole)],
        )


class FinishResult(NamedTuple):
    """The review, unless only a removal was left to do, and the merge, unless it was a dry run."""

    review: TopicReview | None
    finished: Finished | None


class FinishTopic(RemovingCommand[FinishResult]):
    """Reviews a topic's work, merges it, and removes its worktree."""

    DETAILS = """\
With a terminal it asks first, unless you add --yes. On a conflict, or if the
target has uncommitted changes, nothing is changed."""

    commit: bool = option("first commit what is uncommitted")
    message: str | None = option("the message of that commit", flag="-m", metavar="TEXT")
    into: str = option("default: the branch that the worktree was made from", metavar="BRANCH")
    dry_run: bool = option("only show the review, and check that it would merge")

    def run(self) -> FinishResult:
        controller, name = self.controller, self.name
        if finishing.is_half_finished(controller, name) and not self.dry_run:
            return FinishResult(None, finishing.finish(*self.subject, into=self.into))
        with controller.auditing(name, "finish") if not self.dry_run else contextlib.nullcontext():
            plan = finishing.plan_finish(controller, name, self.into)
        review = changes.review_of(controller.root, controller.store.topic(name), plan.target)
        if not self.context.as_json:
            lines = [*change_lines(name, review, self.context.width), ""]
            self.context.show(Reply(lines, notes=change_notes(review)))
        if self.dry_run:
            return FinishResult(review, None)
        message = self.message if self.message is not None else "" if self.commit else None
        if self.caller.has_terminal and not self.yes:
            steps = [f"commit {counted(len(plan.uncommitted), 'file')}"] * bool(plan.uncommitted)
            steps += [f"merge into {plan.target}", *["remove the worktree"] * plan.removes]
            question = " and ".join(filter(None, [", ".join(steps[:-1]), steps[-1]]))
            self.ask(f"{question[0].upper()}{question[1:]}?")
            message = message or ""
        finished = finishing.finish(*self.subject, into=self.into, message=message, shown=plan)
        return FinishResult(review, finished)

    def reply(self, result: FinishResult) -> Reply:
        review, finished = result
        lines = ["it would merge without a conflict; nothing was changed"]
        if finished:
            lines = [f"merged {self.name} into {finished.target}, now at {finished.commit[:8]}"]
            if not finished.removed:
                lines.append("its worktree stays, as ktw did not make it")
            lines += removed_lines(finished.removed)
            lines += [f"work that was not merged is kept as {ref}" for ref in finished.refs]
        return Reply(
            lines,
            lambda: {
                "topic": self.name,
                **(change_json(review) if review else {}),
                "merged": finished and {"into": finished.target, "commit": finished.commit},
                **removed_json(finished.removed if finished else None),
                "refs": finished.refs if finished else [],
            },
            notes=change_notes(review) if review and self.context.as_json else [],
            text_notes=self._way_out(),
        )


class DiscardTopic(RemovingCommand[Removed]):
    """Removes a topic's worktree without merging, and keeps its work under a ref."""

    def run(self) -> Removed:
        return removal.discard(*self.subject)

    def reply(self, removed: Removed) -> Reply:
        lines = [*removed_lines(removed)]
        if removed.refs:
            lines += [f"the work is kept as {removed.refs[0]}; to get it back, run:"]
            lines += [f"  {removed.restore_command}"]
            lines += [f"staged or earlier work is kept as {ref}" for ref in removed.refs[1:]]
        return Reply(
            lines,
            lambda: {
                "topic": self.name,
                **removed_json(removed),
                "ref": next(iter(removed.refs), None),
                "refs": removed.refs,
                "restore": removed.restore_command if removed.refs else None,
            },
            text_notes=self._way_out(),
        )


class RemoveTopic(RemovingCommand[Removed | None]):
    """Forgets a topic's pin, folder and conversation."""

    DETAILS = "Its records, handoffs and audit log stay. A worktree with work in it is refused."

    confirm: bool = option("forget a pin without asking; --yes does too")

    def run(self) -> Removed | None:
        return self.confirming(partial(removal.remove, *self.subject), self.confirm or self.yes)

    def reply(self, removed: Removed | None) -> Reply:
        refs = removed.refs if removed else ()
        return Reply(
            [
                f"forgot {self.name}",
                *removed_lines(removed),
                *(f"earlier work is kept as {ref}" for ref in refs),
            ],
            lambda: {"topic": self.name, **removed_json(removed), "refs": refs},
            text_notes=self._way_out(),
        )
