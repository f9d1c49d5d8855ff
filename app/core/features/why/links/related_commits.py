"""Linking commits together with their merges and reverts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from ..history.repository import Repository
from ..reasons import EARLIER, MERGED, REVERT, CodeLink
from .linker import Linker

_MAX_MERGED = 10
_MAX_REVERTED = 10
_MAX_HISTORY = 100_000


class CommitLinks:
    """The commits of one file or folder, ranked in the order in which they are added."""

    def __init__(self, linker: Linker, repository: Repository, path: str) -> None:
        self.linker, self.repository, self._path = linker, repository, path
        self.commits: dict[str, int] = {}
        """Each with the line that it is linked to."""
        self._counts: Counter[str] = Counter()

    def add(self, commit: str, kind: str, words: str, line: int = 0) -> None:
        if commit not in self.repository.shallow_edge:
            self.linker.add(commit, CodeLink(kind, self._path, line, words), self._counts[kind])
            self.commits.setdefault(commit, line)
            self._counts[kind] += 1

    def add_merges(self, commits: Sequence[str], what: str) -> None:
        """For each commit, the nearest merge on its way here that gives a reason."""
        linker, top = self.linker, self.repository.top
        if not (commits and (head := linker.tree.listing.head) and top == linker.tree.listing.top):
            return
        with linker.noting_failure(self.repository):
            state = f"{head} {len(self.repository.shallow_edge)}"
            read = partial(_read_merges, self.repository, head)
            merges = linker.cache.latest("merges", state, read)
            chains = {one: _merge_chain(merges, one) for one in commits[:_MAX_MERGED]}
            facts = linker.index.commit_facts([m for chain in chains.values() for m in chain])
            for commit, chain in chains.items():
                merge = next((m for m in chain if m in facts and facts[m].is_reason), "")
                if merge and merge not in self.commits:
                    self.add(merge, MERGED, f"merged {what}", self.commits.get(commit, 0))

    def add_reverted(self, prefix: str, what: str) -> None:
        for commit in list(self.linker.index.commits_at(prefix, reverted=True))[:_MAX_REVERTED]:
            if commit not in self.commits:
                self.add(commit, EARLIER, f"changed {what} earlier")

    def add_reverts(self) -> None:
        """Adds the revert of each reverted commit, and the target of each revert."""
        for commit, facts in self.linker.index.commit_facts(self.commits).items():
            line = self.commits[commit]
            for revert in facts.reverted_by:
                self.add(revert, REVERT, f"reverted {commit[:8]}", line)
            for undone in facts.reverts:
                if undone not in self.commits:
                    self.add(undone, EARLIER, f"was reverted by {commit[:8]}", line)
                    self.add(commit, REVERT, f"reverted {undone[:8]}", line)


def _merge_chain(merges: Mapping[str, str], commit: str) -> list[str]:
    chain = []
    while commit := merges.get(commit, ""):
        chain.append(commit)
    return chain


def _read_merges(repository: Repository, head: str) -> dict[str, str]:
    """For each commit that was made on a branch, the merge of that branch."""
    listed = repository.walk("rev-list", "--parents", f"-{_MAX_HISTORY}", head, "--")
    parents = {row[0]: row[1:] for row in map(str.split, listed.splitlines())}
    found: dict[str, str] = {}
    seen: set[str] = set()
    waiting = [(head, "")]
    while waiting:
        commit, merge = waiting.pop()
        while commit in parents and commit not in seen:
            seen.add(commit)
            if merge:
                found[commit] = merge
            # The oldest merge is taken first: a later one brings nothing that is there already.
            waiting += [(side, commit) for side in parents[commit][1:]]
            commit = next(iter(parents[commit]), "")
    return found
