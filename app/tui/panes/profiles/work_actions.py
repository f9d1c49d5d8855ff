"""Reviewing, finishing, discarding and removing a topic. What changes anything asks first."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.widget import Widget

from ....commands.profile.worktree_replies import removed_lines
from ....core.features.profiles.checkouts import FolderGone, worktree_of
from ....core.features.profiles.stored_topic import StoredTopic
from ....core.features.profiles.wording import Fact
from ....core.features.profiles.worktrees import changes, finishing, removal
from ....core.features.profiles.worktrees.changes import TopicChanges
from ....core.features.profiles.worktrees.finishing import Finished
from ....core.features.profiles.worktrees.removal import Removed
from ....core.features.review import wording as review_wording
from ....core.system.errors import NotFound
from ....core.system.text import counted
from ...common import toasts
from ...common.places import review_place
from ...monitors.profiles import ProfileMonitor
from ..pane import Go
from .dialogs import ActionRunner, Choices

_T = TypeVar("_T")
_Question = tuple[str, list[Fact], Choices]
_CANCEL = {"Change nothing": None}


class WorkActions:
    """The actions on one topic's work, as it was when the key was pressed."""

    def __init__(self, pane: Widget, monitor: ProfileMonitor, topic: StoredTopic) -> None:
        self._pane, self._monitor, self._topic = pane, monitor, topic
        self._controller, self._name = monitor.controller, topic.name
        self._runner = ActionRunner(pane.app, monitor)
        self._subject = self._controller, self._runner.caller, topic.name

    def review(self) -> None:
        def show(found: TopicChanges) -> None:
            self._pane.post_message(Go(review_place(found.base, found.folder)))

        self._then(partial(changes.changes_of, self._controller.root, self._topic), show)

    def finish(self) -> None:
        self._then(self._finish_question, self._ask)

    def discard(self) -> None:
        self._then(self._discard_question, self._ask)

    def remove(self) -> None:
        self._then(self._remove_question, self._ask)

    def _finish_question(self) -> _Question:
        title, work = f"Finish {self._name}?", partial(finishing.finish, *self._subject, message="")
        if finishing.is_half_finished(self._controller, self._name):
            facts = [Fact("", "Its work is merged. What is left of its worktree is removed.")]
            return title, facts, {**_CANCEL, "Finish": partial(self._then, work, self._finished)}
        plan = finishing.plan_finish(self._controller, self._name)
        found = changes.review_of(self._controller.root, self._topic, plan.target)
        facts = [Fact("merges", f"{_size(found.changes)} into {plan.target}")]
        if plan.uncommitted:
            left = counted(len(plan.uncommitted), "uncommitted file")
            facts.insert(0, Fact("commits", f'{left}, as "Finish {self._name}"', tone="warn"))
        facts.append(Fact("removes" if plan.removes else "keeps", f"the worktree {plan.top}"))
        if found.review:
            facts.append(Fact("reasons", review_wording.summary(found.review)))
        elif found.fault:
            facts.append(Fact("reasons", "could not be looked up", found.fault, "warn"))
        agree = partial(self._then, partial(work, shown=plan), self._finished)
        return title, facts, {**_CANCEL, f"Merge into {plan.target}": agree}

    def _discard_question(self) -> _Question:
        removal.check_stopped(self._controller, self._name)
        if not ((own := removal.own_worktree(self._topic)) and (tree := worktree_of(self._topic))):
            raise NotFound(f"{self._name} has no worktree that ktw made, so nothing is discarded")
        try:
            work = _size(changes.changes_of(self._controller.root, self._topic))
        except FolderGone:
            work = "what was committed"
        facts = [
            Fact("removes", f"the worktree {tree.path}, and the branch {own.branch}"),
            Fact("keeps", f"{work} under a git ref, unmerged", "you are told how to get it back"),
        ]
        agree = partial(self._then, partial(removal.discard, *self._subject), self._discarded)
        return f"Discard the work of {self._name}?", facts, {**_CANCEL, "Discard": agree}

    def _remove_question(self) -> _Question:
        removal.check_stored(self._controller, self._name)
        removal.check_stopped(self._controller, self._name)
        removal.check_forgettable(self._controller, topic := self._topic)
        pin = f"its pin ({topic.pin.text}), " * bool(topic.pin.named)
        facts = [Fact("forgets", f"{pin}its folder and the conversation to resume")]
        if removal.own_worktree(topic) and (tree := worktree_of(topic)):
            facts.append(Fact("removes", f"the worktree {tree.path}", "it has no work in it"))
        facts.append(Fact("keeps", "its records, handoffs, history and token counts"))
        work = partial(removal.remove, *self._subject, confirmed=True)
        agree = partial(self._then, work, partial(self._report, f"Forgot {self._name}"))
        return f"Forget {self._name}?", facts, {**_CANCEL, "Forget it": agree}

    def _finished(self, done: Finished) -> None:
        kept = [Fact("", f"Work that was not merged is kept as {ref}") for ref in done.refs]
        self._report(f"Merged {self._name} into {done.target}", done.removed, *kept)

    def _discarded(self, removed: Removed) -> None:
        kept = [Fact("kept as", ref) for ref in removed.refs]
        back = [Fact("to restore", removed.restore_command)] if removed.refs else []
        self._report(f"Discarded the work of {self._name}", removed, *kept, *back)

    def _report(self, title: str, removed: Removed | None, *facts: Fact) -> None:
        """Where something is kept must not vanish with a toast."""
        if facts or (removed and removed.kept_folder):
            lines = [Fact("", line) for line in removed_lines(removed)]
            self._runner.ask(title, [*lines, *facts], {"Close": None})
        else:
            toasts.tell(self._runner.app, f"{title}.")

    def _ask(self, question: _Question) -> None:
        self._runner.ask(*question)

    def _then(self, work: Callable[[], _T], done: Callable[[_T], None]) -> None:
        """Runs it off the UI thread, and passes on its result or shows its refusal."""

        async def job() -> None:
            results: list[_T] = []
            if refusal := await self._monitor.perform(lambda: results.append(work())):
                self._runner.tell(str(refusal))
            else:
                done(results[0])

        self._runner.app.run_worker(job(), group="profiles", exit_on_error=False)


def _size(found: TopicChanges) -> str:
    return f"{counted(len(found.files), 'file')} ({found.lines})"
