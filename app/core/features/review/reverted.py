"""The reverted commits that a change makes again."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from ...model.entry import SEE
from ...sources.revisions import MAX_FILES
from ...system import git
from ..why.history.diffs import Diff, commit_changes
from ..why.links.linker import Linker
from ..why.reasons import CodeLink
from .findings import REPEATS, Finding
from .hunks import EditedFile
from .likeness import effect, repeated

MAX_COMPARED = 50


def repeats(
    linker: Linker, diff: Diff, files: Sequence[EditedFile], own_commits: Collection[str]
) -> list[Finding]:
    """Compares the newest reverted commits that changed one of the same files."""
    paths = {path for one in files for path in (one.old.path, one.new.path)}
    sharing = [
        commit
        for commit, changed in linker.index.commits_at("", reverted=True).items()
        if len(changed) <= MAX_FILES and not paths.isdisjoint(changed)
    ]
    repository = linker.repository(".")
    if not (sharing and repository):
        return []
    effects = {
        (one.path, spot): effect([edit]) for one in files for spot, edit in one.edits.items()
    }
    now = set().union(*(effect(one.edits.values()) for one in files))
    found = []
    for commit, revert in _with_reverts(linker, sharing[:MAX_COMPARED], own_commits):
        if commit in repository.shallow_edge:
            continue
        with linker.noting_failure(repository):
            earlier = linker.cache.memo(f"effect {commit}", partial(_effects, diff.folder, commit))
            same = repeated([set(one) for one in earlier], now)
            if same and _came_before(diff, revert):
                places = [place for place, runs in effects.items() if runs & same]
                words = f"is made again, although {revert[:8]} reverted it"
                path, spot = places[0]
                link = CodeLink(REPEATS, path, spot.first, words)
                why = linker.index.get(revert)
                text = f"{why.hit.title}\n\n{why.prose}".strip()
                spots = tuple(spot for _, spot in places)
                found.append(Finding(linker.index.get(commit).hit, (link,), text, spots))
    return found


def _with_reverts(
    linker: Linker, commits: Sequence[str], own_commits: Collection[str]
) -> Iterator[tuple[str, str]]:
    """If the change reverts a revert, the index no longer marks that one's target as reverted."""
    facts = linker.index.commit_facts(commits)
    for commit in commits:
        for revert in facts[commit].reverted_by[:1]:
            if revert not in own_commits:
                yield commit, revert
                continue
            links = linker.index.links()
            targets = [one.target for one in links if (one.source, one.kind) == (commit, SEE)]
            yield from [(target, commit) for target in targets] or [(commit, revert)]


def _effects(folder: str, commit: str) -> list[list[str]]:
    return [sorted(effect(one.edits)) for one in commit_changes(folder, commit)]


def _came_before(diff: Diff, revert: str) -> bool:
    """An old commit that is reviewed does not repeat itself."""
    return (
        git.ask(diff.folder, "merge-base", "--is-ancestor", revert, diff.tip or "HEAD") is not None
    )
