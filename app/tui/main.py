"""`ktw-tui`"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..core.errors import BadInput, KtwError, NotFound
from ..core.repo.project import load_project
from ..core.text import printable
from . import start


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="ktw-tui", description="Search the recorded reasons behind a repository's code."
    )
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="default: here")
    start.add_options(parser)
    parser.add_argument(
        "--knowledge-base",
        metavar="DIR|GIT-URL",
        default="",
        help="read the gate's rules from there",
    )
    parser.add_argument("--version", action="version", version=f"ktw-tui {__version__}")
    options = parser.parse_args(argv)
    try:
        load_project(options.folder)
        place = start.asked_place(options, options.folder)
        if not sys.stdin.isatty():
            raise BadInput("standard input is not a terminal; scripts can use `ktw`")
    except (KtwError, OSError) as error:
        print(f"ktw-tui: {printable(str(error))}", file=sys.stderr)
        return 1 if isinstance(error, NotFound) else 2

    # Painting makes many short-lived objects; at the default, collections stall keystrokes.
    gc.set_threshold(20_000)
    # At Textual's 60 frames a second, finished results wait up to 17 ms to be painted.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from .app import Workbench

    gc.freeze()
    app = Workbench(options.folder, options.knowledge_base, place)
    app.run()
    return app.return_code or 0
