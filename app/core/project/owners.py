"""Which folder owns the private data that is named after a path.

A folder may be renamed, and another one put at its path. So the user's state folder has a small
file, `NAME.OWNER`, for each data folder's name.
"""

import contextlib
import os

import platformdirs

from ..system.creation_time import created_at


def identity(path: str) -> str:
    """An id that survives a rename. Empty without a creation time, as inodes are soon reused."""
    created = created_at(path)
    return f"{os.stat(path).st_ino}-{created}" if created else ""


class Owners:
    """The recorded owner of each folder of private data."""

    def __init__(self) -> None:
        self._folder = platformdirs.user_state_path("ktw") / "owners"
        self._names: dict[str, list[str]] = {}
        self._owners: dict[str, list[str]] = {}
        with contextlib.suppress(OSError):
            for name, _, owner in (one.partition(".") for one in sorted(os.listdir(self._folder))):
                self._names.setdefault(owner, []).append(name)
                self._owners.setdefault(name, []).append(owner)

    def names_of(self, folder: str) -> list[str]:
        return list(self._names.get(identity(folder), [])) if self._names else []

    def has_owner(self, name: str) -> bool:
        """After a restore from a backup every folder is new, and the path decides again."""
        return any(self._is_original(f"{name}.{owner}") for owner in self._owners.get(name, ()))

    def assign(self, name: str, folder: str) -> None:
        """Records the owner. If a sandbox forbids that, the path goes on deciding."""
        if not (owner := identity(folder)) or self._owners.get(name) == [owner]:
            return
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            (note := self._folder / f"{name}.{owner}").touch()
            note.write_text(identity(str(note)))
            for former in set(self._owners.get(name, ())) - {owner}:
                (self._folder / f"{name}.{former}").unlink()

    def _is_original(self, note: str) -> bool:
        try:
            return (self._folder / note).read_text() == identity(str(self._folder / note))
        except (OSError, ValueError):
            return False
