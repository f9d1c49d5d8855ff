"""What the repository holds about one topic."""

from typing import NamedTuple

from ...model.entry import Hit
from ..handoffs.chains import HandoffFilter, HandoffSummary, is_same
from ..handoffs.dead_ends import RuledOut
from ..handoffs.store import HandoffStore


class TopicOverview(NamedTuple):
    """A topic's entries, latest handoffs and dead ends."""

    name: str
    title: str
    entries: list[Hit]
    handoffs: int
    last_handoffs: list[tuple[HandoffSummary, str]]
    """With the state of its review. There are several where the chain forks."""
    dead_ends: list[RuledOut]
    """Newest first."""


def topic_overview(store: HandoffStore, name: str) -> TopicOverview:
    """As in a query, `auth` also names `hub/auth`, if there is no other."""
    workspace, chains = store.workspace, store.chains
    topics = workspace.index.topics()
    meant = [one for one in topics if is_same(one.name, name)]
    if not (meant or chains.select(HandoffFilter(name))):
        meant = [one for one in topics if is_same(one.name.rpartition("/")[2], name)]
    name, title = meant[0][:2] if len(meant) == 1 else (name, name)
    return TopicOverview(
        name,
        title,
        workspace.index.topic_entries(name),
        len(chains.select(HandoffFilter(name))),
        [(one, chains.review_state(one)) for one in chains.open_ends(name)],
        store.dead_ends.of_topic(name)[::-1],
    )
