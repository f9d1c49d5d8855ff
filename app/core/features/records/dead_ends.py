"""Turning what a handoff ruled out into an entry that names the handoff."""

import re
from typing import NamedTuple

from ...index.workspace import Workspace
from ...project import layout
from ...sources.handoffs.steps import step_key
from ...system.errors import BadInput
from ...system.masking import Masker
from ...system.text import printable, shorten
from ..handoffs.store import HandoffStore
from . import entry_text, topic_files
from .new_entry import REJECTED, plan_new
from .plan import RecordPlan
from .record_draft import Draft

_LEAD = "handoff "
_MAX_TITLE = 100
_APPROACH = re.compile(rf"^\*\*{REJECTED}:\*\*\s*(.*)", re.M)


class DeadEndDraft(NamedTuple):
    """A draft record of an approach that a handoff ruled out."""

    draft: Draft
    handoff: str
    """The handoff's short id."""
    is_own: bool
    """Said by the handoff that was asked about, not by another of its topic."""
    number: int
    """Its place in the handoff, from 1."""
    entry: str
    """The entry that records it already, or empty."""


def dead_ends_of(workspace: Workspace, name: str) -> list[DeadEndDraft]:
    """The handoff's own dead ends, in its order, and then the others of its topic.

    Those that were retracted are left out.
    """
    store = HandoffStore(workspace)
    handoff = store.named(name)
    said = [
        (*one, handoff, number)
        for number, one in enumerate(store.load(handoff).dead_ends, 1)
        if number not in store.retractions(handoff)
    ]
    keys = {step_key(approach) for approach, *_ in said}
    said += [
        (one.approach, one.reason, store.chains.handoffs[one.handoff], one.number)
        for one in store.dead_ends.of_topic(handoff.topic)
        if step_key(one.approach) not in keys
    ]
    topic, recorded = _topic(workspace, handoff.topic), _recorded(workspace)
    handoffs = {one.id: one.topic.casefold() for one in store.chains.handoffs.values()}
    found = []
    for approach, reason, origin, number in said:
        if not (approach := printable(" ".join((approach or reason).split()))):
            continue
        draft = Draft(
            topic,
            shorten(f"Ruled out: {approach}", _MAX_TITLE),
            evidence="inferred",
            reason=printable(reason, multiline=True),
            rejected=approach,
            source=shorten(_LEAD + printable(origin.id), entry_text.MAX_LINE),
            copied_from=origin.path,
        )
        wanted = _key(approach)
        recorded_as = (
            entry
            for entry, source, key in recorded
            if key == wanted
            and (
                source == draft.source or handoffs.get(source[len(_LEAD) :]) == handoffs[origin.id]
            )
        )
        entry = next(recorded_as, "")
        found.append(DeadEndDraft(draft, origin.short_id, origin is handoff, number, entry))
    return found


def plan_dead_end(workspace: Workspace, dead_end: DeadEndDraft) -> RecordPlan:
    if dead_end.entry:
        hit = workspace.entry(dead_end.entry).hit
        summary = f"already recorded as {hit.short_id}, “{hit.title}”"
        return RecordPlan(workspace.project.root, summary, entry=hit.id)
    return plan_new(workspace, dead_end.draft)


def _key(approach: str) -> str:
    approach = Masker().text(approach)  # As an entry has it.
    return step_key(approach) or approach.strip()


def _topic(workspace: Workspace, wanted: str) -> str:
    """A handoff's topic may be any slug, and a file's name may not."""
    try:
        return topic_files.topic_file(workspace, wanted).topic
    except BadInput:
        return topic_files.slug(wanted)


def _recorded(workspace: Workspace) -> list[tuple[str, str, str]]:
    """Each entry that names a handoff as its source, with that source and what it rejects."""
    index = workspace.index
    details = [index.get(hit.id) for hit in index.with_fact(_LEAD)]
    return [
        (detail.hit.id, dict(detail.facts).get("Source", ""), _key(approach))
        for detail in details
        if detail.reader == layout.TOPIC
        for approach in _APPROACH.findall(detail.prose)
    ]
