"""Starting a new cache as a copy of another worktree's, which has nearly the same entries."""

import contextlib
import os
import shutil
import sqlite3
from urllib.parse import quote

from ...project.listing import FileListing
from ...system import files
from ...system.folders import cache_base, cache_folder
from ...system.git.folders import worktrees
from ..storage import schema
from ..storage.cache import FILE

_ROOT_NOTE = "root"


def seed(db: sqlite3.Connection, listing: FileListing, folder: str) -> None:
    """Fills an empty cache if it can. Whatever differs is then read as after any change."""
    root = listing.project.root
    if folder != cache_folder(root):
        return
    _remove_orphans()
    # A cache that is rebuilt, or was damaged, must not take over another's faults.
    is_first = not os.path.exists(os.path.join(folder, _ROOT_NOTE))
    with open(os.path.join(folder, _ROOT_NOTE), "wb") as note:
        note.write(os.fsencode(root))
    if not (listing.head and is_first):
        return
    inner = files.relative(root, listing.top)
    roots = (os.path.normpath(os.path.join(top, inner)) for top in worktrees(listing.top))
    others = (os.path.join(cache_folder(one), FILE) for one in roots if one != root)
    for path in sorted(filter(os.path.exists, others), key=os.path.getmtime, reverse=True):
        with contextlib.suppress(sqlite3.Error), contextlib.closing(_opened(path)) as other:
            other.execute("BEGIN")
            if schema.is_current(other) and "generation" in schema.get_meta(other):
                other.backup(db)
                return


def _opened(path: str) -> sqlite3.Connection:
    return sqlite3.connect(f"file:{quote(os.fsencode(path))}?mode=ro", uri=True)


def _remove_orphans() -> None:
    """Worktrees come and go, and each leaves a whole index behind."""
    for entry in os.scandir(cache_base()):
        with contextlib.suppress(OSError), open(os.path.join(entry, _ROOT_NOTE), "rb") as note:
            if (root := note.read()) and not os.path.exists(root):
                shutil.rmtree(entry)
