"""What is known of a file's content: its symbols, and the ids that its comments cite."""

from typing import NamedTuple

FUNCTION, TYPE, VALUE, EXTENSION = "function", "type", "value", "extension"
"""An extension adds to a type that is defined elsewhere, as Rust's `impl` does."""


class Symbol(NamedTuple):
    """A function, type or value that a file defines."""

    name: str
    owner: str
    """The class, type or function that it belongs to, or empty."""
    kind: str
    line: int
    """That of its name."""
    first: int
    """With its decorators, and the comment above it."""
    last: int


class Comment(NamedTuple):
    """A comment or docstring, with its first and last line."""

    text: str
    """As written, with its marks."""
    first: int
    last: int
    is_alone: bool
    """No code comes before it on its line."""
    is_docstring: bool = False


class Citation(NamedTuple):
    """An entry's id that a comment mentions."""

    name: str
    """Something that looks like an entry's id; the search cache knows whether it is one."""
    line: int
    first: int
    """`first` to `last` are the lines that the comment describes."""
    last: int


class CodeOutline(NamedTuple):
    """The symbols of a file, and the ids that its comments mention."""

    symbols: list[Symbol]
    citations: list[Citation]


def suffix_of(path: str) -> str:
    return "." + path.rpartition("/")[2].rpartition(".")[2].lower()
