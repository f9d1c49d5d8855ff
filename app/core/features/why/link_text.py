"""Why each reason is linked to the code, in words."""

from collections.abc import Callable

from ...system.text import printable, shorten
from ..search import hit_lines
from .reasons import (
    COMMENT,
    COMMIT,
    FILE,
    FOLDER,
    MESSAGE,
    SOURCE,
    SYMBOL,
    CodeLink,
    Reason,
    Reasons,
)

_MAX_GROUNDS = 3
_MAX_DETAIL = 80


def reason_line(reason: Reason, reasons: Reasons, local_path: Callable[[str], str] = str) -> str:
    """`local_path` turns a path from the root into one that the reader can open."""
    said = "; ".join(describe_links(reason, reasons, local_path))
    line = hit_lines.line(reason.hit, local_path(reason.hit.path))
    return f"{line.removesuffix(' · ')} · ← {said}"


def describe_links(
    reason: Reason,
    reasons: Reasons,
    local_path: Callable[[str], str] = str,
    most: int = _MAX_GROUNDS,
) -> list[str]:
    """The strongest links. If several places were asked about, each says which it is to."""
    with_place = len(reasons.places) > 1
    said = dict.fromkeys(printable(_described(one, local_path, with_place)) for one in reason.links)
    more = len(said) - most
    return [*list(said)[:most], *[f"and {more:,} more"] * (more > 0)]


def place_of(link: CodeLink, local_path: Callable[[str], str] = str) -> str:
    return link.path and local_path(link.path) + (f":{link.line}" if link.line else "")


def _described(link: CodeLink, local_path: Callable[[str], str], with_place: bool) -> str:
    kind, path, _, detail = link
    place = place_of(link, local_path)
    if kind == COMMENT:
        return f"cited at {place}"
    if kind == COMMIT:
        commit, _, subject = detail.partition(" ")
        return f"changed with {place} in {commit[:7]} ({shorten(subject, _MAX_DETAIL)})"
    if kind == MESSAGE:
        return f"cited by {detail[:7]}, which wrote {place}"
    if kind == SOURCE:
        return f"cites {detail[:7]}, which wrote {place}"
    if kind == FOLDER or (kind == FILE and f"/{path}".endswith(f"/{detail}")):
        return f"names {place}"
    if kind in (FILE, SYMBOL):
        return f"names {shorten(detail, _MAX_DETAIL)}" + (f" ({place})" if place else "")
    return f"{detail} ({place})" if with_place else detail
