"""What changed between two handoffs: their fields, and the commits in between."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from ...sources.handoffs.handoff import RULED_OUT, Handoff, lines_of
from ...system import git
from ...system.git import clone, history

MAX_COMMITS = 100
# Comparing lines in order takes quadratic time.
_MAX_COMPARED_LINES = 2_000
_COMMIT_ID = re.compile(r"[0-9a-f]{7,64}")


class FieldChange(NamedTuple):
    """The lines that one field lost and gained."""

    field: str
    removed: list[str]
    added: list[str]


class CommitsBetween(NamedTuple):
    """The commits from one handoff to another, newest first, or why they cannot be listed."""

    listed: list[history.CommitInfo]
    total: int = 0
    caveat: str = ""


def changed_fields(before: Handoff, after: Handoff) -> list[FieldChange]:
    old, new = before.fields, after.fields
    changes = []
    for field in dict.fromkeys([*new, *old]):
        was, now = (list(lines_of(one[field])) if field in one else [] for one in (old, new))
        if field == RULED_OUT and (after.dead_ends or before.dead_ends):
            # What a handoff does not repeat is still ruled out.
            fresh = [one for one in after.dead_ends if one not in before.dead_ends]
            was, now = [], [" — ".join(filter(None, one)) for one in fresh]
        if was != now:
            changes.append(FieldChange(field, *_differences(was, now)))
    return changes


def _differences(was: list[str], now: list[str]) -> tuple[list[str], list[str]]:
    if len(was) + len(now) > _MAX_COMPARED_LINES:
        return was, now
    edits = [edit for edit in SequenceMatcher(None, was, now).get_opcodes() if edit[0] != "equal"]
    removed = [line for _, start, end, _, _ in edits for line in was[start:end]]
    return removed, [line for *_, start, end in edits for line in now[start:end]]


def commits_between(root: str, before: Handoff, after: Handoff) -> CommitsBetween:
    try:
        return _commits_between(root, before, after)
    except git.GitError as error:
        return CommitsBetween([], caveat=clone.explained(root, error))


def _commits_between(root: str, before: Handoff, after: Handoff) -> CommitsBetween:
    start, end = (_commit_of(root, handoff) for handoff in (before, after))
    if not (start and end):
        return CommitsBetween([], caveat="one of the two handoffs has no commit")
    if not (git.toplevel(root) and git.commit_named(root, start) and git.commit_named(root, end)):
        return CommitsBetween([], caveat=f"commit {start[:7]} or {end[:7]} is not in this clone")
    total = git.run(root, "rev-list", "--count", f"{start}..{end}", "--")
    listed = history.log(root, f"{start}..{end}", max_count=MAX_COMMITS)
    is_ancestor = git.ask(root, "merge-base", "--is-ancestor", start, end) is not None
    caveat = "" if is_ancestor else f"{start[:7]} is not an ancestor of {end[:7]}"
    return CommitsBetween(listed, int(total), caveat)


def _commit_of(root: str, handoff: Handoff) -> str:
    """For a Markdown handoff, the commit that added its file."""
    commit = handoff.origin["commit"]
    if handoff.markdown is not None:
        added = git.head(root) and history.log(
            root, paths=[handoff.path], max_count=1, no_renames=True, diff_filter="A"
        )
        commit = added[0].commit if added else ""
    return commit if commit and _COMMIT_ID.fullmatch(commit) else ""
