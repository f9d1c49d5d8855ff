"""What a review asks git about commits: the change's own, and how often a file changed."""

import os

from ...system import git
from ..why.history.diffs import Diff
from ..why.links.linker import Linker

TRAILER = "Ktw-Ack"
MAX_RARE_CHANGES = 3
_YEAR_SECONDS = 365 * 24 * 3600


def own_commits(diff: Diff) -> dict[str, list[str]]:
    """The change's commits, each with the values of its `Ktw-Ack` trailers."""
    folder = diff.folder
    tips = [diff.tip] if diff.tip else [git.head(folder), git.commit_named(folder, "MERGE_HEAD")]
    if not (ends := [one for one in tips if one and one != diff.base]):
        return {}
    shown = f"--format=%x00%H%n%(trailers:key={TRAILER},valueonly,unfold)%x00"
    listed = git.run(folder, "rev-list", "--encoding=UTF-8", shown, *ends, f"^{diff.base}", "--")
    rows = (one.split("\n") for one in listed.split("\0")[1::2])
    return {commit: [one for one in values if one] for commit, *values in rows}


def acknowledgements(folder: str, message: str) -> list[str]:
    """The values of the `Ktw-Ack` trailers in a message that is not committed yet."""
    if not message:
        return []
    listed = git.run(folder, "interpret-trailers", "--parse", stdin=os.fsencode(message))
    pairs = (line.partition(":") for line in listed.splitlines())
    return [value.strip() for key, _, value in pairs if key.lower() == TRAILER.lower()]


def is_rarely_changed(linker: Linker, diff: Diff, path: str) -> bool:
    """Whether at most a few commits changed it, in the year before the change."""
    repository = linker.repository(path)
    if repository is None or not git.commit_named(repository.top, diff.base):
        return True
    with linker.noting_failure(repository):
        time = int(repository.walk("rev-list", "-1", "--timestamp", diff.base, "--").split()[0])
        options = (f"-{MAX_RARE_CHANGES + 1}", f"--max-age={max(time - _YEAR_SECONDS, 0)}")
        place = f":(literal){repository.git_path(path)}"
        commits = repository.walk("rev-list", "--no-merges", *options, diff.base, "--", place)
        return len(commits.split()) <= MAX_RARE_CHANGES
    return True
