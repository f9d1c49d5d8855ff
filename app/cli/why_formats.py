"""The reasons behind code, as text."""

from functools import partial

from ..core.features.why.lines import links, reason_line
from ..core.features.why.reasons import Reasons
from ..core.index.excerpt import Highlights
from ..core.index.workspace import Workspace
from . import formats, output


def report(workspace: Workspace, reasons: Reasons, limit: int | None, *, is_diff: bool) -> None:
    local_path = partial(formats.local_path, workspace.project.root)
    shown = reasons.found[:limit]
    if output.is_for_a_person():
        from .terminal_hits import blocks

        hits = ((r.hit, local_path(r.hit.path), links(r, reasons, local_path)) for r in shown)
        output.styled(blocks(hits, Highlights()))
    else:
        output.lines(reason_line(reason, reasons, local_path) for reason in shown)
    if len(shown) < reasons.total:
        output.note(f"showing {len(shown)} of {reasons.total} hits; -n N shows more")
    elif not shown and not is_diff:
        output.note("no entry is tied to this code; `ktw find` searches by words")
    elif not shown and not reasons.hints:
        output.note("the change touches no recorded constraint or rejected alternative")
    for hint in reasons.hints:
        output.note(hint)
    formats.warn(workspace)
