"""`ktw entry`: adding a record, confirming one, or changing its status."""

from typing import Any

from ...core.features.overview import completion
from ...core.features.records import resolve
from ...core.features.records.new_entry import NEW_STATUSES, NEW_TYPES, Draft, blank, plan_new
from ...core.features.records.plan import RecordPlan
from ...core.index.workspace import Workspace
from ...core.model.entry import EVIDENCE, STATUSES
from ...core.system.errors import BadInput, NotFound
from ...core.system.text import shorten
from ..arguments import option, positional
from ..command import UsageError
from .writing import RecordCommand, RecordResult

_MAX_LISTED = 10


class NewEntry(RecordCommand):
    """Adds a record to a topic file, from the arguments or from a commit, comment or note."""

    title: str | None = positional("the decision or constraint, in one line")
    topic: str | None = option(
        "the topic to file it under, existing or new", complete=completion.topics
    )
    origin: str | None = option(
        "draft it from a commit, a comment or a note; the other arguments override the draft",
        flag="--from",
        metavar="ID",
        complete=completion.commits,
    )
    reason: list[str] = option("why it is so; - reads standard input", stdin=str)
    text: list[str] = option("a longer description", stdin=str)
    rejected: list[str] = option(
        "an alternative, and why it was rejected; may be repeated", metavar="TEXT", stdin=str
    )
    source: str | None = option("where the reason comes from, such as an issue", metavar="TEXT")
    code: list[str] = option(
        "a file or symbol that it is about; may be repeated", metavar="PATH|SYMBOL"
    )
    type: str | None = option("default: decision", choices=NEW_TYPES)
    status: str | None = option("default: active", choices=NEW_STATUSES)
    evidence: str | None = option(
        "how sure the reason is (default: confirmed; unknown if open; inferred with --from)",
        choices=EVIDENCE,
    )

    def run(self) -> RecordResult:
        if self.origin is None and None in (self.title, self.topic):
            missing = "a title" if self.title is None else "--topic"
            raise UsageError(f"{missing} is required, unless --from ID drafts the entry")
        return super().run()

    def plan(self, workspace: Workspace) -> RecordPlan:
        if self.origin is None:
            return plan_new(workspace, self._filled(blank(self.status)))
        from ...core.features.records.drafts import draft_from, plan_found

        found = draft_from(workspace, self.origin)
        return plan_found(workspace, found, self._filled(found.draft))

    def _filled(self, draft: Draft) -> Draft:
        """A repeated --rejected is another alternative, and any other repeat another paragraph."""
        if self.rejected:
            draft = draft._replace(rejected=self.rejected[0], also_rejected=(*self.rejected[1:],))
        draft = draft._replace(
            reason="\n\n".join(self.reason or [draft.reason]),
            text="\n\n".join(self.text or [draft.text]),
            code=(*(self.code or draft.code),),
        )
        return _overridden(draft, self, "title", "topic", "source", "type", "status", "evidence")


class _OneRecord(RecordCommand):
    id: str = positional("the record's id", complete=completion.entries)


class ConfirmEntry(_OneRecord):
    """Marks a record as still right, so that it no longer needs review."""

    evidence: str = option(
        "inferred: the record is right, but its reason was worked out afterwards",
        choices=(resolve.CONFIRMED, resolve.INFERRED),
        default=resolve.CONFIRMED,
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        return resolve.plan_confirm(workspace, self.id, self.evidence)


class SetStatus(_OneRecord):
    """Changes a record's status."""

    status: str = positional("its new status", choices=STATUSES)
    reason: list[str] = option("for superseded: why nothing replaces it", stdin=str)

    def plan(self, workspace: Workspace) -> RecordPlan:
        return resolve.plan_status(workspace, self.id, self.status, "\n\n".join(self.reason))


class Supersede(_OneRecord):
    """Marks a record as superseded, and links it to the one that replaces it."""

    by: str = option(
        "the record that replaces it", required=True, metavar="ID", complete=completion.entries
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        return resolve.plan_supersede(workspace, self.id, self.by)


class RecordDeadEnd(RecordCommand):
    """Makes a record of an approach that a handoff ruled out."""

    handoff: str = positional("the handoff's id or path", complete=completion.handoffs)
    number: int | None = positional("which of its dead ends, counting from 1")
    topic: str | None = option("default: the handoff's topic", complete=completion.topics)
    title: str | None = option("default: made from the approach")
    evidence: str | None = option("default: inferred", choices=EVIDENCE)

    def plan(self, workspace: Workspace) -> RecordPlan:
        from ...core.features.records.dead_ends import dead_ends_of, plan_dead_end

        own = [one for one in dead_ends_of(workspace, self.handoff) if one.is_own]
        if not own:
            raise NotFound("this handoff rules nothing out; see `ktw handoff list` for others")
        number = 1 if self.number is None and len(own) == 1 else self.number
        if not number or number > len(own):
            listed = [f"{at} {shorten(one.draft.rejected, 50)}" for at, one in enumerate(own, 1)]
            shown = listed[:_MAX_LISTED] + ["…"] * (len(own) > _MAX_LISTED)
            raise BadInput(f"add the number of a dead end: {'; '.join(shown)}")
        chosen = own[number - 1]
        draft = _overridden(chosen.draft, self, "topic", "title", "evidence")
        return plan_dead_end(workspace, chosen._replace(draft=draft))


def _overridden(draft: Draft, command: RecordCommand, *names: str) -> Draft:
    given: dict[str, Any] = {name: getattr(command, name) for name in names}
    return draft._replace(**{name: value for name, value in given.items() if value is not None})
