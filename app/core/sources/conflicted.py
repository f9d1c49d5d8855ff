"""The entries of a file with a merge conflict.

Read as it stands, it would lend one side's fields to the other's entry. So each side is read alone.
"""

from collections.abc import Callable

from ..model.entry import IN_CONFLICT, Parsed, Record
from ..system.conflicts import UNRESOLVED, Conflict

_WARNING = f"{UNRESOLVED}; entries that differ between its sides are {IN_CONFLICT} until then"
_FIX = "; try `ktw entry merge`"


def parse_conflicted(
    text: str, conflict: Conflict, parse: Callable[[str], Parsed | None], *, is_one_entry: bool
) -> Parsed | None:
    sides = [parsed for side in (conflict.ours, conflict.theirs) if (parsed := parse(side))]
    if not sides:
        return None
    # By line, and then by Id or title: git may share a heading, or keep an entry on both sides.
    by_line: dict[int, list[Record]] = {}
    for side in sides:
        for record in side.records:
            by_line.setdefault(record.line, []).append(record)
    versions: dict[object, list[Record]] = {}
    for same in by_line.values():
        first = same[0]
        key = None if is_one_entry else first.line if same[1:] else first.uuid or first.anchor
        versions.setdefault(key, []).extend(same)

    lines = text.split("\n")
    records = sorted((_merged(found, lines) for found in versions.values()), key=lambda r: r.line)
    warning = _WARNING + _FIX * (not is_one_entry)
    problems = [*((line, warning) for line in conflict.lines), *sides[0].problems]
    return sides[0]._replace(records=records, problems=problems)


def _merged(versions: list[Record], lines: list[str]) -> Record:
    first, *others = versions
    if not others:
        return first._replace(status=IN_CONFLICT)
    if all(other.text.split() == first.text.split() for other in others):
        return first
    end = max(version.end_line for version in versions)
    return first._replace(
        end_line=end,
        text="\n".join(lines[first.line - 1 : end]).rstrip(),
        status=IN_CONFLICT,
        evidence=first.evidence if all(o.evidence == first.evidence for o in others) else "",
        facts=[fact for fact in first.facts if all(fact in o.facts for o in others)],
        references=[r for r in first.references if all(r in o.references for o in others)],
    )
