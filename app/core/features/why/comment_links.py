"""The comments over a piece of code."""

from itertools import pairwise

from ...index.lookup.code_links import PlacedComment
from .linker import Linker
from .reasons import COVERS, Ground
from .source import Code

MAX_COMMENTS = 30
_LONG_COMMENT = 80


def link_comments(
    linker: Linker, code: Code, *, header_only: bool = False, first_rank: int = 0
) -> None:
    """Of the working tree alone: the index holds no others."""
    if code.commit:
        return
    count = code.line_count
    comments = linker.index.comments_in(code.path)
    later_parts = {one for before, one in pairwise(comments) if _goes_on(before, one)}
    found = [
        one
        for one in comments
        if code.meets(one.line, one.end_line)
        or (code.meets(one.first, one.last) and one not in later_parts)
        if is_header(one, count) or not header_only
    ]
    found.sort(key=lambda one: _order(one, code, count))
    for rank, one in enumerate(found[:MAX_COMMENTS], first_rank):
        linker.add(one.id, Ground(COVERS, code.path, one.line, _link(one, code, count)), rank)


def _goes_on(before: PlacedComment, comment: PlacedComment) -> bool:
    """A long comment is indexed in parts, and the first stands for it."""
    is_alike = (before.first, before.last) == (comment.first, comment.last)
    is_long = comment.end_line - before.line >= _LONG_COMMENT
    return is_alike and is_long and comment.line - before.end_line <= 2


def is_header(comment: PlacedComment, line_count: int) -> bool:
    return comment.first == 1 and comment.last >= line_count


def _order(comment: PlacedComment, code: Code, count: int) -> tuple[int, int, int]:
    """The innermost over all of the lines, then the fullest among them, then the outer ones."""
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
