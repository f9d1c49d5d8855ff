"""`ktw gate`"""

import argparse
import os
import time

from ..core.features.gate import envelope
from ..core.features.gate.advice import advise
from ..core.features.gate.damage import require_whole
from ..core.features.gate.lint import lint_rules
from ..core.features.gate.matching import NOT_READY, PASS, evaluate, with_context
from ..core.features.gate.rulebook import Rulebook
from ..core.features.gate.rules import FOLDER
from ..core.project.project import load_project
from ..core.system.files import relative
from ..core.system.text import counted, printable
from . import formats, output
from .arguments import Parser, read_stdin
from .gate_warnings import shared_json, warn

_USAGE = """\
ktw gate TEXT ... [--context TEXT] [--state JSON] [--strict]
       ktw gate TEXT ... [--context TEXT] --save [--expect STATUS]
       ktw gate --cases [--against REV] | --lint | --init"""
# What each job takes, besides --knowledge-base.
_OPTIONS = {
    "judge": ("context", "state", "strict"),
    "save": ("context", "expect"),
    "cases": ("against",),
}


def _parser() -> Parser:
    parser = Parser(
        "gate",
        "Say which move between modes a sentence states, and what it leaves unaddressed.",
        "Exits 0 on PASS, 1 on NOT_READY, and 2 if the rules are too damaged to give a PASS.\n"
        "One of TEXT, --context and --state may be -.",
    )
    parser.usage = _USAGE
    parser.add_argument("--context", metavar="TEXT", help="more text, appended to the sentence")
    parser.add_argument("--state", metavar="JSON", help="a pass updates its phase and gates_passed")
    parser.add_argument(
        "--strict", action="store_true", help="also exit 1 on advice and on any warning"
    )
    parser.add_argument(
        "--knowledge-base", metavar="DIR|GIT-URL", default="", help="read the rules from there"
    )
    jobs = parser.add_mutually_exclusive_group()
    for job, summary in (
        ("save", "save the sentence and its verdict as a case"),
        ("cases", "run the saved cases"),
        ("lint", "check the rules"),
        ("init", f"write the built-in rules to {FOLDER}/"),
    ):
        jobs.add_argument(f"--{job}", dest="job", action="store_const", const=job, help=summary)
    parser.add_argument(
        "--expect", type=str.upper, choices=[PASS, NOT_READY], help="save this status instead"
    )
    parser.add_argument("--against", metavar="REV", help="also list verdicts that differ at REV")
    return parser


def run(arguments: list[str]) -> int:
    parser = _parser()
    options, words = parser.parse_with_words(arguments)
    job = options.job or "judge"
    for name in ("context", "state", "strict", "expect", "against"):
        if getattr(options, name) not in (None, False) and name not in _OPTIONS.get(job, ()):
            parser.error(f"--{name} does not go with {f'--{job}' if options.job else 'TEXT alone'}")
    if bool(words) != (job in ("judge", "save")):
        parser.error(f"--{job} takes no TEXT" if words else "state the move in plain words")
    if job == "init" and options.knowledge_base:
        parser.error("--init writes into the project; name another with -C")
    options.text = " ".join(words)
    piped = [name for name in ("text", "context", "state") if getattr(options, name) == "-"]
    if len(piped) > 1:
        parser.error("only one argument can read standard input")
    for name in piped:
        setattr(options, name, read_stdin())
    if words and not options.text.strip():
        parser.error("the sentence is empty; state the move in plain words")

    root = load_project(options.folder).root
    here = relative(os.path.realpath(options.folder), root)
    rulebook = Rulebook(root, options.knowledge_base, start=options.folder, here=here)
    if job in ("save", "cases"):
        # Stored cases are validated with pydantic, which a verdict need not wait for.
        from . import gate_cases

        return (gate_cases.save if job == "save" else gate_cases.run_suite)(rulebook, options)
    return {"judge": _judge, "lint": _lint, "init": _init}[job](rulebook, options)


def _judge(rulebook: Rulebook, options: argparse.Namespace) -> int:
    state = None if options.state is None else envelope.parse_state(options.state)
    text = with_context(options.text, options.context or "")
    return judge(rulebook, text, state=state, strict=options.strict, as_json=options.json)


def judge(
    rulebook: Rulebook,
    text: str,
    *,
    state: envelope.State | None = None,
    strict: bool = False,
    as_json: bool = False,
) -> int:
    started = time.perf_counter()
    rules = rulebook.current()
    verdict = evaluate(rules, text)
    require_whole(rules, verdict)
    answer = envelope.Answer(rules, verdict, advise(verdict), strict)
    if as_json:
        found = envelope.envelope(answer, state, time.perf_counter() - started, rulebook.override)
        output.document(found | shared_json(rulebook.root, rules.broken_rows))
    else:
        output.lines(map(printable, envelope.described(answer)))
        if state is not None:
            output.document(envelope.advanced(state, answer))
    warn(rulebook.root, rules, says_why=as_json)
    return 0 if answer.succeeds else 1


def _lint(rulebook: Rulebook, options: argparse.Namespace) -> int:
    rules = rulebook.current()
    findings = lint_rules(rules)
    if options.json:
        listed = [finding._asdict() for finding in findings]
        output.document(
            {"root": rulebook.root, "governance_source": rules.source, "findings": listed}
        )
    else:
        output.lines(formats.problem_line(finding, rulebook.root) for finding in findings)
        output.lines([f"{counted(len(findings), 'finding')} in the gate's rules"])
    warn(rulebook.root, rules._replace(problems=()))
    return 1 if findings else 0


def _init(rulebook: Rulebook, options: argparse.Namespace) -> int:
    written = rulebook.write_built_in()
    if options.json:
        output.document({"root": rulebook.root, "written": written})
    else:
        output.lines(printable(f"wrote {formats.local_path(rulebook.root, p)}") for p in written)
    return 0
