"""The document formats, by suffix. A format's module is imported when first used."""

import posixpath
from importlib import import_module
from typing import Protocol, cast

from ...project.project import MARKDOWN_SUFFIXES
from .outline import DocumentOutline

_MODULES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".rst": "rst",
    ".rest": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
SUFFIXES = tuple(_MODULES)


class Format(Protocol):
    """The functions that each format's module defines."""

    def outline(self, text: str, lines: list[str]) -> DocumentOutline: ...

    def to_markdown(self, prose: str) -> str:
        """Only formats other than Markdown and MDX have it."""


def format_of(path: str) -> Format:
    """Markdown, for a path with any other suffix."""
    name = _MODULES.get(posixpath.splitext(path)[1].lower(), "markdown")
    return cast(Format, import_module(f".{name}", __package__))


def as_markdown(prose: str, path: str) -> str:
    """A note's prose, for display. Markdown is returned as it is."""
    is_other = path.lower().endswith(SUFFIXES) and not path.lower().endswith(MARKDOWN_SUFFIXES)
    return format_of(path).to_markdown(prose) if is_other else prose
