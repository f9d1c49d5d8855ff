"""Running a program that may hang, and that may start others."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .leash import ended_by


class Finished(NamedTuple):
    code: int
    output: str
    complaint: str


def run(
    command: Sequence[str],
    seconds: float,
    environment: Mapping[str, str],
    *,
    stdin: str = "",
    folder: str | None = None,
) -> Finished:
    """Raises OSError or subprocess.TimeoutExpired."""
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=environment,
        encoding="utf-8",
        errors="replace",
        # Without a terminal it cannot prompt, and its children can be ended with it.
        start_new_session=True,
    ) as child:
        try:
            with ended_by(lambda: _kill(child)):
                output, complaint = child.communicate(stdin, timeout=seconds)
        finally:
            _kill(child)
    return Finished(child.returncode, output, complaint)


def _kill(child: subprocess.Popen[str]) -> None:
    if child.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
