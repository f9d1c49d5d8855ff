"""Stdout and stderr. All text passes through `printable` here."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TextIO

from ..core.system.errors import BadInput
from ..core.system.text import printable

_STYLES = {"id": "33", "title": "1", "muted": "2", "match": "1;36", "good": "32", "warn": "31"}
_BAR_WIDTH = 20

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
        _to_stdout(f"{line}\n" for line in safe)


def document(value: dict[str, object]) -> None:
    _to_stdout([json.dumps(value, separators=(",", ":")), "\n"])


def flush() -> None:
    """For what was printed past this module, such as argparse's help."""
    _to_stdout(())


def note(message: str) -> None:
    line = f"ktw: {printable(message)}"
    if (kept := _collected.get()) is not None:
        kept.append(line)
    else:
        _to_stderr(f"{line}\n")


def notice(message: str) -> None:
    """A note that is shown at once, even while notes are collected."""
    note(message)
    if _collected.get() is not None:
        _to_stderr(f"ktw: {printable(message)}\n")


def agrees(question: str) -> bool:
    _to_stderr(f"{printable(question)} [y/N] ")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def is_for_a_person() -> bool:
    return _collected.get() is None and sys.stdout.isatty()


def styled(text: Iterable[Sequence[tuple[str, str]]]) -> None:
    """Lines of pieces, each with the name of its style or none."""
    is_plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"

    def painted(piece: str, style: str) -> str:
        safe = printable(piece)
        return f"\x1b[{_STYLES[style]}m{safe}\x1b[0m" if style and safe and not is_plain else safe

    _to_stdout("".join(painted(*piece) for piece in line) + "\n" for line in text)


def index_progress(done: int, total: int) -> None:
    """The line goes when all is done."""
    if done < total:
        filled = _BAR_WIDTH * done // total
        bar = "#" * filled + "-" * (_BAR_WIDTH - filled)
        _replace_line(f"indexing [{bar}] {done:,} of {total:,} files and commits")
    else:
        _replace_line("")


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """One line that each call replaces, and only in a terminal."""
    try:
        yield _replace_line
    finally:
        _replace_line("")


def _replace_line(text: str) -> None:
    if sys.stderr.isatty():
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        _to_stderr(f"\r\x1b[K{printable(text)[: width - 1]}")


def _to_stdout(parts: Iterable[str]) -> None:
    text = "".join(parts)
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        _discard(sys.stdout)
        raise BadInput(f"standard output could not be written: {error.strerror}") from None


def _to_stderr(text: str) -> None:
    """A note that cannot be given does not change the outcome."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """What is left in its buffer would fail again on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def open_closed_streams() -> None:
    """After `>&-` a stream is None, and the next file to be opened would take its place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.open(os.devnull, os.O_RDWR), mode, closefd=False)  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def buffer_stdout() -> None:
    """Under PYTHONUNBUFFERED, the rest of a write that is cut short is lost without an error."""
    sys.stdout = open(1, "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
