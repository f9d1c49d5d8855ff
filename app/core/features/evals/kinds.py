"""The kinds of eval. Each is imported when it is first needed."""

import pkgutil
from typing import Any, cast

from .suite import Suite

KINDS = {
    "search": f"{__package__}.search.suite:SearchSuite",
    "agent": f"{__package__}.agent.suite:AgentSuite",
    "memory": f"{__package__}.memory.suite:MemorySuite",
}


def suite_of(kind: str) -> type[Suite[Any]]:
    return cast(type[Suite[Any]], pkgutil.resolve_name(KINDS[kind]))
