"""The palette: any action, topic, entry, handoff or run, from a few letters of it."""

import asyncio
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from ..core.features.evals.runs import Runs
from ..core.features.overview import lookup
from ..core.index.query import Filter
from ..core.index.workspace import Workspace
from ..core.model.entry import RECORD, Hit
from ..core.system.text import shorten
from ..core.tools.keys.actions import EVERYWHERE, IN_PANE, Action
from ..widgets.finder import Finder
from ..widgets.ink import Line, Span
from ..widgets.row_list import Row
from . import faults, keys
from .panes.evals.rows import outcome_mark
from .panes.file.opening import file_rows
from .panes.handoffs.rows import mark_of, when
from .panes.pane import Pane
from .places import target
from .spans import SPACE, has_topic, heading, message, span, status_mark

_LISTED = 6
_LISTED_FILES = 4
_LISTED_ENTRIES = 200

_Offer = tuple[str, Action]
"""With the pane to go to first, or none."""

# Kept from one opening to the next, since an exported run is counted by reading all its samples.
_runs_in = lru_cache(maxsize=1)(Runs)


def palette(pane: Pane) -> Finder:
    """A row's key is a link's target."""
    here, own = pane.place.pane, {action.name for action in pane.ACTIONS}
    offers = [("", action) for action in pane.ACTIONS if pane.check_action(action.method, ())]
    offers += [("", action) for action in EVERYWHERE if action.name not in (*own, "palette")]
    others = [(name, one) for name, actions in IN_PANE.items() if name != here for one in actions]
    pinned = [status.topic.name for status in pane.profiles.board.statuses]
    root = pane.workspace.project.root

    def rows(text: str) -> list[Row]:
        if not text.strip():
            return [heading("Actions"), *map(_action_row, offers)]
        actions = lookup.matching(text, [*offers, *others], _described)
        found = lookup.look_up(pane.monitor.archive, _runs_in(root), pinned, text, _LISTED)
        files = file_rows(pane.workspace, text, _LISTED_FILES)
        sections = [_sections(text, actions, found), _section("Files", files, len(files))]
        is_path = "/" in text or "." in text.strip(". ")
        return [row for section in sections[:: -1 if is_path else 1] for row in section]

    return _finder("Go to", "An entry, a topic, a handoff, a run or an action", rows)


def entry_finder(workspace: Workspace, title: str, *, but: str) -> Finder:
    """A row's key is the entry's id. Only records are offered."""
    records = [Filter("kind", RECORD)]

    def rows(text: str) -> list[Row]:
        hits = workspace.find(text, where=records, limit=_LISTED_ENTRIES, typing=True).hits
        return [_entry_row(hit)._replace(key=hit.id) for hit in hits if hit.id != but]

    return _finder(title, "Type words of the entry, or its id", rows)


def file_finder(workspace: Workspace) -> Finder:
    """A row's key is a link to the file view."""
    rows = partial(file_rows, workspace, limit=_LISTED_ENTRIES)
    return _finder("View a file", "Type part of its path, and :LINE if you like", rows)


def _finder(title: str, placeholder: str, rows: Callable[[str], list[Row]]) -> Finder:
    async def look(text: str) -> Sequence[Row]:
        try:
            return await asyncio.to_thread(rows, text) or [message("Nothing matches.")]
        except Exception as error:
            return [message(faults.describe(error), "bad")]

    return Finder(title, placeholder, look)


def _sections(text: str, actions: Sequence[_Offer], found: lookup.LookupResults) -> list[Row]:
    entries = list(map(_entry_row, found.entries))
    if found.total_entries > len(entries):
        every = Span(f"  all {found.total_entries:,} in Search", "accent")
        entries.append(Row([Line([every])], target("query", text)))
    topics = [_row(Span("#", "code"), name, "", "topic", name) for name in found.topics[:_LISTED]]
    handoffs = [
        _row(
            mark_of(one.status), one.title, f"{one.topic} {when(one.created_at)}", "handoff", one.id
        )
        for one in found.handoffs[:_LISTED]
    ]
    runs = [
        _row(outcome_mark(one), one.manifest.title, one.manifest.short_id, "run", one.manifest.id)
        for one in found.runs[:_LISTED]
    ]
    return [
        *_section("Topics", topics, len(found.topics)),
        *_section("Actions", list(map(_action_row, actions)), len(actions)),
        *_section("Runs", runs, len(found.runs)),
        *_section("Handoffs", handoffs, len(found.handoffs)),
        *([heading("Entries"), *entries] if entries else []),
    ]


def _section(title: str, rows: Sequence[Row], total: int) -> list[Row]:
    remark = f"{_LISTED} of {total:,}; type more of it" if total > _LISTED else ""
    return [heading(title, remark), *rows[:_LISTED]] if rows else []


def _row(mark: Span, title: str, remark: str, kind: str, value: str) -> Row:
    line = Line([mark, SPACE, span(title)], [span(shorten(remark, 44), "muted")])
    return Row([line], target(kind, value))


def _entry_row(hit: Hit) -> Row:
    origin = hit.path or f"{hit.author} {hit.date[:10]}"
    return _row(
        status_mark(hit), hit.title, hit.topic if has_topic(hit) else origin, "entry", hit.id
    )


def _described(offer: _Offer) -> str:
    pane, action = offer
    return f"{action.description} {action.name} {pane}"


def _action_row(offer: _Offer) -> Row:
    pane, action = offer
    key = [Span(f"{pane.capitalize()}  ", "muted"), Span(keys.key(action.name), "strong accent")]
    link = target("action", f"{action.name} {pane}".strip())
    return Row([Line([Span("› ", "accent"), Span(action.description)], key)], link)
