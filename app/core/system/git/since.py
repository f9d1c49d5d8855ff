"""Parsing a `since` value: a date, an age such as 30d, or a revision."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from .. import git
from ..errors import BadInput
from ..text import shorten

_DAY = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[T ]\d\d:[\d:.+Z-]*)?)?)?")
_AGE = re.compile(r"(\d{1,4})[ .]?(d|w|m|y|days?|weeks?|months?|years?)(?:[ .]ago)?", re.I)
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_NAMED_DAYS = {"today": "0d", "yesterday": "1d"}


class Since(NamedTuple):
    """The start of a period: either a day, or the set of commits after a revision."""

    day: str = ""
    """The first that counts, as in 2026-01-31."""
    commits: frozenset[str] | None = None

    def holds(self, commit: str, when: str) -> bool:
        """`when` is in ISO 8601, so a day is the author's own."""
        return when >= self.day if self.commits is None else commit in self.commits


def since(root: str, text: str) -> Since:
    """A date wins over a tag of the same name, which `tags/NAME` reaches. Raises BadInput."""
    if day := first_day(text, date.today()):
        return Since(day.isoformat())
    if git.toplevel(root) and (commit := git.commit_named(root, text)):
        later = git.run(root, "rev-list", f"{commit}..HEAD", "--")
        return Since(commits=frozenset(later.split()))
    raise BadInput(
        f"since {shorten(text, 60)!r} is not a date or revision; give one such as 2026-01-31, 30d, "
        "a tag or a hash"
    )


def first_day(text: str, today: date) -> date | None:
    try:
        if written := _DAY.fullmatch(text):
            return date(*(int(part or 1) for part in written.groups()))
        if age := _AGE.fullmatch(_NAMED_DAYS.get(text.lower(), text)):
            return today - timedelta(days=int(age[1]) * _DAYS[age[2][0].lower()])
    except (ValueError, OverflowError):
        pass
    return None
