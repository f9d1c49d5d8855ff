"""Linking one file, or some of its lines: to its comments here, and to all other sources."""

from itertools import pairwise

from ....index.lookup.code_links import PlacedComment
from ..code import Code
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
    link_commits(linker, code, trace)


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
