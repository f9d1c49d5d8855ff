"""Reading files, within limits."""

import contextlib
import hashlib
import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

MAX_FILE_BYTES = 50_000_000
MAX_CODE_BYTES = 2_000_000
MAX_CONFIG_BYTES = 1_000_000
NO_SUCH_FILE = "no such file"

# Python's splitlines() breaks at these; git and editors do not.
_FALSE_LINE_BREAKS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"


class Unreadable(Exception):
    """A file cannot be read. The message says why, without the path."""


class Missing(Unreadable):
    """There is no file at that path."""


class Content(NamedTuple):
    """A file's bytes, and its ctime when they were read."""

    data: bytes
    changed_at: float


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def read(path: str, boundaries: Iterable[str], limit: int = MAX_FILE_BYTES) -> Content:
    """Read a regular file that really lies in one of the given folders."""
    real = os.path.realpath(path)
    if not any(is_within(real, folder) for folder in boundaries):
        raise Unreadable("a symlink that leaves the project")
    try:
        check_size(real, limit)
        with open(real, "rb") as file:
            return Content(file.read(), os.fstat(file.fileno()).st_ctime)
    except (FileNotFoundError, NotADirectoryError) as error:
        if os.path.islink(path):
            raise Unreadable("a broken symlink") from error
        raise Missing(NO_SUCH_FILE) from error
    except OSError as error:
        raise Unreadable(f"unreadable ({error.strerror})") from error


def read_text(path: str, boundaries: Iterable[str], limit: int = MAX_FILE_BYTES) -> str:
    return decode(read(path, boundaries, limit).data)


def check_size(path: str, limit: int = MAX_FILE_BYTES) -> None:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("not a regular file")
    if status.st_size > limit:
        raise Unreadable(too_large(limit))


def too_large(limit: int) -> str:
    size = f"{limit // 1_000_000} MB" if limit >= 1_000_000 else f"{limit // 1_000} kB"
    return f"larger than the limit of {size}; split it"


def decode(data: bytes) -> str:
    """Text whose only line break is a newline."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"not UTF-8 (line {line}); save it as UTF-8") from error
    for character in _FALSE_LINE_BREAKS:
        text = text.replace(character, " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def stat_stamp(status: os.stat_result) -> str:
    """A stamp for a file that is not hashed: it changes whenever the file is written."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def blob_id(data: bytes) -> str:
    """The id git gives this content, so that committing a file does not change its stamp."""
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def folders_in(folder: str, skipped: tuple[str, ...]) -> list[str]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return sorted(
            one.path
            for one in entries
            if one.is_dir(follow_symlinks=False) and one.name[0] != "." and one.name not in skipped
        )
    return []
