"""Documents that look like decision records and are not read as such, each with the reason."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ...project import layout
from ..source import LeftOut
from . import vocabulary as words
from .source import NOT_A_RECORD

_FIX = f"if it is one, add it to `adr` in {layout.TEAM_CONFIG}"
_BY_NAME = f"{NOT_A_RECORD}: it has no known status and no Context section; {_FIX}"
_BY_SECTIONS = f"{NOT_A_RECORD}: it is outside the folders of records; {_FIX}"
_SECTIONS = (words.DECISION, words.STATUS, words.CONTEXT, words.CONSEQUENCES)


def resembling(declined: Iterable[str], headings: Iterable[tuple[str, str]]) -> list[LeftOut]:
    """By the name of a file that the reader declined, or by the headings of any document."""
    section = re.compile(
        r"[\W\d]*(?:" + "|".join(f"({words.pattern(s)})" for s in _SECTIONS) + r")\W*", re.I
    )
    sections = defaultdict(set)
    for path, heading in headings:
        if match := section.fullmatch(heading):
            sections[path].add(_SECTIONS[(match.lastindex or 1) - 1])
    found = {
        path: _BY_SECTIONS
        for path, own in sections.items()
        if words.DECISION in own
        and (words.STATUS in own or len(own) > 2)
        and not layout.is_left_out_of_adrs(path)
    }
    found |= {path: _BY_NAME for path in declined if layout.is_named_as_record(path)}
    return [LeftOut(path, reason, path) for path, reason in sorted(found.items())]
