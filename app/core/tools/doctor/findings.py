"""What one check says."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...model.entry import Problem

State = Literal["ok", "missing", "warning", "broken", "skipped"]
"""Only `broken` is a failure. What is `missing` is optional."""


class Diagnosis(NamedTuple):
    state: State
    found: str
    cure: str = ""
    """Empty too where the message of a fault names its own."""
    problems: Sequence[Problem] = ()
