"""The kinds of eval. Each is imported when it is first needed."""

import importlib
from typing import Any

from .suite import Suite

KINDS = {
    "search": (".search.suite", "SearchSuite"),
    "agent": (".agent", "AgentSuite"),
    "memory": (".memory.suite", "MemorySuite"),
}


def suite_of(kind: str) -> type[Suite[Any]]:
    module, name = KINDS[kind]
    found: type[Suite[Any]] = getattr(importlib.import_module(module, __package__), name)
    return found
