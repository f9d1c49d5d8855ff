"""The reasons behind code, as text."""

from functools import partial

from ..core.code.lines import reason_lines
from ..core.code.reasons import Reasons
from ..core.workspace import Workspace
from . import formats, output


def report(workspace: Workspace, reasons: Reasons, limit: int | None, *, is_diff: bool) -> None:
    lines = reason_lines(reasons, partial(formats.local_path, workspace.project.root), limit)
    output.lines(lines)
    if (shown := len(reasons.found[:limit])) < reasons.total:
        output.note(f"showing {shown} of {reasons.total} hits; -n N shows more")
    elif not shown and not is_diff:
        output.note("no entry is tied to this code; `ktw find` searches by words")
    elif not shown and not reasons.hints:
        output.note("the change touches no recorded constraint or rejected alternative")
    for hint in reasons.hints:
        output.note(hint)
    formats.warn(workspace)
