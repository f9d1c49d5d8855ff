"""Chains of decisions: the longest paths through the graph, oldest entry first."""

import heapq
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import count, islice, pairwise
from typing import NamedTuple

from ...model.entry import IN_QUESTION, SEE, SUPERSEDED, UNCONFIRMED, Hit
from .graph import DOWN, UP, Graph, LinkStep

MAX_CHAINS = 20

_Trail = tuple[str, "_Trail | None"]


class DecisionChain(NamedTuple):
    """Entries of which each cites or replaces the one before."""

    ids: list[str]
    steps: list[LinkStep]
    """From each entry to the next."""
    flags: dict[str, list[str]]
    """By entry, the reasons to doubt the chain."""


class _Acyclic:
    """What can be reached from some entries, without the links that close a cycle.

    The longest path of a graph with cycles cannot be found quickly; without them it can.
    """

    def __init__(self, starts: Sequence[str], neighbours: Callable[[str], list[str]]) -> None:
        self.onward: dict[str, list[str]] = {}
        self.height: dict[str, int] = {}
        for start in starts:
            if start not in self.onward:
                self._explore(start, neighbours)

    def _explore(self, start: str, neighbours: Callable[[str], list[str]]) -> None:
        self.onward[start] = []
        stack = [(start, iter(neighbours(start)))]
        while stack:
            entry, remaining = stack[-1]
            for other in remaining:
                is_new = other not in self.onward
                if is_new or other in self.height:
                    self.onward[entry].append(other)
                if is_new:
                    self.onward[other] = []
                    stack.append((other, iter(neighbours(other))))
                    break
            else:
                heights = (self.height[other] for other in self.onward[entry])
                self.height[entry] = 1 + max(heights, default=0)
                stack.pop()

    def longest(self, starts: Sequence[str]) -> Iterator[list[str]]:
        """Paths from a start to a dead end, longest first. The heights make the search exact."""
        order = count()
        heap: list[tuple[int, int, int, _Trail]] = [
            (-self.height[start], -1, next(order), (start, None)) for start in starts
        ]
        heapq.heapify(heap)
        while heap:
            _, minus_length, _, trail = heapq.heappop(heap)
            for other in self.onward[trail[0]]:
                minus_total = minus_length - self.height[other]
                heapq.heappush(heap, (minus_total, minus_length - 1, next(order), (other, trail)))
            if not self.onward[trail[0]]:
                yield _unwound(trail)


def _unwound(trail: _Trail | None) -> list[str]:
    chain = []
    while trail:
        entry, trail = trail
        chain.append(entry)
    return chain[::-1]


def chains_through(graph: Graph, entry: str, directions: Container[str]) -> list[list[str]]:
    """The longest chains through an entry: one more than MAX_CHAINS at most."""

    def side(direction: str, taken: Container[str]) -> _Acyclic:
        def neighbours(one: str) -> list[str]:
            found = graph.neighbours(one, direction) if direction in directions else []
            return [other for other in found if other not in taken]

        return _Acyclic([entry], neighbours)

    earlier = side(UP, ())
    later = side(DOWN, earlier.onward)
    befores = list(islice(earlier.longest([entry]), MAX_CHAINS + 1))
    afters = list(islice(later.longest([entry]), MAX_CHAINS + 1))
    pairs = (
        (before, after) for before in befores for after in afters if len(before) + len(after) > 2
    )
    best = heapq.nlargest(MAX_CHAINS + 1, pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
    return [before[::-1] + after[1:] for before, after in best]


def longest_chains(graph: Graph) -> list[list[str]]:
    """The longest chain from each origin of the graph: one more than MAX_CHAINS at most."""
    entries = graph.linked_entries()
    whole = _Acyclic(entries, lambda one: graph.neighbours(one, DOWN))
    followers = {other for others in whole.onward.values() for other in others}
    origins = [one for one in entries if one not in followers and whole.height[one] > 1]
    best = heapq.nlargest(MAX_CHAINS + 1, origins, key=whole.height.__getitem__)
    return [next(whole.longest([origin])) for origin in best]


def flagged(graph: Graph, chain: list[str], hits: Mapping[str, Hit]) -> DecisionChain:
    steps = [
        next(step for step in graph.steps(earlier, DOWN) if step.other == later)
        for earlier, later in pairwise(chain)
    ]
    flags = {}
    so_far: set[str] = set()
    for entry, onward in zip(chain, [*(step.link.kind for step in steps), None], strict=True):
        hit = hits[entry]
        so_far.add(entry)
        reasons = []
        if onward and hit.evidence in UNCONFIRMED:
            reasons.append(f"rests on {hit.evidence} evidence")
        if hit.status in IN_QUESTION:
            reasons.append(hit.status)
        elif hit.status == SUPERSEDED and onward == SEE:
            reasons.append("superseded but still cited")
        if hit.stale:
            reasons.append(hit.stale_label)
        if so_far.intersection(graph.neighbours(entry, DOWN)):
            reasons.append("cycle")
        if reasons:
            flags[entry] = reasons
    return DecisionChain(chain, steps, flags)
