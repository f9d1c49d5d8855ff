"""`ktw doctor`"""

from collections.abc import Iterator

from ..core.system.text import printable
from ..core.tools.doctor.examination import examine
from ..core.tools.doctor.findings import Diagnosis
from . import formats, output
from .arguments import Parser

_SHOWN_PROBLEMS = 5
_INDENT = " " * 21


def run(arguments: list[str]) -> int:
    parser = Parser(
        "doctor",
        "Say what was found, what is missing and how to mend it.",
        "It exits 1 if something is broken. What is missing is optional.",
    )
    options = parser.parse_args(arguments)
    examination = examine(options.folder)
    (root, findings), broken = examination, examination.broken
    if options.json:
        checks = [
            {"name": name, **one._asdict(), "problems": [p._asdict() for p in one.problems]}
            for name, one in findings.items()
        ]
        output.document({"root": root, "broken": len(broken), "checks": checks})
    else:
        for name, finding in findings.items():
            output.lines(map(printable, _described(name, finding, root)))
        output.lines(["", f"broken: {', '.join(broken)}" if broken else "nothing is broken"])
    return 1 if broken else 0


def _described(name: str, finding: Diagnosis, root: str) -> Iterator[str]:
    state = "BROKEN" if finding.state == "broken" else finding.state
    yield f"{state:<8}{name:<13}{finding.found}"
    for problem in finding.problems[:_SHOWN_PROBLEMS]:
        yield _INDENT + formats.problem_line(problem, root)
    if more := len(finding.problems[_SHOWN_PROBLEMS:]):
        yield f"{_INDENT}and {more:,} more"
    if finding.cure:
        yield f"{_INDENT}→ {finding.cure}"
