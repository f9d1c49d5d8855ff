"""An entry as `ktw` prints it, which is also what the search eval counts.

`path` is the hit's own, as it opens from where the reader is.
"""

from ..model.entry import NO_SUCCESSOR, RESOLVED, Detail, Hit
from ..text import printable, shorten

_MAX_TITLE = 300


def place(hit: Hit, path: str) -> str:
    return printable(f"{path}:{hit.line}-{hit.end_line}")


def head(hit: Hit, path: str) -> str:
    kind = f"{','.join(hit.types) or '-'}/{hit.status or '-'}"
    title = shorten(hit.title, _MAX_TITLE)
    return printable(f"{hit.short_id} · {kind} · {title} · {place(hit, path)}")


def line(hit: Hit, path: str) -> str:
    return printable(f"{head(hit, path)} · {_successor_remark(hit)}{hit.gist}")


def id_in(printed: str) -> str:
    """A line that was printed here, or an id alone."""
    return printed.partition(" · ")[0].strip()


def whole(detail: Detail, path: str) -> str:
    return f"{printable(detail.hit.short_id)} · {place(detail.hit, path)}\n{detail.text}"


def _successor_remark(hit: Hit) -> str:
    if hit.successor is None:
        return ""
    state, _, short_id, label = hit.successor
    named = f"{short_id}: {label}" if state == RESOLVED else label
    flag = "" if state in (RESOLVED, NO_SUCCESSOR) else f" [{state}]"
    return f"({hit.successor_relation} {shorten(named, _MAX_TITLE)}{flag}) "
