"""Writing pins. Each call returns only once its change is on disk."""

import contextlib
import os
from collections.abc import Iterator

from ...system.errors import BadInput, NeedsConfirmation, NotFound, Refused
from . import authority, lifecycle
from .authority import Caller
from .desk import ProfileController
from .inbox import Letter
from .profile import Changed, PinChange, Profile, apply_change
from .records import AuditEvent, Proposal, TopicRecord
from .store import StoreWriter

COOLING_SECONDS = 600


@contextlib.contextmanager
def writing(
    desk: ProfileController, caller: Caller, name: str, action: str
) -> Iterator[tuple[StoreWriter, TopicRecord]]:
    with desk.auditing(name, action):
        authority.check_not_managed(caller)
        desk.collect()
        with desk.store.writing() as stored:
            yield stored, authority.admitted_to_write(stored.topic(name), caller)


def with_pin(
    topic: TopicRecord, pin: Profile, action: str, now: float, *, confirmed: bool
) -> TopicRecord:
    parked = topic.parked
    if parked and pin == parked.pin and now - parked.at < COOLING_SECONDS and not confirmed:
        raise NeedsConfirmation(f"this pin was parked moments ago: {parked.reason}")
    return lifecycle.repinned(topic, pin, now).noting(action, f"{topic.pin} → {pin}")


def changed(desk: ProfileController, topic: TopicRecord, change: PinChange) -> Changed:
    default = desk.settings(topic).usable().default_framework(topic.name)
    return apply_change(topic.pin, change, default)


def change_pin(
    desk: ProfileController,
    caller: Caller,
    name: str,
    change: PinChange,
    *,
    confirmed: bool = False,
    action: str = "set",
) -> list[str]:
    """Returns what it changed besides, to be announced."""
    with writing(desk, caller, name, action) as (stored, topic):
        return _change(desk, stored, topic, change, action, confirmed=confirmed)


def _change(
    desk: ProfileController,
    stored: StoreWriter,
    topic: TopicRecord,
    change: PinChange,
    action: str,
    *,
    confirmed: bool,
) -> list[str]:
    pin, notes = changed(desk, topic, change)
    now = desk.clock()
    if pin == topic.pin and not topic.parked:
        # Said again, it is still newer than an export from before.
        written_at = max(now, topic.written_at) if pin.named else topic.written_at
        stored.put(topic.having(written_at=written_at).noting(action, f"unchanged: {pin}"))
    else:
        stored.put(with_pin(topic, pin, action, now, confirmed=confirmed))
    return notes


def undo(desk: ProfileController, caller: Caller, name: str, *, confirmed: bool = False) -> None:
    with writing(desk, caller, name, "undo") as (stored, topic):
        if not topic.earlier_pins:
            raise NotFound(f"{topic.name} has no earlier pin")
        *earlier, pin = topic.earlier_pins
        undone = with_pin(topic, pin, "undo", desk.clock(), confirmed=confirmed)
        stored.put(undone.having(earlier_pins=tuple(earlier)))


def reapply(desk: ProfileController, caller: Caller, name: str, *, confirmed: bool = False) -> None:
    with writing(desk, caller, name, "reapply") as (stored, topic):
        if topic.parked is None:
            raise NotFound(f"{topic.name} has no parked pin")
        stored.put(with_pin(topic, topic.parked.pin, "reapply", desk.clock(), confirmed=confirmed))


def bind(desk: ProfileController, caller: Caller, name: str, *, take_over: bool = False) -> None:
    with desk.auditing(name, "bind"):
        authority.check_not_managed(caller)
        if take_over and not caller.has_terminal:
            raise Refused("taking a topic over needs a terminal")
        with desk.store.writing() as stored:
            topic = stored.topic(name)
            if not take_over:
                authority.check_operator(topic, caller)
            stored.put(authority.bound(topic, caller))


def propose(desk: ProfileController, caller: Caller, name: str, change: PinChange | None) -> None:
    """Anyone may. It replaces the topic's last proposal."""
    with desk.auditing(name, "propose"):
        if change is not None:
            changed(desk, desk.store.topic(name), change)
        source = "an agent" if caller.is_managed else authority.user_name(caller.user)
        proposal = Proposal(id=os.urandom(4).hex(), change=change, is_from_agent=caller.is_managed)
        event = AuditEvent("propose", f"{proposal}, by {source}")
        desk.send(Letter(topic=name, event=event, proposal=proposal))


def accept(
    desk: ProfileController,
    caller: Caller,
    name: str,
    proposal: Proposal,
    *,
    confirmed: bool = False,
) -> list[str]:
    """Only the very pin that the operator has read."""
    with writing(desk, caller, name, "confirm") as (stored, topic):
        if topic.proposal != proposal or proposal.change is None:
            raise BadInput("the proposal has changed; read it again")
        topic = topic.having(proposal=None)
        return _change(desk, stored, topic, proposal.change, "confirm", confirmed=confirmed)


def dismiss(desk: ProfileController, caller: Caller, name: str, proposal: Proposal) -> None:
    with desk.auditing(name, "dismiss"), desk.store.writing() as stored:
        authority.check_operator(topic := stored.topic(name), caller)
        if topic.proposal == proposal:
            stored.put(topic.having(proposal=None).noting("dismiss", str(proposal)))
