"""What is known of a file's content: its symbols, and the ids that its comments cite."""

from typing import NamedTuple

FUNCTION, TYPE, VALUE, EXTENSION = "function", "type", "value", "extension"
"""An extension adds to a type that is defined elsewhere, as Rust's `impl` does."""

LANGUAGES = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
    ".tsx": "tsx",
    ".go": "go",
    ".rs": "rust",
    ".java": "java",
}


class Symbol(NamedTuple):
    name: str
    owner: str
    """The class, type or function that it belongs to, or empty."""
    kind: str
    line: int
    """That of its name."""
    first: int
    """With its decorators, and the comment above it."""
    last: int


class Citation(NamedTuple):
    name: str
    """Something that looks like an entry's id; the search cache knows whether it is one."""
    line: int
    first: int
    """`first` to `last` are the lines that the comment speaks of."""
    last: int


class Outline(NamedTuple):
    symbols: list[Symbol]
    citations: list[Citation]


def suffix_of(path: str) -> str:
    return "." + path.rpartition("/")[2].rpartition(".")[2].lower()
