"""`ktw eval`: the options of every run, and following one to its end."""

import os
import time
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..core.features.evals import starting
from ..core.features.evals.config_file import merged, read_config
from ..core.features.evals.runs import Runs
from ..core.features.evals.settings import parse_price
from ..core.system.errors import BadInput
from . import eval_formats, output
from .arguments import Parser, count
from .formats import open_workspace

LIMITS = ("budget", "concurrency", "timeout")
_POLL_SECONDS = 0.1


def add_limits(parser: Parser) -> None:
    group = parser.add_argument_group("limits")
    group.add_argument("--budget", type=float, metavar="USD", help="stop once this is spent")
    group.add_argument("--concurrency", type=count, metavar="N", help="samples at once")
    group.add_argument("--timeout", type=float, metavar="S", help="seconds a sample (default: 300)")
    parser.add_argument("--detach", action="store_true", help="print the run's id and return")


def add_run_options(parser: Parser) -> None:
    add_limits(parser)
    add = parser.add_argument_group("the run").add_argument
    add("--config", metavar="FILE", help="settings and thresholds, as TOML; flags win")
    add("--repeats", type=count, metavar="N", help="run each sample N times")
    add("--seed", type=count, metavar="N", help="default: 42")
    add("--reason", metavar="TEXT", help="recorded; a locked sample's fourth attempt needs one")
    add(
        "--price",
        action="append",
        metavar="[MODEL=]IN,OUT",
        help="dollars for a million tokens; may be repeated",
    )
    add(
        "--at-least",
        action="append",
        type=_least,
        metavar="CELL[.RATE]=X",
        help="fail below this rate; may be repeated",
    )
    add("--max-errors", type=count, metavar="N", help="fail above this many (default: 0)")


def _least(text: str) -> tuple[str, str]:
    name, _, value = text.rpartition("=")
    if not name:
        raise ArgumentTypeError(f"{text!r} is no threshold; give one such as bm25.recall@10=0.8")
    return name, value


def _by_name(flag: str, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise BadInput(f"{flag} is given twice for {name or 'the model'}; keep one")
    return found


def path(options: Namespace, name: str | None) -> Path | None:
    return None if name is None else Path(os.path.abspath(os.path.join(options.folder, name)))


def launch(kind: str, options: Namespace, given: Mapping[str, object]) -> int:
    workspace = open_workspace(options.folder)
    flags: dict[str, Any] = {n: getattr(options, n) for n in (*LIMITS, "repeats", "seed", "reason")}
    flags["prices"] = _by_name("--price", map(parse_price, options.price or ()))
    flags["thresholds"] = {
        "max_errors": options.max_errors,
        "at_least": _by_name("--at-least", options.at_least or ()),
    }
    file = path(options, options.config)
    config = read_config(kind, file) if file else {}
    run = starting.start(workspace, kind, merged(config, flags | dict(given)))
    return follow(Runs(workspace.project.root), run.manifest.id, options)


def follow(runs: Runs, run_id: str, options: Namespace) -> int:
    """Ctrl+C cancels the run, as whoever presses it expects the spending to stop."""
    standing = runs.named(run_id)
    if options.detach:
        eval_formats.tell(standing, as_json=options.json)
        return 0
    try:
        with output.progress() as tell:
            while standing.is_running:
                tell(eval_formats.progress_line(standing))
                time.sleep(_POLL_SECONDS)
                standing = runs.named(run_id)
    except KeyboardInterrupt:
        standing.run.cancel()
        output.note(f"cancelled; `ktw eval resume {standing.manifest.short_id}` goes on")
        raise
    return eval_formats.report(standing, as_json=options.json)
