"""Stdout and stderr. All text passes through `printable` here."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

from ..core.text import printable

_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextlib.contextmanager
def collected() -> Iterator[list[str]]:
    """This thread's lines and notes go to the list instead."""
    kept: list[str] = []
    token = _collected.set(kept)
    try:
        yield kept
    finally:
        _collected.reset(token)


def lines(text: Iterable[str]) -> None:
    safe = (printable(line, multiline=True) for line in text)
    if (kept := _collected.get()) is not None:
        kept.extend(safe)
    else:
        sys.stdout.writelines(f"{line}\n" for line in safe)


def document(value: dict[str, object]) -> None:
    print(json.dumps(value, separators=(",", ":")))


def note(message: str) -> None:
    line = f"ktw: {printable(message)}"
    if (kept := _collected.get()) is not None:
        kept.append(line)
    else:
        sys.stdout.flush()
        print(line, file=sys.stderr)


def agrees(question: str) -> bool:
    sys.stdout.flush()
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """One line that each call replaces, and only in a terminal."""

    def tell(text: str) -> None:
        if sys.stderr.isatty():
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\r\x1b[K{printable(text)[: width - 1]}", end="", file=sys.stderr, flush=True)

    try:
        yield tell
    finally:
        tell("")
