"""Messages from the middle of a call, such as "waiting for a lock", for a front end to show."""

from collections.abc import Callable

_listeners: list[Callable[[str], object]] = []


def listen(listener: Callable[[str], object] | None) -> None:
    """Sets the one listener of this process. It is called in the thread that sends a message."""
    _listeners[:] = [listener] if listener else []


def tell(message: str) -> None:
    for listener in _listeners:
        listener(message)
