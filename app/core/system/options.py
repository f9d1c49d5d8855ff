"""The argument parser of both programs: a repeated flag adds or is refused."""

import argparse
from itertools import pairwise
from typing import Any


class OptionParser(argparse.ArgumentParser):
    """Refuses a second, different value for an option that keeps only one. It parses once."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._given: dict[str, object] = {}
        self._texts: set[str] = set()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """An argument that is shown as TEXT may begin with a dash, unless it is an option."""
        self._texts = {
            word
            for before, word in pairwise(["", *(args or [])])
            if word.partition("=")[0] not in self._option_string_actions
            if any(
                one.metavar == "TEXT" and (before in one.option_strings or not one.option_strings)
                for one in self._actions
            )
        }
        return super().parse_known_args(args, namespace)

    def _parse_optional(self, arg_string: str) -> Any:
        return None if arg_string in self._texts else super()._parse_optional(arg_string)

    # Every value passes through here, whichever group or action its option has.
    def _get_values(self, action: argparse.Action, arg_strings: list[str]) -> Any:
        value = super()._get_values(action, arg_strings)
        if action.option_strings and isinstance(action, argparse._StoreAction):
            if action.dest in self._given and self._given[action.dest] != value:
                raise argparse.ArgumentError(action, "given twice with different values; keep one")
            self._given[action.dest] = value
        return value
