"""`ktw profile`: the commands that write or propose a pin."""

from collections.abc import Callable, Mapping
from functools import partial

from ..core.agents.models import LEVELS, TIERS
from ..core.agents.table import AGENT_IDS
from ..core.features.profiles import authority, phrases, pins, transfer
from ..core.features.profiles.authority import Caller
from ..core.features.profiles.desk import ProfileController
from ..core.features.profiles.profile import FIELDS, PinChange, parse_profile
from ..core.features.profiles.records import Proposal
from ..core.system.errors import BadInput, NotFound
from ..core.system.payloads import parse_object
from ..core.system.text import printable
from . import output
from .arguments import Parser, file_label, read_file
from .profile_formats import Call, add_confirm
from .profile_sessions import add_go_live, switch_now

_AGAIN = "re-apply a pin that was just parked"


def _add_fields(parser: Parser) -> None:
    parser.add_argument("--framework", metavar="NAME", help=", ".join(AGENT_IDS))
    parser.add_argument("--model", metavar="NAME", help="a model's name; clears the tier")
    parser.add_argument("--tier", metavar="NAME", help=f"{', '.join(TIERS)}; clears the model")
    parser.add_argument("--thinking", metavar="LEVEL", help=", ".join(LEVELS))


def _named_change(call: Call, action: str) -> PinChange:
    return named_change(call.desk, call.topic, action, vars(call.options), prefix="--")


def named_change(
    desk: ProfileController, topic: str, action: str, given: Mapping[str, object], *, prefix: str
) -> PinChange:
    with desk.auditing(topic, action):
        values = parse_profile({name: given[name] for name in FIELDS})
        if not values.named:
            raise BadInput(f"name at least one of {', '.join(prefix + name for name in FIELDS)}")
    return PinChange(values=values)


def _write(call: Call, change: PinChange, action: str) -> int:
    write = partial(pins.change_pin, call.desk, call.caller, call.topic, change, action=action)
    return call.show(call.confirming(lambda confirmed: write(confirmed=confirmed)), is_write=True)


def _set(parser: Parser, arguments: list[str]) -> int:
    _add_fields(parser)
    add_confirm(parser, _AGAIN)
    call = Call(parser, arguments)
    return _write(call, _named_change(call, "set"), "set")


def _clear(parser: Parser, arguments: list[str]) -> int:
    for name in FIELDS:
        parser.add_argument(f"--{name}", action="store_true", help=f"remove the {name}")
    add_confirm(parser, _AGAIN)
    call = Call(parser, arguments)
    named = tuple(name for name in FIELDS if getattr(call.options, name))
    return _write(call, PinChange(cleared=named or FIELDS), "clear")


def _go_back(write: Callable[..., None], parser: Parser, arguments: list[str]) -> int:
    add_confirm(parser, _AGAIN)
    call = Call(parser, arguments)
    call.confirming(
        lambda confirmed: write(call.desk, call.caller, call.topic, confirmed=confirmed)
    )
    return call.show(is_write=True)


def _bind(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("--take-over", action="store_true", help="from another user, at a terminal")
    call = Call(parser, arguments)
    pins.bind(call.desk, call.caller, call.topic, take_over=call.options.take_over)
    return call.show()


def _propose(parser: Parser, arguments: list[str]) -> int:
    _add_fields(parser)
    call = Call(parser, arguments, words="PHRASE")
    phrase = " ".join(call.options.words)
    if not phrase:
        change: PinChange | None = _named_change(call, "propose")
    elif any(getattr(call.options, name) for name in FIELDS):
        raise BadInput("give a phrase or flags, not both")
    elif meaning := phrases.understand(phrase):
        change = meaning.change
    else:
        raise BadInput(f"that phrase means nothing here; try {phrases.EXAMPLES}")
    propose_and_report(call.desk, call.caller, call.topic, change, as_json=call.options.json)
    return 0


def propose_and_report(
    desk: ProfileController,
    caller: Caller,
    topic: str,
    change: PinChange | None,
    *,
    as_json: bool = False,
) -> None:
    pins.propose(desk, caller, topic, change)
    proposed = str(change or "switch now")
    if as_json:
        output.document({"topic": topic, "proposed": proposed})
    else:
        output.lines([printable(f"proposed for {topic}: {proposed}; the operator confirms it")])


def _proposal(call: Call) -> Proposal:
    if proposal := call.desk.status(call.topic).topic.proposal:
        return proposal
    raise NotFound(f"{call.topic} has no proposal")


def _confirm(parser: Parser, arguments: list[str]) -> int:
    add_confirm(parser, _AGAIN)
    add_go_live(parser)
    call = Call(parser, arguments)
    proposal = _proposal(call)
    is_asked = call.caller.has_terminal and not (call.caller.said_yes or call.caller.is_managed)
    if proposal.change is None:
        return _confirm_switch(call, is_asked=is_asked)
    if is_asked:
        call.ask(f"{call.topic}: {proposal}?")
    accept = partial(pins.accept, call.desk, call.caller, call.topic, proposal)
    notes = call.confirming(lambda confirmed: accept(confirmed=confirmed))
    return call.show(notes, is_write=True)


def _confirm_switch(call: Call, *, is_asked: bool) -> int:
    status = call.desk.status(call.topic)
    with call.desk.auditing(call.topic, "confirm"):
        authority.admitted_to_write(status.topic, call.caller)
    if is_asked and (session := status.topic.session) and status.step != "none":
        move = f"from {session.target} to {status.resolved.target}"
        call.ask(f"Switch {call.topic} now, {move}, by {status.verdict}?")
    return switch_now(call, status)


def _dismiss(parser: Parser, arguments: list[str]) -> int:
    call = Call(parser, arguments)
    pins.dismiss(call.desk, call.caller, call.topic, _proposal(call))
    return call.show()


def _import(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("file", metavar="FILE", help="or - for standard input")
    call = Call(parser, arguments, topic=False)
    label = file_label(call.options.file)
    text = read_file(call.options.file, call.options.folder, transfer.MAX_BYTES)
    outcomes = transfer.import_pins(call.desk, call.caller, parse_object(text, label), label)
    if call.options.json:
        output.document({"topics": [outcome._asdict() for outcome in outcomes]})
    else:
        output.lines(printable(" · ".join(outcome)) for outcome in outcomes)
    return 1 if any(outcome.result == "refused" for outcome in outcomes) else 0


PIN_COMMANDS: dict[str, Callable[[Parser, list[str]], int]] = {
    "set": _set,
    "clear": _clear,
    "undo": partial(_go_back, pins.undo),
    "reapply": partial(_go_back, pins.reapply),
    "bind": _bind,
    "propose": _propose,
    "confirm": _confirm,
    "dismiss": _dismiss,
    "import": _import,
}
