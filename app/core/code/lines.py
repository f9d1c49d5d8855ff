"""Reasons as `ktw why` prints them."""

from collections.abc import Callable

from ..context import hit_lines
from ..text import printable, shorten
from .reasons import COMMENT, COMMIT, FILE, Ground, Reason, Reasons

_MAX_GROUNDS = 3
_MAX_DETAIL = 80


def reason_lines(
    reasons: Reasons, local_path: Callable[[str], str] = str, limit: int | None = None
) -> list[str]:
    """A line a hit. `local_path` turns a path from the root into one that the reader can open."""
    return [
        f"{hit_lines.line(reason.hit, local_path(reason.hit.path))} · {because(reason, local_path)}"
        for reason in reasons.found[:limit]
    ]


def because(reason: Reason, local_path: Callable[[str], str] = str) -> str:
    shown = [described(ground, local_path) for ground in reason.grounds[:_MAX_GROUNDS]]
    more = len(reason.grounds) - len(shown)
    return "grounds: " + "; ".join([*shown, f"{more} more"] if more else shown)


def place_of(ground: Ground, local_path: Callable[[str], str] = str) -> str:
    return ground.path and local_path(ground.path) + (f":{ground.line}" if ground.line else "")


def described(ground: Ground, local_path: Callable[[str], str] = str) -> str:
    kind, path, _, detail = ground
    place = place_of(ground, local_path)
    if kind == COMMENT:
        return printable(f"cited at {place}")
    if kind == COMMIT:
        commit, _, subject = detail.partition(" ")
        return printable(f"changed with {place} in {commit[:7]} ({shorten(subject, _MAX_DETAIL)})")
    if kind == FILE and f"/{path}".endswith(f"/{detail}"):
        return printable(f"names {place}")
    return printable(f"names {shorten(detail, _MAX_DETAIL)}" + (f" ({place})" if place else ""))
