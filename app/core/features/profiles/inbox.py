"""Proposals and refusals that wait for the store, because a sandbox kept their sender out of it."""

import contextlib
import os
import time
from pathlib import Path

from ...system import atomic
from ...system.errors import Invalid
from ...system.validation import validate_json
from .locations import Locations, make_runtime_folder
from .profile import FrozenModel
from .records import AuditEvent, Proposal
from .store import ProfileStore, StoreWriter


class Letter(FrozenModel):
    topic: str
    event: AuditEvent
    proposal: Proposal | None = None


def post(locations: Locations, letter: Letter) -> None:
    make_runtime_folder()
    name = f"{time.time_ns()}-{os.getpid()}.json"
    atomic.write(os.path.join(locations.inbox, name), letter.model_dump_json())


def deliver(letter: Letter, stored: StoreWriter) -> None:
    if letter.proposal is None:
        stored.log(letter.topic, letter.event)
    elif (topic := stored.topic(letter.topic)).proposal != letter.proposal:
        stored.put(topic.having(proposal=letter.proposal, events=(letter.event,)))


def collect(locations: Locations, store: ProfileStore) -> None:
    if not any(Path(locations.inbox).glob("*.json")):
        return
    with store.writing() as stored:
        paths = sorted(Path(locations.inbox).glob("*.json"))
        for path in paths:
            with contextlib.suppress(FileNotFoundError, Invalid):
                deliver(validate_json(Letter, path.read_bytes()), stored)
    for path in paths:
        path.unlink(missing_ok=True)
