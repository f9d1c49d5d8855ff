"""`ktw profile`: what its commands share, and how they print a topic."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ..core.features.profiles import readout
from ..core.features.profiles.authority import Caller, current_caller
from ..core.features.profiles.desk import ProfileController
from ..core.features.profiles.policy import TopicStatus
from ..core.features.profiles.readout import Fact
from ..core.features.profiles.store import Entry
from ..core.model.labels import topic_name
from ..core.project.project import load_project
from ..core.system.errors import NeedsConfirmation, Refused
from ..core.system.text import printable
from . import output
from .arguments import Parser

_T = TypeVar("_T")


class Call:
    """One command's options, with the project and the caller that they lead to."""

    def __init__(
        self, parser: Parser, arguments: list[str], *, topic: bool = True, words: str = ""
    ) -> None:
        if topic:
            parser.add_argument("topic", metavar="TOPIC", type=topic_name)
        if words:
            parser.add_argument("words", metavar=words, nargs="*")
        parser.add_argument("--yes", action="store_true", help="needed to write without a terminal")
        self.options: Namespace = parser.parse_intermixed_args(arguments)
        self.desk = ProfileController(load_project(self.options.folder).root)
        if name := getattr(self.options, "topic", None):
            self.options.topic = self.desk.topic_meant(name, self.options.folder)
        self.caller: Caller = current_caller(said_yes=self.options.yes)

    @property
    def topic(self) -> str:
        return str(self.options.topic)

    def confirming(self, act: Callable[[bool], _T]) -> _T:
        """`act` takes whether it is confirmed."""
        try:
            return act(self.options.confirm)
        except NeedsConfirmation as question:
            if not self.caller.has_terminal:
                raise Refused(f"{question}; add --confirm to do it anyway") from None
            self.ask(f"{question}. Do it anyway?")
            return act(True)

    def ask(self, question: str) -> None:
        if not output.agrees(question):
            raise Refused("nothing was changed")

    def show(self, notes: Sequence[str] = (), *, is_write: bool = False) -> int:
        status, is_orchestrated = self.desk.status(self.topic), self.desk.is_orchestrated
        if status.settings.fault:
            notes = [*notes, status.settings.fault]
        if (is_write or status.step != "none") and not is_orchestrated:
            notes = [*notes, readout.NO_ORCHESTRATOR]
        if self.options.json:
            with self.desk.store.reading() as stored:
                around = {"mode": stored.mode, "orchestrator": is_orchestrated}
            notes_too = {"notes": [*status.resolved.notes, *notes]}
            output.document(status_json(status) | around | notes_too)
        else:
            facts = [*readout.profile_facts(status.resolved), *readout.session_facts(status)]
            output.lines([printable(status.topic.name), *_fact_lines(facts)])
        for note in notes:
            output.note(note)
        return 0


def add_confirm(parser: Parser, what: str) -> None:
    parser.add_argument("--confirm", action="store_true", help=f"without asking, {what}")


def _fact_lines(facts: Iterable[Fact]) -> Iterable[str]:
    for label, text, remark, _ in facts:
        yield printable(f"  {label:<11}{text}{f'  ({remark})' if remark else ''}")


def status_line(status: TopicStatus) -> str:
    topic = status.topic
    parts = [
        topic.name,
        str(topic.pin),
        status.state + ", protected" * topic.is_protected,
        f"runs {topic.session.target}" if topic.session and status.is_running else "",
        f"{status.resolved.target} {status.step_text}" * (status.step != "none"),
        "a proposal waits" * bool(topic.proposal),
        f"parked: {topic.parked.pin}" if topic.parked else "",
    ]
    return printable(" · ".join(filter(None, parts)))


def status_json(status: TopicStatus) -> dict[str, object]:
    topic, target = status.topic, status.resolved.target
    session = topic.session if status.is_running else None
    running = None
    if session and status.seen:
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
        "profile": target.profile.model_dump(),
        "origins": status.resolved.origins,
        "pin": topic.pin.model_dump(),
        "launch": target.model_dump(),
        "running": running,
        "state": status.state,
        "detail": status.state_detail,
        "change": status.verdict._asdict() | {"step": status.step},
        "protected": topic.is_protected,
        "operator": topic.operator,
        "proposal": proposal,
        "parked": topic.parked and {"pin": topic.parked.pin.named, "reason": topic.parked.reason},
        "problem": topic.notice and topic.notice.text,
        "unsent": topic.unsent
        and {"vendor": topic.unsent.vendor, "characters": topic.unsent.characters},
    }


def audit_line(entry: Entry) -> str:
    action = entry.action + " refused" * entry.refused
    return printable(
        " · ".join(filter(None, [f"{entry.at[:19]}Z", entry.topic, action, entry.detail]))
    )
