"""Which handoffs the pane lists. This runs off the UI thread."""

from collections.abc import Sequence
from typing import NamedTuple

from ....core.features.handoffs.chains import HandoffChains, HandoffFilter
from ....core.features.handoffs.store import HandoffStore
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.row_list import Row
from ...common import keys
from ...common.spans import BLANK, message
from .rows import described, document_row, handoff_row


class HandoffListing(NamedTuple):
    chains: HandoffChains | None
    rows: Sequence[Row]
    title: str
    has_more: bool = False


def listing_of(
    store: HandoffStore, selection: HandoffFilter, limit: int, wanted: str, visited: str
) -> HandoffListing:
    chains = store.chains
    found = chains.select(selection)
    shown = found[:limit]
    rows = [handoff_row(summary, chains) for summary in shown]
    if wanted and all(summary.id != wanted for summary in shown):
        summary = chains.handoffs.get(wanted)
        if summary and (wanted == visited or summary in found):
            rows = [handoff_row(summary, chains), BLANK, *rows]
        elif wanted == visited and (wanted in chains.earlier or wanted in chains.later):
            rows = [document_row(wanted), BLANK, *rows]
    empty = "No handoff passes the filters." if chains.handoffs else "No handoffs here yet."
    title = " · ".join([counted(len(found), "handoff"), *described(selection)])
    rows = rows or [BLANK, message(empty, "strong")]
    if faults := store.problems:
        first = f"{faults[0].path}: {faults[0].message}"
        cure = f"{keys.key('problems')} lists them" if faults[1:] else first
        rows = [
            message(glyphs.warning(f"{counted(len(faults), 'warning')}: {cure}"), "warn"),
            *rows,
        ]
    return HandoffListing(chains, rows, printable(title), len(found) > limit)
