"""What the `ktw profile` commands share: the project, the caller, and showing one topic."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from ...core.features.overview import completion
from ...core.features.profiles import going_live, wording
from ...core.features.profiles.checkouts import worktree_of
from ...core.features.profiles.controller import ProfileController
from ...core.features.profiles.permissions import Caller, check_not_managed, current_caller
from ...core.features.profiles.policy import TopicStatus
from ...core.model.labels import folded, topic_name
from ...core.system.errors import NeedsConfirmation, Refused
from ...core.system.text import counted
from ..arguments import option, positional
from ..command import Command
from ..reply import Reply

_Result = TypeVar("_Result")
_Value = TypeVar("_Value")

_ADVICE = {
    "asking": "the agent is busy; answer with `ktw profile switch-now`, `wait` or `cancel`",
    "dry-run": "`ktw profile switch-now` switches this session alone",
}


class ProfileCommand(Command[_Result]):
    """A command about the project's pins and sessions."""

    yes: bool = option("agree without a terminal, such as to change a pin")

    @cached_property
    def controller(self) -> ProfileController:
        return ProfileController(self.context.root)

    @cached_property
    def caller(self) -> Caller:
        return current_caller(has_terminal=self.context.can_ask, said_yes=self.yes)

    def ask(self, question: str) -> None:
        if not self.context.agrees(question):
            raise Refused("nothing was changed")

    def set_live(self, but: str = "") -> list[TopicStatus]:
        """First lists the sessions that it restarts, and asks, unless that is `but` alone.

        A script that asked to switch only `but` must agree to the others with `--yes`.
        """
        with self.controller.auditing("", "mode"):
            check_not_managed(self.caller)
        restarted = going_live.restarted(self.controller.overview())
        if others := [one for one in restarted if folded(one.topic.name) != folded(but)]:
            for one in restarted:
                self.context.note(
                    f"going live restarts {one.topic.name}: {going_live.restart_text(one)}"
                )
            if self.caller.has_terminal and not self.yes:
                self.ask("Go live?")
            elif but and not self.yes:
                more = counted(len(others), "other session")
                raise Refused(f"nothing was changed; add --yes to go live and restart {more}")
        going_live.go_live(self.controller, self.caller, restarted)
        return restarted


class TopicCommand(ProfileCommand[_Result]):
    """A command about one topic."""

    topic: str = positional(metavar="TOPIC", parse=topic_name, complete=completion.all_topics)

    @cached_property
    def name(self) -> str:
        return self.controller.resolve_topic(self.topic, self.context.folder)

    @property
    def subject(self) -> tuple[ProfileController, Caller, str]:
        """The first arguments of every core function that acts on a topic."""
        return self.controller, self.caller, self.name

    def confirming(self, act: Callable[..., _Value], confirmed: bool) -> _Value:
        """Calls `act(confirmed=...)`, and again if it needs a confirmation and gets one."""
        try:
            return act(confirmed=confirmed)
        except NeedsConfirmation as question:
            if not self.caller.has_terminal:
                raise Refused(f"{question}; add --confirm to do it anyway") from None
            self.ask(f"{question}. Do it anyway?")
            return act(confirmed=True)


class TopicResult(NamedTuple):
    """A topic after a command, with what the command has to tell."""

    status: TopicStatus
    is_orchestrated: bool
    notes: Sequence[str]


class TopicAction(TopicCommand[TopicResult]):
    """Does something to a topic, and then shows the topic."""

    WRITES = True

    notes: Sequence[str] = ()
    """Set by `act`."""

    def act(self) -> None:
        raise NotImplementedError

    def run(self) -> TopicResult:
        self.act()
        status, is_orchestrated = self.controller.status(self.name), self.controller.is_orchestrated
        is_stuck = status.step != "none" and not is_orchestrated
        notes = [*self.notes, status.settings.fault, wording.NO_ORCHESTRATOR * is_stuck]
        return TopicResult(status, is_orchestrated, [note for note in notes if note])

    def reply(self, result: TopicResult) -> Reply:
        return self.reply_with(result, (), {})

    def reply_with(
        self, result: TopicResult, facts: Sequence[wording.Fact], keys: Mapping[str, object]
    ) -> Reply:
        status, is_orchestrated, notes = result
        shown = [*wording.profile_facts(status.resolved), *wording.session_facts(status), *facts]
        return Reply(
            [status.topic.name, *(f"  {fact.label:<11}{fact.full_text}" for fact in shown)],
            lambda: {
                **status_json(status),
                **keys,
                "mode": status.mode,
                "orchestrator": is_orchestrated,
                "notes": [*status.resolved.notes, *notes],
            },
            notes=notes,
            text_notes=[_ADVICE[status.step]] if status.step in _ADVICE else [],
        )


def status_json(status: TopicStatus) -> dict[str, object]:
    topic, target, running = status.topic, status.resolved.target, None
    if (session := status.running) and status.seen:
        report = status.seen.report
        running = session.target.model_dump() | {
            "method": session.method,
            "session": session.launch,
            "conversation": report.conversation and report.conversation.id,
            "reported": {"model": report.model or None, "effort": report.effort or None},
        }
    proposal = topic.proposal and {
        "set": topic.proposal.change and topic.proposal.change.values.named,
        "switch_now": topic.proposal.change is None,
    }
    return {
        "topic": topic.name,
        "profile": target.profile,
        "origins": status.resolved.origins,
        "pin": topic.pin,
        "launch": target,
        "running": running,
        "worktree": (worktree := worktree_of(topic)) and worktree._asdict(),
        "state": status.state,
        "needs_you": status.needs_you,
        "unseen": status.is_unseen,
        "last_activity": status.active_at
        and datetime.fromtimestamp(status.active_at, UTC).isoformat(timespec="seconds"),
        "extracting": status.is_extracting,
        "detail": status.state_detail,
        "change": status.plan._asdict() | {"step": status.step},
        "protected": topic.is_protected,
        "operator": topic.operator,
        "proposal": proposal,
        "parked": topic.parked and {"pin": topic.parked.pin.named, "reason": topic.parked.reason},
        "problem": topic.notice and topic.notice.text,
        "unsent": topic.unsent
        and {"vendor": topic.unsent.vendor, "characters": topic.unsent.characters},
    }
