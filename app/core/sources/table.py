"""The table of sources. Any change to it makes every search cache rebuild itself."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .source import Source

# A module and its class. A file goes to the first source that claims it.
SOURCES = (
    ("ktw.source", "TopicSource"),
    ("adr.source", "AdrSource"),
    ("handoffs.source", "HandoffSource"),
    ("commits.source", "CommitSource"),
    ("docs.source", "DocumentSource"),
    ("comments.source", "CommentSource"),
)


@cache
def sources() -> "list[Source]":
    from importlib import import_module

    return [getattr(import_module(f".{module}", __package__), name)() for module, name in SOURCES]


@cache
def source_of(reader: str) -> "Source":
    return next(source for source in sources() if reader in source.READERS)


def kind_of(reader: str) -> str:
    return source_of(reader).READERS[reader]
