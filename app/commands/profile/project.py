"""The `ktw profile` commands about all topics: mode, consent, watch, export and import."""

import signal
import sys
import time
from collections.abc import Sequence
from contextlib import closing

from ...core.features.profiles import consent, controls, permissions, transfer, wording
from ...core.features.profiles.orchestrator import TICK_SECONDS, Orchestrator
from ...core.features.profiles.stored_topic import MODES, Mode, SavedConsent
from ...core.features.profiles.transfer import ImportOutcome, PinExport
from ...core.system.errors import KtwError
from ...core.system.payloads import parse_object
from ...core.system.text import notification
from ..arguments import FILES, positional
from ..context import file_label
from ..json_form import dumps
from ..reply import Reply
from .base import ProfileCommand
from .reading import audit_line

_NO_CONSENT = "no answer is saved; a conversation is only sent if your config has a [model]"


class SetMode(ProfileCommand[Mode]):
    """Prints or sets whether running sessions are switched when their pin changes."""

    DETAILS = "\n".join(f"{mode:<9}{text}" for mode, text in wording.MODE_TEXTS.items())
    WRITES = True

    mode: Mode | None = positional(choices=MODES, parse=str.lower)

    restarted: Sequence[str] = ()

    def run(self) -> Mode:
        if self.mode == "live":
            self.restarted = [one.topic.name for one in self.set_live()]
        elif self.mode:
            controls.set_mode(self.controller, self.caller, self.mode)
        with self.controller.store.reading() as stored:
            return stored.mode

    def reply(self, mode: Mode) -> Reply:
        is_orchestrated = self.controller.is_orchestrated
        shown = {"mode": mode, "orchestrator": is_orchestrated}
        return Reply(
            [mode], lambda: shown | {"restarts": self.restarted} if self.restarted else shown
        )


class SetConsent(ProfileCommand[dict[str, SavedConsent]]):
    """Prints or changes the saved answers about sending conversations to a model."""

    WRITES = True

    answer: str | None = positional(
        "ask: forget the saved answers; never: never send, and do not ask",
        choices=("ask", "never"),
        parse=str.lower,
    )

    def run(self) -> dict[str, SavedConsent]:
        if self.answer:
            answer = SavedConsent() if self.answer == "never" else None
            consent.remember_for_all(self.controller, self.caller, answer)
        with self.controller.store.reading() as stored:
            return stored.remembered

    def reply(self, saved: dict[str, SavedConsent]) -> Reply:
        lines = [fact.text for fact in wording.remembered_facts(saved)]
        return Reply(lines or [_NO_CONSENT], lambda: {"remembered": saved})


class WatchSessions(ProfileCommand[None]):
    """Runs the orchestrator until it is ended, and prints each event."""

    WRITES = True

    def run(self) -> None:
        controller = self.controller
        with controller.auditing("", "watch"):
            permissions.check_not_managed(self.caller)
        for ending in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, lambda *_: sys.exit(0))
        printed, shown_notes = controller.store.audit_log(last=0).total, list[str]()
        with closing(Orchestrator(controller)) as orchestrator:
            while True:
                try:
                    overview = orchestrator.tick()
                    role = (
                        "watching" if orchestrator.is_acting else "waiting for another ktw to end"
                    )
                    notes = [f"{role}; the mode is {overview.mode}", *overview.faults]
                    waiting = [
                        f"{one.topic.name} needs you: {one.state_detail}"
                        for one in overview.statuses
                        if one.needs_you
                    ]
                    if sys.stderr.isatty() and (new := set(waiting) - set(shown_notes)):
                        print(notification(min(new)), end="", file=sys.stderr, flush=True)
                    notes += waiting
                    for entry in controller.store.audit_log(after=printed).audit:
                        self.context.show(Reply([audit_line(entry)], entry._asdict))
                        printed = entry.number
                except KtwError as error:
                    notes = [str(error)]
                self.context.show(Reply(notes=[one for one in notes if one not in shown_notes]))
                shown_notes = notes
                time.sleep(TICK_SECONDS)


class ExportPins(ProfileCommand[PinExport]):
    """Prints every pin as JSON."""

    def run(self) -> PinExport:
        return transfer.export(self.controller)

    def reply(self, export: PinExport) -> Reply:
        return Reply([dumps(export.document)], notes=export.faults, code=int(bool(export.faults)))


class ImportPins(ProfileCommand[list[ImportOutcome]]):
    """Reads pins from a file."""

    WRITES = True

    file: str = positional("or - for standard input", metavar="FILE", complete=FILES)

    def run(self) -> list[ImportOutcome]:
        label = file_label(self.file)
        document = parse_object(self.context.read_file(self.file, transfer.MAX_BYTES), label)
        return transfer.import_pins(self.controller, self.caller, document, label)

    def reply(self, outcomes: list[ImportOutcome]) -> Reply:
        is_refused = any(outcome.result == "refused" for outcome in outcomes)
        return Reply(map(" · ".join, outcomes), lambda: {"topics": outcomes}, code=int(is_refused))
