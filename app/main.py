"""The `ktw` program. It lies above the three front ends, and joins them."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .cli.running import run
from .commands.table import COMMANDS, Listed

ALL_COMMANDS = COMMANDS | {
    "doctor": COMMANDS["doctor"]._replace(target="..doctor:DoctorWithKeys"),
    "mcp": Listed("..mcp.server:Serve", "serve these commands to an agent, as an MCP server"),
    "completion": Listed("..cli.completion:PrintCompletion", "print a shell's completion script"),
}


def main(argv: Sequence[str] | None = None) -> int:
    return run(list(sys.argv[1:] if argv is None else argv), ALL_COMMANDS)


def console() -> NoReturn:
    """Collecting garbage and unloading modules would add a tenth to a search."""
    gc.set_threshold(100_000)
    _open_streams()
    if "_ARGCOMPLETE" in os.environ:
        from .cli.completion import answer

        answer(ALL_COMMANDS)
    code = main()
    sys.stderr.flush()
    os._exit(code)


def _open_streams() -> None:
    # After `>&-` a stream is None, and the next file to be opened would take its place.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.open(os.devnull, os.O_RDWR), mode, closefd=False)  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
    # Under PYTHONUNBUFFERED, the rest of a write that is cut short is lost without an error.
    sys.stdout = open(1, "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
