"""The `ktw-tui` program: reads its options, and starts the workbench."""

import argparse
import gc
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from .. import __version__
from ..core.project.loading import load_project
from ..core.system.errors import BadInput, KtwError, NotFound
from ..core.system.options import OptionParser
from ..core.system.text import printable
from . import start
from .common.places import Place

_INTERRUPTED = 130
_M_ARENA_MAX = -8


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    if "_ARGCOMPLETE" in os.environ:
        _complete(parser)
    options = parser.parse_args(argv)
    try:
        return _demo(options) if options.demo else _repository(options)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (KtwError, OSError) as error:
        _print_note(str(error))
        return 1 if isinstance(error, NotFound) else 2


def _parser() -> argparse.ArgumentParser:
    parser = OptionParser(
        prog="ktw-tui", description="Find out why a repository's code is as it is."
    )
    project = parser.add_mutually_exclusive_group()
    project.add_argument(
        "folder",
        nargs="?",
        type=os.path.expanduser,  # Not every shell expands the ~ in `make run DIR=~/x`.
        metavar="DIR",
        help="the repository to open (default: the current folder)",
    )
    project.add_argument(
        "--demo",
        action="store_true",
        help="try every pane in a temporary repository; needs no API key",
    )
    start.add_options(parser)
    parser.add_argument(
        "--knowledge-base",
        metavar="DIR|GIT-URL",
        default="",
        help="read the Gate pane's rules from this folder or repository",
    )
    parser.add_argument("--version", action="version", version=f"ktw-tui {__version__}")
    return parser


def _complete(parser: argparse.ArgumentParser) -> None:
    """Answers the shell's Tab, and exits."""
    import argcomplete
    from argcomplete.completers import BaseCompleter, DirectoriesCompleter

    from ..core.features.overview import completion

    class Values(BaseCompleter):
        """Completes entry ids and folders."""

        def __call__(self, *, prefix: str, action: argparse.Action, **more: Any) -> Iterable[str]:
            if action.dest == "entry":
                folder = os.path.expanduser(more["parsed_args"].folder or ".")
                return completion.offered(completion.entries, folder, prefix)
            return DirectoriesCompleter()(prefix) if "DIR" in str(action.metavar) else ()

    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=Values())


def _repository(options: argparse.Namespace) -> int:
    folder = "." if options.folder is None else options.folder
    load_project(folder)
    place = start.asked_place(options, folder)
    _require_terminal()
    return _run_app(folder, options.knowledge_base, place)


def _demo(options: argparse.Namespace) -> int:
    _require_terminal()
    _print_note("building a temporary repository; it is removed when you quit")
    from ..core.tools.demo.lifetime import NOTICE, demo

    with demo(_print_note) as root:
        return _run_app(root, options.knowledge_base, start.asked_place(options, root), NOTICE)


def _require_terminal() -> None:
    if not sys.stdin.isatty():
        raise BadInput("standard input is not a terminal; scripts can use `ktw`")


def _print_note(message: str) -> None:
    print(f"ktw-tui: {printable(message)}", file=sys.stderr)


def _run_app(folder: str, knowledge_base: str, place: Place | None, notice: str = "") -> int:
    # Painting makes many short-lived objects; at the default, collections stall keystrokes.
    gc.set_threshold(20_000)
    # At Textual's 60 frames a second, finished results wait up to 17 ms to be painted.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    gc.disable()  # Imports make no garbage worth looking for.
    from .monitors.project_check import ProjectCheck

    _share_one_heap()
    check = ProjectCheck(folder)
    try:
        check.start_ahead()
        from .shell.app import Workbench

        gc.freeze()
        gc.enable()
        app = Workbench(folder, knowledge_base, place, notice, check)
        app.run()
    finally:
        check.stopped.set()
    return app.return_code or 0


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and each then keeps the memory of its largest job."""
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
