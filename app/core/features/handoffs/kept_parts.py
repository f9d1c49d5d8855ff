"""What a model made of a transcript's parts, kept so that a second try does not pay again."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...project.private import private_folder
from ...system import atomic


class KeptParts:
    """A file for each part that was read, in the private folder, until its handoff is written."""

    def __init__(self, root: str) -> None:
        self._folder = Path(private_folder(root), "extracted-parts")
        self._used: list[Path] = []

    @staticmethod
    def names(context: Sequence[str], parts: Sequence[str]) -> Iterator[str]:
        """Each depends on the parts before it, so a conversation that went on keeps its first."""
        digest = hashlib.sha256(json.dumps(context).encode())
        for part in parts:
            digest.update(json.dumps(part).encode())
            yield f"{digest.hexdigest()[:32]}.json"

    def read(self, name: str) -> dict[str, Any] | None:
        self._used.append(path := self._folder / name)
        try:
            payload = json.loads(path.read_bytes())
        except (OSError, ValueError):
            return None
        return payload if isinstance(payload, dict) else None

    def write(self, name: str, payload: dict[str, Any]) -> None:
        """The extraction goes on where it cannot be kept, such as in a sandbox."""
        with contextlib.suppress(OSError):
            atomic.write(self._folder / name, json.dumps(payload))

    def discard(self) -> None:
        """Removes the parts that were asked for."""
        for path in self._used:
            with contextlib.suppress(OSError):
                path.unlink()
