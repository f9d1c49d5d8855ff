"""Every source of reasons."""

import importlib
from functools import cache

from .source import Source

# A file belongs to the first that claims it, and a first index fills in this order.
_SOURCES = (
    ("ktw.source", "TopicSource"),
    ("adr.source", "AdrSource"),
    ("handoffs.source", "HandoffSource"),
    ("commits.source", "CommitSource"),
    ("docs.source", "DocumentSource"),
    ("comments.source", "CommentSource"),
)


@cache
def sources() -> list[Source]:
    return [
        getattr(importlib.import_module(f".{module}", __package__), name)()
        for module, name in _SOURCES
    ]


@cache
def source_of(reader: str) -> Source:
    return next(source for source in sources() if reader in source.READERS)


def kind_of(reader: str) -> str:
    return source_of(reader).READERS[reader]
