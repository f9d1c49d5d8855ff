"""Changing pins. Each call returns only once its change is on disk."""

import contextlib
import os
from collections.abc import Iterator

from ...system.errors import BadInput, NeedsConfirmation, NotFound, Refused
from . import lifecycle, permissions
from .controller import ProfileController
from .inbox import InboxMessage
from .permissions import Caller
from .profile import ChangedPin, PinChange, Profile, apply_change
from .store.tables import StoreWriter
from .stored_topic import AuditEvent, Proposal, StoredTopic

_RECENT_FAILURE_SECONDS = 600


@contextlib.contextmanager
def writing(
    controller: ProfileController, caller: Caller, name: str, action: str
) -> Iterator[tuple[StoreWriter, StoredTopic]]:
    """A transaction on a topic, for a caller who may change its pin."""
    with controller.user_only(caller, name, action):
        controller.collect()
        with controller.store.writing() as stored:
            yield stored, permissions.check_may_write(stored.topic(name), caller)


def with_pin(
    topic: StoredTopic, pin: Profile, action: str, now: float, *, confirmed: bool
) -> StoredTopic:
    parked = topic.parked
    if parked and pin == parked.pin and now - parked.at < _RECENT_FAILURE_SECONDS and not confirmed:
        raise NeedsConfirmation(
            f"this pin was just set aside because it kept failing: {parked.reason}"
        )
    return lifecycle.with_new_pin(topic, pin, now).logged(action, f"{topic.pin.text} → {pin.text}")


def changed(controller: ProfileController, topic: StoredTopic, change: PinChange) -> ChangedPin:
    default = controller.settings(topic).usable().default_framework(topic.name)
    return apply_change(topic.pin, change, default)


def change_pin(
    controller: ProfileController,
    caller: Caller,
    name: str,
    change: PinChange,
    *,
    confirmed: bool = False,
    action: str = "set",
    proposal: Proposal | None = None,
) -> list[str]:
    """Returns notes on what else it changed. `proposal` is the one that this change accepts."""
    with writing(controller, caller, name, action) as (stored, topic):
        if proposal and topic.proposal != proposal:
            raise BadInput("the proposal has changed; read it again")
        topic = topic.replace(proposal=None) if proposal else topic
        (pin, notes), now = changed(controller, topic, change), controller.clock()
        if pin == topic.pin and not topic.parked:
            # Setting the same pin again still makes it newer than an earlier export.
            topic = topic.replace(written_at=max(now, topic.written_at)) if pin.named else topic
            stored.put(topic.logged(action, f"unchanged: {pin.text}"))
        else:
            stored.put(with_pin(topic, pin, action, now, confirmed=confirmed))
        return notes


def undo(
    controller: ProfileController, caller: Caller, name: str, *, confirmed: bool = False
) -> None:
    with writing(controller, caller, name, "undo") as (stored, topic):
        if not topic.earlier_pins:
            raise NotFound(f"{topic.name} has no earlier pin")
        *earlier, pin = topic.earlier_pins
        undone = with_pin(topic, pin, "undo", controller.clock(), confirmed=confirmed)
        stored.put(undone.replace(earlier_pins=tuple(earlier)))


def reapply(
    controller: ProfileController, caller: Caller, name: str, *, confirmed: bool = False
) -> None:
    with writing(controller, caller, name, "reapply") as (stored, topic):
        if topic.parked is None:
            raise NotFound(f"{topic.name} has no pin that was set aside for failing")
        pin = topic.parked.pin
        stored.put(with_pin(topic, pin, "reapply", controller.clock(), confirmed=confirmed))


def bind(
    controller: ProfileController, caller: Caller, name: str, *, take_over: bool = False
) -> None:
    with controller.user_only(caller, name, "bind"):
        if take_over and not caller.has_terminal:
            raise Refused("taking a topic over needs a terminal")
        with controller.store.writing() as stored:
            topic = stored.topic(name)
            if not take_over:
                permissions.check_operator(topic, caller)
            stored.put(permissions.with_operator(topic, caller))


def propose(
    controller: ProfileController, caller: Caller, name: str, change: PinChange | None
) -> Proposal:
    """Anyone may propose. It replaces the topic's last proposal."""
    with controller.auditing(name, "propose"):
        if change is not None:
            changed(controller, controller.store.topic(name), change)
        source = "an agent" if caller.is_managed else permissions.user_name(caller.user)
        proposal = Proposal(id=os.urandom(4).hex(), change=change, is_from_agent=caller.is_managed)
        event = AuditEvent("propose", f"{proposal.text}, by {source}")
        controller.send(InboxMessage(topic=name, event=event, proposal=proposal))
        return proposal


def proposal_of(controller: ProfileController, name: str) -> Proposal:
    controller.collect()
    if proposal := controller.store.topic(name).proposal:
        return proposal
    raise NotFound(f"{name} has no proposal")


def dismiss(controller: ProfileController, caller: Caller, name: str, proposal: Proposal) -> None:
    with controller.editing(caller, name, "dismiss") as (stored, topic):
        if topic.proposal == proposal:
            stored.put(topic.replace(proposal=None).logged("dismiss", proposal.text))
