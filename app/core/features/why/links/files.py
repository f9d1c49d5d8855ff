"""Linking one file, or some of its lines: to its comments here, and to all other sources."""

from collections import defaultdict
from itertools import pairwise

from ....index.lookup.code_links import PlacedComment
from ....system.files import MAX_CODE_BYTES
from ..code import Code, ranges_of
from ..history.blame import FileVersion
from ..history.hunks import edit_at
from ..history.tracing import LineTrace
from ..reasons import COVERS, CodeLink
from .commits import earlier_names, link_commits, link_edited, traced, version_of
from .linker import Linker
from .notes import link_notes

_MAX_COMMENTS = 30
_LONG_COMMENT = 80


def link_code(linker: Linker, code: Code) -> None:
    """What needs no history comes first, while git works on the blame."""
    linker.places.append((code.path, code.lines[0][0] if code.lines else 0))
    if repository := linker.repository(code.path):
        with linker.noting_failure(repository):
            repository.start_blame(version_of(repository, code), code.lines)
    linker.link_content(code)
    link_comments(linker, code)
    link_notes(linker, code)
    trace = traced(linker, code)
    earlier = earlier_names(linker, code, trace) - {code.path}
    linker.link_file(code.path, earlier)
    if earlier:
        link_notes(linker, Code(code.path, b""), earlier)
    if trace:
        link_edited(linker, code.path, trace)
        _link_replaced(linker, code, trace)
    link_commits(linker, code, trace)


def _link_replaced(linker: Linker, code: Code, trace: LineTrace) -> None:
    """A line that is not committed yet has the records of the lines that it replaced."""
    repository = trace.repository
    replaced: dict[FileVersion, set[int]] = defaultdict(set)
    with linker.noting_failure(repository):
        for origin in (one for one in trace.blame.origins if not one.version.commit):
            if (edit := edit_at(trace.hunks(origin.version), origin.line_then)) and edit.old:
                lines = range(edit.old_first, edit.old_first + len(edit.old))
                at = origin.line_then - edit.new_first
                is_line_by_line = len(edit.old) == len(edit.new)
                before = trace.blame.previous[origin.version]
                replaced[before].update(lines[at : at + 1] if is_line_by_line else lines)
        for (commit, git_path), numbers in replaced.items():
            path = repository.from_root(git_path)
            old = Code(path, repository.content_at(commit, path), ranges_of(numbers), commit)
            if len(old.data) <= MAX_CODE_BYTES:
                linker.link_content(old._replace(path=code.path))
            if old_trace := traced(linker, old):
                link_edited(linker, code.path, old_trace)


def link_comments(
    linker: Linker, code: Code, *, header_only: bool = False, first_rank: int = 0
) -> None:
    """Links the comments over the code. The index has only those of the working tree."""
    if code.commit:
        return
    count = code.line_count
    comments = linker.index.comments_in(code.path)
    later_parts = {one for before, one in pairwise(comments) if _continues(before, one)}
    found = [
        one
        for one in comments
        if code.meets(one.line, one.end_line)
        or (code.meets(one.first, one.last) and one not in later_parts)
        if is_header(one, count) or not header_only
    ]
    found.sort(key=lambda one: _order(one, code, count))
    for rank, one in enumerate(found[:_MAX_COMMENTS], first_rank):
        linker.add(one.id, CodeLink(COVERS, code.path, one.line, _link(one, code, count)), rank)


def _continues(before: PlacedComment, comment: PlacedComment) -> bool:
    """A long comment is indexed in parts, and the first stands for it."""
    is_alike = (before.first, before.last) == (comment.first, comment.last)
    is_long = comment.end_line - before.line >= _LONG_COMMENT
    return is_alike and is_long and comment.line - before.end_line <= 2


def is_header(comment: PlacedComment, line_count: int) -> bool:
    return comment.first == 1 and comment.last >= line_count


def _order(comment: PlacedComment, code: Code, count: int) -> tuple[int, int, int]:
    """The innermost over all of the lines, then the longest among them, then the outer ones."""
    if code.lines is None:
        return (0, 0, comment.line) if is_header(comment, count) else (1, -comment.words, 0)
    first, last = code.lines[0][0], min(code.lines[-1][1], count)
    size = comment.last - comment.first
    if comment.line <= first and last <= comment.end_line:
        return -1, 0, 0
    if min(comment.line, comment.first) <= first and last <= comment.last:
        return 2 * (first < last and comment.line < first and size > 2 * (last - first)), size, 0
    return 1, -comment.words, 0


def _link(comment: PlacedComment, code: Code, count: int) -> str:
    if code.is_one_line and code.meets(comment.line, comment.end_line):
        return "is on this line"
    if is_header(comment, count):
        return "heads this file"
    if comment.first == comment.last:
        return f"is over line {comment.first}"
    return f"is over lines {comment.first}-{comment.last}"
