"""What a commit's message says: its reason, if it has one, and what it reverts. Pure."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model.entry import COMMIT, SUPERSEDED_BY, Record, Reference
from .subjects import reverted_title, without_pull_number

MAX_MESSAGE = 100_000
_MAX_TITLE = 300
_MAX_TRAILER_WORDS = 4

_TICKETS = r"(?:(?:[\w./-]*[#!]\d+|[A-Z]+-\d+|https?://\S+|and)[,. ]*+)++"
_BOILERPLATE = re.compile(
    r"[\w-]+-by:.*|(?:change-id|cc|reviewed-on|git-svn-id|pr-url|differential revision):.*"
    rf"|(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|reverts|see merge request):? +{_TICKETS}"
    r"|\(cherry picked from commit \w+\)|this reverts commit \w{7,64}(?:\.?|, reversing)"
    r"|changes made to \w{40,64}\.|\W*generated (?:with|by) \[[^\]]*\]\(\S*\)|[-=_*]{3,}",
    re.I,
)
_TRAILER = re.compile(r"([A-Za-z][\w-]*): +(\S.*)")
_CONFLICTS = re.compile(r"(?:# ?)?Conflicts:")
_STOCK_MERGE = re.compile(
    r"Merge (?:(?:remote[- ](?:tracking )?)?branch(?:es)? |pull request #\d+(?: from | in |$)"
    r"|tag |commit |\S+(?: into \S+)?$)|Merged in \S+ \(pull request"
)
_BOT = re.compile(
    r"\[bot\]|(?<![a-z])bot(?![a-z])|dependabot|renovate|greenkeeper|snyk|semantic-release"
    r"|github.?actions|scala.?steward|pre-commit.ci|release-please|pyup|depfu",
    re.I,
)
_BUMP = re.compile(
    r"(?:[\w-]+(?:\([^)]*\))?!?: *|\[[^\]]*\] *|\W+)*+(?:bump|release|publish|version|v?\d+\.\d"
    r"|lock file|(?:pre-commit )?autoupdate|pin |upgrade |security upgrade"
    r"|update .*(?:dependenc|digest|requirement|lock|changelog|v?\d+\.\d|v\d))",
    re.I,
)
_DEPENDENCIES = re.compile(r"\w+\(deps[\w-]*\)!?:")
_BOT_BRANCH = re.compile(r"[ /'](?:dependabot|renovate)/")
_VERSION_ALONE = re.compile(
    r"(?:\w+(?:\(\w+\))?: )?(?:(?:bump|release|publish|version|to) )*(?:[\w-]{1,40}[-@])?"
    r"v?\d+(?:\.\d+)+\S*(?: \[[\w ]+\])?",
    re.I,
)
_REVERTS = re.compile(
    r"(?:^[*\- ]*|(?<=[.!] ))(?:this (?:commit |patch |change )?)?reverts?:?\s+(?:commits?\s+)?"
    r"((?:[0-9a-f]{7,64}\b(?:,?\s+and\s+|,\s*)?)+)",
    re.I | re.M,
)


class Commit(NamedTuple):
    """As git prints it."""

    hash: str
    parents: str
    author: str
    email: str
    date: str
    message: str


def as_record(commit: Commit) -> Record:
    text = commit.message[:MAX_MESSAGE].replace("\r\n", "\n").replace("\r", "\n").strip()
    lines = text.split("\n")
    silent = set(_boilerplate(lines))
    is_merge = " " in commit.parents and bool(_STOCK_MERGE.match(lines[0]))
    # Of a merge, the first line after git's own is the title of its pull request.
    said = [at for at, line in enumerate(lines) if line.strip() and at not in silent][is_merge:]
    title = " ".join(lines[said[0] if said else 0].split())
    silent.update([0] * is_merge + said[:1] * (len(title) <= _MAX_TITLE))
    tickets = re.findall(r"[#!](\d+)", "\n".join(lines[at] for at in sorted(silent)))
    return Record(
        title=title[:_MAX_TITLE] or "(no message)",
        anchor=None,
        line=0,
        end_line=0,
        text=text,
        metadata_lines=sorted(silent),
        heading_trail=" ".join(tickets),
        uuid=commit.hash,
        alias=_alias(title),
        types=[COMMIT],
        references=list(_reverted(title, text)),
        author=commit.author,
        date=commit.date,
        is_reason=bool(said) and not _is_bump(commit, title, has_body=len(said) > 1),
    )


def _boilerplate(lines: Sequence[str]) -> Iterator[int]:
    """Trailers, which a squash also leaves between its parts, and lists of conflicts."""
    is_in_conflicts = False
    for at, line in enumerate(lines[1:], start=1):
        is_listed = is_in_conflicts and line[:1] in ("", "\t", " ", "#")
        is_in_conflicts = is_listed or bool(_CONFLICTS.fullmatch(line))
        if is_in_conflicts or _BOILERPLATE.fullmatch(line.strip()):
            yield at
    for at in range(len(lines) - 1, 0, -1):
        trailer = _TRAILER.fullmatch(lines[at])
        if not (trailer or _BOILERPLATE.fullmatch(lines[at].strip())):
            break
        # `Reason: it was slow` has the shape of a trailer, and is what we are looking for.
        most = _MAX_TRAILER_WORDS if trailer and "-" in trailer[1] else 1
        if trailer and len(trailer[2].split()) <= most:
            yield at


def _is_bump(commit: Commit, title: str, *, has_body: bool) -> bool:
    """A coding agent is a bot too, so the author alone does not decide."""
    if _BOT.search(f"{commit.author} {commit.email}"):
        return bool(_BUMP.match(title[:_MAX_TITLE]) or _DEPENDENCIES.match(title))
    if " " in commit.parents and _BOT_BRANCH.search(commit.message.partition("\n")[0]):
        return True
    return not has_body and bool(_VERSION_ALONE.fullmatch(title))


def _reverted(title: str, text: str) -> Iterator[Reference]:
    """By hash, or else by title: a rebase or a squash may have replaced that commit since."""
    alias = _alias(quoted) if (quoted := reverted_title(title)) else ""
    named = re.findall(r"[0-9a-f]{7,64}", " ".join(_REVERTS.findall(text)).lower())
    for target in dict.fromkeys(named) or [""] * bool(alias):
        yield Reference(SUPERSEDED_BY, alias, target, backwards=True)


def _alias(title: str) -> str:
    return f"commit {without_pull_number(title)[:_MAX_TITLE]}"
