"""The conventions of a commit's subject line: its scope, and the title that a revert quotes."""

import re

_TYPES = "feat|feature|fix|bugfix|hotfix|chore|refactor|perf|style|revert|wip"
_PREFIX = re.compile(
    rf"(?:\w+\(([^()]{{0,60}})\)|{_TYPES}|([\w./{{}},*-]{{1,60}}))!?: +|\[([\w ./-]{{1,60}})\] +",
    re.I,
)
_QUOTED = re.compile(
    r"""(?:\[[^\]]*\] )?(?:(?:revert:?|back out) ["'“](.+)["'”]|revert(?:\([^()]*\))?: (.+))""",
    re.I,
)
# As Azure DevOps, Bitbucket, Gitea and Gerrit write it.
_AROUND_PULL_TITLE = re.compile(
    r"(?:Merged PR |Pull request #)\d+: (.+)|Merge pull request '(.+)' \(#\d+\) from \S+ into \S+"
    r'|Merge "(.+)"(?: into \S+)?'
)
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


def pull_title(subject: str) -> str:
    """Without the words that a forge puts around it."""
    found = _AROUND_PULL_TITLE.fullmatch(subject)
    return found[found.lastindex or 0] if found else subject


def reverted_title(title: str) -> str:
    """Empty unless the title is a revert's."""
    quoted = _QUOTED.fullmatch(without_pull_number(title))
    return (quoted[1] or quoted[2]) if quoted else ""
