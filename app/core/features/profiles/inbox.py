"""A folder for proposals and refusals whose sender is sandboxed and cannot write the store."""

import contextlib
import os
import time
from pathlib import Path

from ...system import atomic
from ...system.errors import Invalid
from ...system.validation import validate_json
from .locations import ProfileLocations, make_runtime_folder
from .profile import FrozenModel
from .store.database import ProfileStore
from .store.tables import StoreWriter
from .stored_topic import AuditEvent, Proposal


class InboxMessage(FrozenModel):
    """An audit event, with the proposal that it is about if there is one."""

    topic: str
    event: AuditEvent
    proposal: Proposal | None = None


def post(locations: ProfileLocations, message: InboxMessage) -> None:
    make_runtime_folder()
    name = f"{time.time_ns()}-{os.getpid()}.json"
    atomic.write(os.path.join(locations.inbox, name), message.model_dump_json())


def deliver(message: InboxMessage, stored: StoreWriter) -> None:
    if message.proposal is None:
        stored.log(message.topic, message.event)
    elif (topic := stored.topic(message.topic)).proposal != message.proposal:
        stored.put(topic.replace(proposal=message.proposal, events=(message.event,)))


def collect(locations: ProfileLocations, store: ProfileStore) -> None:
    if not any(Path(locations.inbox).glob("*.json")):
        return
    with store.writing() as stored:
        paths = sorted(Path(locations.inbox).glob("*.json"))
        for path in paths:
            with contextlib.suppress(FileNotFoundError, Invalid):
                deliver(validate_json(InboxMessage, path.read_bytes()), stored)
    for path in paths:
        path.unlink(missing_ok=True)
