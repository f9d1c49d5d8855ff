"""Filters as SQL conditions on the entries table. Values only ever travel as parameters."""

from collections.abc import Sequence

from ..model.entry import (
    COMMIT,
    HANDOFF,
    IN_CONFLICT,
    IN_QUESTION,
    NOTE,
    RECORD,
    REVERTED,
    REVISIT_WHEN,
    SUPERSEDED,
    UNKNOWN,
)
from ..system.errors import BadInput
from .query import AFTER, HAS, LISTED, NEEDS, Filter

Condition = tuple[str, list[object]]

MEMBER = "iif(member = '', (SELECT value FROM meta WHERE name = 'root_name'), member)"
LISTED_KINDS = (
    f"kind IN ('{RECORD}', '{HANDOFF}',"
    f" (SELECT '{NOTE}' FROM meta WHERE name = 'lists_notes' AND value != ''))"
)
"""Records and handoffs; notes too if there is no record, or if config chooses them."""
NEEDS_REVIEW: Condition = (
    f"(kind IN ('{RECORD}', '{HANDOFF}')"
    f" AND (status IN (?, {', '.join('?' * len(IN_QUESTION))}) OR evidence = ?"
    " OR id IN (SELECT id FROM stale)))",
    [IN_CONFLICT, *IN_QUESTION, UNKNOWN],
)
_HAS_REVISIT_TRIGGER: Condition = (
    f"(kind = '{RECORD}' AND status != ?"
    " AND (SELECT instr(facts, ?) FROM texts WHERE texts.entry = entries.entry))",
    [SUPERSEDED, f'["{REVISIT_WHEN}", '],
)

# SQLite takes 50,000 bytes for a pattern, and 32,766 parameters.
_MAX_CHARACTERS = 10_000
_LIKE = "LIKE ? ESCAPE '\\'"
_LIKE_LITERAL = str.maketrans({"%": "\\%", "_": "\\_", "\\": "\\\\"})
# A row for each line, so that a `*` cannot reach from one path into the next.
_FILES_OF_COMMIT = r"""json_each((
    SELECT '[' || replace(json_quote(replace(files, '\', '/')), '\n', '","') || ']'
    FROM texts WHERE texts.entry = entries.entry AND files != ''
))"""


def combined(filters: Sequence[Filter]) -> Condition:
    """Values of one field are alternatives; different fields, and negations, all apply."""
    if sum(len(one.value) for one in filters if one.field != AFTER) > _MAX_CHARACTERS:
        raise BadInput(f"the filters are over {_MAX_CHARACTERS:,} characters; give fewer")
    wants_commits = any(map(asks_for_commits, filters))
    groups: dict[tuple[str, bool], list[Condition]] = {}
    for one in dict.fromkeys(filters):
        found = _path(one, of_commits=wants_commits) if one.field == "path" else condition(one)
        groups.setdefault((one.field, one.negated), []).append(found)
    # A list, not a chain of ORs, which SQLite would refuse beyond a depth of 1,000.
    clauses = [
        "NOT " * negated
        + (f"(1 IN ({', '.join(sql for sql, _ in group)}))" if group[1:] else group[0][0])
        for (_, negated), group in groups.items()
    ]
    values = [value for group in groups.values() for _, bound in group for value in bound]
    return " AND ".join(clauses) or "1", values


def kinds_to_list(filters: Sequence[Filter]) -> str:
    """Without words to rank by, thousands of comments and commits would bury the records."""
    chooses = (
        (one.field in ("type", "path") and not one.negated) or asks_for_commits(one)
        for one in filters
    )
    return "+is_reason" if any(chooses) else LISTED_KINDS


def condition(one: Filter) -> Condition:
    if one.field == NEEDS:
        return NEEDS_REVIEW
    if one.field == HAS:
        return _HAS_REVISIT_TRIGGER
    if one.field == LISTED.field:
        return LISTED_KINDS, []
    if one.field == "kind":  # Only the core's own searches have it. No typed `type:` widens it.
        return "(kind = ?)", [one.value]
    if one.field == "path":
        return _path(one, of_commits=False)
    if one.field == "since":
        return f"(kind = '{COMMIT}' AND date >= ?)", [one.value]
    if one.field == AFTER:
        return "(id IN (SELECT value FROM json_each(?)))", [one.value]
    value = one.value.translate(_LIKE_LITERAL)
    more = "%" * one.partial
    if _asks_for(one._replace(negated=False), "type", RECORD):
        return "(kind = ?)", [RECORD]
    if one.field == "type":
        return f"(char(10) || types || char(10) {_LIKE})", [f"%\n{value}{more}\n%"]
    if one.field == "topic":
        # `auth` names `hub/auth`, and a decision record also answers to its file name.
        name = value.removesuffix(".md")
        sql = f"('/' || entries.topic {_LIKE} OR '/' || path {_LIKE})"
        return sql, [f"%/{name}{more}", f"%/{name}.md"]
    if one.field == "member":
        return f"('/' || {MEMBER} {_LIKE})", [f"%/{value}{more}"]
    if one.field == "author" and "@" in one.value:
        return f"(kind = '{COMMIT}' AND email {_LIKE})", [f"%{value}%"]
    if one.field == "author":
        return f"(kind = '{COMMIT}' AND instr(fold(author), fold(?)) > 0)", [one.value]
    column = {"status": "status", "evidence": "evidence"}[one.field]
    return f"({column} {_LIKE})", [value + more]


def _asks_for(one: Filter, field: str, value: str) -> bool:
    return one.field == field and not one.negated and one.value.lower() == value


def asks_for_commits(one: Filter) -> bool:
    """By their type, or by what only they have."""
    return (
        (one.field in ("author", "since", AFTER) and not one.negated)
        or _asks_for(one, "type", COMMIT)
        or _asks_for(one, "status", REVERTED)
    )


def _path(one: Filter, *, of_commits: bool) -> Condition:
    """Whole names of a file or its folders, at any depth unless it starts with `/` or `./`."""
    written = one.value.removeprefix(".") if one.value[:2] in (".", "./") else one.value
    name = written.strip("/").translate(_LIKE_LITERAL).replace("**/", "*").replace("*", "%")
    start = "/" if written[:1] in ("", "/") else "%/"
    pattern = f"{start}{name}{'%' * (one.partial or not name)}/%"
    changed = f"EXISTS (SELECT 1 FROM {_FILES_OF_COMMIT} WHERE '/' || value || '/' {_LIKE})"
    sql = f"iif(kind = '{COMMIT}', {changed if of_commits else 0}, '/' || path || '/' {_LIKE})"
    return sql, [pattern] * (1 + of_commits)
