"""What the core must say in the middle of a call, such as that it waits. A front end shows it."""

from collections.abc import Callable

_listeners: list[Callable[[str], object]] = []


def listen(listener: Callable[[str], object] | None) -> None:
    """A process has one. It is called in the thread that has something to say."""
    _listeners[:] = [listener] if listener else []


def tell(message: str) -> None:
    for listener in _listeners:
        listener(message)
