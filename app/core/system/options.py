"""The argument parser of both programs: a repeated flag adds or is refused."""

import argparse
from typing import Any


class OptionParser(argparse.ArgumentParser):
    """Refuses a second, different value for an option that keeps only one. It parses once."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._given: dict[str, object] = {}

    # Every value passes through here, whichever group or action its option has.
    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        value = super()._get_values(action, arg_strings)
        if action.option_strings and isinstance(action, argparse._StoreAction):
            if action.dest in self._given and self._given[action.dest] != value:
                raise argparse.ArgumentError(action, "given twice with different values; keep one")
            self._given[action.dest] = value
        return value
