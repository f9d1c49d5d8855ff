"""`ktw handoff add`, `review` and `retract`."""

import json
from collections.abc import Sequence
from typing import Any, TypeVar

from ...core.agents.environment import calling_session
from ...core.features.handoffs import writing
from ...core.features.handoffs.retracting import Retracted, retract
from ...core.features.handoffs.writing import HandoffLabels, WrittenHandoff
from ...core.features.overview import completion
from ...core.project.project import NO_PROJECT, is_project
from ...core.sources.handoffs.handoff import APPROVED, NEEDS_CHANGES, Review
from ...core.system import payloads
from ..arguments import FILES, one_of, option, positional, without_flag
from ..command import Tool
from ..context import file_label
from ..reply import Reply
from .formats import HandoffCommand

_Result = TypeVar("_Result")


class WritingCommand(HandoffCommand[_Result]):
    """A command that writes a new handoff."""

    WRITES = True

    topic: str = option(
        "the topic: a topic file's name, or any other short name",
        required=True,
        complete=completion.all_topics,
    )
    session: str | None = option("the id of the agent's session", metavar="ID")
    task: str | None = option("the task, such as an issue's number", metavar="ID")
    after: str | None = option(
        "the handoff that this one follows (default: the topic's latest)",
        metavar="ID",
        complete=completion.handoffs,
    )

    def labels(self, default_session: str | None) -> HandoffLabels:
        return HandoffLabels(self.topic, self.session or default_session, self.task, self.after)

    def written_reply(self, written: WrittenHandoff, notes: Sequence[str] = ()) -> Reply:
        if not is_project(root := self.context.root):
            notes = [*notes, f"{root} {NO_PROJECT}, so the handoff is found only from that folder"]
        self.store.workspace.refresh()
        summary = self.store.named(written.id)
        return self.with_warnings(
            [self.summary_line(summary)],
            lambda: self.handoff_json(summary) | {"notes": [*notes, *written.warnings]},
            [*notes, *(f"warning: {warning}" for warning in written.warnings)],
        )


class AddHandoff(WritingCommand[WrittenHandoff]):
    """Writes a handoff that is given as a file, or by an agent as an object."""

    DETAILS = "`ktw contract` lists the fields that a handoff must have."
    TOOL = Tool(
        "Record a handoff. payload: status (done|blocked|partial), goal, current_state, "
        "next_step, ruled_out [{approach, reason}], and any fields the project adds.",
        ("topic", "payload", "task"),
        required=["payload"],
    )

    file: str = positional(
        "the handoff as JSON or YAML, or - for standard input", metavar="FILE", complete=FILES
    )
    payload: dict[str, Any] | None = without_flag()

    def run(self) -> WrittenHandoff:
        if self.payload is None:
            text = self.context.read_file(self.file, payloads.MAX_BYTES)
            payload = payloads.parse_object(text, file_label(self.file))
            session = calling_session()
        else:
            payload, session = payloads.parse_object(json.dumps(self.payload), "payload"), None
        return writing.write_handoff(self.store, payload, self.labels(session))

    def reply(self, written: WrittenHandoff) -> Reply:
        return self.written_reply(written)


class ReviewHandoff(HandoffCommand[tuple[Review, list[str]]]):
    """Stores a review of a handoff. The result also says which secrets were masked."""

    WRITES = True

    id: str = positional("the handoff's id", metavar="ID", complete=completion.handoffs)
    verdict: str = one_of(
        {"approve": "approve the handoff", NEEDS_CHANGES: "request changes to it"}, required=True
    )
    note: str = option("a comment, or - for standard input", metavar="TEXT", stdin=str)

    def run(self) -> tuple[Review, list[str]]:
        verdict = APPROVED if self.verdict == "approve" else NEEDS_CHANGES
        return writing.write_review(
            self.context.root, self.store.named(self.id), verdict, self.note
        )

    def reply(self, result: tuple[Review, list[str]]) -> Reply:
        review, notes = result
        self.store.workspace.refresh()
        line = self.summary_line(self.store.named(review.handoff))
        return self.with_warnings([line], lambda: review._asdict() | {"notes": notes}, notes)


class RetractDeadEnd(HandoffCommand[Retracted]):
    """Withdraws one of a handoff's dead ends."""

    WRITES = True
    DETAILS = "The handoff stays as written. `ktw handoff show ID` numbers its dead ends."

    id: str = positional("the handoff's id", metavar="ID", complete=completion.handoffs)
    number: int = positional("which of its dead ends, counting from 1", metavar="N")
    reason: str = option(
        "why it no longer holds, or - for standard input", metavar="TEXT", stdin=str, required=True
    )

    def run(self) -> Retracted:
        return retract(self.store, self.store.named(self.id), self.number, self.reason)

    def reply(self, result: Retracted) -> Reply:
        one, is_new, notes = result
        line = f"{'retracted' if is_new else 'already retracted'}: {one.approach} — {one.reason}"
        return self.with_warnings([line], lambda: one._asdict() | {"notes": notes}, notes)
