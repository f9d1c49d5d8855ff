"""Linting a project and its sub-projects: in this process or, for the workbench, in a child."""

import json
import os
import sys
import threading
from collections.abc import Sequence
from typing import NamedTuple

from ...project.linter import LintFinding, lint_project
from ...project.loading import load_project
from ...project.project import CONFIG_FILE, Project, locate
from ...system import files, processes
from ...system.errors import BadInput
from ...system.git import sparse


class LintSummary(NamedTuple):
    """What the linter found in a project and its sub-projects."""

    root: str
    findings: list[LintFinding]
    """With paths from the root."""
    schemas: list[str]
    """The context-schema of each project that was linted."""


def lint_at(start: str, path: str | None, *, setup: bool) -> LintSummary:
    """Lints the project in `path`, or else the one around `start` and its sub-projects."""
    folder = locate(start) if path is None else os.path.realpath(os.path.join(start, path))
    if not os.path.isdir(folder):
        raise BadInput(f"{path} is not a folder; name a project's root")
    root, folders = folder, [folder]
    try:
        project = load_project(folder)
    except BadInput:
        pass  # The linter reports a config that cannot be used.
    else:
        root = project.root
        if not path:
            folders = [
                f for f in project.boundaries if folder == root or files.is_within(f, folder)
            ]
        if reason := why_not_linted(project, folders):
            raise BadInput(reason)
    reports = {one: lint_project(one, setup=setup) for one in folders}
    findings = [relative_to(root, at, one) for at in reports for one in reports[at].findings]
    return LintSummary(root, findings, [report.schema for report in reports.values()])


def why_not_linted(project: Project, folders: Sequence[str]) -> str:
    """Empty unless a sparse checkout leaves out a file of theirs. The linter needs the disk."""
    own = [one for one in project.members if project.absolute(one.folder) in folders]
    places = [f"{one.folder}/{CONFIG_FILE}" for one in (project.members[0], *own)]
    places += [one.context for one in own if one.context and one.context != one.folder]
    for place in dict.fromkeys(places):
        absent = sparse.absent_at(project.absolute(place))
        if path := next((one for one in absent if one.endswith((".md", CONFIG_FILE))), ""):
            name = files.relative(path, project.root)
            return f"not linted, as {name} is outside the sparse checkout; {sparse.FIX}"
    return ""


def relative_to(root: str, folder: str, finding: LintFinding) -> LintFinding:
    if finding.path.startswith("~"):
        return finding
    return finding._replace(path=files.relative(os.path.join(folder, finding.path), root))


class BackgroundLint:
    """Lints in a child process, since in a thread the linter would slow every keystroke."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._done: dict[str, tuple[object, list[LintFinding]]] = {}

    def findings(self, project: Project) -> list[LintFinding] | None:
        """None if there is nothing to lint. Unchanged sub-projects are not linted again."""
        members = [member for member in project.members if member.configured]
        if why_not_linted(project, [project.absolute(one.folder) for one in members]):
            return None
        # The linter checks that parent and child name each other, so it reads both configs.
        configs = [_file_state(project.absolute(f"{m.folder}/{CONFIG_FILE}")) for m in members]
        for member in members:
            folder = project.absolute(member.folder)
            context = project.absolute(member.context)
            state = (project, configs, _markdown_states(folder), _markdown_states(context))
            if self._done.get(member.folder, (None,))[0] != state:
                found = [relative_to(project.root, folder, one) for one in self._lint(folder)]
                self._done[member.folder] = (state, found)
        return [f for member in members for f in self._done[member.folder][1]] if members else None

    def _lint(self, folder: str) -> list[LintFinding]:
        if (output := processes.output_of(__name__, folder, self._stop)) is None:
            advice = "the linter failed; run `ktw lint` to see why"
            return [LintFinding("error", "K002", ".", 0, advice)]
        return [LintFinding(*finding) for finding in json.loads(output)]


def _markdown_states(folder: str) -> dict[str, tuple[int, int] | None]:
    try:
        names = [name for name in os.listdir(folder) if name.endswith(".md")]
    except OSError:
        return {}
    return {name: _file_state(os.path.join(folder, name)) for name in names}


def _file_state(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_ctime_ns


if __name__ == "__main__":
    json.dump(lint_project(sys.argv[1]).findings, sys.stdout)
