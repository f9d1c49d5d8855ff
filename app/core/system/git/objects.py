"""Reading files as git stores them, many at a time, and never from a remote."""

from collections.abc import Iterable, Iterator

from .. import git

LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}
"""The variables with which git takes a path as it is written."""
_BATCH_BYTES = 2_000_000


class MissingObject(git.GitError):
    """An object that the history names and this clone lacks."""

    def __init__(self, name: str) -> None:
        super().__init__("cat-file", f"object {name[:12]} is missing", 128)


class BlobReader:
    """Reads blobs one by one, and asks git for those that are expected next along with each."""

    def __init__(self, folder: str, limit: int) -> None:
        self._folder, self._limit = folder, limit
        self._sizes: dict[str, int | None] = {}
        self._expected: list[str] = []
        self._ready: dict[str, bytes] = {}

    def expect(self, ids: Iterable[str]) -> None:
        self._expected = list(dict.fromkeys(ids))
        unknown = [one for one in self._expected if one not in self._sizes]
        self._sizes |= dict.fromkeys(unknown) | sizes(self._folder, unknown)

    def read(self, blob: str) -> bytes | None:
        """None if it is larger than the limit. Raises MissingObject."""
        if blob not in self._ready:
            if blob not in self._expected:
                self.expect([blob, *self._expected])
            if (size := self._sizes[blob]) is None:
                raise MissingObject(blob)
            if size > self._limit:
                return None
            self._ready = dict(_contents(self._folder, next(_batches(self._sized_from(blob)))))
        return self._ready[blob]

    def _sized_from(self, blob: str) -> Iterator[tuple[str, int]]:
        for one in self._expected[self._expected.index(blob) :]:
            if (size := self._sizes[one]) is not None and size <= self._limit:
                yield one, size


def blob_at(folder: str, commit: str, path: str) -> str | None:
    """The id of a file, whose path is from `folder`. None if the commit has no such file."""
    listed = git.run(folder, "ls-tree", "-z", commit, "--", path, variables=LITERAL).split()
    return listed[2] if listed[1:2] == ["blob"] else None


def sizes(folder: str, ids: Iterable[str]) -> dict[str, int]:
    """In the order given, without the objects that this clone lacks."""
    if not (wanted := list(dict.fromkeys(ids))):
        return {}
    try:
        return _sizes(folder, wanted)
    except git.GitError as error:
        if error.code is None:
            raise
    # In a partial clone, some versions of git stop at the first object that they may not fetch.
    options = ("--objects", "--no-object-names", "--no-walk", "--missing=allow-any")
    listed = git.run(
        folder, "rev-list", *options, "--ignore-missing", "--stdin", stdin=_lines(wanted)
    )
    present = set(listed.split())
    return _sizes(folder, [one for one in wanted if one in present])


def _batches(sized: Iterable[tuple[str, int]]) -> Iterator[list[str]]:
    batch: list[str] = []
    total = 0
    for name, size in sized:
        batch.append(name)
        if (total := total + size) >= _BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _sizes(folder: str, ids: list[str]) -> dict[str, int]:
    listed = git.run(folder, "cat-file", "--batch-check", "--buffer", stdin=_lines(ids))
    rows = (line.split(" ") for line in listed.splitlines())
    return {row[0]: int(row[2]) for row in rows if len(row) == 3}


def _contents(folder: str, ids: list[str]) -> Iterator[tuple[str, bytes]]:
    output = git.GitCall(folder, ["cat-file", "--batch", "--buffer"], stdin=_lines(ids)).output()
    at = 0
    for name in ids:
        start = output.index(b"\n", at) + 1
        if not (size := output[at:start].split()[-1]).isdigit():
            raise MissingObject(name)
        at = start + int(size) + 1
        yield name, output[start : at - 1]


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{one}\n" for one in ids).encode()
