"""Finding the commit in which a record first said something."""

import re

from ...model.entry import Detail
from ...system import files, git
from ...system.git import objects
from .removals import MAX_MOVES, is_ancestor, renames_in

_VERSION = re.compile(r"(\w+)\0\n:\d+ \d+ \w+ (\w+) ")


def versions_of(folder: str, path: str) -> list[tuple[str, str]]:
    """The commits that changed a file, oldest first, each with the file's blob."""
    # `--follow` looks for copies among all files, which takes seconds in a large repository.
    options = ("--no-renames", "--topo-order", "--format=%H", "--raw", "-z", "--no-abbrev")
    versions, last = list[tuple[str, str]](), "HEAD"
    for _ in range(MAX_MOVES):
        listed = git.run(folder, "log", *options, last, "--", path, variables=objects.LITERAL)
        if not (found := _VERSION.findall(listed)):
            break
        versions, last = versions + found, found[-1][0]
        if not (path := renames_in(folder, last).get(path, "")):
            break
    return [(commit, blob) for commit, blob in reversed(versions) if blob.strip("0")]


def first_said(folder: str, versions: list[tuple[str, str]], record: Detail, words: str) -> str:
    """Empty if that is not committed yet."""
    reader = objects.BlobReader(folder, files.MAX_FILE_BYTES)
    reader.expect(blob for _, blob in versions)
    for commit, blob in versions:
        try:
            text = (reader.read(blob) or b"").decode(errors="replace")
        except objects.MissingObject:
            return commit  # A partial clone: it may have been said this early.
        if _says(text, record, words):
            return commit
    return ""


def is_written_before(folder: str, commit: str, other: str) -> bool:
    """Or beside it, on a branch. A rebase changes the order, but keeps the authors' dates."""
    if not is_ancestor(folder, other, commit):
        return True
    dates = git.run(folder, "log", "--no-walk=unsorted", "--format=%at", commit, other)
    first, second = dates.split()
    return int(first) < int(second)


def _says(text: str, record: Detail, words: str) -> bool:
    """Another entry of the same file does not count."""
    hit = record.hit
    if words not in text or not record.text.startswith("## "):
        return words in text
    lines = [line.strip() for line in record.text.split("\n") if words in line]
    return any(
        section.partition("\n")[0].strip() == hit.title
        or f"**Id:** {hit.id}" in section
        or any(line in section for line in lines)
        for section in f"\n{text}".split("\n## ")
        if words in section
    )
