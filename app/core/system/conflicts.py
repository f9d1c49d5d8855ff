"""Finding the conflict markers that git leaves in a file that it could not merge."""

import re
from typing import NamedTuple

UNRESOLVED = "unresolved merge conflict"

_MARKER = re.compile(r"([<|>])\1{6,}(?=\s|$)|={7,}(?=\s*$)")
# The part that each marker begins, by the part that it stands in. `base` comes with diff3.
_NEXT = {
    ("both", "<"): "ours",
    ("ours", "|"): "base",
    ("ours", "="): "theirs",
    ("base", "="): "theirs",
    ("theirs", ">"): "both",
}


class Conflict(NamedTuple):
    """The merge conflicts in one file."""

    lines: list[int]
    """Where each one starts."""
    ours: str
    theirs: str
    """The file as each side has it. Lines that are not its own are blank, so numbers hold."""
    parts: list[str]
    """For each line, whose it is: both, ours, base or theirs. Empty for a marker."""


def find(text: str) -> Conflict | None:
    """Markers that start inside a code fence are taken for an example."""
    if "<<<<<<<" not in text:
        return None
    starts, parts = [], []
    part, fence, size = "both", "", 0
    for number, line in enumerate(text.split("\n"), start=1):
        marker = _MARKER.match(line)
        is_marker = False
        is_own = marker and (not fence if part == "both" else marker.end() == size)
        if marker and is_own and (following := _NEXT.get((part, line[0]))):
            part, size, is_marker = following, marker.end(), True
            starts += [number] * (part == "ours")
        elif part in ("both", "ours") and (start := line.lstrip()[:3]) in ("```", "~~~"):
            fence = "" if start == fence else fence or start
        parts.append(("" if is_marker else part, line))
    ours, theirs = (
        "\n".join(line if part in ("both", side) else "" for part, line in parts)
        for side in ("ours", "theirs")
    )
    return Conflict(starts, ours, theirs, [part for part, _ in parts]) if starts else None


def error_message(text: str) -> str:
    """The error for a text with a merge conflict, or "" if it has none."""
    conflict = find(text)
    return f"{UNRESOLVED} (line {conflict.lines[0]}); resolve it" if conflict else ""
