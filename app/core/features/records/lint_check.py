"""Linting edits before they are made, on a copy of the files that they can affect."""

import posixpath
import re
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...project.edits import Edit
from ...project.linter import LintFinding, lint_project
from ...project.project import CONFIG_FILE, LEGACY_CONFIG_FILE, Member, Project
from ...system.errors import BadInput, Refused
from .plan import read

_SCHEMA = re.compile(r"^\s*-\s+context-schema\s*:\s*(\d{1,9})\.(\d{1,9})\.", re.M)
_OLDEST = (0, 2)


def schema_of(project: Project, member: Member) -> tuple[int, int]:
    return schema_in(_config(project, member)[1])


def schema_in(config: str) -> tuple[int, int]:
    found = _SCHEMA.search(config)
    return (int(found[1]), int(found[2])) if found else _OLDEST


def check_no_worse(project: Project, member: Member, steps: Sequence[Edit]) -> None:
    """Raises Refused if the edits add a lint finding. Only the affected files are linted."""
    if not (member.configured and member.context):
        return
    index = read(project, f"{member.context}/index.md")
    check_against(*_config(project, member), member.context, [index.edited(index.text), *steps])


def check_against(name: str, config: str, context: str, steps: Sequence[Edit]) -> None:
    """The same, under a config file of this name and text. The steps must include the index."""
    config = re.sub(r"(?m)^(\s*-\s+context\s*:).*", r"\1 context", config)
    own = {
        f"context/{posixpath.basename(step.path)}": step
        for step in steps
        if (posixpath.dirname(step.path) or ".") == context
    }
    known = Counter(map(_kind, findings({name: config} | {at: own[at].before for at in own})))
    after = findings({name: config} | {at: own[at].after for at in own})
    added = Counter(map(_kind, after)) - known
    if worse := next((one for one in reversed(after) if _kind(one) in added), None):
        path = own[worse.path].path if worse.path in own else worse.path
        raise Refused(
            f"nothing was written, as `ktw lint` would then report {worse.code} in {path}: "
            + worse.message
        )


def findings(texts: Mapping[str, str | None]) -> list[LintFinding]:
    """For a project of just these files, whose context folder is `context`."""
    try:
        with tempfile.TemporaryDirectory(prefix="ktw-lint-") as folder:
            Path(folder, "context").mkdir()
            for path, text in texts.items():
                if text is not None:
                    Path(folder, path).write_bytes(text.encode())
            return lint_project(folder).findings
    except OSError as error:
        raise BadInput(
            f"nothing was written, as a copy to lint could not be made ({error.strerror}); "
            "set TMPDIR to a folder with free space"
        ) from None


def _kind(finding: LintFinding) -> tuple[str, str]:
    return finding.code, finding.path


def _config(project: Project, member: Member) -> tuple[str, str]:
    for name in (CONFIG_FILE, LEGACY_CONFIG_FILE):
        if Path(project.absolute(f"{member.folder}/{name}")).is_file():
            return name, read(project, f"{member.folder}/{name}").text or ""
    return CONFIG_FILE, ""
