"""`ktw eval`: the choice of a command, and those that act on a run of any kind."""

import importlib
import time
from argparse import Namespace

from ..core.features.evals import compare, export, labels, starting
from ..core.features.evals.log import as_json
from ..core.features.evals.results import RunResults, SampleFilter
from ..core.features.evals.runs import LAST, Runs
from ..core.features.evals.samples import MODES
from ..core.project.project import load_project
from ..core.system.errors import BadInput, Refused
from . import eval_formats, eval_options, formats, output
from .arguments import Parser, command_list, count, take_command

_COMMANDS = {
    "list": "list every run with its state (the default)",
    "search": "measure ways to find an entry, offline",
    "agent": "have Claude Code or Codex answer questions, with and without ktw",
    "memory": "run the memory preflight on LoCoMo",
    "questions": "make a set of questions from this repository",
    "dataset": "grow a project to several times its size",
    "sample": "draw the preflight and calibration samples from LoCoMo",
    "evidence": "measure evidence recall on all of LoCoMo, offline",
    "show": "print a run's summary; the exit code says whether it passed",
    "samples": "list a run's samples",
    "cancel": "stop a run, keeping what it has done",
    "resume": "go on with a run that was cancelled, stopped or killed",
    "compare": "list what flipped between two runs",
    "labels": "print a calibration run's labels, and each judge's agreement",
    "export": "put a run's results, without transcripts, in .ktw/",
}
_MODULES = {
    **dict.fromkeys(("search", "questions", "dataset"), ".eval_search"),
    **dict.fromkeys(("memory", "sample", "evidence"), ".eval_memory"),
    "agent": ".eval_agent",
}
_HELP = f"usage: ktw eval [COMMAND] [--json] ...\n\ncommands:\n{command_list(_COMMANDS)}"
_CANCEL_SECONDS = 10


def run(arguments: list[str]) -> int:
    name = take_command(arguments, _COMMANDS, "ktw eval", _HELP, default="list")
    summary = _COMMANDS[name]
    parser = Parser(f"eval {name}", f"{summary[0].upper()}{summary[1:]}.")
    own = name not in _MODULES
    commands = _OWN if own else importlib.import_module(_MODULES[name], __package__).COMMANDS
    try:
        return int(commands[name](parser, arguments))
    except Refused as refusal:
        return formats.refuse(refusal, as_json="--json" in arguments)


def _parse(parser: Parser, arguments: list[str], *, run: bool = True) -> tuple[Namespace, Runs]:
    if run:
        parser.add_argument("run", nargs="?", default=LAST, help="its id (default: the last)")
    options = parser.parse_args(arguments)
    return options, Runs(load_project(options.folder).root)


def _list(parser: Parser, arguments: list[str]) -> int:
    options, runs = _parse(parser, arguments, run=False)
    standings, faults = runs.listing()
    if options.json:
        output.document({"runs": list(map(eval_formats.run_json, standings)), "warnings": faults})
    else:
        output.lines(map(eval_formats.run_line, standings))
        if not standings:
            output.note("no runs yet; `ktw eval search` makes one, offline")
    for fault in faults:
        output.note(f"warning: {fault}")
    return 0


def _show(parser: Parser, arguments: list[str]) -> int:
    options, runs = _parse(parser, arguments)
    return eval_formats.report(runs.named(options.run), as_json=options.json)


def _samples(parser: Parser, arguments: list[str]) -> int:
    kinds = ["pass", "fail", "error", "disagreement", *MODES]
    parser.add_argument("--only", choices=kinds, default="", help="`fail` takes errors too")
    parser.add_argument("--cell", default="")
    parser.add_argument("-n", type=count, help="only the first N")
    options, runs = _parse(parser, arguments)
    results = RunResults(runs.named(options.run).run).read()
    if options.cell not in ("", *(cells := results.run.manifest.cells)):
        raise BadInput(f"there is no cell {options.cell!r}; this run has {', '.join(cells)}")
    marks = sorted(SampleFilter(options.only, options.cell).of(results.marks.values()))
    samples = map(results.sample, marks[: options.n])
    if options.json:
        listed = list(map(as_json, samples))
        output.document({"total": len(marks), "samples": listed})
    else:
        output.lines(map(eval_formats.sample_line, samples))
        if options.n is not None and options.n < len(marks):
            output.note(f"showing {options.n:,} of {len(marks):,} samples")
    for warning in results.warnings:
        output.note(f"warning: {warning}")
    return 0


