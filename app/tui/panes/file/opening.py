"""The ways into the file view: from a selection, or by a file's name."""

from collections.abc import Iterable

from ....core.index.workspace import Workspace
from ....core.model.entry import COMMENT, NOTE, Hit
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import file_link, split_target
from ...common.spans import span


def link_for(rows: Iterable[Row], hit: Hit | None) -> str:
    """A link to the code that the rows explain, or else to the hit's own place. Or empty."""
    asked = next((row.key for row in rows if split_target(row.key)[0] == "file"), "")
    if hit and hit.kind in (COMMENT, NOTE) and asked in ("", file_link(hit.path)):
        return file_link(hit.path, hit.line)
    return asked


def file_rows(workspace: Workspace, text: str, limit: int) -> list[Row]:
    """The files whose path has every word of `PATH[:LINE]`, those with it in their name first."""
    written, colon, line = text.strip().rpartition(":")
    if not (colon and line.isdecimal() and len(line) < 10):
        written, line = text, "0"
    words, listing = written.lower().split(), workspace.index.listing
    paths = [p for p in listing.stamps if all(w in p.lower() for w in words)] if listing else []
    last = words[-1] if words else ""
    paths.sort(key=lambda path: (last not in path.lower().rpartition("/")[2], len(path), path))
    return [
        Row(
            [Line([Span(f"{glyphs.FILE.text} ", "code"), span(path)._replace(keeps_end=True)])],
            file_link(path, int(line)),
        )
        for path in paths[:limit]
    ]
