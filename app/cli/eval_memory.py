"""`ktw eval`: the commands that read LoCoMo."""

import os
from collections.abc import Callable
from pathlib import Path

from ..core.features.evals.ignored_inputs import ignored_data
from ..core.features.evals.memory.layouts import read_locomo
from ..core.features.evals.memory.retrieval import evidence_recall
from ..core.features.evals.memory.sampling import CALIBRATION, PREFLIGHT, write_samples
from ..core.features.evals.memory.settings import CELLS
from ..core.features.models.providers import PROVIDERS
from ..core.index.search.finder import RANKS
from ..core.system.git.gitignored import check_copy
from . import eval_options, output
from .arguments import Parser, count

_LOCOMO = "locomo10.zip, its unpacked folder, or locomo10.json"


def _sample(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("locomo", metavar="LOCOMO", help=_LOCOMO)
    parser.add_argument("--out", required=True, metavar="DIR", help="where to write the two files")
    options = parser.parse_args(arguments)
    locomo = read_locomo(Path(options.folder, options.locomo))
    here, cure = os.path.realpath(options.folder), "name a folder that git ignores too"
    for source in ignored_data(here, [options.locomo])[:1]:
        for draw in (PREFLIGHT, CALIBRATION):
            check_copy(here, source, os.path.join(options.out, draw.file), cure)
    written = list(map(str, write_samples(locomo, Path(options.folder, options.out))))
    if options.json:
        output.document({"files": written, "sha256": locomo.digest(), **locomo.counts()})
    else:
        output.lines(written)
        output.note(" ".join(locomo.notes()))
    return 0


def _evidence(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("locomo", metavar="LOCOMO", help=_LOCOMO)
    parser.add_argument("--rank", choices=RANKS, default="bm25", help="default: %(default)s")
    options = parser.parse_args(arguments)
    locomo = read_locomo(Path(options.folder, options.locomo))
    rows = evidence_recall(locomo, options.rank)
    if options.json:
        categories = [row._asdict() for row in rows]
        output.document({"categories": categories, "sha256": locomo.digest(), **locomo.counts()})
        return 0
    table = [
        ("category", "questions", *rows[0].rates),
        *((name, f"{n:,}", *(f"{r:.3f}" for r in rates.values())) for name, n, rates in rows),
    ]
    output.lines(f"{name:<10}{''.join(f'{one:>11}' for one in rest)}" for name, *rest in table)
    output.lines(["", *locomo.notes(), f"Data hash: {locomo.digest()}"])
    return 0


def _memory(parser: Parser, arguments: list[str]) -> int:
    add = parser.add_argument
    add("locomo", metavar="LOCOMO", nargs="?", help=_LOCOMO)
    add("--sample", metavar="PATH", help="what `ktw eval sample` wrote (default: draw it now)")
    add("--calibration", action="store_true", default=None, help="answer the 10 for labelling")
    add("--cells", metavar="A,B", help=f"of {', '.join(CELLS)} (default: all)")
    add("--provider", choices=PROVIDERS, help="default: the first that is set up")
    add("--model", metavar="NAME", help="the one that answers")
    add("--base-url", metavar="URL", help="another server, such as Ollama's")
    add(
        "--key-env",
        action="append",
        metavar="VAR[@URL]",
        help="the variable with the key for --base-url, or for a judge's URL; may be repeated",
    )
    add(
        "--judge",
        action="append",
        metavar="[PROVIDER:]NAME[@URL]",
        help="repeat it for an ensemble (default: the model that answers)",
    )
    add("--template", metavar="FILE", help="the tuned prompt, with {memory} and {question}")
    add("--judge-prompt", metavar="FILE", help="with {question}, {gold}, {answer}, {evidence}")
    add("--max-tokens", type=count, metavar="N", help="a reply (default: the server's limit)")
    eval_options.add_run_options(parser)
    options = parser.parse_args(arguments)
    if not (options.locomo or options.config):
        parser.error(f"no LOCOMO is given; name {_LOCOMO}")
    given = vars(options)
    paths = ("locomo", "sample", "template", "judge_prompt")
    plain = ("calibration", "provider", "model", "base_url", "key_env", "max_tokens")
    settings = {
        **{name: eval_options.path(options, given[name]) for name in paths},
        **{name: given[name] for name in plain},
        "cells": options.cells.replace(",", " ").split() if options.cells else None,
        "judges": options.judge,
    }
    return eval_options.launch("memory", options, settings)


COMMANDS: dict[str, Callable[[Parser, list[str]], int]] = {
    "memory": _memory,
    "sample": _sample,
    "evidence": _evidence,
}
