"""The options of `ktw-tui` that say where to open."""

import argparse

from ..core.index.workspace import Workspace
from ..core.model.entry import HANDOFF
from ..core.system.errors import BadInput
from .common.places import Place
from .specs.table import FIRST, PANES, TABS


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pane",
        choices=list(TABS),
        type=str.lower,
        help="the pane to open (default: where you left off)",
    )
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument(
        "--query", metavar="TEXT", help="search for this text, or with --pane gate, check it"
    )
    subject.add_argument("--entry", metavar="ID", help="show this entry, in Search or Graph")


def asked_place(options: argparse.Namespace, folder: str) -> Place | None:
    pane = options.pane or FIRST
    if options.query is not None:
        _check_pane("query", pane)
        return Place(pane, options.query)
    if options.entry is not None:
        _check_pane("entry", pane)
        workspace = Workspace(folder)
        try:
            hit = workspace.entry(options.entry).hit
        finally:
            workspace.close()
        if HANDOFF in hit.types and not options.pane:
            return Place("handoffs", hit.id)
        return Place(pane, f"{hit.id} " if "query" in PANES[pane].place else hit.id)
    return options.pane and Place(pane)


def _check_pane(option: str, pane: str) -> None:
    panes = [name for name, spec in TABS.items() if option in spec.place]
    if pane not in panes:
        raise BadInput(f"--{option} goes with --pane {' or '.join(panes)}, not {pane}")
