"""Withdrawing a dead end by a file of its own. The handoff stays as it was written."""

from typing import NamedTuple

from ...project import layout, team_files
from ...sources.handoffs.handoff import DeadEnd, Retraction
from ...sources.handoffs.stored import StoredRetraction, new_path, parse_retraction
from ...system.clock import now
from ...system.errors import BadInput
from ...system.git.state import user_name
from ...system.masking import Masker
from ...system.text import counted, encodable, shorten
from .chains import HandoffSummary
from .check import ruled_out_among, source_of
from .dead_ends import RuledOut
from .store import HandoffStore

_MAX_REASON = 100_000
_MAX_LISTED = 10


class Retracted(NamedTuple):
    """A retraction, with what its author should know."""

    retraction: Retraction
    is_new: bool
    notes: list[str]


def retract(store: HandoffStore, handoff: HandoffSummary, number: int, reason: str) -> Retracted:
    """`number` counts from 1. A dead end that is already retracted is left as it is."""
    if len(reason) > _MAX_REASON:
        raise BadInput(f"the reason is over {_MAX_REASON:,} characters; shorten it")
    if not reason.strip():
        raise BadInput("give a reason: say why this is no longer a dead end")
    approach = _numbered(store, handoff, number).approach
    if earlier := store.retractions(handoff).get(number):
        return Retracted(earlier, False, _still_ruled_out(store, approach))
    root, masker = store.workspace.project.root, Masker()
    stored = StoredRetraction(
        handoff=handoff.id,
        number=number,
        approach=masker.text(approach, "the approach"),
        reason=masker.text(encodable(reason), "the reason").strip(),
        author=user_name(root),
        created_at=now(),
    )
    team_files.write(root, new_path(layout.RETRACTION_STORE, stored.created_at), stored.text())
    store.workspace.refresh()
    notes = [*masker.notes(), *_still_ruled_out(store, approach)]
    return Retracted(parse_retraction(stored.text()), True, notes)


def _numbered(store: HandoffStore, handoff: HandoffSummary, number: int) -> DeadEnd:
    dead_ends = store.load(handoff).dead_ends
    if not dead_ends:
        raise BadInput(f"handoff {handoff.short_id} rules nothing out, so nothing is retracted")
    if not 1 <= number <= len(dead_ends):
        listed = [
            f"{at} {shorten(' '.join(one.approach.split()), 50)}"
            for at, one in enumerate(dead_ends[:_MAX_LISTED], 1)
        ] + ["…"] * (len(dead_ends) > _MAX_LISTED)
        has = counted(len(dead_ends), "dead end")
        raise BadInput(f"the handoff has {has}; give the number of one: {'; '.join(listed)}")
    return dead_ends[number - 1]


def _still_ruled_out(store: HandoffStore, approach: str) -> list[str]:
    return [
        f"{source_of(one)} also rules it out; to withdraw that too, "
        + (
            f"run `ktw handoff retract {one.short_id} {one.number} --reason TEXT`"
            if isinstance(one, RuledOut)
            else "edit or supersede the entry"
        )
        for one in ruled_out_among(store, approach)[:_MAX_LISTED]
    ]