def _cancel(parser: Parser, arguments: list[str]) -> int:
    options, runs = _parse(parser, arguments)
    standing = runs.named(options.run)
    standing.run.cancel()
    deadline = time.monotonic() + _CANCEL_SECONDS
    while standing.is_running and time.monotonic() < deadline:
        time.sleep(0.05)
        standing = runs.named(standing.manifest.id)
    eval_formats.tell(standing, as_json=options.json)
    if standing.is_running:
        output.note("its runner has not answered yet; it stops as soon as it does")
    return int(standing.is_running)


def _resume(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("--retry-errors", action="store_true", help="run its errors again too")
    eval_options.add_limits(parser)
    options, runs = _parse(parser, arguments)
    standing = runs.named(options.run)
    given = {name: getattr(options, name) for name in eval_options.LIMITS}
    limits = {name: value for name, value in given.items() if value is not None}
    starting.resume(standing, limits, retry_errors=options.retry_errors)
    return eval_options.follow(runs, standing.manifest.id, options)


def _compare(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("before", help="the id of the run to compare with")
    options, runs = _parse(parser, arguments)
    before, after = (
        RunResults(runs.named(name).run).read() for name in (options.before, options.run)
    )
    found = compare.compare(before, after)
    pairs = [(before.sample(old.typical), after.sample(new.typical)) for old, new in found.flips]
    if options.json:
        sides = (map(as_json, pair) for pair in pairs)
        flips = [dict(zip(("before", "after"), pair, strict=True)) for pair in sides]
        totals = {"fixed": found.fixed, "broken": found.broken}
        output.document(found._asdict() | totals | {"flips": flips})
    else:
        output.lines(f"was {old.result} · {eval_formats.sample_line(new)}" for old, new in pairs)
        output.note(compare.headline(found))
        output.note(f"the runs differ in: {', '.join(found.differences) or 'nothing recorded'}")
    return 0


def _labels(parser: Parser, arguments: list[str]) -> int:
    options, runs = _parse(parser, arguments)
    results = RunResults(runs.named(options.run).run).read()
    by_reviewer, faults = labels.read_labels(runs.root, results)
    agreed = {name: labels.agreements(results, given) for name, given in by_reviewer.items()}
    if options.json:
        reviewers = [
            {
                "reviewer": name,
                "labels": [
                    as_json(results.sample(results.marks[key]))
                    | {"human_label": label.model_dump()}
                    for key, label in sorted(given.items())
                ],
                "agreement": [one._asdict() for one in agreed[name]],
            }
            for name, given in by_reviewer.items()
        ]
        output.document({"reviewers": reviewers, "warnings": faults})
    else:
        for name, each in agreed.items():
            output.lines(f"{name} and {one.judge}: {labels.described(one)}" for one in each)
        if not agreed:
            output.note("this run has no labels; a calibration run is labelled in the Evals pane")
    for fault in faults:
        output.note(f"warning: {fault}")
    return 0


def _export(parser: Parser, arguments: list[str]) -> int:
    options, runs = _parse(parser, arguments)
    standing = runs.named(options.run)
    folder, notes = export.export(runs.root, standing)
    if options.json:
        output.document(
            {"id": standing.manifest.id, "root": runs.root, "path": folder, "notes": notes}
        )
    else:
        output.lines([formats.local_path(runs.root, folder)])
    for note in notes:
        output.note(note)
    return 0


_OWN = {
    "list": _list,
    "show": _show,
    "samples": _samples,
    "cancel": _cancel,
    "resume": _resume,
    "compare": _compare,
    "labels": _labels,
    "export": _export,
}
