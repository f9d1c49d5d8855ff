"""Carrying pins to another machine, and reading instar's `topic-frameworks.json`."""

from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field

from ...model.labels import topic_name
from ...system.errors import BadInput, KtwError
from ...system.validation import validate
from . import authority, pins
from .authority import Caller
from .desk import ProfileController
from .profile import PinChange, Profile, parse_profile
from .records import TopicRecord
from .store import StoreFailed

FORMAT = 1
MAX_BYTES = 5_000_000
MAX_PINS = 5_000

_CLOCK_SKEW_SECONDS = 86_400


class _Export(BaseModel):
    format: int = Field(le=FORMAT)
    pins: dict[str, Any]


class _Pin(BaseModel):
    profile: dict[str, Any]
    written_at: AwareDatetime


class ImportOutcome(NamedTuple):
    topic: str
    result: Literal["imported", "kept", "refused"]
    detail: str


def export(desk: ProfileController) -> tuple[dict[str, object], list[str]]:
    """With what could not be read. A cleared pin goes too, so that it clears the other side's."""
    with desk.store.reading() as stored:
        topics, faults = stored.topics()
    written = {
        topic.name: {
            "profile": topic.pin.named,
            "written_at": datetime.fromtimestamp(topic.written_at, UTC).isoformat(),
        }
        for topic in topics
        if topic.written_at
    }
    return {"format": FORMAT, "pins": written}, faults


def import_pins(
    desk: ProfileController, caller: Caller, document: dict[str, Any], label: str
) -> list[ImportOutcome]:
    with desk.auditing("", "import"):
        authority.check_not_managed(caller)
        is_instar = "pins" not in document and isinstance(document.get("topics"), dict)
        source = f"{label} cannot be read as an export of pins or instar's topic-frameworks.json"
        given = document["topics"] if is_instar else validate(_Export, document, source).pins
        if len(given) > MAX_PINS:
            raise BadInput(f"{label} has over {MAX_PINS:,} pins; split it")
    return [_import(desk, caller, name, one, is_instar=is_instar) for name, one in given.items()]


def _import(
    desk: ProfileController, caller: Caller, name: str, given: Any, *, is_instar: bool
) -> ImportOutcome:
    try:
        with desk.auditing(name, "import"):
            name = topic_name(name)
        with pins.writing(desk, caller, name, "import") as (stored, topic):
            merge = _filled if is_instar else _newer
            merged = merge(topic, given, desk)
            if isinstance(merged, str):
                stored.put(topic.noting("import", f"kept, as {merged}"))
                return ImportOutcome(name, "kept", merged)
            stored.put(merged)
            return ImportOutcome(name, "imported", str(merged.pin))
    except StoreFailed:
        raise
    except KtwError as error:
        return ImportOutcome(name, "refused", str(error))


def _newer(topic: TopicRecord, given: Any, desk: ProfileController) -> TopicRecord | str:
    """The topic with the pin, or why it keeps its own."""
    theirs = validate(_Pin, given)
    values = PinChange(values=parse_profile(theirs.profile))
    pin = pins.changed(desk, topic.having(pin=Profile()), values).pin
    if (written_at := theirs.written_at.timestamp()) > desk.clock() + _CLOCK_SKEW_SECONDS:
        raise BadInput(f"it was written on {theirs.written_at:%Y-%m-%d}; check both clocks")
    if pin == topic.pin:
        return "it is the same here"
    if topic.written_at >= written_at:
        return "the pin here is newer"
    merged = pins.with_pin(topic, pin, "import", desk.clock(), confirmed=False)
    return merged.having(written_at=written_at)


def _filled(topic: TopicRecord, framework: Any, desk: ProfileController) -> TopicRecord | str:
    change = PinChange(values=parse_profile({"framework": framework or ""}))
    if topic.pin.framework:
        return "a framework is pinned here"
    pin, notes = pins.changed(desk, topic, change)
    if notes:
        return f"the model {topic.pin.model} is pinned here"
    return pins.with_pin(topic, pin, "import", desk.clock(), confirmed=False)
