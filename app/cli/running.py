"""Running one command line, and turning failures into exit codes."""

import io
import sys
from typing import Any

from .. import __version__
from ..commands.command import Command, UsageError
from ..commands.reply import Reply
from ..core.project.git_listing import listing_ahead
from ..core.system import notices
from ..core.system.errors import BadInput, KtwError, NotFound, Refused
from . import shell
from .choosing import Table, command_position, take_command

_INTERRUPTED, _CLOSED_PIPE = 130, 141
_ONLY_READ_THE_INDEX = ("find", "show", "why", "graph", "index")


def run(arguments: list[str], table: Table) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    notices.listen(shell.note)
    try:
        try:
            code = dispatch(arguments, table)
        except SystemExit as stop:  # Help ends so, before its text has been flushed.
            code = int(stop.code or 0)
        shell.write()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        shell.discard(sys.stdout)
        return _CLOSED_PIPE
    except (KtwError, OSError) as error:
        shell.note(str(error))
        return 1 if isinstance(error, NotFound | Refused) else 2
    return code


def dispatch(arguments: list[str], table: Table) -> int:
    if "--version" in arguments[: command_position(arguments)]:
        print(f"ktw {__version__}")
        return 0
    name = take_command(arguments, table)
    if name not in _ONLY_READ_THE_INDEX:
        return _run_command(name, arguments, table)
    with listing_ahead(_folder_and_rest(arguments)[0] or "."):
        return _run_command(name, arguments, table)


def _run_command(name: str, arguments: list[str], table: Table) -> int:
    kind, context = table[name].load(), shell.ShellContext(".")
    try:
        if not (values := _words_alone(kind, arguments)):
            from .parsing import Parser

            values = Parser(name, table[name].summary, kind).values(arguments, context.read_stdin)
        context.named_folder, context.as_json = values.pop("C", None), values.pop("json", False)
        context.folder = context.named_folder or "."
        command = kind(context, **values)
        reply = command.reply(command.run())
    except UsageError as error:
        raise BadInput(f"{error} (see `ktw {name} --help`)") from None
    except Refused as refusal:
        reply = _refusal(refusal)
    context.show(reply)
    return reply.code


def _words_alone(kind: type[Command[Any]], typed: list[str]) -> dict[str, Any]:
    """A call with no option but -C needs no parser, which would add a twentieth to a search."""
    folder, words = _folder_and_rest(typed)
    taker = next((one for one in kind.arguments().values() if one.kind == "words"), None)
    if not (taker and words) or any(word.startswith("-") for word in words):
        return {}
    return {"C": folder, taker.name: words if taker.is_list else " ".join(words)}


def _folder_and_rest(typed: list[str]) -> tuple[str | None, list[str]]:
    return (typed[1], typed[2:]) if typed[:1] == ["-C"] and typed[1:] else (None, typed)


def _refusal(refusal: Refused) -> Reply:
    outcome, faults = refusal.outcome, refusal.faults
    notes = [outcome, *map(str, faults)]
    return Reply(json=lambda: {"refused": outcome, "faults": faults}, notes=notes, code=1)
