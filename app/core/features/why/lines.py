"""How each reason is linked, in words."""

from collections.abc import Callable

from ...system.text import printable, shorten
from ..search import hit_lines
from .reasons import COMMENT, COMMIT, FILE, FOLDER, SOURCE, SYMBOL, Ground, Reason, Reasons

_MAX_GROUNDS = 3
_MAX_DETAIL = 80


def reason_line(reason: Reason, reasons: Reasons, local_path: Callable[[str], str] = str) -> str:
    """`local_path` turns a path from the root into one that the reader can open."""
    said = "; ".join(links(reason, reasons, local_path))
    line = hit_lines.line(reason.hit, local_path(reason.hit.path))
    return f"{line.removesuffix(' · ')} · ← {said}"


def links(
    reason: Reason,
    reasons: Reasons,
    local_path: Callable[[str], str] = str,
    most: int = _MAX_GROUNDS,
) -> list[str]:
    """The strongest few. Where several places were asked about, each says which it means."""
    is_spread = len(reasons.places) > 1
    said = dict.fromkeys(_described(one, local_path, is_spread) for one in reason.grounds)
    more = len(said) - most
    return [*list(said)[:most], *[f"and {more:,} more"] * (more > 0)]


def place_of(ground: Ground, local_path: Callable[[str], str] = str) -> str:
    return ground.path and local_path(ground.path) + (f":{ground.line}" if ground.line else "")


def _described(ground: Ground, local_path: Callable[[str], str], is_spread: bool) -> str:
    kind, path, _, detail = ground
    place = place_of(ground, local_path)
    if kind == COMMENT:
        return printable(f"cited at {place}")
    if kind == COMMIT:
        commit, _, subject = detail.partition(" ")
        return printable(f"changed with {place} in {commit[:7]} ({shorten(subject, _MAX_DETAIL)})")
    if kind == SOURCE:
        return printable(f"cites {detail[:7]}, which wrote {place}")
    if kind == FOLDER or (kind == FILE and f"/{path}".endswith(f"/{detail}")):
        return printable(f"names {place}")
    if kind in (FILE, SYMBOL):
        return printable(f"names {shorten(detail, _MAX_DETAIL)}" + (f" ({place})" if place else ""))
    return printable(f"{detail} ({place})" if is_spread else detail)
