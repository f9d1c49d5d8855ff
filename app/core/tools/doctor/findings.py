"""The result of one check."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...model.entry import Problem

State = Literal["ok", "missing", "warning", "broken", "skipped"]
"""Only `broken` is a failure. What is `missing` is optional."""


class Diagnosis(NamedTuple):
    """What a check found, and how to fix it. The field names are the JSON's keys."""

    state: State
    found: str
    cure: str = ""
    """Empty if there is nothing to do, or if `found` already says what."""
    problems: Sequence[Problem] = ()
