"""Files that a sparse checkout leaves out, read from git's objects as if they were there."""

import contextlib
import os
from collections.abc import Iterable

from .. import atomic, files, git
from ..folders import cache_folder
from . import objects
from .folders import git_folders

FIX = "run `git sparse-checkout add` with its folder"
NOT_FETCHED = f"outside the sparse checkout, and not fetched; {FIX}"


def sparse_top(folder: str) -> str:
    """The top of its checkout. Empty if that was never sparse, which spares a call of git."""
    top = git.toplevel(folder) or ""
    patterns = top and os.path.join(git_folders(top).own, "info", "sparse-checkout")
    return top if os.path.exists(patterns) else ""


def absent(folder: str, *pathspecs: str) -> dict[str, str]:
    """The blob of each such file, by its absolute path. Pathspecs start at the repository's top."""
    with contextlib.suppress(git.GitMissing):
        if top := sparse_top(folder):
            return absent_from(top, *pathspecs)
    return {}


def absent_from(top: str, *pathspecs: str) -> dict[str, str]:
    """As `absent`, but it always asks git. Raises GitMissing."""
    listed = git.run(top, "ls-files", "-z", "-t", "--stage", "--", *pathspecs)
    records = (one.partition("\t") for one in listed.split("\0") if one.startswith("S 100"))
    blobs = {os.path.join(top, path): fields.split()[2] for fields, _, path in records}
    return {path: blob for path, blob in blobs.items() if not os.path.lexists(path)}


def absent_at(path: str) -> dict[str, str]:
    """The file at this path, or those in this folder."""
    real = os.path.realpath(path)
    top = git.toplevel(real)
    return absent(top, f":(literal){files.relative(real, top)}") if top else {}


def index_stamp(top: str) -> tuple[int, ...]:
    """What is absent can change only when this does."""
    with contextlib.suppress(OSError):
        status = os.stat(os.path.join(git_folders(top).own, "index"))
        return status.st_ino, status.st_mtime_ns, status.st_size
    return ()


def copy_of(folder: str, root: str) -> str:
    """A folder in the cache that has this one's absent files, for code that needs real ones.

    Empty if none is absent. Raises Unreadable.
    """
    real = os.path.realpath(folder)
    if not (blobs := absent_at(real)):
        return ""
    # Named after its content, so a file that is there is never out of date.
    name = files.blob_id(ascii(sorted(blobs.items())).encode())
    copy = os.path.join(os.path.realpath(cache_folder(root)), "absent", name)
    reader = objects.BlobReader(git.toplevel(real) or real, files.MAX_FILE_BYTES)
    for path, blob in blobs.items():
        if not os.path.exists(place := os.path.join(copy, files.relative(path, real))):
            text = files.decode(read_blob(reader, blob, files.MAX_FILE_BYTES))
            try:
                atomic.write(place, text)
            except OSError as error:
                raise files.Unreadable(f"not copied to the cache: {error.strerror}") from None
    return copy


def read(path: str, boundaries: Iterable[str], limit: int = files.MAX_FILE_BYTES) -> bytes:
    """As `files.read`."""
    try:
        return files.read(path, boundaries, limit).data
    except files.Missing:
        real = os.path.realpath(path)
        if (blob := absent_at(real).get(real)) is None:
            raise
    return read_blob(objects.BlobReader(git.toplevel(real) or real, limit), blob, limit)


def read_text(path: str, boundaries: Iterable[str], limit: int = files.MAX_FILE_BYTES) -> str:
    return files.decode(read(path, boundaries, limit))


def read_blob(reader: objects.BlobReader, blob: str, limit: int) -> bytes:
    try:
        data = reader.read(blob)
    except objects.MissingObject:
        raise files.Unreadable(NOT_FETCHED) from None
    if data is None:
        raise files.Unreadable(files.too_large(limit))
    return data
