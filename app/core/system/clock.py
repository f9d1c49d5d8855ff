"""The current time, in the form in which it is stored."""

from datetime import UTC, datetime


def now() -> str:
    """In UTC and of fixed width, so that text order is time order."""
    return datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
