"""What one agent of one session has been told: an empty file for each thing."""

from __future__ import annotations

import os

from .table import hooks_folder, make_hooks_folder, name_for


def sessions_folder() -> str:
    return os.path.join(hooks_folder(), "sessions")


class Said:
    """Of several hooks that run at once, only one can create a file. None has to wait."""

    def __init__(self, agent: str, session: str, subagent: str) -> None:
        self._folder = os.path.join(sessions_folder(), name_for(f"{agent} {session} {subagent}"))

    def has(self, key: str) -> bool:
        return os.path.exists(self._path(key))

    def claim(self, key: str) -> bool:
        """Also False if it cannot be noted: an edit would then be refused again and again."""
        try:
            make_hooks_folder()
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            os.close(os.open(self._path(key), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError:
            return False
        return True

    def take_back(self, key: str) -> bool:
        try:
            os.remove(self._path(key))
        except OSError:
            return False
        return True

    def forget(self) -> None:
        for name in os.listdir(self._folder) if os.path.isdir(self._folder) else ():
            os.remove(os.path.join(self._folder, name))

    def _path(self, key: str) -> str:
        return os.path.join(self._folder, name_for(key))
