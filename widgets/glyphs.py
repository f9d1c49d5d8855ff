"""Every symbol on screen, by its meaning. A symbol means the same in all panes."""

from .styled_text import Span

LEGEND: list[tuple[Span, str]] = []
"""Each symbol with its meaning, for the help."""


def _glyph(text: str, style: str, meaning: str) -> Span:
    LEGEND.append((Span(text, style), meaning))
    return Span(text, style)


ACTIVE = _glyph("●", "good", "Active: a record that is in force")
SUPERSEDED = _glyph("○", "muted", "Superseded or retired: no longer in force")
OPEN = _glyph("◆", "warn", "Open: a question that is not decided yet")
NEEDS_REVIEW = _glyph("▲", "warn", "Needs review")
STALE = _glyph("◍", "bad", "Stale: its code is gone or reverted, or it is contradicted")
PROPOSED = _glyph("◐", "warn", "Proposed, and not confirmed yet")
CONFLICT = _glyph("≠", "bad", "In conflict: the two sides of a merge differ")
OTHER_STATUS = _glyph("◇", "muted", "Any other status, or none")

HANDOFF = _glyph("⇄", "accent", "A handoff: an agent's notes for the next session")
NOTE = _glyph("¶", "accent", "A note: a document, or a section of one")
COMMENT = _glyph("»", "code", "A code comment")
COMMIT = _glyph("±", "warn", "A commit")
REVERTED = _glyph("↶", "bad", "A commit that was reverted")
FILE = _glyph("≡", "code", "A file")
TOPIC = _glyph("#", "code", "A topic")
ACTION = _glyph("›", "accent", "An action")

PASSED = _glyph("✓", "good", "Passed, approved or done")
FAILED = _glyph("✗", "bad", "Failed, rejected or ruled out")
PARTIAL = _glyph("½", "accent", "Partly done")
BLOCKED = _glyph("■", "bad", "Blocked")
WARNING = _glyph("⚠", "warn", "A warning or an error")
UNKNOWN = _glyph("?", "warn", "Not known")
BEST = _glyph("★", "accent", "The best match")
SIMILAR = _glyph("≈", "warn", "Similar, but not the same")
LABELLED = _glyph("✎", "accent", "Labelled by you")
LOOP = _glyph("↻", "warn", "Leads back to itself")

RUNNING = _glyph("▶", "accent", "Running")
IDLE = _glyph("▷", "good", "Idle: the agent waits for input")
NEEDS_YOU = _glyph("⚑", "bad", "Needs you: the agent waits for a permission or an answer")
UNSEEN = _glyph("✦", "accent", "The agent has finished a turn that nobody has looked at")
STARTING = _glyph("◌", "accent", "Starting or switching")
STOPPED = _glyph("□", "muted", "Not running")

COLLAPSED = _glyph("▸", "accent", "A closed group; Enter opens it")
EXPANDED = _glyph("▾", "accent", "An open group")


def warning(text: str) -> str:
    return f"{WARNING.text} {text}"


def failure(text: str) -> str:
    return f"{FAILED.text} {text}"
