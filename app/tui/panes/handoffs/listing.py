"""Which handoffs the pane lists. This runs off the UI thread."""

from collections.abc import Sequence
from typing import NamedTuple

from ....core.features.handoffs.archive import Archive
from ....core.features.handoffs.ledger import HandoffChains, HandoffFilter
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.row_list import Row
from ...common import keys
from ...common.spans import BLANK, message
from .rows import described, document_row, handoff_row


class HandoffListing(NamedTuple):
    ledger: HandoffChains | None
    rows: Sequence[Row]
    title: str
    has_more: bool = False


def listing_of(
    archive: Archive, selection: HandoffFilter, limit: int, wanted: str, visited: str
) -> HandoffListing:
    ledger = archive.ledger
    found = ledger.select(selection)
    shown = found[:limit]
    rows = [handoff_row(summary, ledger) for summary in shown]
    if wanted and all(summary.id != wanted for summary in shown):
        summary = ledger.handoffs.get(wanted)
        if summary and (wanted == visited or summary in found):
            rows = [handoff_row(summary, ledger), BLANK, *rows]
        elif wanted == visited and (wanted in ledger.earlier or wanted in ledger.later):
            rows = [document_row(wanted), BLANK, *rows]
    empty = "No handoff passes the filters." if ledger.handoffs else "No handoffs here yet."
    title = " · ".join([counted(len(found), "handoff"), *described(selection)])
    rows = rows or [BLANK, message(empty, "strong")]
    if faults := archive.problems:
        first = f"{faults[0].path}: {faults[0].message}"
        cure = f"{keys.key('problems')} lists them" if faults[1:] else first
        rows = [
            message(glyphs.warning(f"{counted(len(faults), 'warning')}: {cure}"), "warn"),
            *rows,
        ]
    return HandoffListing(ledger, rows, printable(title), len(found) > limit)
