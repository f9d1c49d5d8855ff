"""The `ktw` program. It lies above the three front ends, and joins them.

An agent's hook is answered before anything else is imported, since it runs at every tool call.
"""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import NoReturn

    from .commands.table import Listed

_CHANGING_REASONS = {"entry", "handoff", "cache"}


def all_commands() -> dict[str, Listed]:
    from .commands.table import COMMANDS, Listed

    return COMMANDS | {
        "doctor": COMMANDS["doctor"]._replace(target="..doctor:DoctorWithKeys"),
        "mcp": Listed("..mcp.server:Serve", "serve these commands to an agent, as an MCP server"),
        "completion": Listed(
            "..cli.completion:PrintCompletion", "print a shell's completion script"
        ),
    }


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if "hook" in arguments and {"-h", "--help"}.isdisjoint(arguments):
        pairs = zip(arguments, ["", *arguments], strict=False)
        words = [word for word, before in pairs if before != "-C" and not word.startswith("-")]
        if words[:1] == ["hook"]:
            return _answer_hook("".join(words[1:2]))
    from .cli.running import run

    code = run(arguments.copy(), all_commands())
    if _CHANGING_REASONS.intersection(arguments):
        from .core.features.hooks.refreshing import follow_change

        follow_change(os.curdir)
    return code


def _answer_hook(agent: str) -> int:
    """Always 0: to an agent, 2 means that the prompt or the tool is blocked."""
    from .core.features.hooks.running import run

    if os.isatty(0):
        print("ktw: an agent runs this; `ktw hooks` lists what agents were told", file=sys.stderr)
        return 0
    try:
        print(run(agent), end="", flush=True)
    except OSError:
        return 0
    return 0


def console() -> NoReturn:
    """Collecting garbage and unloading modules would add a tenth to a search."""
    gc.set_threshold(100_000)
    _open_streams()
    if "_ARGCOMPLETE" in os.environ:
        from .cli.completion import answer

        answer(all_commands())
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
