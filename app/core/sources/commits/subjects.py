"""The conventions of a commit's subject line: its scope, and the title that a revert quotes."""

import re

_TYPES = "feat|feature|fix|bugfix|hotfix|chore|refactor|perf|style|revert|wip"
_PREFIX = re.compile(
    rf"(?:\w+\(([^()]{{0,60}})\)|{_TYPES}|([\w./{{}},*-]{{1,60}}))!?: +|\[([\w ./-]{{1,60}})\] +",
    re.I,
)
_QUOTED = re.compile(r'Revert:? "(.+)"|revert: (.+)', re.I)
_PULL_NUMBER = re.compile(r" \(#\d+\)$")
_TICKET = re.compile(r"#?\d+|[A-Z]+-\d+")


def split_scope(title: str) -> tuple[str, str]:
    """Of `fix(cache): text`, `cache: text` or `[cache] text`: the scope, if any, and the text."""
    if not (prefix := _PREFIX.match(title)):
        return "", title
    scope = (prefix[1] or prefix[2] or prefix[3] or "").strip()
    return "" if _TICKET.fullmatch(scope) else scope.lower(), title[prefix.end() :]


def without_pull_number(title: str) -> str:
    return _PULL_NUMBER.sub("", title)


def reverted_title(title: str) -> str:
    """Empty unless the title is a revert's."""
    quoted = _QUOTED.fullmatch(without_pull_number(title))
    return (quoted[1] or quoted[2]) if quoted else ""
