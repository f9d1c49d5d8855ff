"""`ktw entry`: confirming a record, changing its status, linking it, and giving it an Id."""

from ...core.features.overview import completion
from ...core.features.records import resolve
from ...core.features.records.entry_ids import plan_ids
from ...core.features.records.plan import RecordPlan
from ...core.features.records.stale_edits import plan_fix
from ...core.index.workspace import Workspace
from ...core.model.entry import EVIDENCE, STATUSES
from ...core.system.errors import BadInput, NotFound
from ...core.system.text import shorten
from ..arguments import option, positional
from .new_entry import overridden
from .writing import RecordCommand

_MAX_LISTED = 10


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


class FixEntry(_OneRecord):
    """Writes the new names of renamed files and symbols into a stale record."""

    def plan(self, workspace: Workspace) -> RecordPlan:
        return plan_fix(workspace, self.id)


class SetStatus(_OneRecord):
    """Changes a record's status."""

    status: str = positional("its new status", choices=STATUSES)
    reason: list[str] = option(
        "why; for superseded, why nothing replaces it. Repeat it for another paragraph",
        metavar="TEXT",
        stdin=str,
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        return resolve.plan_status(workspace, self.id, self.status, "\n\n".join(self.reason))


class Supersede(_OneRecord):
    """Marks a record as superseded, and links it to the one that replaces it."""

    by: str = option(
        "the record that replaces it", required=True, metavar="ID", complete=completion.entries
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        return resolve.plan_supersede(workspace, self.id, self.by)


class LinkEntry(_OneRecord):
    """Links a record to others that it builds on or belongs with."""

    see: list[str] = option(
        "a related record; may be repeated",
        required=True,
        metavar="ID",
        complete=completion.entries,
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        return resolve.plan_link(workspace, self.id, self.see)


class GiveIds(RecordCommand):
    """Gives an Id to every entry that has none of its own."""

    NEXT_STEP = "their short ids and the links to them stay valid"

    def plan(self, workspace: Workspace) -> RecordPlan:
        return plan_ids(workspace)


class RecordDeadEnd(RecordCommand):
    """Makes a record of an approach that a handoff ruled out."""

    handoff: str = positional("the handoff's id or path", complete=completion.handoffs)
    number: int | None = positional("which of its dead ends, counting from 1")
    topic: str | None = option("default: the handoff's topic", complete=completion.topics)
    title: str | None = option("default: made from the approach")
    evidence: str | None = option("default: inferred", choices=EVIDENCE)

    def plan(self, workspace: Workspace) -> RecordPlan:
        from ...core.features.records.dead_ends import dead_ends_of, plan_dead_end

        own = {one.number: one for one in dead_ends_of(workspace, self.handoff) if one.is_own}
        if not own:
            raise NotFound(
                "this handoff rules nothing out that is not retracted; "
                "see `ktw handoff list` for others"
            )
        number = min(own) if self.number is None and len(own) == 1 else self.number
        if not (chosen := own.get(number or 0)):
            listed = [f"{at} {shorten(one.draft.rejected, 50)}" for at, one in own.items()]
            shown = listed[:_MAX_LISTED] + ["…"] * (len(own) > _MAX_LISTED)
            raise BadInput(f"add the number of a dead end that still holds: {'; '.join(shown)}")
        draft = overridden(chosen.draft, self, "topic", "title", "evidence")
        return plan_dead_end(workspace, chosen._replace(draft=draft))
