"""Filters as SQL conditions on the entries table. Values only ever travel as parameters."""

from collections.abc import Sequence

from ..errors import BadInput
from ..model.entry import IN_QUESTION, UNKNOWN
from .query import NEEDS, Filter

Condition = tuple[str, list[object]]

# SQLite takes 50,000 bytes for a pattern, and 32,766 parameters.
_MAX_CHARACTERS = 10_000
_LIKE = "LIKE ? ESCAPE '\\'"
_LIKE_LITERAL = str.maketrans({"%": "\\%", "_": "\\_", "\\": "\\\\"})

NEEDS_A_PERSON: Condition = (
    f"(status IN ({', '.join('?' * len(IN_QUESTION))}) OR evidence = ?)",
    [*IN_QUESTION, UNKNOWN],
)


def combined(filters: Sequence[Filter]) -> Condition:
    """Values of one field are alternatives; different fields, and negations, all apply."""
    if sum(len(one.value) for one in filters) > _MAX_CHARACTERS:
        raise BadInput(f"the filters are over {_MAX_CHARACTERS:,} characters; give fewer")
    groups: dict[tuple[str, bool], list[Condition]] = {}
    for one in dict.fromkeys(filters):
        groups.setdefault((one.field, one.negated), []).append(condition(one))
    # A list, not a chain of ORs, which SQLite would refuse beyond a depth of 1,000.
    clauses = [
        f"{'NOT ' * negated}(1 IN ({', '.join(sql for sql, _ in group)}))"
        for (_, negated), group in groups.items()
    ]
    values = [value for group in groups.values() for _, bound in group for value in bound]
    return " AND ".join(clauses) or "1", values


def condition(one: Filter) -> Condition:
    if one.field == NEEDS:
        return NEEDS_A_PERSON
    value = one.value.translate(_LIKE_LITERAL)
    more = "%" * one.partial
    if one.field == "type":
        return f"(char(10) || types || char(10) {_LIKE})", [f"%\n{value}{more}\n%"]
    if one.field == "topic":
        # `auth` names `hub/auth`, and a decision record also answers to its file name.
        name = value.removesuffix(".md")
        sql = f"('/' || entries.topic {_LIKE} OR '/' || path {_LIKE})"
        return sql, [f"%/{name}{more}", f"%/{name}.md"]
    if one.field == "member":
        return f"('/' || member {_LIKE})", [f"%/{value}{more}"]
    column = {"status": "status", "evidence": "evidence"}[one.field]
    return f"({column} {_LIKE})", [value + more]
