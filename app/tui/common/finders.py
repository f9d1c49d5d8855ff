"""Dialogs that list results as the user types, and their rows."""

import asyncio
from collections.abc import Callable, Sequence

from ...core.index.query import Filter
from ...core.index.workspace import Workspace
from ...core.model.entry import RECORD, Hit
from ...core.system.text import shorten
from ...widgets.finder import Finder
from ...widgets.row_list import Row
from ...widgets.styled_text import Line, Span
from . import errors
from .places import target
from .spans import SPACE, has_topic, message, span, status_mark

MAX_FOUND = 200


def finder(title: str, placeholder: str, rows: Callable[[str], list[Row]]) -> Finder:
    async def search(text: str) -> Sequence[Row]:
        try:
            return await asyncio.to_thread(rows, text) or [message("Nothing matches.")]
        except Exception as error:
            return [message(errors.describe(error), "bad")]

    return Finder(title, placeholder, search)


def entry_finder(workspace: Workspace, title: str, accepts: Callable[[Hit], bool]) -> Finder:
    """A row's key is the entry's short id. Only records are offered, whatever is typed."""
    records = [Filter("kind", RECORD)]

    def rows(text: str) -> list[Row]:
        hits = workspace.find(text, where=records, limit=MAX_FOUND, typing=True).hits
        offered = (hit for hit in hits if hit.kind == RECORD and accepts(hit))
        return [entry_row(hit)._replace(key=hit.short_id) for hit in offered]

    return finder(title, "Type words from the record, or its id", rows)


def result_row(mark: Span, title: str, remark: str, kind: str, value: str) -> Row:
    line = Line([mark, SPACE, span(title)], [span(shorten(remark, 44), "muted")])
    return Row([line], target(kind, value))


def entry_row(hit: Hit) -> Row:
    origin = hit.path or f"{hit.author} {hit.date[:10]}"
    return result_row(
        status_mark(hit), hit.title, hit.topic if has_topic(hit) else origin, "entry", hit.id
    )
