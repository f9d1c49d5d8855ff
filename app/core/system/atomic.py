"""The one atomic writer: readers see a file or folder as it was, or whole, and never a part."""

import contextlib
import os
from collections.abc import Iterator


def write(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Missing folders are created, the last one private. See `transaction` for a working tree."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    try:
        with replacing(path) as draft, open(draft, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str], *, durable: bool = False) -> Iterator[str]:
    """Yields a free, hidden path beside `path`, at which the caller makes a file or a folder.

    That takes the place of `path` if the block succeeds, and is removed if it fails.
    """
    draft = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}.tmp")
    try:
        yield draft
        if durable:
            sync(draft)
        move(draft, path, durable=durable)
    except BaseException:
        remove(draft)
        raise


def move(
    draft: str | os.PathLike[str], path: str | os.PathLike[str], *, durable: bool = False
) -> None:
    """Within one file system. If `durable`, the new name survives a power failure."""
    os.replace(draft, path)
    if durable:
        sync(os.path.dirname(path))


def sync(path: str | os.PathLike[str]) -> None:
    """Flushes a file or a folder to disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError:
        if not os.path.isdir(path):  # Some file systems cannot sync a folder.
            raise
    finally:
        os.close(descriptor)


def remove(path: str | os.PathLike[str]) -> None:
    """A file, a symlink or a whole folder, as far as that is possible."""
    import shutil

    with contextlib.suppress(OSError):
        os.remove(path)
    shutil.rmtree(path, ignore_errors=True)
