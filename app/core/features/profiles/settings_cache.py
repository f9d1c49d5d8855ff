"""The settings of many worktrees, which would be too slow to read in every round."""

import contextlib
import os
import time

from ...project.layout import TEAM_CONFIG
from ...project.project import CONFIG_FILE
from ...system import files
from .settings import ProfileSettings, load_settings

# A sub-project's config has no stamp here, so a change to it is shown this late.
_MAX_AGE_SECONDS = 60


class SettingsCache:
    """For showing topics. What is acted on is read anew."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, float, ProfileSettings]] = {}

    def of(self, folder: str, here: ProfileSettings) -> ProfileSettings:
        """`here` was just read, and tells whether the user's own config has changed."""
        key = here, _stamp(f"{folder}/{TEAM_CONFIG}"), _stamp(f"{folder}/{CONFIG_FILE}")
        known, now = self._known.get(folder), time.monotonic()
        if not (known and known[0] == key and now - known[1] < _MAX_AGE_SECONDS):
            known = self._known[folder] = key, now, load_settings(folder)
        return known[2]


def _stamp(path: str) -> str:
    with contextlib.suppress(OSError):
        return files.stat_stamp(os.stat(path))
    return ""
