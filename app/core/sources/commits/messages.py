"""What a commit's message says: its reason, if it has one, and what it reverts. Pure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...model.entry import COMMIT, SUPERSEDED_BY, Record, Reference
from .boilerplate import boilerplate
from .bumps import is_bump
from .subjects import pull_title, reverted_title, without_pull_number

MAX_MESSAGE = 100_000
_MAX_TITLE = 300

_BRANCHES = r"'[^']+'(?:(?:,| and) '[^']+')*"
_STOCK_MERGE = re.compile(
    r"(?:auto(?:matic|-)? ?)?merged?(?: (?:remote[- ](?:tracking )?)?(?:branch(?:es)?|tags?|commit)"
    rf" (?:{_BRANCHES}|\S+)(?: \(early part\))?| changes (?:I\w+,?)+| upstream changes"
    r"| pull request #?\d+(?: in \S+)?| in \S+ \(pull request #\d+\)| \S+)?"
    r"(?: (?:of|from|into|to|with) \S+)*(?: [(\[][^()\[\]]*[)\]])?\.?"
    r"|(?:auto|rollup) merge of #\d+ - \S+ r=\S+",
    re.I,
)
_HASHES = r"((?:`?[0-9a-f]{7,64}\b`?(?: \([^\n]{0,200}?\))?(?:,?\s+and\s+|,\s*|\s+)?(?:commit )?)+)"
_REVERTS = re.compile(
    r"(?:(?:\A|(?<=\n\n)|(?<=[.!)]\s)|^[*-] |^ *(?=this )|^(?=(?-i:[RBO])))"
    r"(?:this (?:commit |patch |change )?)?"
    r"(?:revert(?:s|ed)?:?\s+(?:commits?:?\s+)?|backed out changeset |original commit changeset: ))"
    + _HASHES,
    re.I | re.M,
)
_REVERTS_MERGE = re.compile(
    r"This reverts commit (\w{40,64}), reversing\s+changes made to (\w{40,64})"
)


class Commit(NamedTuple):
    """The fields of a commit, as `git log` prints them."""

    hash: str
    parents: str
    author: str
    email: str
    date: str
    message: str


def as_record(commit: Commit) -> Record:
    text = commit.message[:MAX_MESSAGE].replace("\r\n", "\n").replace("\r", "\n").strip()
    lines = text.split("\n")
    is_merge = " " in commit.parents
    metadata = boilerplate(lines, is_merge=is_merge)
    if is_merge and _STOCK_MERGE.fullmatch(lines[0][:_MAX_TITLE].strip()):
        metadata.add(0)
    # Of a merge, the first line after git's own is the title of its pull request.
    prose = [at for at, line in enumerate(lines) if line.strip() and at not in metadata]
    subject = " ".join(lines[prose[0] if prose else 0].split())
    metadata.update(prose[:1] * (len(subject) <= _MAX_TITLE))
    title, body = pull_title(subject[:_MAX_TITLE]), lines[prose[1]] if prose[1:] else ""
    is_routine = is_bump(commit.author, commit.email, title, body, text, is_merge=is_merge)
    tickets = re.findall(
        r"(?:[#!]|Merged PR )(\d+)", "\n".join(lines[at] for at in sorted(metadata))
    )
    return Record(
        title=title or "(no message)",
        anchor=None,
        line=0,
        end_line=0,
        text=text,
        metadata_lines=sorted(metadata),
        heading_trail=" ".join(tickets),
        uuid=commit.hash,
        alias=_alias(title),
        types=[COMMIT],
        references=list(_reverted(title, text)),
        author=commit.author,
        email=commit.email,
        date=commit.date,
        is_reason=bool(prose) and not is_routine,
    )


def _reverted(title: str, text: str) -> Iterator[Reference]:
    """By hash, or else by title: a rebase or a squash may have replaced that commit since."""
    alias = _alias(pull_title(quoted)) if (quoted := reverted_title(title)) else ""
    # Few messages have either word, which is far quicker to look for.
    may_revert = "revert" in (lowered := text.lower()) or "changeset" in lowered
    reverts = "\n".join(_REVERTS.findall(text)) if may_revert else ""
    named = re.findall(r"\(.*?\)|([0-9a-f]{7,64})", reverts.lower())
    for target in dict.fromkeys(filter(None, named)) or [""] * bool(alias):
        yield Reference(SUPERSEDED_BY, alias, target, backwards=True)


def reverted_ranges(message: str) -> list[str]:
    """For each merge that it reverts, the commits that the merge brought, as `PARENT..MERGE`."""
    return [f"{parent}..{merge}" for merge, parent in _REVERTS_MERGE.findall(message[:MAX_MESSAGE])]


def _alias(title: str) -> str:
    return f"commit {without_pull_number(title)}"
