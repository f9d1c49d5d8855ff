"""Handoffs as lines and as JSON."""

from collections.abc import Iterable

from ..core.features.handoffs.archive import Archive
from ..core.features.handoffs.ledger import HandoffChains, HandoffSummary
from ..core.index.workspace import Workspace
from ..core.sources.handoffs.handoff import Handoff
from ..core.system.text import printable
from . import formats, output


def open_archive(folder: str) -> Archive:
    workspace = Workspace(folder, watched=True)
    workspace.refresh()
    return Archive(workspace)


def answer(archive: Archive, result: dict[str, object] | Iterable[str]) -> None:
    """A document or lines, and then the files that could not be read."""
    root, problems = archive.workspace.project.root, archive.problems
    if isinstance(result, dict):
        output.document({**result, "root": root, "warnings": [one._asdict() for one in problems]})
    else:
        output.lines(result)
    formats.warn_of(problems, root)


def summary_line(summary: HandoffSummary, ledger: HandoffChains) -> str:
    parts = (summary.short_id, summary.status, summary.topic, summary.created_at[:10])
    return printable(
        " · ".join([*(part or "-" for part in parts), ledger.review_state(summary), summary.title])
    )


def handoff_json(
    handoff: Handoff, ledger: HandoffChains, summary: HandoffSummary
) -> dict[str, object]:
    return {
        "id": handoff.id,
        "topic": handoff.topic or None,
        "title": handoff.title,
        "status": handoff.status or None,
        "created_at": handoff.created_at or None,
        "path": handoff.path,
        "kind": "json" if handoff.markdown is None else "markdown",
        **handoff.origin,
        "previous": ledger.earlier.get(handoff.id, []),
        "next": ledger.later.get(handoff.id, []),
        "unresolved": [one._asdict() for one in ledger.unresolved.get(handoff.id, ())],
        "review": ledger.review_state(summary),
        "reviews": [review._asdict() for review in ledger.reviews.get(handoff.id, ())],
        "payload": handoff.payload,
    }
