"""Building the Handoffs pane's list, off the UI thread."""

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
    """The rows of the list, with the handoffs that they were made from."""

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
    empty = "No handoff matches the filters." if chains.handoffs else "No handoffs here yet."
    title = " · ".join([counted(len(found), "handoff"), *described(selection)])
    rows = rows or [BLANK, message(empty, "strong")]
    if problems := store.problems:
        first = f"{problems[0].path}: {problems[0].message}"
        detail = f"press {keys.key('problems')} to list them" if problems[1:] else first
        rows = [
            message(glyphs.warning(f"{counted(len(problems), 'warning')}: {detail}"), "warn"),
            *rows,
        ]
    return HandoffListing(chains, rows, printable(title), len(found) > limit)
