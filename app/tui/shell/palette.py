"""The palette: any action, topic, entry, handoff or run, from a few letters of it."""

from collections.abc import Sequence
from functools import lru_cache, partial

from ...core.features.evals.runs import RunStore
from ...core.features.overview import lookup
from ...core.index.workspace import Workspace
from ...widgets import glyphs
from ...widgets.finder import Finder
from ...widgets.row_list import Row
from ...widgets.styled_text import Line, Span
from ..common import keys
from ..common.finders import MAX_FOUND, entry_row, finder, result_row
from ..common.places import target
from ..common.spans import SPACE, heading
from ..panes.evals.rows import outcome_glyph
from ..panes.file.opening import file_rows
from ..panes.handoffs.rows import mark_of, when
from ..panes.pane import Pane
from ..specs.actions import Action
from ..specs.table import EVERYWHERE, TABS

_PURPOSES = {spec.tab_action.name: spec.purpose for spec in TABS.values()}
_LISTED = 6
_LISTED_FILES = 4

_Offer = tuple[str, Action]
"""An action, with the pane to switch to first or an empty name."""

# Kept from one opening to the next, since an exported run is counted by reading all its samples.
_runs_in = lru_cache(maxsize=1)(RunStore)


def palette(pane: Pane) -> Finder:
    """A row's key is a link's target."""
    here, own = pane.place.pane, {action.name for action in pane.spec.actions}
    offers = [("", action) for action in pane.spec.actions if pane.check_action(action.method, ())]
    offers += [("", action) for action in EVERYWHERE if action.name not in (*own, "palette")]
    others = [(name, one) for name, spec in TABS.items() if name != here for one in spec.actions]
    pinned = [status.topic.name for status in pane.profiles.snapshot.statuses]
    root = pane.workspace.project.root

    def rows(text: str) -> list[Row]:
        if not text.strip():
            return [heading("Actions"), *map(_action_row, offers)]
        actions = lookup.matching(text, [*offers, *others], _described)
        found = lookup.look_up(pane.monitor.handoff_store, _runs_in(root), pinned, text, _LISTED)
        files = file_rows(pane.workspace, text, _LISTED_FILES)
        sections = [_sections(text, actions, found), _section("Files", files, len(files))]
        is_path = "/" in text or "." in text.strip(". ")
        return [row for section in sections[:: -1 if is_path else 1] for row in section]

    return finder(
        "Palette", "Type to find an action, entry, topic, file, handoff or eval run", rows
    )


def file_finder(workspace: Workspace) -> Finder:
    """A row's key is a link to the file view."""
    rows = partial(file_rows, workspace, limit=MAX_FOUND)
    return finder("View a file", "Type part of its path, optionally with :LINE", rows)


def _sections(text: str, actions: Sequence[_Offer], found: lookup.LookupResults) -> list[Row]:
    entries = list(map(entry_row, found.entries))
    if found.total_entries > len(entries):
        every = Span(f"  Show all {found.total_entries:,} hits in Search", "accent")
        entries.append(Row([Line([every])], target("query", text)))
    topics = [result_row(glyphs.TOPIC, name, "", "topic", name) for name in found.topics[:_LISTED]]
    handoffs = [
        result_row(
            mark_of(one.status), one.title, f"{one.topic} {when(one.created_at)}", "handoff", one.id
        )
        for one in found.handoffs[:_LISTED]
    ]
    runs = [
        result_row(
            outcome_glyph(one), one.manifest.title, one.manifest.short_id, "run", one.manifest.id
        )
        for one in found.runs[:_LISTED]
    ]
    return [
        *_section("Topics", topics, len(found.topics)),
        *_section("Actions", list(map(_action_row, actions)), len(actions)),
        *_section("Eval runs", runs, len(found.runs)),
        *_section("Handoffs", handoffs, len(found.handoffs)),
        *([heading("Entries"), *entries] if entries else []),
    ]


def _section(title: str, rows: Sequence[Row], total: int) -> list[Row]:
    remark = f"{_LISTED} of {total:,}; type more to narrow" if total > _LISTED else ""
    return [heading(title, remark), *rows[:_LISTED]] if rows else []


def _described(offer: _Offer) -> str:
    pane, action = offer
    return f"{action.description} {action.name} {pane}"


def _action_row(offer: _Offer) -> Row:
    pane, action = offer
    key = [
        Span(f"{TABS[pane].title}  " if pane else "", "muted"),
        Span(keys.own_key(action.name), "strong accent"),
    ]
    purpose = Span(f"  {_PURPOSES.get(action.name, '')}", "muted")
    link = target("action", f"{action.name} {pane}".strip())
    return Row([Line([glyphs.ACTION, SPACE, Span(action.description), purpose], key)], link)
