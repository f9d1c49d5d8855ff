"""`ktw profile`: the choice of a command, and those that only read."""

from ..core.agents import screen
from ..core.features.profiles import readout, transfer
from ..core.model.labels import topic_name
from ..core.system.errors import NotFound, Refused
from . import formats, output
from .arguments import Parser, command_list, count, take_command
from .profile_formats import Call, audit_line, status_json, status_line
from .profile_pins import PIN_COMMANDS
from .profile_sessions import SESSION_COMMANDS

_COMMANDS = {
    "list": "list the topics with their pins and sessions (the default)",
    "show": "print a topic's profile, where each value comes from, and what runs",
    "set": "pin a framework, a model or tier, or a thinking level",
    "clear": "remove fields from a pin, or the whole pin",
    "undo": "go back to the pin before",
    "reapply": "pin again what was parked",
    "bind": "become a topic's operator",
    "propose": "suggest a pin, for the operator to confirm",
    "confirm": "accept a topic's proposal",
    "dismiss": "turn a topic's proposal down",
    "start": "start a topic's agent, resuming its last conversation",
    "attach": "work in a topic's session",
    "screen": "print what a topic's agent shows",
    "stop": "stop a topic's agent",
    "extract": "send the last conversation to a model, which writes its handoff",
    "consent": "print or take back what is remembered about sending conversations",
    "protect": "never stop or switch a topic's session",
    "unprotect": "allow that again",
    "switch-now": "answer the prompt: switch, even if the session is busy",
    "wait": "answer the prompt: switch once the session is idle",
    "cancel": "answer the prompt: undo the pin",
    "mode": "print or set the mode: off, dry-run or live",
    "watch": "run the orchestrator without the workbench",
    "audit": "print the audit log",
    "export": "print every pin, for another machine",
    "import": "read an export, or instar's topic-frameworks.json",
}
_HELP = f"usage: ktw profile [COMMAND] [--json] ...\n\ncommands:\n{command_list(_COMMANDS)}"


def run(arguments: list[str]) -> int:
    name = take_command(arguments, _COMMANDS, "ktw profile", _HELP, default="list")
    summary = _COMMANDS[name]
    parser = Parser(f"profile {name}", f"{summary[0].upper()}{summary[1:]}.")
    try:
        return (_READERS | PIN_COMMANDS | SESSION_COMMANDS)[name](parser, arguments)
    except Refused as refusal:
        return formats.refuse(refusal, as_json="--json" in arguments)


def _list(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments, topic=False)
    overview, is_orchestrated = call.desk.overview(), call.desk.is_orchestrated
    if call.options.json:
        topics = [status_json(status) for status in overview.statuses]
        around = {"mode": overview.mode, "orchestrator": is_orchestrated}
        output.document(around | {"topics": topics, "problems": overview.faults})
    else:
        output.lines(map(status_line, overview.statuses))
        if not overview.statuses:
            output.note("no topic has a pin or a session yet; see `ktw profile set --help`")
    is_stuck = not is_orchestrated and any(s.step != "none" for s in overview.statuses)
    for note in [*overview.faults, *[readout.NO_ORCHESTRATOR] * is_stuck]:
        output.note(note)
    return 0


def _show(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments)
    call.desk.settings(call.desk.store.topic(call.topic)).usable()
    return call.show()


def _screen(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments)
    session = call.desk.store.topic(call.topic).session
    if not (text := session and screen.plain(call.desk.host.screen(session))):
        raise NotFound(f"{call.topic} has no session")
    if call.options.json:
        output.document({"topic": call.topic, "screen": text})
    else:
        output.lines([text.rstrip()])
    return 0


def _audit(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("topic", metavar="TOPIC", nargs="?", type=topic_name)
    parser.add_argument("-n", type=count, default=-1, help="only the last N")
    call = Call(parser, arguments, topic=False)
    call.desk.collect()
    with call.desk.store.reading() as stored:
        entries = stored.audit(call.options.topic, last=call.options.n)
        total = stored.audit_size(call.options.topic)
    if call.options.json:
        output.document({"total": total, "audit": [entry._asdict() for entry in entries]})
    else:
        output.lines(map(audit_line, entries))
    if len(entries) < total:
        output.note(f"showing the last {len(entries):,} of {total:,}")
    return 0


def _export(parser: Parser, arguments: list[str]) -> int:
    document, faults = transfer.export(Call(parser, arguments, topic=False).desk)
    output.document(document)
    for fault in faults:
        output.note(fault)
    return 1 if faults else 0


_READERS = {"list": _list, "show": _show, "screen": _screen, "audit": _audit, "export": _export}
