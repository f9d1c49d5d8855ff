"""What exists already that a draft resembles: records, and the names of topics."""

import posixpath
import re
from collections.abc import Collection
from difflib import SequenceMatcher

from ...index.query import Filter
from ...index.workspace import Workspace
from ...model.entry import RECORD, Hit
from ...system.tokens import STOP_WORDS, stems, words
from .plan import Similar
from .topic_files import known_topics

_MAX_SHOWN = 3
_CANDIDATES = 15
_MAX_TEXT = 2_000
_MAX_QUERY_WORDS = 40
_SAME_TITLE, _SAME_TEXT, _SAME_NAME = 0.5, 0.6, 0.8
_FEWEST_WORDS = 5


def similar_to(
    workspace: Workspace, topic: str, title: str, text: str, but: Collection[str] = ()
) -> Similar:
    """`but` names the records that the draft links to, which its author knows."""
    known = {hit.id for hit in workspace.index.named(but, or_places=True).values()}
    entries = [hit for hit in _entries(workspace, title, text) if hit.id not in known]
    return Similar((*entries[:_MAX_SHOWN],), near_topics(topic, known_topics(workspace)))


def near_topics(topic: str, known: Collection[str]) -> tuple[str, ...]:
    """Those that it misspells, shortens, or shares a word with. Empty if it is one of them."""
    topic = topic.strip().removesuffix(".md").casefold()[:100]
    if not topic or topic in map(str.casefold, known):
        return ()
    own = _parts(topic)
    scores = {
        name: max((_likeness(one, other) for one in own for other in _parts(name)), default=0)
        + _likeness(topic, name.casefold()) / 100
        for name in known
    }
    close = (name for name in known if scores[name] >= _SAME_NAME)
    return (*sorted(close, key=lambda name: -scores[name])[:_MAX_SHOWN],)


def _parts(topic: str) -> set[str]:
    name = posixpath.basename(topic).casefold()
    return {name, *(one for one in re.split(r"[\W_]+", name) if len(one) > 2)} - STOP_WORDS - {""}


def _likeness(one: str, other: str) -> float:
    short, long = sorted([one, other], key=len)
    is_start = len(short) > 3 and long.startswith(short)
    return max(SequenceMatcher(None, one, other).ratio(), _SAME_NAME * is_start)


def _entries(workspace: Workspace, title: str, text: str) -> list[Hit]:
    """Of the best hits for its words, those that share most of its title or of all it says."""
    said = [*dict.fromkeys(_words(f"{title} {text}"))]
    if not said:
        return []
    hits = {
        hit.id: hit
        for query in dict.fromkeys([(*_words(title),), (*said[:_MAX_QUERY_WORDS],)])
        if query
        for hit in workspace.find(
            " ".join(query), where=[Filter("kind", RECORD)], limit=_CANDIDATES
        ).hits
    }
    named, terms = _terms(title), {*stems(said)}

    def is_like(hit: Hit) -> bool:
        other = _terms(hit.title)
        whole = other | _terms(workspace.index.get(hit.id).prose)
        is_named_alike = len(named & other) >= max(1, min(2, len(named), len(other)))
        return (is_named_alike and len(named & whole) >= _SAME_TITLE * len(named)) or (
            len(terms & whole) >= max(_SAME_TEXT * len(terms), _FEWEST_WORDS)
        )

    return [*filter(is_like, hits.values())]


def _words(text: str) -> list[str]:
    return [word for word in words(text[:_MAX_TEXT]) if word not in STOP_WORDS]


def _terms(text: str) -> set[str]:
    return {*stems(_words(text))}
