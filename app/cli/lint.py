"""`ktw lint`"""

import os

from ..core.features.records.lint import members_at_or_below, relative_to, why_not_linted
from ..core.project import linter
from ..core.project.project import load_project, locate
from ..core.system.errors import BadInput
from ..core.system.text import printable
from . import formats, output
from .arguments import Parser


def run(arguments: list[str]) -> int:
    parser = Parser("lint", "Check a Keep the Why project, and the members below it.")
    parser.add_argument("path", nargs="?", help="check only the project in this folder")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--github", action="store_true", help="print annotations (the default in GitHub Actions)"
    )
    parser.add_argument("--setup", action="store_true", help="also check ~/.keep-the-why/")
    parser.add_argument("--version", action="version", version=f"ktw-lint {linter.VERSION}")
    options = parser.parse_args(arguments)

    root, folders = _targets(options.folder, options.path)
    reports = {folder: linter.lint_project(folder, setup=options.setup) for folder in folders}
    findings = [relative_to(root, at, one) for at in reports for one in reports[at].findings]
    errors = sum(finding.severity == "error" for finding in findings)
    warnings = len(findings) - errors
    if options.json:
        listed = [finding._asdict() for finding in findings]
        output.document({"root": root, "errors": errors, "warnings": warnings, "findings": listed})
    else:
        github = options.github or os.environ.get("GITHUB_ACTIONS") == "true"
        for finding in findings:
            if not finding.path.startswith("~"):
                finding = finding._replace(path=formats.local_path(root, finding.path))
            output.lines([printable(linter.format_finding(finding, github=github))])
        schemas = ", ".join(dict.fromkeys(report.schema for report in reports.values()))
        scope = f"{len(folders)} members, " if len(folders) > 1 else ""
        counts = f"{errors} error(s), {warnings} warning(s)"
        output.lines([f"ktw-lint {linter.VERSION}: {counts} ({scope}context-schema {schemas})"])
    return 1 if errors or (options.strict and warnings) else 0


def _targets(start: str, path: str | None) -> tuple[str, list[str]]:
    """The family's root, and the folders to lint."""
    folder = locate(start) if path is None else os.path.realpath(os.path.join(start, path))
    if not os.path.isdir(folder):
        raise BadInput(f"{path} is not a folder; name a project's root")
    try:
        project = load_project(folder)
    except BadInput:
        return folder, [folder]  # A config that cannot be used is for the linter to report.
    folders = [folder] if path else members_at_or_below(project, folder)
    if reason := why_not_linted(project, folders):
        raise BadInput(reason)
    return project.root, folders
