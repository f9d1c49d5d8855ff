"""What a new record is to say, before it is written in any format."""

from typing import NamedTuple

from ...model.entry import (
    ACTIVE,
)


class Draft(NamedTuple):
    """The fields and prose of an entry that is not written yet."""

    topic: str = ""
    title: str = ""
    type: str = "decision"
    status: str = ACTIVE
    evidence: str = "confirmed"
    text: str = ""
    reason: str = ""
    rejected: str = ""
    source: str = ""
    code: tuple[str, ...] = ()
    """The paths, from the root, and the symbols that it is about."""
    see: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    """With `see`, the ids of other records, in any form that `Workspace.entry` takes."""
    revisit_when: str = ""
    also_rejected: tuple[str, ...] = ()
    copied_from: str = ""
    """The file that its text was taken from, if any."""
