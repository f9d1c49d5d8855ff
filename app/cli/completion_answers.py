"""Answering a shell's Tab. Each command on the line is asked for its own parser."""

import os
from argparse import Action, ArgumentParser
from collections.abc import Callable, Iterable, Mapping

import argcomplete
from argcomplete.completers import BaseCompleter, DirectoriesCompleter, FilesCompleter

from ..core.agents.models import LEVELS, TIERS
from ..core.agents.table import AGENT_IDS
from ..core.features.overview import completion
from .arguments import DESCRIBE, Described, Parser, command_position

Dispatch = Callable[[list[str]], int]

_WORDS = "words"
# By an argument's name, with its command's where that decides.
_SOURCES: dict[str, completion.Source] = {
    **dict.fromkeys(("id", "by", f"show {_WORDS}"), completion.entries),
    **dict.fromkeys(("handoff id", "handoff after", "handoff"), completion.handoffs),
    **dict.fromkeys(("eval run", "eval before"), completion.runs),
    **dict.fromkeys(("handoff topic", "profile topic"), completion.topics_at_work),
    **{f"find {one}": completion.of_field(one) for one in ("type", "status", "evidence", "member")},
    "entry origin": completion.commits,
    "timeline author": completion.of_field("author"),
    "topic": completion.topics,
}
_FIXED = {"framework": AGENT_IDS, "tier": TIERS, "thinking": LEVELS}


def answer(dispatch: Dispatch) -> None:
    """It exits the process."""
    typed = argcomplete.split_line(os.environ["COMP_LINE"], int(os.environ["COMP_POINT"]))[3][1:]
    folders = (typed[at + 1] for at, word in enumerate(typed[:-1]) if word == "-C")
    folder = os.path.join(".", *map(os.path.expanduser, folders))
    path: list[str] = []
    parser = _parser_for(dispatch, path, typed)
    parser.add_argument("--version", action="store_true", help="print the version")
    values = _Values(path[0] if path else "", folder)
    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=values)


def described(dispatch: Dispatch, path: list[str]) -> Mapping[str, str] | ArgumentParser:
    try:
        dispatch([*path, DESCRIBE])
    except Described as found:
        return found.takes
    raise AssertionError(f"{path} never read its arguments")


def _parser_for(dispatch: Dispatch, path: list[str], typed: list[str]) -> ArgumentParser:
    """Only the commands that are typed get their options, and are added to `path`."""
    takes = described(dispatch, path)
    if isinstance(takes, ArgumentParser):
        if takes.usage and not takes._get_positional_actions():
            takes.add_argument(_WORDS, nargs="*")  # What `parse_with_words` takes.
        return takes
    group, at = Parser(" ".join(path), ""), command_position(typed)
    commands = group.add_subparsers(parser_class=ArgumentParser)
    for name, summary in takes.items():
        own = []
        if typed[at : at + 1] == [name]:
            path.append(name)
            own = [_parser_for(dispatch, path, typed[at + 1 :])]
        commands.add_parser(name, help=summary.replace("%", "%%"), parents=own, add_help=False)
    return group


class _Values(BaseCompleter):
    def __init__(self, command: str, folder: str) -> None:
        self._command, self._folder = command, folder

    def __call__(self, *, prefix: str, action: Action, **_: object) -> Iterable[str]:
        name = f"{self._command} {action.dest}"
        if source := _SOURCES.get(name) or _SOURCES.get(action.dest):
            return completion.offered(source, self._folder, prefix)
        if "DIR" in str(action.metavar) or name == "lint path":
            return DirectoriesCompleter()(prefix)
        if "FILE" in str(action.metavar) or name == f"why {_WORDS}":
            return FilesCompleter()(prefix)
        return _FIXED.get(action.dest, ())
