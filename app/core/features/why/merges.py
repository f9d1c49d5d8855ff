"""Which merge brought each commit."""

from collections.abc import Mapping, Sequence

from ...system import git

_MAX_COMMITS = 100_000


def read_merges(top: str, head: str) -> dict[str, str]:
    listed = git.run(top, "rev-list", "--parents", f"-{_MAX_COMMITS}", head, "--")
    return merges_of({row[0]: row[1:] for row in map(str.split, listed.splitlines())}, head)


def merges_of(parents: Mapping[str, Sequence[str]], head: str) -> dict[str, str]:
    """For each commit that was made on a branch, the merge of that branch."""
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
