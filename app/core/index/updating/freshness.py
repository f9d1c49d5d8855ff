"""Whether the cache matches the working tree. Every search asks this, so it loads no source."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...model.entry import Problem
from ...project.listing import FileListing

TRUST_WITHOUT_GIT_SECONDS = 600

Progress = Callable[[int, int], None]
"""Called with the number of files and commits that are done, and that there are to do.

Both are 0 while another process does the work.
"""


class Synced(NamedTuple):
    """What one check of the working tree read, and the problems that it found."""

    files_read: int
    files_parsed: int
    uses_git: bool
    problems: list[Problem]
    """Those of the project and its listing; the cache holds those of each file."""


def is_expired(meta: Mapping[str, str], listing: FileListing) -> bool:
    """Without git, a file may change and keep its size and times."""
    age = listing.taken_at - float(meta.get("verified_at", 0))
    return not listing.uses_git and not 0 <= age < TRUST_WITHOUT_GIT_SECONDS


def is_fresh(meta: Mapping[str, str], listing: FileListing) -> bool:
    return meta.get("fingerprint") == listing.fingerprint and not is_expired(meta, listing)


def outcome(
    meta: Mapping[str, str], listing: FileListing, read: int = 0, parsed: int = 0
) -> Synced:
    stored = (Problem(*one) for one in json.loads(meta["problems"]))
    problems = [*listing.project.problems, *listing.problems, *stored]
    return Synced(read, parsed, listing.uses_git, problems)
