"""Which linked records are listed, which are only counted, and in which order."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress

from ...index.excerpt import Highlights, gist
from ...model.entry import HANDOFF, NOTE, RECORD, SUPERSEDED, Detail
from ..handoffs.rejected import REJECTED
from ..why.reasons import COMMENT, FILE, WEIGHTS, CodeLink, EntryName
from .findings import ChangedRecord, Finding
from .linking import Touch
from .relevance import echoes

_REJECTED_HEADING = r"(?ims)^#+ [^\n]*(?:rejected|alternatives|considered options)[^\n]*\n(.+)"


def select(
    touches: Sequence[Touch],
    entries: Mapping[EntryName, Detail],
    changes: Sequence[ChangedRecord],
    acknowledged: Collection[str],
    is_name_enough: Callable[[str], bool],
) -> tuple[list[Finding], list[Finding]]:
    """Those to list, and those to count. To name a file is enough for some paths."""
    by_id: dict[str, list[Touch]] = defaultdict(list)
    for touch in touches:
        if touch.entry in entries:
            by_id[entries[touch.entry].hit.id].append(touch)
    done = {hit.id: one.change for one in changes for hit in (one.hit, one.earlier) if hit}
    listed: list[Finding] = []
    counted: list[Finding] = []
    for entry_id, found in by_id.items():
        detail = entries[found[0].entry]
        hit, is_cited = detail.hit, any(one.link.kind == COMMENT for one in found)
        if hit.kind not in (RECORD, NOTE) and not (hit.kind == HANDOFF and is_cited):
            continue
        close = [one for one in found if _is_close(one, f"{hit.title}\n{detail.prose}")]
        named = (one.link.kind == FILE and is_name_enough(one.link.path) for one in found)
        telling = close or list(compress(found, named))
        rejected = _rejected(detail.prose)
        if rejected and "constraint" not in hit.types:
            hit = hit._replace(gist=f"Rejected: {gist(rejected, Highlights())}")
        links = _strongest_first(telling, found)
        finding = Finding(
            hit._replace(score=float(sum(WEIGHTS[kind] for kind in {one.kind for one in links}))),
            links,
            detail.prose.strip(),
            tuple(sorted({spot for one in telling or found for spot in one.spots})),
            is_strong=bool(close),
            change=done.get(entry_id, ""),
            is_acknowledged=entry_id in acknowledged,
        )
        # A document names much code without explaining it.
        is_reason = hit.kind != NOTE or is_cited or rejected
        is_listed = telling and is_reason and hit.status != SUPERSEDED
        (listed if is_listed else counted).append(finding)
    return sorted(listed, key=_rank), sorted(counted, key=_rank)


def _is_close(touch: Touch, text: str) -> bool:
    return touch.is_close and (touch.if_about is None or echoes(text, touch.if_about))


def _rejected(prose: str) -> str:
    found = REJECTED.search(prose) or re.search(_REJECTED_HEADING, prose)
    return found[1] if found else ""


def _strongest_first(telling: Sequence[Touch], every: Sequence[Touch]) -> tuple[CodeLink, ...]:
    """A link that is found on both sides of the change counts once."""
    links: dict[tuple[str, ...], CodeLink] = {}
    for group in (telling, every):
        for link in sorted((one.link for one in group), key=lambda one: -WEIGHTS[one.kind]):
            links.setdefault((link.kind, link.path, link.detail), link)
    return tuple(links.values())


def _rank(finding: Finding) -> tuple[object, ...]:
    hit = finding.hit
    strength = not finding.is_strong, -hit.score, -len(finding.links)
    return hit.status == SUPERSEDED, hit.kind != RECORD, *strength, hit.path, hit.line
