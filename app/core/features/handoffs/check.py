"""Checking a step against dead ends, rejected alternatives and reverted commits."""

import heapq
import re
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import Literal, NamedTuple

from ...index.excerpt import flatten
from ...model.entry import ACTIVE, CONTRADICTED, Hit
from ...sources.handoffs.steps import step_key
from ...system.errors import BadInput
from ...system.masking import Masker, first_release
from ...system.text import shorten
from .chains import is_same
from .dead_ends import RuledOut
from .rejected import REVERTED_COMMIT, Rejection, rejections
from .store import HandoffStore

Verdict = Literal["ruled_out", "possible", "clear"]

_MAX_STEP = 200_000
_MAX_NEAR, _MAX_NEAR_ENTRIES = 5, 3
_MAX_REASON, _MAX_TITLE = 400, 80
_REVERTS_LINE = re.compile(r"This reverts commit [0-9a-f]+\.?")
_MAX_SENTENCES = 20
_BETWEEN_STEPS = re.compile(
    r"(?<=[.!;])\s+|,? (?:and )?then |\n\s*(?:[-*] |\d+[.)] )?|^[-*] |^1[.)] "
)


class EntryMatch(NamedTuple):
    """A rejected alternative or a reverted commit, with its entry and its reason."""

    kind: str
    approach: str
    reason: str
    hit: Hit


Match = RuledOut | EntryMatch


class StepCheck(NamedTuple):
    """What names the very same step, and what is only like it, the nearest first."""

    ruled_out: list[Match]
    related: list[Match]

    @property
    def verdict(self) -> Verdict:
        return "ruled_out" if self.ruled_out else "possible" if self.related else "clear"


def check_step(
    store: HandoffStore, step: str, topic: str | None = None, *, in_full: bool = True
) -> StepCheck:
    """Unless `in_full`, only the words of handoffs' dead ends are looked at, which is quick."""
    if len(step) > _MAX_STEP:
        raise BadInput(f"the step is over {_MAX_STEP:,} characters; name it in a few words")
    if not step_key(step):
        raise BadInput("the step has no words; say what you mean to try")
    spellings, dead_ends = _spellings(step), store.dead_ends.lookup
    ruled_out: list[Match] = [*_same_dead_ends(store, spellings, topic)]
    scores = dead_ends.like(spellings[0], by_meaning=in_full)
    near = (one for one in scores if _is_within(one.topic, topic) and one not in ruled_out)
    best = heapq.nlargest(_MAX_NEAR, near, key=lambda one: (scores[one], one.created_at))
    related: list[tuple[float, Match]] = [(scores[one], one) for one in best]
    if in_full:
        rejected = store.cached("rejections", rejections)
        same = rejected.same_as(spellings[0])
        alike = rejected.like(spellings[0], by_meaning=True)
        others = (one for one in alike if one not in same)
        nearest = heapq.nlargest(_MAX_NEAR_ENTRIES, others, key=alike.__getitem__)
        for one, match in _with_entries(store, [*same, *nearest]):
            if one in same and _binds(one, match.hit) and _is_within(match.hit.topic, topic):
                ruled_out.append(match)
            else:
                related.append((1 if one in same else alike[one], match))
    if not ruled_out and (cause := store.why_unread()):
        raise BadInput(f"cannot check the step, since not every handoff was read. {cause}")
    return StepCheck(ruled_out, [one for _, one in sorted(related, key=lambda pair: -pair[0])])


def ruled_out_among(store: HandoffStore, steps: str) -> list[Match]:
    """What rules out a text of several steps, or any one of them."""
    steps = steps[:_MAX_STEP]
    parts = filter(step_key, [steps, *_BETWEEN_STEPS.split(steps, _MAX_SENTENCES)])
    spellings = [*dict.fromkeys(chain.from_iterable(map(_spellings, parts)))]
    rejected = store.cached("rejections", rejections)
    same = dict.fromkeys(chain.from_iterable(map(rejected.same_as, spellings)))
    entries = (match for one, match in _with_entries(store, [*same]) if _binds(one, match.hit))
    return [*_same_dead_ends(store, spellings, None), *entries]


def source_of(match: Match) -> str:
    """Where a match comes from, in a few words."""
    if isinstance(match, RuledOut):
        labels = [f"handoff {match.short_id}", match.topic, "disputed" * bool(match.disputed)]
    elif match.kind == REVERTED_COMMIT:
        labels = [f"reverted commit {match.hit.short_id}"]
    else:
        status = match.hit.status if match.hit.status != ACTIVE else ""
        title = shorten(match.hit.title, _MAX_TITLE)
        labels = [f"entry {match.hit.short_id} “{title}”", status, match.hit.stale_label]
    return ", ".join(filter(None, labels))


def _spellings(step: str) -> list[str]:
    """An approach is stored as it was masked at the time, and in Markdown as it was written."""
    return [*dict.fromkeys((Masker().text(step), first_release.as_first_masked(step), step))]


def _same_dead_ends(store: HandoffStore, steps: list[str], topic: str | None) -> list[RuledOut]:
    same = {*chain.from_iterable(map(store.dead_ends.lookup.same_as, steps))}
    within = (one for one in same if _is_within(one.topic, topic))
    return sorted(within, key=attrgetter("created_at", "handoff", "number"))


def _is_within(own: str, topic: str | None) -> bool:
    return topic is None or is_same(own, topic)


def _binds(rejection: Rejection, hit: Hit) -> bool:
    return rejection.is_binding and hit.stale_label != CONTRADICTED


def _with_entries(
    store: HandoffStore, found: list[Rejection]
) -> Iterator[tuple[Rejection, EntryMatch]]:
    if not found:
        return
    index = store.workspace.index
    hits = index.hits(one.entry for one in found)
    reverts = index.hits(hit.successor.id for hit in hits.values() if hit.commit and hit.successor)
    for one in found:
        if not (hit := hits.get(one.entry)):
            continue
        reason = one.passage.removeprefix(one.approach).lstrip(" .,:;—–-")
        if hit.successor and (revert := reverts.get(hit.successor.id)):
            why = flatten(_REVERTS_LINE.sub("", index.get(revert.id).prose)) or revert.title
            reason = f"reverted in {revert.short_id}: {why}"
        elif not (reason or hit.gist.startswith("Rejected")):
            reason = hit.gist.partition(" Rejected alternative")[0].removeprefix("Reason: ")
        yield one, EntryMatch(one.kind, one.approach, shorten(reason, _MAX_REASON), hit)
