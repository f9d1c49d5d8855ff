"""The context of a command that runs in a shell: standard input, output and error."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TextIO

from ..commands.context import Context
from ..commands.json_form import dumps
from ..commands.reply import Line, Reply, plain
from ..core.system.errors import BadInput
from ..core.system.text import printable

_STYLES = {"id": "33", "title": "1", "muted": "2", "match": "1;36", "good": "32", "warn": "31"}
_BAR_WIDTH = 20
_MAX_STDIN_BYTES = 1_000_000


class ShellContext(Context):
    """Prints results to standard output, and all else to standard error."""

    is_shell = True

    @cached_property
    def can_ask(self) -> bool:  # type: ignore[override]
        return sys.stdin is not None and sys.stdin.isatty()

    @cached_property
    def width(self) -> int:  # type: ignore[override]
        return _columns(sys.stdout)

    def _source(self, name: str) -> str | int:
        return sys.stdin.fileno() if name == "-" else super()._source(name)

    def read_stdin(self) -> str:
        return self.read_file("-", _MAX_STDIN_BYTES, errors="replace")

    def show(self, reply: Reply) -> None:
        if self.as_json and reply.json:
            write([dumps(reply.json())])
            notes = reply.notes
        else:
            is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
            write(map(_coloured if self.width and not is_plain else plain, reply.lines))
            notes = [*reply.text_notes, *reply.notes]
        for message in notes:
            note(message)

    def note(self, message: str) -> None:
        note(message)

    def agrees(self, question: str) -> bool:
        _to_stderr(f"{printable(question)} [y/N] ")
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    @contextlib.contextmanager
    def progress(self) -> Iterator[Callable[[str], None]]:
        try:
            yield _replace_line
        finally:
            _replace_line("")

    def index_progress(self, done: int, total: int) -> None:
        bar = ("#" * (_BAR_WIDTH * done // max(total, 1))).ljust(_BAR_WIDTH, "-")
        _replace_line(f"indexing [{bar}] {done:,} of {total:,} files and commits" * (done < total))


def note(message: str) -> None:
    _to_stderr(f"ktw: {printable(message)}\n")


def write(lines: Iterable[str] = ()) -> None:
    """It also flushes what was printed elsewhere, such as argparse's help."""
    text = "".join(f"{line}\n" for line in lines)
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        discard(sys.stdout)
        raise BadInput(f"standard output could not be written: {error.strerror}") from None


def discard(stream: TextIO) -> None:
    """What is left in its buffer would fail again on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _coloured(line: Line) -> str:
    if isinstance(line, str):
        return plain(line)
    pieces = ((printable(text), style) for text, style in line)
    return "".join(f"\x1b[{_STYLES[s]}m{text}\x1b[0m" if s and text else text for text, s in pieces)


def _columns(stream: TextIO) -> int:
    return (os.get_terminal_size(stream.fileno()).columns or 80) if stream.isatty() else 0


def _replace_line(text: str) -> None:
    if width := _columns(sys.stderr):
        _to_stderr(f"\r\x1b[K{printable(text)[: width - 1]}")


def _to_stderr(text: str) -> None:
    """A note that cannot be given does not change the outcome."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        discard(sys.stderr)
