"""Reading an agent's screen. It is the only place where a half-typed prompt shows."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..system.text import printable

_SGR = re.compile(r"\x1b\[([0-9;:]*)m")
_HYPERLINK = re.compile(r"\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_RULE = re.compile(r"─{10,}")
_DIALOG_KEYS = re.compile(
    r"\benter(/esc)? (to )?(confirm|continue|select|submit)|\besc to cancel|\br retry\b", re.I
)
_COLOUR_ARGUMENTS = {"5": 1, "2": 3}


class InputBox(NamedTuple):
    """An agent's prompt box, and the text around it."""

    has_draft: bool
    above: str
    """The last three lines above it."""
    below: str


class _Cell(NamedTuple):
    character: str
    is_dim: bool
    is_reversed: bool


def coloured(screen: str) -> str:
    """Without any escape sequence but colours."""
    parts = _SGR.split(_HYPERLINK.sub("", screen))
    return "".join(
        f"\x1b[{part}m" if at % 2 else printable(part, multiline=True)
        for at, part in enumerate(parts)
    )


def plain(screen: str) -> str:
    return _SGR.sub("", coloured(screen))


@lru_cache(maxsize=256)
def input_box(screen: str, glyph: str) -> InputBox | None:
    """The lines between the last two rules. Past prompts have the same glyph, but no rules."""
    lines = plain(screen).split("\n")
    rules = [at for at, line in enumerate(lines) if _RULE.match(line)]
    if len(rules) < 2 or not lines[rules[-2] + 1].startswith(glyph):
        return None
    top, bottom = rules[-2:]
    cells = [cell for line in _cells(screen)[top + 1 : bottom] for cell in line][1:]
    shown = [cell for cell in cells if not cell.character.isspace()]
    # The cursor may stand on the first letter of a placeholder, whose other letters are dim.
    if shown[1:] and shown[0].is_reversed:
        shown = shown[1:]
    above = [line for line in lines[:top] if line.strip()][-3:]
    has_draft = not all(cell.is_dim for cell in shown)
    return InputBox(has_draft, "\n".join(above), "\n".join(lines[bottom + 1 :]))


@lru_cache(maxsize=256)
def shows_dialog(screen: str) -> bool:
    """Whether it ends with a dialog's keys. Ask only if there is no input box."""
    lines = [line for line in plain(screen).split("\n") if line.strip()]
    return bool(_DIALOG_KEYS.search(" ".join(" ".join(lines[-2:]).split())))


def _cells(screen: str) -> list[list[_Cell]]:
    lines: list[list[_Cell]] = [[]]
    is_dim = is_reversed = False
    for at, part in enumerate(_SGR.split(coloured(screen))):
        if at % 2:
            is_dim, is_reversed = _attributes(part, is_dim, is_reversed)
            continue
        for character in part:
            if character == "\n":
                lines.append([])
            else:
                lines[-1].append(_Cell(character, is_dim, is_reversed))
    return lines


def _attributes(parameters: str, is_dim: bool, is_reversed: bool) -> tuple[bool, bool]:
    codes = iter(parameters.split(";"))
    for code in codes:
        if code in ("38", "48", "58"):
            for _ in range(_COLOUR_ARGUMENTS.get(next(codes, ""), 0)):
                next(codes, "")
        is_dim = code == "2" or (is_dim and code not in ("", "0", "22"))
        is_reversed = code == "7" or (is_reversed and code not in ("", "0", "27"))
    return is_dim, is_reversed
