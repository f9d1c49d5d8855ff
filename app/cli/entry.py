"""`ktw entry`"""

import argparse
from collections.abc import Callable

from ..core.features.records import resolve
from ..core.features.records.change import RecordPlan
from ..core.features.records.new_entry import NEW_STATUSES, NEW_TYPES, Draft, blank, plan_new
from ..core.index.workspace import Workspace
from ..core.model.entry import EVIDENCE, STATUSES
from ..core.system.errors import BadInput, NotFound
from ..core.system.text import shorten
from . import consent
from .arguments import Parser, command_list, count, read_stdin, take_command
from .formats import open_workspace

_COMMANDS = {
    "new": "add an entry to a topic, or draft one from a commit, comment or note",
    "confirm": "say that an entry holds, so that it no longer waits for a person",
    "status": "change an entry's status",
    "supersede": "replace an entry by another",
    "dead-end": "turn what a handoff ruled out into an entry",
}
_HELP = f"usage: ktw entry COMMAND [--json] ...\n\ncommands:\n{command_list(_COMMANDS)}"
_PROSE = ("text", "reason", "rejected")
_MAX_LISTED = 10

_Plan = Callable[[Workspace, argparse.Namespace], RecordPlan]


def run(arguments: list[str]) -> int:
    name = take_command(arguments, _COMMANDS, "ktw entry", _HELP)
    parser = Parser(f"entry {name}", f"{_COMMANDS[name].capitalize()}.", consent.EPILOG)
    commands = (_new, _confirm, _status, _supersede, _dead_end)
    plan = dict(zip(_COMMANDS, commands, strict=True))[name](parser)
    consent.add_options(parser)
    options = parser.parse_args(arguments)
    if name == "new" and options.origin is None and None in (options.title, options.topic):
        missing = "a title" if options.title is None else "--topic"
        parser.error(f"{missing} is required, unless --from ID drafts the entry")
    _gather_prose(parser, options)
    workspace = open_workspace(options.folder)

    def planned() -> RecordPlan:
        with workspace.held():
            return plan(workspace, options)

    return consent.carry_out(options, planned)


def _gather_prose(parser: Parser, options: argparse.Namespace) -> None:
    """A repeated --rejected is another alternative, and any other repeat another paragraph."""
    given = {field: texts for field in _PROSE if (texts := getattr(options, field, None))}
    if sum(texts.count("-") for texts in given.values()) > 1:
        parser.error("only one option can read standard input")
    for field, texts in given.items():
        texts = [read_stdin() if text == "-" else text for text in texts]
        if field == "rejected":
            options.rejected, options.also_rejected = texts[0], (*texts[1:],)
        else:
            setattr(options, field, "\n\n".join(texts))


def _new(parser: Parser) -> _Plan:
    parser.add_argument("title", nargs="?", help="what holds, in one line")
    parser.add_argument("--topic", help="a topic file's name, old or new")
    parser.add_argument(
        "--from",
        dest="origin",
        metavar="ID",
        help="draft it from a commit, a comment or a note; the other arguments override the draft",
    )
    parser.add_argument("--reason", action="append", help="why; - reads standard input")
    parser.add_argument("--text", action="append", help="what holds, at more length")
    parser.add_argument(
        "--rejected",
        action="append",
        metavar="TEXT",
        help="an alternative, and why not; may be repeated",
    )
    parser.add_argument("--source", metavar="TEXT", help="where the reason is from")
    parser.add_argument("--code", metavar="TEXT", help="its paths and symbols, in backticks")
    parser.add_argument("--type", choices=NEW_TYPES, help="default: decision")
    parser.add_argument("--status", choices=NEW_STATUSES, help="default: active")
    parser.add_argument(
        "--evidence",
        choices=EVIDENCE,
        help="default: confirmed; unknown if open; inferred with --from",
    )
    return _plan_new


def _plan_new(workspace: Workspace, options: argparse.Namespace) -> RecordPlan:
    if options.origin is None:
        return plan_new(workspace, _filled(blank(options.status), options))
    from ..core.features.records.found import draft_from, plan_found

    found = draft_from(workspace, options.origin)
    return plan_found(workspace, found, _filled(found.draft, options))


def _confirm(parser: Parser) -> _Plan:
    parser.add_argument("id")
    parser.add_argument(
        "--evidence",
        choices=(resolve.CONFIRMED, resolve.INFERRED),
        default=resolve.CONFIRMED,
        help="inferred: it holds, but its reason is a reconstruction",
    )
    return lambda workspace, options: resolve.plan_confirm(workspace, options.id, options.evidence)


def _status(parser: Parser) -> _Plan:
    parser.add_argument("id")
    parser.add_argument("status", choices=STATUSES)
    parser.add_argument("--reason", action="append", help="for superseded: why nothing replaces it")
    return lambda workspace, options: resolve.plan_status(
        workspace, options.id, options.status, options.reason or ""
    )


def _supersede(parser: Parser) -> _Plan:
    parser.add_argument("id", help="the entry that no longer holds")
    parser.add_argument("--by", required=True, metavar="ID", help="the one that replaces it")
    return lambda workspace, options: resolve.plan_supersede(workspace, options.id, options.by)


def _dead_end(parser: Parser) -> _Plan:
    parser.add_argument("handoff", help="its id or path")
    parser.add_argument("number", nargs="?", type=count, help="which dead end, counting from 1")
    parser.add_argument("--topic", help="default: the handoff's")
    parser.add_argument("--title", help="default: made from the approach")
    parser.add_argument("--evidence", choices=EVIDENCE, help="default: inferred")
    return _plan_dead_end


def _plan_dead_end(workspace: Workspace, options: argparse.Namespace) -> RecordPlan:
    from ..core.features.records.dead_ends import dead_ends_of, plan_dead_end

    own = [one for one in dead_ends_of(workspace, options.handoff) if one.is_own]
    if not own:
        raise NotFound("this handoff rules nothing out; see `ktw handoff list` for others")
    number = 1 if options.number is None and len(own) == 1 else options.number
    if not number or number > len(own):
        listed = (f"{at} {shorten(one.draft.rejected, 50)}" for at, one in enumerate(own, start=1))
        shown = [*listed][:_MAX_LISTED] + ["…"] * (len(own) > _MAX_LISTED)
        raise BadInput(f"add the number of a dead end: {'; '.join(shown)}")
    chosen = own[number - 1]
    return plan_dead_end(workspace, chosen._replace(draft=_filled(chosen.draft, options)))


def _filled(draft: Draft, options: argparse.Namespace) -> Draft:
    given = {name: getattr(options, name, None) for name in Draft._fields}
    return draft._replace(**{name: value for name, value in given.items() if value is not None})
