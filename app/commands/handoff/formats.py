"""What the handoff commands share: their base class, and a handoff as a line or as JSON."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from ...core.features.handoffs.chains import HandoffSummary
from ...core.features.handoffs.dead_ends import RuledOut
from ...core.features.handoffs.store import HandoffStore
from .. import formats
from ..command import Command
from ..reply import Reply

_Result = TypeVar("_Result")


class HandoffCommand(Command[_Result]):
    """A command that reads or writes the project's handoffs."""

    @cached_property
    def store(self) -> HandoffStore:
        return HandoffStore(self.context.workspace)

    def with_warnings(
        self,
        lines: Iterable[str],
        json: Callable[[], Mapping[str, object]],
        notes: Iterable[str] = (),
        code: int = 0,
    ) -> Reply:
        """A reply that also names each handoff, review or retraction that could not be read."""
        context, problems = self.context, self.store.problems
        return Reply(
            lines,
            lambda: {**json(), "root": context.root, "warnings": problems},
            notes=[*formats.warnings_of(context, problems), *notes],
            code=code,
        )

    def summary_line(self, one: HandoffSummary) -> str:
        parts = [part or "-" for part in (one.short_id, one.status, one.topic, one.created_at[:10])]
        return " · ".join([*parts, self.store.chains.review_state(one), one.title])

    def handoff_json(self, summary: HandoffSummary) -> dict[str, object]:
        handoff, chains = self.store.load(summary), self.store.chains
        return {
            "id": handoff.id,
            "topic": handoff.topic or None,
            "title": handoff.title,
            "status": handoff.status or None,
            "created_at": handoff.created_at or None,
            "path": handoff.path,
            "kind": "json" if handoff.markdown is None else "markdown",
            **handoff.origin,
            "previous": chains.earlier.get(handoff.id, []),
            "next": chains.later.get(handoff.id, []),
            "unresolved": chains.unresolved.get(handoff.id, []),
            "review": chains.review_state(summary),
            "reviews": chains.reviews.get(handoff.id, []),
            "retractions": list(self.store.retractions(summary).values()),
            "payload": handoff.payload,
        }


def dead_end_json(one: RuledOut) -> dict[str, object]:
    return {
        "approach": one.approach,
        "reason": one.reason,
        "handoff": one.handoff,
        "topic": one.topic or None,
        "number": one.number,
        "disputed": bool(one.disputed),
    }
