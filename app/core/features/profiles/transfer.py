"""Exporting and importing pins, also from instar's `topic-frameworks.json`."""

from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field

from ...model.labels import topic_name
from ...system.errors import BadInput, KtwError
from ...system.validation import validate
from . import pins
from .controller import ProfileController
from .permissions import Caller
from .profile import PinChange, Profile, parse_profile
from .store.tables import StoreFailed
from .stored_topic import StoredTopic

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
    """What an import did to one topic."""

    topic: str
    result: Literal["imported", "kept", "refused"]
    detail: str


class PinExport(NamedTuple):
    """Every pin as a JSON document, and the topics that could not be read."""

    document: dict[str, object]
    faults: list[str]


def export(controller: ProfileController) -> PinExport:
    """A cleared pin is included, so that it is cleared on the other machine too."""
    with controller.store.reading() as stored:
        topics, faults = stored.topics()
    written = {
        topic.name: {
            "profile": topic.pin.named,
            "written_at": datetime.fromtimestamp(topic.written_at, UTC).isoformat(),
        }
        for topic in topics
        if topic.written_at
    }
    return PinExport({"format": FORMAT, "pins": written}, faults)


def import_pins(
    controller: ProfileController, caller: Caller, document: dict[str, Any], label: str
) -> list[ImportOutcome]:
    with controller.user_only(caller, "", "import"):
        is_instar = "pins" not in document and isinstance(document.get("topics"), dict)
        source = f"{label} cannot be read as an export of pins or instar's topic-frameworks.json"
        given = document["topics"] if is_instar else validate(_Export, document, source).pins
        if len(given) > MAX_PINS:
            raise BadInput(f"{label} has over {MAX_PINS:,} pins; split it")
    return [
        _import(controller, caller, name, one, is_instar=is_instar) for name, one in given.items()
    ]


def _import(
    controller: ProfileController, caller: Caller, name: str, given: Any, *, is_instar: bool
) -> ImportOutcome:
    try:
        with controller.auditing(name, "import"):
            name = topic_name(name)
        with pins.writing(controller, caller, name, "import") as (stored, topic):
            merge = _filled if is_instar else _newer
            merged = merge(topic, given, controller)
            if isinstance(merged, str):
                stored.put(topic.logged("import", f"kept, as {merged}"))
                return ImportOutcome(name, "kept", merged)
            stored.put(merged)
            return ImportOutcome(name, "imported", str(merged.pin))
    except StoreFailed:
        raise
    except KtwError as error:
        return ImportOutcome(name, "refused", str(error))


def _newer(topic: StoredTopic, given: Any, controller: ProfileController) -> StoredTopic | str:
    """The topic with the pin, or why it keeps its own."""
    theirs = validate(_Pin, given)
    values = PinChange(values=parse_profile(theirs.profile))
    pin = pins.changed(controller, topic.replace(pin=Profile()), values).pin
    if (written_at := theirs.written_at.timestamp()) > controller.clock() + _CLOCK_SKEW_SECONDS:
        raise BadInput(f"it was written on {theirs.written_at:%Y-%m-%d}; check both clocks")
    if pin == topic.pin:
        return "it is the same here"
    if topic.written_at >= written_at:
        return "the pin here is newer"
    merged = pins.with_pin(topic, pin, "import", controller.clock(), confirmed=False)
    return merged.replace(written_at=written_at)


def _filled(topic: StoredTopic, framework: Any, controller: ProfileController) -> StoredTopic | str:
    change = PinChange(values=parse_profile({"framework": framework or ""}))
    if topic.pin.framework:
        return "an agent is pinned here"
    pin, notes = pins.changed(controller, topic, change)
    if notes:
        return f"the model {topic.pin.model} is pinned here"
    return pins.with_pin(topic, pin, "import", controller.clock(), confirmed=False)
