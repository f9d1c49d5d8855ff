"""Errors as the screen tells them. One that nobody expected is also kept, for a bug report."""

import contextlib
import traceback

import platformdirs

from ...core.system import atomic
from ...core.system.errors import KtwError
from ...core.system.text import printable, shorten

_MAX_TOLD = 120


def report_path() -> str:
    return str(platformdirs.user_state_path("ktw") / "last-error.txt")


def describe(error: Exception) -> str:
    if isinstance(error, KtwError | OSError):
        return printable(str(error))
    told = f"unexpected error: {shorten(repr(error), _MAX_TOLD)}"
    with contextlib.suppress(OSError, KtwError):
        text = printable("".join(traceback.format_exception(error)), multiline=True)
        atomic.write(report_path(), text)
        told += f"; details are in {report_path()}"
    return printable(told)
