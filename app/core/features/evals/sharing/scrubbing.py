"""Masking secrets, and the paths of this machine, in what others will read."""

import os
from functools import lru_cache
from typing import Any

from ....system.masking import Masker


class Scrubber:
    """Masks secrets and local paths. A text that recurs is masked and reported only once."""

    def __init__(self, root: str) -> None:
        self._places = {f"{root}/": "", f"{os.path.expanduser('~').rstrip('/')}/": "~/"}
        self._places.pop("/", None)
        self.masker = Masker()
        self.place = ""
        """What is being scrubbed, for the report."""
        self.text = lru_cache(maxsize=100_000)(self._scrubbed)

    def without_paths(self, text: str) -> str:
        for place, shown in self._places.items():
            text = text.replace(place, shown)
        return text

    def _scrubbed(self, text: str) -> str:
        return self.without_paths(self.masker.text(text, self.place))

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.value(one) for name, one in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.value, value))
        return self.text(value) if isinstance(value, str) else value
