"""From the collected links to the list of reasons."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...model.entry import COMMIT, HANDOFF, SUPERSEDED, Hit
from .links.linker import Linker
from .ordering import ordered
from .reasons import COMMENT, WEIGHTS, WROTE, CodeLink, Reason, Reasons


def answer(linker: Linker) -> Reasons:
    """A commit without a reason is listed only for a file that nothing else explains."""
    found = reasons_from(linker)
    facts = linker.index.commit_facts([one.hit.id for one in found if one.hit.kind == COMMIT])
    trivial = {commit for commit, known in facts.items() if not known.is_reason}
    explained = {link.path for one in found if one.hit.id not in trivial for link in one.links}
    found = [
        one
        for one in found
        if one.hit.id not in trivial or any(link.path not in explained for link in one.links)
    ]
    written = {e.name for e, links in linker.links.items() if any(o.kind == WROTE for o in links)}
    if unknown := sorted(written - facts.keys()):
        linker.hints.append(_unindexed(linker, unknown))
    if written and written <= trivial - {one.hit.id for one in found}:
        linker.hints.append(f"the commit that wrote this gives no reason: {_some(sorted(written))}")
    places = tuple(dict.fromkeys(linker.places))
    of_lines = any(line for _, line in places)
    found = ordered(found, linker.ranks, targets=max(len(places), 1), of_lines=of_lines)
    return Reasons(found, tuple(dict.fromkeys(linker.hints)), places)


def _unindexed(linker: Linker, commits: Sequence[str]) -> str:
    if not linker.tree.project.config.commits:
        return "no commit is listed, because your config turns off indexing commits"
    return f"some of this was written by commits that are not in the index: {_some(commits)}"


def _some(commits: Sequence[str]) -> str:
    return ", ".join([commit[:8] for commit in commits[:3]] + ["…"] * (len(commits) > 3))


def reasons_from(linker: Linker) -> list[Reason]:
    """Looks up the linked entries, and lists them best first."""
    index, links = linker.index, linker.links
    named = index.named((entry.name for entry in links), or_places=True)
    by_hit: dict[Hit, list[CodeLink]] = defaultdict(list)
    for (name, title), found in links.items():
        hits = [named[name]] if name in named else index.titled(title) if title else []
        if len(hits) == 1:
            by_hit[hits[0]] += found
    reasons = []
    for hit in sorted(by_hit, key=lambda hit: (hit.path, hit.line)):
        kinds = {link.kind for link in by_hit[hit]}
        if HANDOFF not in hit.types or COMMENT in kinds:
            score = float(sum(WEIGHTS[kind] for kind in kinds))
            reasons.append(Reason(hit._replace(score=score), _strongest_first(by_hit[hit])))
    return sorted(reasons, key=_rank)


def _strongest_first(links: Iterable[CodeLink]) -> tuple[CodeLink, ...]:
    return tuple(sorted(set(links), key=lambda one: (-WEIGHTS[one.kind], *one[1:])))


def _rank(reason: Reason) -> tuple[bool, float, int]:
    return reason.hit.status == SUPERSEDED, -reason.hit.score, -len(reason.links)
