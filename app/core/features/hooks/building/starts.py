"""What an agent is told at its start: each topic's next step, dead ends and constraints."""

import contextlib
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from ....index.query import Filter, words_query
from ....model.entry import ACTIVE, Hit
from ....sources.handoffs.handoff import Handoff, as_text
from ....system import git
from ....system.errors import BadInput
from ...handoffs.store import HandoffStore
from ..answering import NO_TOPIC
from .links import dead_end_key

_CONSTRAINT = "constraint"
_MAX_CONSTRAINTS = 3
_MAX_HANDOFFS = 200
_MAIN_BRANCHES = ("main", "master", "trunk", "develop")


class Starts(NamedTuple):
    """The keys of what is said for each topic and branch, most important first."""

    keys: dict[str, list[str]]
    steps: list[Handoff]
    """Those whose next step is among them."""


def next_step(handoff: Handoff) -> str:
    if handoff.status == "done":
        return ""
    fields = handoff.fields.items()
    return next((as_text(one) for name, one in fields if name.lower().startswith("next")), "")


def starts(store: HandoffStore, records: Mapping[str, Hit], reach: Mapping[str, int]) -> Starts:
    """A branch has the topic of the newest handoff that was written on it, open ones first.

    `reach` is the number of files that each record is tied to.
    """
    constraints = [hit for hit in records.values() if _CONSTRAINT in hit.types]
    constraints.sort(key=lambda hit: -reach.get(hit.id, 0))
    loaded = {}
    for summary in list(store.chains.handoffs.values())[:_MAX_HANDOFFS]:
        with contextlib.suppress(BadInput):
            loaded[summary.id] = store.load(summary)
    found = Starts({}, [])
    topics = {one.topic for one in loaded.values()} | {hit.topic for hit in constraints}
    for topic in topics - {""}:
        latest = next((loaded.get(one.id) for one in store.chains.open_ends(topic)), None)
        steps = [latest] if latest and next_step(latest) else []
        found.steps.extend(steps)
        dead_ends = map(dead_end_key, reversed(store.dead_ends.of_topic(topic)))
        main = _main_constraints(store, topic, latest, constraints)
        in_turn = filter(None, chain.from_iterable(zip_longest(dead_ends, main)))
        found.keys[f"topic {topic.casefold()}"] = [*(one.id for one in steps), *in_turn]
    general = [hit.id for hit in constraints[:_MAX_CONSTRAINTS]]
    for name, topic in _topics_by_place(store, list(loaded.values()), found.steps).items():
        keys = found.keys.get(f"topic {topic.casefold()}", [])
        found.keys[name] = keys if records.keys() & keys else [*keys, *general]
    found.keys.setdefault(NO_TOPIC, general)
    return found


def _topics_by_place(
    store: HandoffStore, handoffs: Sequence[Handoff], steps: Sequence[Handoff]
) -> dict[str, str]:
    """Open work that no side branch holds, as after a merge, is for branches that have none."""
    listing = ("for-each-ref", "--format=%(refname:strip=2)", "refs/heads")
    branches = git.ask(store.workspace.project.root, *listing) if steps else ""
    side_branches = set((branches or "").split("\n")).difference(_MAIN_BRANCHES)
    open_ids, topics = {one.id for one in steps}, dict[str, str]()
    for one in sorted(handoffs, key=lambda one: one.id not in open_ids):
        if branch := one.origin.get("branch"):
            topics.setdefault(f"branch {branch.casefold()}", one.topic)
        if one.id in open_ids and not (branch and branch in side_branches):
            topics.setdefault(NO_TOPIC, one.topic)
    return topics


def _main_constraints(
    store: HandoffStore, topic: str, latest: Handoff | None, constraints: Sequence[Hit]
) -> list[str]:
    """The topic's own or, if it has none, those that match its handoff."""
    if own := [hit.id for hit in constraints if hit.topic.casefold() == topic.casefold()]:
        return own[:_MAX_CONSTRAINTS]
    if not (
        latest
        and constraints
        and (about := words_query(f"{topic} {latest.title} {next_step(latest)}"))
    ):
        return []
    where = (Filter("status", ACTIVE), Filter("type", _CONSTRAINT))
    found = store.workspace.find(about, where=where, limit=_MAX_CONSTRAINTS).hits
    known = {hit.id for hit in constraints}
    return [hit.id for hit in found if hit.id in known]
