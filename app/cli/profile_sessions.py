"""`ktw profile`: the commands that act on sessions."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

from ..core.features.models.providers import PROVIDERS
from ..core.features.profiles import consent, controls, orchestrator, readout
from ..core.features.profiles.orchestrator import Orchestrator
from ..core.features.profiles.policy import TopicStatus
from ..core.features.profiles.records import MODES, Remembered
from ..core.system.errors import BadInput, KtwError
from ..core.system.text import printable
from . import output
from .arguments import Parser
from .profile_formats import Call, add_confirm, audit_line


def _start(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("--fresh", action="store_true", help="a new conversation, from the brief")
    call = Call(parser, arguments)
    is_new = controls.start(call.desk, call.caller, call.topic, fresh=call.options.fresh)
    return call.show([] if is_new else [f"{call.topic} was running already"])


def _attach(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments)
    command = controls.attach_command(call.desk, call.caller, call.topic)
    if not call.caller.has_terminal:
        raise BadInput("attaching needs a terminal; `ktw profile screen` prints the screen")
    os.execvp(command[0], command)


def _stop(parser: Parser, arguments: list[str]) -> int:
    add_confirm(parser, "stop a busy session; so does --yes")
    call = Call(parser, arguments)
    stop = partial(controls.stop, call.desk, call.caller, call.topic)
    call.confirming(lambda confirmed: stop(confirmed=confirmed or call.caller.said_yes))
    settings = call.desk.settings(call.desk.store.topic(call.topic))
    limit = settings.user.extraction_limit
    outcome = "" if settings.fault else call.desk.carryover.extract(call.topic, limit)
    return call.show([f"handoff {outcome}"] if outcome else [])


def _extract(parser: Parser, arguments: list[str]) -> int:
    add = parser.add_argument
    add("--provider", choices=PROVIDERS, help="default: your [model], or the session's own agent")
    add("--remember", action="store_true", help="do the same whenever this agent's session ends")
    call = Call(parser, arguments)
    provider, remember = call.options.provider or "", call.options.remember
    outcome = consent.send(call.desk, call.caller, call.topic, provider, remember=remember)
    return call.show([f"handoff {outcome}"])


def _consent(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument(
        "answer",
        nargs="?",
        choices=("ask", "never"),
        type=str.lower,
        help="ask: forget the remembered answers; never: neither send nor ask",
    )
    call = Call(parser, arguments, topic=False)
    if answer := call.options.answer:
        consent.remember_for_all(call.desk, call.caller, None if answer == "ask" else Remembered())
    with call.desk.store.reading() as stored:
        remembered = stored.remembered
    if call.options.json:
        output.document({"remembered": {n: one.model_dump() for n, one in remembered.items()}})
    else:
        lines = [printable(fact.text) for fact in readout.remembered_facts(remembered)]
        output.lines(lines or ["no answer is remembered; only your [model] is sent conversations"])
    return 0


def _protect(parser: Parser, arguments: list[str], *, is_protected: bool) -> int:
    call = Call(parser, arguments)
    controls.protect(call.desk, call.caller, call.topic, is_protected=is_protected)
    return call.show()


def _switch_now(parser: Parser, arguments: list[str]) -> int:
    add_go_live(parser)
    return switch_now(Call(parser, arguments))


def add_go_live(parser: Parser) -> None:
    parser.add_argument("--go-live", action="store_true", help="set the mode to live to switch")


def switch_now(call: Call, shown: TopicStatus | None = None) -> int:
    go_live = call.options.go_live
    agreed = controls.answer(
        call.desk, call.caller, call.topic, "now", shown=shown, go_live=go_live
    )
    orchestrator.see_through(call.desk, agreed)
    return call.show([f"switched by {agreed.verdict}"])


def _wait(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments)
    controls.answer(call.desk, call.caller, call.topic, "wait")
    return call.show()


def _cancel(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments)
    controls.cancel(call.desk, call.caller, call.topic)
    return call.show()


def _mode(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("mode", nargs="?", choices=MODES, type=str.lower)
    call = Call(parser, arguments, topic=False)
    if call.options.mode:
        controls.set_mode(call.desk, call.caller, call.options.mode)
    with call.desk.store.reading() as stored:
        mode = stored.mode
    if call.options.json:
        output.document({"mode": mode, "orchestrator": call.desk.is_orchestrated})
    else:
        output.lines([mode])
    return 0


def _watch(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments, topic=False)
    desk = call.desk
    controls.check_may_orchestrate(desk, call.caller)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: sys.exit(0))
    with desk.store.reading() as stored:
        printed = stored.audit_size()
    said: list[str] = []
    with closing(Orchestrator(desk, desk.locations.lease())) as conductor:
        while True:
            try:
                overview = conductor.tick()
                role = "acting" if conductor.is_acting else "standing by, as another one acts"
                notes = [f"{role}; the mode is {overview.mode}", *overview.faults]
                printed = _print_audit(call, after=printed)
            except KtwError as error:
                notes = [str(error)]
            for note in notes:
                if note not in said:
                    output.note(note)
            said = notes
            time.sleep(orchestrator.TICK_SECONDS)


def _print_audit(call: Call, *, after: int) -> int:
    with call.desk.store.reading() as stored:
        entries = stored.audit(after=after)
    for entry in entries:
        if call.options.json:
            output.document(entry._asdict())
        else:
            output.lines([audit_line(entry)])
    return entries[-1].number if entries else after


SESSION_COMMANDS: dict[str, Callable[[Parser, list[str]], int]] = {
    "start": _start,
    "attach": _attach,
    "stop": _stop,
    "extract": _extract,
    "consent": _consent,
    "protect": partial(_protect, is_protected=True),
    "unprotect": partial(_protect, is_protected=False),
    "switch-now": _switch_now,
    "wait": _wait,
    "cancel": _cancel,
    "mode": _mode,
    "watch": _watch,
}
