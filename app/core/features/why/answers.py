"""From what was asked, by way of its grounds, to the reasons in their order."""

from collections.abc import Callable, Sequence

from ...model.entry import COMMIT
from ...system.errors import BadInput, NotFound
from ...system.git import GitError
from .entries import reasons_from
from .linker import Linker
from .ordering import ordered
from .reasons import WROTE, Reasons
from .targets import link_target


def answer_targets(
    linker: Linker, targets: Sequence[str], from_root: Callable[[str], str]
) -> Reasons:
    failures = []
    for target in (asked := dict.fromkeys(targets)):
        try:
            link_target(linker, target, from_root)
        except GitError:
            raise
        except (BadInput, NotFound) as error:
            failures.append(error)
    if len(failures) == len(asked):
        raise failures[0]
    linker.hints[:0] = map(str, failures)
    return answer(linker)._replace(is_whole=not failures)


def answer(linker: Linker) -> Reasons:
    """A commit that is no reason is kept only for a file about which nothing else is known."""
    found = reasons_from(linker.index, linker.grounds)
    facts = linker.index.commit_facts([one.hit.id for one in found if one.hit.kind == COMMIT])
    silent = {commit for commit, known in facts.items() if not known.is_reason}
    explained = {g.path for one in found if one.hit.id not in silent for g in one.grounds}
    found = [
        one
        for one in found
        if one.hit.id not in silent or any(g.path not in explained for g in one.grounds)
    ]
    written = {e.name for e, gs in linker.grounds.items() if any(g.kind == WROTE for g in gs)}
    if unknown := sorted(written - facts.keys()):
        linker.hints.append(_unindexed(linker, unknown))
    if written and written <= silent - {one.hit.id for one in found}:
        linker.hints.append(f"the commit that wrote this gives no reason: {_some(sorted(written))}")
    places = tuple(dict.fromkeys(linker.places))
    of_lines = any(line for _, line in places)
    found = ordered(found, linker.ranks, targets=max(len(places), 1), of_lines=of_lines)
    return Reasons(found, tuple(dict.fromkeys(linker.hints)), places)


def _unindexed(linker: Linker, commits: Sequence[str]) -> str:
    if not linker.tree.project.config.commits:
        return "no commit is listed, since config turns commits off"
    return f"some of this was written by commits that are not in the index: {_some(commits)}"


def _some(commits: Sequence[str]) -> str:
    return ", ".join([commit[:8] for commit in commits[:3]] + ["…"] * (len(commits) > 3))
