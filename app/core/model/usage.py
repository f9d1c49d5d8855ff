"""What a model call used, and the ways in which its reply can be incomplete."""

from typing import Literal, NamedTuple

Unfinished = Literal["cut", "refused"]
UNFINISHED: dict[Unfinished, str] = {
    "cut": "its reply was cut off",
    "refused": "it refused to answer",
}


class Usage(NamedTuple):
    """The tokens of a model call, none of which is counted twice."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cost: float | None = None
    """In US dollars, where the provider says."""
