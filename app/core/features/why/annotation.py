"""A file beside its reasons: each block of lines with the entry that explains it best."""

import contextlib
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import RECORD, SUPERSEDED, Hit
from ...system import files, git
from ...system.errors import BadInput, NotFound
from .answers import answer, reasons_from
from .code import Code
from .history.blame import BlamedCommit
from .history.hunks import line_before
from .history.repository import Repositories
from .links.commits import link_edited, traced
from .links.files import is_header, link_code
from .links.linker import Linker, with_linker
from .lookup.working_tree import checked_code, read_code
from .reasons import WEIGHTS, Reasons

_MAX_FOLLOWED = 40
_MAX_REACH = 80
"""A comment or symbol that covers more lines says too little about each of them."""


class LineBlock(NamedTuple):
    """Consecutive lines that have the same reason and the same commit."""

    first: int
    last: int
    reason: Hit | None
    commit: str
    """Empty if it is not known, or the lines are not committed."""
    blamed: BlamedCommit | None


class EarlierLine(NamedTuple):
    """A line in an earlier version of its file."""

    commit: str
    path: str
    line: int


def open_code(workspace: Workspace, path: str, commit: str = "") -> Code:
    """Reads a file without the index. A file that is not in the working tree is read from HEAD."""
    project = workspace.project
    try:
        if not commit:
            with contextlib.suppress(files.Missing):
                return Code(path, read_code(project, path))
        repository = Repositories(project).of(path)
        found = repository and git.commit_named(repository.top, commit or "HEAD")
        if repository and found and (data := repository.content_at(found, path)):
            return Code(path, checked_code(data), commit=found)
    except files.Unreadable as error:
        raise BadInput(f"{path} cannot be shown: it is {error}") from None
    raise NotFound(f"there is no file {path}" + f" in {commit[:8]}" * bool(commit))


def annotate(workspace: Workspace, code: Code, *, is_quick: bool = False) -> list[LineBlock]:
    """Covers every line. The quick form does not look past reformatting and moves."""

    def work(linker: Linker) -> list[LineBlock]:
        trace = traced(linker, code, 0 if is_quick else _MAX_FOLLOWED) if code.data else None
        edge = trace.repository.shallow_edge if trace else ()
        origins = trace.blame.origins if trace else []
        commits = {o.line: o.version.commit for o in origins if o.version.commit not in edge}
        blamed = trace.blame.commits if trace else {}
        hits = linker.index.hits(filter(None, commits.values()))
        best = {line: hits.get(commit) for line, commit in commits.items()}
        for hit, first, last in _comments(linker, code):
            best.update(dict.fromkeys(range(first, last + 1), hit))
        if trace:
            link_edited(linker, code.path, trace)
        with_commit = {
            link.detail.partition(" ")[0]: hit
            for hit, links in reversed(reasons_from(linker))
            for link in links
            if _is_current(hit)
        }
        best |= {line: with_commit[one] for line, one in commits.items() if one in with_commit}
        for hit, first, last in _records(linker, code):
            best.update(dict.fromkeys(range(first, last + 1), hit))
        return [
            LineBlock(first, last, reason, commit, blamed.get(commit) if commit else None)
            for first, last, reason, commit in _blocks(code, best, commits)
        ]

    return with_linker(workspace, work)


def _is_current(hit: Hit) -> bool:
    return hit.kind == RECORD and hit.status != SUPERSEDED


def _comments(linker: Linker, code: Code) -> Iterator[tuple[Hit, int, int]]:
    """Each comment with the lines that it explains, the innermost last."""
    placed = [] if code.commit else linker.index.comments_in(code.path)
    hits, count = linker.index.hits(one.id for one in placed), code.line_count
    for one in sorted(placed, key=lambda one: one.first - one.last):
        if hit := hits.get(one.id):
            if one.last - one.first < _MAX_REACH and not is_header(one, count):
                yield hit, one.first, one.last
            yield hit, one.line, one.end_line


def _records(linker: Linker, code: Code) -> Iterator[tuple[Hit, int, int]]:
    """Each record with the lines that it explains, the innermost and strongest last."""
    found = sorted(
        linker.content_links(code), key=lambda one: (one[2][0] - one[2][1], WEIGHTS[one[1].kind])
    )
    hits = linker.index.named((name for name, _, _ in found), or_places=True)
    for name, link, (first, last) in found:
        if name in hits and _is_current(hits[name]):
            is_near = last - first < _MAX_REACH
            yield hits[name], *((first, last) if is_near else (link.line, link.line))


def _blocks(
    code: Code, reasons: dict[int, Hit | None], commits: dict[int, str]
) -> Iterator[tuple[int, int, Hit | None, str]]:
    """A blank line goes with the line above it."""
    keys: list[tuple[Hit | None, str]] = []
    for line, text in enumerate(code.data.removesuffix(b"\n").split(b"\n"), 1):
        keys.append(
            (reasons.get(line), commits.get(line, "")) if text.strip() or not keys else keys[-1]
        )
    last = 0
    for key, same in groupby(keys):
        first, last = last + 1, last + sum(1 for _ in same)
        yield first, last, *key


def reasons_for(workspace: Workspace, code: Code) -> Reasons:
    """What `why` lists for the code, which may be an earlier version."""

    def work(linker: Linker) -> Reasons:
        link_code(linker, code)
        return answer(linker)

    return with_linker(workspace, work)


def step_back(workspace: Workspace, code: Code, line: int) -> EarlierLine:
    """The file just before the commit that wrote the line. Raises NotFound where history ends."""

    def work(linker: Linker) -> EarlierLine:
        trace = traced(linker, code._replace(lines=[(line, line)]))
        if not (trace and trace.blame.origins):
            raise NotFound(linker.hints[-1] if linker.hints else "git knows nothing of this line")
        _, version, line_then = trace.blame.origins[0]
        if version.commit in trace.repository.shallow_edge:
            raise NotFound(linker.hints[-1])
        if (before := trace.blame.previous.get(version)) is None:
            adder = f"in {version.commit[:8]}" if version.commit else "and is not committed yet"
            raise NotFound(f"this line came with its file {adder}; there is nothing earlier")
        path = trace.repository.from_root(before.path)
        return EarlierLine(before.commit, path, line_before(trace.hunks(version), line_then))

    return with_linker(workspace, work)
