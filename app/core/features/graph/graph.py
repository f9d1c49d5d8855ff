"""The graph of See and Superseded by links, and of mentions.

Up leads to what an entry cites, mentions or replaced. Down leads to what does so to it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...model.entry import MENTION, SEE, SUPERSEDED_BY, Link

UP, DOWN = "up", "down"
BOTH = (UP, DOWN)
TOPIC_PREFIX = "topic:"
"""With a topic's name after it, the id of the whole topic."""

_LABELS = {
    (SEE, UP): "cites",
    (SEE, DOWN): "cited by",
    (SUPERSEDED_BY, UP): "replaces",
    (SUPERSEDED_BY, DOWN): "superseded by",
    (MENTION, UP): "mentions",
    (MENTION, DOWN): "mentioned by",
}
_ORDER = (SUPERSEDED_BY, SEE, MENTION)
_REVERT_LABELS = {UP: "reverts", DOWN: "reverted by"}


class LinkStep(NamedTuple):
    """A link, as it is followed from one of its ends."""

    link: Link
    direction: str
    other: str
    """The entry at the far end; empty if the link is not resolved."""

    @property
    def label(self) -> str:
        if self.link.kind == SUPERSEDED_BY and re.fullmatch("[0-9a-f]{40,64}", self.link.source):
            return _REVERT_LABELS[self.direction]
        return _LABELS[self.link.kind, self.direction]


class Branch(NamedTuple):
    """One line of the tree that grows from an entry in one direction."""

    step: LinkStep
    last_sibling: tuple[bool, ...]
    """For this branch and each above it, outermost first. Its length is the depth."""
    remark: str
    """`self-link`, `cycle`, `repeated`, or empty."""
    beyond: int
    """Links of this entry that the depth or the limit left out."""


class Graph:
    """A project's links, looked up by entry and direction."""

    def __init__(self, links: Iterable[Link]) -> None:
        self._steps: dict[str, dict[str, list[LinkStep]]] = {UP: {}, DOWN: {}}
        for link in sorted(links, key=lambda link: _ORDER.index(link.kind)):
            later, earlier = (link.target, link.source) if link.kind == SUPERSEDED_BY else link[:2]
            if later:
                self._steps[UP].setdefault(later, []).append(LinkStep(link, UP, earlier))
            if earlier:
                self._steps[DOWN].setdefault(earlier, []).append(LinkStep(link, DOWN, later))

    def steps(self, entry: str, direction: str) -> Sequence[LinkStep]:
        return self._steps[direction].get(entry, ())

    def neighbours(self, entry: str, direction: str) -> list[str]:
        """Without mentions, which do not say that one decision builds on another."""
        steps = (step for step in self.steps(entry, direction) if step.link.kind != MENTION)
        return list(dict.fromkeys(step.other for step in steps if step.other))

    def linked_entries(self) -> list[str]:
        return list(self._steps[UP] | self._steps[DOWN])

    def reach(
        self, entry: str, direction: str, depth: int | None
    ) -> Iterator[tuple[str, LinkStep]]:
        """Every link within `depth`, nearest first, with the entry it is followed from."""
        seen, frontier, level = {entry}, [entry], 0
        while frontier and level != depth:
            level, current, frontier = level + 1, frontier, []
            for one in current:
                for step in self.steps(one, direction):
                    yield one, step
                    if step.other and step.other not in seen:
                        seen.add(step.other)
                        frontier.append(step.other)

    def tree(self, entry: str, reached: Sequence[tuple[str, LinkStep]]) -> list[Branch]:
        """A leading part of `reach`, laid out depth first. Each entry branches only once."""
        children: dict[str, list[LinkStep]] = {}
        arrival: dict[str, LinkStep | None] = {entry: None}
        for parent, step in reached:
            children.setdefault(parent, []).append(step)
            arrival.setdefault(step.other, step)

        def below(parent: str, rails: tuple[bool, ...]) -> list[tuple[LinkStep, tuple[bool, ...]]]:
            steps = children.get(parent, [])
            return [(step, (*rails, step is steps[-1])) for step in reversed(steps)]

        branches: list[Branch] = []
        ancestors, pending = [entry], below(entry, ())
        kinds: list[str] = []
        while pending:
            step, rails = pending.pop()
            del ancestors[len(rails) :]
            kinds[len(rails) - 1 :] = [step.link.kind]
            remark, beyond = "", 0
            if step.other and arrival[step.other] is step:
                ancestors.append(step.other)
                pending += below(step.other, rails)
                onward = self.steps(step.other, step.direction)
                beyond = len(onward) - len(children.get(step.other, ()))
            elif step.other == ancestors[-1]:
                remark = "self-link"
            elif step.other:
                is_back = step.other in ancestors
                is_cycle = is_back and MENTION not in kinds[ancestors.index(step.other) :]
                remark = "cycle" if is_cycle else "repeated"
            branches.append(Branch(step, rails, remark, beyond))
        return branches

    def succession(self, entry: str) -> list[LinkStep]:
        """The Superseded by links from an entry onwards, until they end or form a cycle."""
        chain: list[LinkStep] = []
        seen: set[str] = set()
        while entry and entry not in seen:
            seen.add(entry)
            onward = [s for s in self.steps(entry, DOWN) if s.link.kind == SUPERSEDED_BY]
            if not onward:
                break
            chain.append(min(onward, key=lambda step: not step.other))
            entry = chain[-1].other
        return chain
