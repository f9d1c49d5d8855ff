"""`ktw doctor`: checking the installation and the project."""

from collections.abc import Iterator

from ..core.tools.doctor.checks import DoctorReport, run_checks
from . import formats
from .command import Command
from .reply import Reply

_SHOWN_PROBLEMS = 5
_INDENT = " " * 21


class Doctor(Command[DoctorReport]):
    """Says what was found, what is missing and how to fix it."""

    DETAILS = "It exits 1 if something is broken. Whatever it lists as missing is optional."

    def run(self) -> DoctorReport:
        return run_checks(self.context.folder, self.read_keys)

    def read_keys(self) -> object:
        """Raises if `[keys]` is invalid. `app/doctor.py` supplies the workbench's check."""
        raise NotImplementedError

    def reply(self, report: DoctorReport) -> Reply:
        (root, findings), broken = report, report.broken
        self.context.root = root  # The project may be what is broken.
        checks = ({"name": name, **one._asdict()} for name, one in findings.items())
        return Reply(
            self._lines(report),
            lambda: {"root": root, "broken": len(broken), "checks": checks},
            code=1 if broken else 0,
        )

    def _lines(self, report: DoctorReport) -> Iterator[str]:
        (_, findings), broken = report, report.broken
        for name, finding in findings.items():
            state = "BROKEN" if finding.state == "broken" else finding.state
            yield f"{state:<8}{name:<13}{finding.found}"
            for problem in finding.problems[:_SHOWN_PROBLEMS]:
                yield _INDENT + formats.problem_line(self.context, problem)
            if more := len(finding.problems[_SHOWN_PROBLEMS:]):
                yield f"{_INDENT}and {more:,} more"
            if finding.cure:
                yield f"{_INDENT}→ {finding.cure}"
        yield from ["", f"broken: {', '.join(broken)}" if broken else "nothing is broken"]
