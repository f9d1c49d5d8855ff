"""Which command the arguments name, and the help that lists the choices."""

from collections.abc import Mapping

from ..commands.table import Listed
from ..core.system.errors import BadInput

Table = Mapping[str, Listed]

_HELP = """\
usage: ktw [-C DIR] COMMAND [--json] ...

Find the reasons behind a repository's code.

commands:
{commands}

options:
  -C DIR     run as if started in DIR
  --version  print the version
  -h         print this help; `ktw COMMAND -h` prints a command's"""
_GROUP_HELP = "usage: ktw {group} {command} [--json] ...\n\n{summary}.\n\ncommands:\n{commands}"


def choices(table: Table, group: str) -> dict[str, Listed]:
    """The commands of a group, or for "" the first level."""
    parts = ((*name.rpartition(" ")[::2], listed) for name, listed in table.items())
    return {name: listed for parent, name, listed in parts if parent == group}


def command_position(arguments: list[str]) -> int:
    """That of the first argument that is neither an option nor the value of -C."""
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] == "-C" else 1
    return at


def _is_own_option(word: str) -> bool:
    return word.startswith("-") and word != "--json"


def take_command(arguments: list[str], table: Table, group: str = "") -> str:
    """Removes the command's name from the arguments. For -h before it, prints help and exits."""
    at, known = command_position(arguments), choices(table, group)
    default = table[group].target if group else ""
    if {"-h", "--help"} & set(arguments[:at]):
        summary = table[group].summary if group else ""
        print(
            (_GROUP_HELP if group else _HELP).format(
                group=group,
                command="[COMMAND]" if default else "COMMAND",
                summary=summary[:1].upper() + summary[1:],
                commands="\n".join(
                    f"  {name:<10} {one.summary}{' (the default)' * (name == default)}"
                    for name, one in known.items()
                ),
            )
        )
        raise SystemExit(0)
    # In `ktw hooks -n 1`, the word is the value of one of the default command's options.
    is_value = default and 0 < at < len(arguments) and _is_own_option(arguments[at - 1])
    is_named = at < len(arguments) and (arguments[at] in known or not is_value)
    word = arguments.pop(at) if is_named else default
    if word not in known:
        cause = f"unknown command {word!r}" if word else "no command given"
        program = f"ktw {group}".strip()
        raise BadInput(f"{cause}; choose one of {', '.join(known)} (see `{program} --help`)")
    name = f"{group} {word}".strip()
    return take_command(arguments, table, name) if known[word].is_group else name
