"""`ktw`: picks a command, imports only its module, and turns failures into exit codes."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..core.system import notices
from ..core.system.errors import KtwError, NotFound, Refused
from .arguments import command_list, command_position, take_command
from .output import buffer_stdout, flush, note, notice, open_closed_streams

_COMMANDS = {
    "find": "search records, documents, comments and commits",
    "show": "print entries or commits whole",
    "graph": "follow an entry's See and Superseded by links",
    "why": "list the entries that explain a file, a line, a symbol or a change",
    "index": "list the records, or those of a topic",
    "timeline": "list what was decided, superseded and reverted, when and by whom",
    "init": "start recording reasons in this repository",
    "entry": "add an entry; confirm one, change its status or supersede it",
    "lint": "check the structure of a Keep the Why project",
    "gate": "test a move between modes against the repository's rules",
    "profile": "pin an agent and model to a topic, and start and switch its session",
    "handoff": "write, read and review handoffs; check a step against their dead ends",
    "contract": "list the fields that a handoff must have, or add one",
    "eval": "measure search, agents and memory; follow, resume and export runs",
    "mcp": "serve these commands to an agent, over stdio",
    "setup": "tell this repository's agents about ktw",
    "cache": "show the state of the search cache, or rebuild it",
    "doctor": "say what was found, what is missing and how to mend it",
    "completion": "print the script that completes commands in a shell",
}
_HELP = f"""\
usage: ktw [-C DIR] COMMAND [--json] ...

Find the reasons behind a repository's code.

commands:
{command_list(_COMMANDS)}

options:
  -C DIR     run as if started in DIR
  --version  print the version
  -h         print this help; `ktw COMMAND -h` prints a command's"""

_INTERRUPTED, _CLOSED_PIPE = 130, 141


def console() -> NoReturn:
    """The `ktw` program. Collecting garbage and unloading modules would add a tenth to a search."""
    gc.set_threshold(100_000)
    open_closed_streams()
    buffer_stdout()
    if "_ARGCOMPLETE" in os.environ:
        from .completion_answers import answer

        answer(dispatch)
    code = main()
    sys.stderr.flush()
    os._exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    notices.listen(notice)
    try:
        code = _exit_code(list(sys.argv[1:] if argv is None else argv))
        flush()
    except KtwError as error:
        note(str(error))
        return 1 if isinstance(error, NotFound | Refused) else 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Otherwise Python fails to flush once more on its way out, and says so.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except OSError as error:
        note(str(error))
        return 2
    return code


def _exit_code(arguments: list[str]) -> int:
    """Help ends a command with SystemExit, before its text has been flushed."""
    try:
        return dispatch(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)


def dispatch(arguments: list[str]) -> int:
    if "--version" in arguments[: command_position(arguments)]:
        print(f"ktw {__version__}")
        return 0
    name = take_command(arguments, _COMMANDS, "ktw", _HELP)
    return int(importlib.import_module(f".{name}", __package__).run(arguments))
