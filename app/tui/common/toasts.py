"""Short notices. Their text is never markup, and never so long that it hides the pane."""

from collections.abc import Callable, Iterable

from textual.app import App
from textual.notifications import Notification

from ...core.system.text import printable, shorten

_MAX_LENGTH = 300
_SHORTEST_SECONDS = 0.2


class Toast(Notification):
    """A notification whose `time_left` stays above zero.

    One can expire while its toast is being made, and Textual's timer then spins for ever.
    """

    @property
    def time_left(self) -> float:
        return max(super().time_left, _SHORTEST_SECONDS)

    @property
    def has_expired(self) -> bool:
        return super().time_left <= 0


def tell(app: App[None], message: str) -> None:
    app.notify(printable(shorten(message, _MAX_LENGTH)), markup=False)


def tell_notes(app: App[None], work: Callable[[], Iterable[str]]) -> None:
    """Runs it, and shows each note that it returns. Any thread may call this."""
    for note in work():
        warn(app, note)


def warn(app: App[None], message: str) -> None:
    app.notify(
        printable(shorten(message, _MAX_LENGTH)), severity="warning", timeout=8, markup=False
    )
