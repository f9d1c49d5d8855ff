"""Turns errors into messages. An unexpected one is also saved, for a bug report."""

import contextlib
import traceback

import platformdirs

from ...core.system import atomic
from ...core.system.errors import KtwError
from ...core.system.text import printable, shorten

_MAX_LENGTH = 120


def report_path() -> str:
    return str(platformdirs.user_state_path("ktw") / "last-error.txt")


def describe(error: Exception) -> str:
    if isinstance(error, KtwError | OSError):
        return printable(str(error))
    message = f"unexpected error: {shorten(repr(error), _MAX_LENGTH)}"
    with contextlib.suppress(OSError, KtwError):
        text = printable("".join(traceback.format_exception(error)), multiline=True)
        atomic.write(report_path(), text)
        message += f"; details are in {report_path()}"
    return printable(message)
