"""How much of a core processes take."""

import os
import time
from collections.abc import Callable
from pathlib import Path

# Two rounds of the workbench's slowest timers.
_SECONDS = 60
_SETTLE_SECONDS = 4


def processor_share(pids: list[int], wait: Callable[[float], None]) -> float:
    wait(_SETTLE_SECONDS)
    before, began = sum(map(_processor_seconds, pids)), time.monotonic()
    wait(_SECONDS)
    return (sum(map(_processor_seconds, pids)) - before) / (time.monotonic() - began)


def _processor_seconds(pid: int) -> float:
    """Its own, and those of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
