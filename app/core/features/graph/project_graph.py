"""A project's whole graph: the links in the index, the mentions in prose, and the topics."""

import os
import posixpath
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...index.index import Index
from ...index.lookup.catalog import RecordText
from ...index.workspace import Workspace
from ...model.entry import SUPERSEDED_BY, Hit, Link
from ...project import layout
from ...system import memo
from ...system.text import counted
from .graph import TOPIC_PREFIX, Graph

TOPIC = "topic"
"""The kind and the type of a node that is a whole topic."""


class ProjectGraph(NamedTuple):
    """The links as of one state of the index."""

    links: list[Link]
    graph: Graph
    topics: dict[str, Hit]
    """By id."""
    topic_of: dict[str, str]
    """The id of the topic of each record, and of each topic itself."""

    def hits(self, index: Index, ids: Iterable[str]) -> dict[str, Hit]:
        wanted = [one for one in ids if one]
        return index.hits(wanted) | {one: self.topics[one] for one in wanted if one in self.topics}


_KNOWN: WeakKeyDictionary[Workspace, dict[tuple[str, bool], ProjectGraph]] = WeakKeyDictionary()


def project_graph(workspace: Workspace, index: Index, *, mentions: bool = True) -> ProjectGraph:
    """Mentions take reading every record, so they are found here and not while indexing."""
    key = index.key
    known = {state: one for state, one in _KNOWN.get(workspace, {}).items() if state[0] == key}
    if (key, mentions) not in known:
        links = index.links()
        plain = None if mentions else ProjectGraph(links, Graph(links), {}, {})
        known[key, mentions] = plain or _with_mentions(workspace, index, links)
        _KNOWN[workspace] = known
    return known[key, mentions]


def _mentions(workspace: Workspace, index: Index, records: list[RecordText]) -> list[Link]:
    from .mentions import find_mentions

    path, project = os.path.join(workspace.cache_folder, "mentions.json"), workspace.project
    if (found := memo.recall(path, key=index.key)) is None:
        found = find_mentions(
            records,
            (one.path for one in index.files(layout.NOTES)),
            {one.name: one.folder for one in (*project.members, *project.clones)},
            lambda names: {name: hit.id for name, hit in index.named(names).items()},
        )
        memo.remember(path, found, key=index.key)
    return [Link(*one) for one in found]


def _with_mentions(workspace: Workspace, index: Index, declared: list[Link]) -> ProjectGraph:
    records = index.record_texts()
    mentions = _mentions(workspace, index, records)
    joined = {link[:2] for link in declared}
    joined |= {(link.target, link.source) for link in declared if link.kind == SUPERSEDED_BY}
    links = [*declared, *(link for link in mentions if link[:2] not in joined)]
    by_topic: dict[str, list[RecordText]] = {}
    for record in records:
        by_topic.setdefault(TOPIC_PREFIX + record.topic, []).append(record)
    adrs = {one.path for one in index.files(layout.ADR, layout.MAYBE_ADR)}
    topics = {
        one: _topic_node(one, own, is_file=own[-1].path not in adrs)
        for one, own in by_topic.items()
    }
    topic_of = {record.id: one for one, own in by_topic.items() for record in own}
    return ProjectGraph(links, Graph(links), topics, topic_of | {one: one for one in topics})


def _topic_node(node_id: str, records: list[RecordText], *, is_file: bool) -> Hit:
    """A folder of decision records has no lines."""
    last = records[-1]
    return Hit(
        id=node_id,
        short_id=last.topic,
        title=last.topic_title if is_file else last.topic,
        types=(TOPIC,),
        status="",
        evidence="",
        member=last.member,
        topic=last.topic,
        path=last.path if is_file else posixpath.dirname(layout.record_place(last.path)),
        line=int(is_file),
        end_line=last.end_line * is_file,
        gist=counted(len(records), "entry", "entries"),
        kind=TOPIC,
    )
