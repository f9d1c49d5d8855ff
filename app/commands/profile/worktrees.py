"""The `ktw profile` commands about a topic's work: diff, finish, discard and remove."""

import contextlib
import shlex
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...core.features.profiles.worktrees import changes, finishing, removal
from ...core.features.profiles.worktrees.changes import ChangedFile, TopicReview
from ...core.features.profiles.worktrees.checkouts import worktree_of
from ...core.features.profiles.worktrees.finishing import Finished
from ...core.features.profiles.worktrees.removal import Removed
from ...core.features.review import wording
from ...core.features.review.text import review_lines
from ...core.system.text import counted
from ..arguments import option
from ..reply import Block, Line, Reply
from ..review_reply import review_json
from .base import TopicCommand

_MAX_LISTED = 200
_MAX_KEPT_NAMES = 5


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
                *_review_lines(self.name, found, self.context.width),
                *["", Block(patch.rstrip("\n"))] * bool(patch),
            ],
            lambda: {
                "topic": self.name,
                "worktree": worktree and worktree._asdict(),
                **_review_json(found),
                "patch": None if self.stat else patch,
            },
            notes=[*_review_notes(found), *[cut] * bool(patch and not change.is_patch_whole)],
        )


class FinishResult(NamedTuple):
    """The review, unless only a removal was left to do, and the merge, unless it was a dry run."""

    review: TopicReview | None
    finished: Finished | None


class FinishTopic(TopicCommand[FinishResult]):
    """Reviews a topic's work, merges it, and removes its worktree."""

    WRITES = True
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
            lines = [*_review_lines(name, review, self.context.width), ""]
            self.context.show(Reply(lines, notes=_review_notes(review)))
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
            lines += _removed_lines(finished.removed)
            lines += [f"work that was not merged is kept as {ref}" for ref in finished.refs]
        return Reply(
            lines,
            lambda: {
                "topic": self.name,
                **(_review_json(review) if review else {}),
                "merged": finished and {"into": finished.target, "commit": finished.commit},
                **_removed_json(finished.removed if finished else None),
                "refs": finished.refs if finished else [],
            },
            notes=_review_notes(review) if review and self.context.as_json else [],
        )


class DiscardTopic(TopicCommand[Removed]):
    """Removes a topic's worktree without merging, and keeps its work under a ref."""

    WRITES = True

    def run(self) -> Removed:
        return removal.discard(*self.subject)

    def reply(self, removed: Removed) -> Reply:
        lines = [*_removed_lines(removed)]
        if removed.refs:
            lines += [f"the work is kept as {removed.refs[0]}; to get it back, run:"]
            lines += [f"  {removed.restore_command}"]
            lines += [f"staged or earlier work is kept as {ref}" for ref in removed.refs[1:]]
        return Reply(
            lines,
            lambda: {
                "topic": self.name,
                **_removed_json(removed),
                "ref": next(iter(removed.refs), None),
                "refs": removed.refs,
                "restore": removed.restore_command if removed.refs else None,
            },
        )


class RemoveTopic(TopicCommand[Removed | None]):
    """Forgets a topic's pin, folder and conversation."""

    WRITES = True
    DETAILS = "Its records, handoffs and audit log stay. A worktree with work in it is refused."

    confirm: bool = option("forget a pin without asking; --yes does too")

    def run(self) -> Removed | None:
        return self.confirming(partial(removal.remove, *self.subject), self.confirm or self.yes)

    def reply(self, removed: Removed | None) -> Reply:
        refs = removed.refs if removed else ()
        return Reply(
            [
                f"forgot {self.name}",
                *_removed_lines(removed),
                *(f"earlier work is kept as {ref}" for ref in refs),
            ],
            lambda: {"topic": self.name, **_removed_json(removed), "refs": refs},
        )


def _review_lines(name: str, found: TopicReview, width: int) -> Iterator[Line]:
    change = found.changes
    scope = f"not in {change.target}" if change.target else f"since {change.base[:8]}"
    if not (change.files or change.commits):
        yield f"{name} has no changes {scope}"
        return
    sizes = f"{counted(len(change.files), 'file')} ({change.lines})"
    yield [(name, "title"), (f": {sizes} and {counted(len(change.commits), 'commit')} {scope}", "")]
    for commit, subject in change.commits[-_MAX_LISTED:]:
        yield [(f"  {commit[:8]} ", "id"), (subject, "")]
    yield from map(_file_line, change.files[:_MAX_LISTED])
    if more := len(change.files[_MAX_LISTED:]):
        yield [(f"  and {counted(more, 'more file')}", "muted")]
    if found.review:
        yield ""
        yield from [*review_lines(found.review, str, width)] or [[(wording.CLEAN, "")]]


def _file_line(file: ChangedFile) -> Line:
    path = f"{file.old_path} → {file.path}" if file.old_path else file.path
    uncommitted = (" · uncommitted" * (not file.is_committed), "warn")
    return [(f"  {path}", ""), (f" · {file.lines or 'binary'}", "muted"), uncommitted]


def _review_notes(found: TopicReview) -> list[str]:
    if found.fault:
        return [f"the reasons could not be looked up: {found.fault}"]
    if not (review := found.review):
        return []
    base, folder = found.changes.base[:12], shlex.quote(found.changes.folder)
    listing = f"to list them, run `ktw why --diff {base} --all -C {folder}`"
    return [*review.hints, *[f"{wording.others(review)}; {listing}"] * bool(review.others)]


def _review_json(found: TopicReview) -> dict[str, object]:
    change = found.changes
    return {
        "target": change.target or None,
        "base": change.base,
        **change.lines._asdict(),
        "commits": [{"id": commit, "subject": subject} for commit, subject in change.commits],
        "files": [
            {
                "path": one.path,
                "old_path": one.old_path,
                "added": one.lines and one.lines.added,
                "removed": one.lines and one.lines.removed,
                "committed": one.is_committed,
            }
            for one in change.files
        ],
        "review": found.review and review_json(found.review),
    }


def _removed_lines(removed: Removed | None) -> Iterator[str]:
    if removed:
        yield f"removed the worktree {removed.path}"
        if removed.kept_folder:
            names = removed.kept_names[:_MAX_KEPT_NAMES] + ["…"] * bool(
                removed.kept_names[_MAX_KEPT_NAMES:]
            )
            yield f"what git does not track ({', '.join(names)}) is kept in {removed.kept_folder}"


def _removed_json(removed: Removed | None) -> dict[str, object]:
    return {
        "removed_worktree": removed and {"path": removed.path, "branch": removed.branch},
        "kept_folder": removed and removed.kept_folder,
    }
