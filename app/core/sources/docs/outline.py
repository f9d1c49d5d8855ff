"""What every document format is reduced to: its headings, its code and its lines of markup."""

from collections.abc import Set
from typing import NamedTuple

MAX_TITLE = 2_000
"""Characters of a heading that are read as its title. A longer one is also kept as prose."""


class Heading(NamedTuple):
    """A heading of a document, in any format."""

    title: str
    """Without markup."""
    level: int
    start: int
    end: int
    """Offsets into the lines; `end` is that of the first line that may be prose."""
    anchor: str = ""
    """Where the author wrote one."""
    is_html: bool = False


class DocumentOutline(NamedTuple):
    """What is needed to split a document into notes."""

    title: str
    """Empty if neither metadata nor a heading in the format's own syntax gives one."""
    headings: list[Heading]
    body_start: int
    code: Set[int]
    """Lines before which a section should not be split."""
    hidden: Set[int] = frozenset()
    """Lines that are no prose, such as imports and attributes."""


def first_title(headings: list[Heading], *, is_html: bool = False) -> str:
    titles = (one.title for one in headings if one.level == 1 and one.is_html == is_html)
    return next(filter(None, titles), "")
