"""`ktw lint`: checking the structure of the records."""

import os

from ...core.features.records.lint import LintSummary, lint_at
from ...core.project import linter
from ...core.project.linter import LintFinding
from ..arguments import FOLDERS, option, positional
from ..command import Command
from ..reply import Reply


class Lint(Command[LintSummary | None]):
    """Runs the Keep the Why linter on a project and its sub-projects. None is for --version."""

    DETAILS = "It also checks the sub-projects below the current folder."

    path: str | None = positional("check only the project in this folder", complete=FOLDERS)
    strict: bool = option("fail on warnings too")
    github: bool = option("print GitHub annotations (the default in GitHub Actions)")
    setup: bool = option("also check your own settings in ~/.keep-the-why/")
    version: bool = option("print the linter's version")

    def run(self) -> LintSummary | None:
        return None if self.version else lint_at(self.context.folder, self.path, setup=self.setup)

    def reply(self, result: LintSummary | None) -> Reply:
        name = f"ktw-lint {linter.VERSION}"
        if result is None:
            return Reply([name])
        root, findings, schemas = result
        errors = sum(one.severity == "error" for one in findings)
        warnings = len(findings) - errors
        scope = f"{len(schemas)} projects, " * (len(schemas) > 1)
        scope += f"context-schema {', '.join(dict.fromkeys(schemas))}"
        total = f"{name}: {errors} error(s), {warnings} warning(s) ({scope})"
        return Reply(
            [*(self._line(root, one) for one in findings), total],
            lambda: {"root": root, "errors": errors, "warnings": warnings, "findings": findings},
            code=1 if errors or (self.strict and warnings) else 0,
        )

    def _line(self, root: str, finding: LintFinding) -> str:
        if not finding.path.startswith("~"):
            finding = finding._replace(path=os.path.relpath(os.path.join(root, finding.path)))
        github = self.github or os.environ.get("GITHUB_ACTIONS") == "true"
        return linter.format_finding(finding, github=github)
