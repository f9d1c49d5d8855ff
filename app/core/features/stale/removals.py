"""Reading from git which files, and which likely definitions, each commit took away."""

import os
import posixpath
import re
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import NamedTuple

from ...sources.comments.languages import LANGUAGES
from ...sources.comments.outline import suffix_of
from ...system import git
from ...system.git import clone, objects
from ...system.git.folders import shallow_edge
from ..why.lookup.cache import CodeCache

MAX_COMMITS = 20_000
UNCOMMITTED = ""
_COMMITS_A_CALL = 40
MAX_MOVES = 10
_DIFF = ("-r", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
_RAW = ("--raw", "-z", "--no-abbrev", "--diff-filter=DMR")
_PATCH = ("-p", "-U0", "-M", "--full-index", "--diff-filter=DMR")
_CODE = [f"*{suffix}" for suffix in LANGUAGES]
_RAW_RECORD = re.compile(
    r":\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)\0([^\0]+)|([DM])\0([^\0]+))\0|(\w+)\0"
)
_PATCH_PART = re.compile(r"(?m)^(?:([0-9a-f]{40,64})$|index (\w+)\.\.)")
_KEYWORDS = (
    "def|class|fn|func|fun|function|struct|enum|trait|interface|type|const|let|var|val|module|mod"
    "|union|record|object|protocol|typealias|define|namespace"
)
# Generous: the grammar has the last word, on the few names that a record mentions.
_DEFINED = (
    rf"(?:[^\n(={{]{{0,80}}?\b(?:{_KEYWORDS})\*? (?:\([^)\n]{{0,80}}\) |self\.)?([\w$]+))?"
    r"(?:[\w \t*&<>,\[\]:.?~]{0,160}?(?<![\w$])([\w$]++)[ \t]*+(?:[(;{]|=(?!=)|:(?!:)))?"
)
_IN_REMOVED, _IN_ADDED = (re.compile(rf"\n{sign}[ \t]*+{_DEFINED}") for sign in ("-", r"\+"))


class Removal(NamedTuple):
    """What one commit took from one file. Paths are from the folder that was asked about."""

    commit: str
    path: str
    new_path: str
    """Empty if the file was deleted."""
    blob: str
    new_blob: str
    names: list[str]
    """Those that it may have defined before, and no longer seems to."""


class RemovalLog(NamedTuple):
    """The removals since the first record, newest first, and why some may be missing."""

    removals: list[Removal]
    gaps: list[str]
    is_unfinished: bool
    """There was no time for the older commits."""


def cpu_seconds() -> float:
    """With git's. Unlike the clock, it gives the same answers on a busy machine."""
    return sum(os.times()[:4])


def removal_log(
    cache: CodeCache, folder: str, paths: Collection[str], deadline: float | None
) -> RemovalLog:
    """`paths` are the records' files. After `deadline`, in CPU seconds, older commits are left."""
    commits, gaps = _commits_since(cache, folder, paths)
    removals, fault = _read(folder, [UNCOMMITTED])
    known = cache.memos(f"removals {folder} {commit}" for commit in commits)
    stored = {key.rpartition(" ")[2]: value for key, value in known.items()}
    if deadline:
        unread = list(takewhile(lambda commit: commit not in stored, commits))
    else:  # What a partial clone lacked may have been fetched since.
        unread = [one for one in commits if one not in stored or stored[one][1]]
    for at in range(0, len(unread), _COMMITS_A_CALL):
        if at and deadline and cpu_seconds() > deadline:
            break
        found, failure = _read(folder, batch := unread[at : at + _COMMITS_A_CALL])
        for commit in batch:
            stored[commit] = [one for one in found if one.commit == commit], failure
            cache.remember(f"removals {folder} {commit}", stored[commit])
        cache.save()
    removals += (
        Removal(*one) for commit in commits if commit in stored for one in stored[commit][0]
    )
    fault = fault or next((failure for _, failure in stored.values() if failure), "")
    return RemovalLog(removals, [*gaps, *filter(None, [fault])], len(stored) < len(commits))


def _commits_since(
    cache: CodeCache, folder: str, paths: Collection[str]
) -> tuple[list[str], list[str]]:
    places = sorted({posixpath.dirname(path) or path for path in paths})
    edge = shallow_edge(git.toplevel(folder) or folder)
    key = ascii(("first record", folder, places, sorted(edge)))
    first = cache.memos([key]).get(key)
    if not (first and is_ancestor(folder, first, "HEAD")):
        cache.remember(key, first := _first_commit(folder, places))
    if not first:
        return [], []
    options = ("--topo-order", "--no-merges", f"--max-count={MAX_COMMITS + 1}")
    commits = git.run(folder, "rev-list", *options, f"{first}..HEAD", "--").split()
    gaps = [f"this is a shallow clone; {clone.UNSHALLOW}"] * bool(edge & {first, *commits})
    if len(commits) > MAX_COMMITS:
        gaps.append(f"only the last {MAX_COMMITS:,} commits were read")
    return commits[:MAX_COMMITS], gaps


def _first_commit(folder: str, places: Sequence[str]) -> str:
    """The oldest that touched these folders, or those that their files were moved from."""
    first = ""
    for _ in range(MAX_MOVES):
        arguments = ("rev-list", "--topo-order", first or "HEAD", "--", *places)
        touched = git.run(folder, *arguments, variables=objects.LITERAL).split()
        if not touched or touched[-1] == first:
            break
        first, inside = touched[-1], tuple(f"{place}/" for place in places)
        moved = renames_in(folder, first)
        origins = {old for new, old in moved.items() if f"{new}/".startswith(inside)}
        if not (places := sorted({posixpath.dirname(path) or path for path in origins})):
            break
    return first


def renames_in(folder: str, commit: str) -> dict[str, str]:
    """The old path for each new one. Without the files' content, git sees no renames."""
    try:
        changes = _raw(folder, [commit], "-M")
    except git.GitError:  # A partial clone, which the reading of the commits reports.
        return {}
    return {one.new_path: one.path for one in changes if one.new_path not in ("", one.path)}


def is_ancestor(folder: str, older: str, newer: str) -> bool:
    """Also of itself. A commit that git no longer has is nobody's."""
    call = git.GitCall(folder, ["merge-base", "--is-ancestor", older, newer])
    call.output(ok=(0, 1, 128))
    return call.code == 0


def _diff(folder: str, commits: Sequence[str], *options: str) -> git.GitCall:
    if commits == [UNCOMMITTED]:
        return git.GitCall(folder, ["diff-index", *_DIFF, "HEAD", *options])
    stdin = "".join(f"{commit}\n" for commit in commits).encode()
    return git.GitCall(folder, ["diff-tree", "--stdin", *_DIFF, *options], stdin=stdin)


def _raw(folder: str, commits: Sequence[str], renames: str) -> list[Removal]:
    output = os.fsdecode(_diff(folder, commits, *_RAW, renames, "--").output())
    found, commit = [], UNCOMMITTED
    for blob, new_blob, old, new, status, path, header in _RAW_RECORD.findall(output):
        if header:
            commit = header
        else:
            new = new or path * (status == "M")
            found.append(Removal(commit, old or path, new, blob, new_blob, []))
    return found


def _read(folder: str, commits: Sequence[str]) -> tuple[list[Removal], str]:
    """With git's error if it lacks some files' content. Deleted paths can still be told then."""
    fault, patch, names = "", "", {}
    try:
        changes = _raw(folder, commits, "-M")
    except git.GitError as error:
        changes, fault = _raw(folder, commits, "--no-renames"), clone.explained(folder, error)
    try:
        if any(suffix_of(one.path) in LANGUAGES for one in changes):
            patch = _diff(folder, commits, *_PATCH, "--", *_CODE).output().decode(errors="replace")
    except git.GitError as error:
        fault = clone.explained(folder, error)
    commit, parts = UNCOMMITTED, _PATCH_PART.split(patch)
    for header, blob, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        commit = header or commit
        lost = _names(_IN_REMOVED, text)
        names[commit, blob] = sorted(lost and lost - _names(_IN_ADDED, text))
    named = (one._replace(names=names.get((one.commit, one.blob), [])) for one in changes)
    return [one for one in named if one.names or one.path != one.new_path], fault


def _names(pattern: re.Pattern[str], patch: str) -> set[str]:
    return {name for pair in pattern.findall(patch) for name in pair if name}
