"""The files that a shell command prints. Nothing is run or expanded."""

from __future__ import annotations

import os
import re

from .hook_events import FileRead

_MAX_COMMAND = 20_000
_READERS = ("cat", "nl", "head", "tail", "sed", "bat", "less", "more", "tac", "rg", "grep", "awk")
_WITH_SCRIPT = ("sed", "rg", "grep", "awk")
_SHELLS = ("sh", "bash", "zsh")
_PREFIXES = ("command", "time", "env", "if", "then", "else", "do", "{")
_NO_TEXT = ("-l", "-L", "-c", "-q", "--files", "--files-with-matches", "--count", "--quiet")
_WITH_VALUE = ("-A", "-B", "-C", "-m", "-g", "-t", "-T", "--glob", "--type", "--max-count")
_TOKEN = (
    r"""\#[^\n]*|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\[^\n]|[^\s'"\\;&|()<>])+|[<>]+&?|\|\|?|[;&()\n]"""
)
_QUOTED = r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)"""


def shell_reads(command: str) -> list[FileRead]:
    """Some may be no files: a word is taken for one unless it is plainly something else."""
    if len(command) > _MAX_COMMAND or not any(name in command for name in _READERS):
        return []
    found: list[FileRead] = []
    folder, piped = "", list[FileRead]()
    for words, is_piped in _commands(command):
        program, arguments = os.path.basename(words[0]), words[1:]
        reads = []
        if program == "cd" and arguments:
            folder = os.path.join(folder, os.path.expanduser(arguments[-1]))
        elif program in _SHELLS and arguments[1:] and arguments[0] in ("-c", "-lc"):
            reads = shell_reads(arguments[1])
        elif program in _READERS:
            reads = [FileRead(os.path.expanduser(one)) for one in _operands(program, arguments)]
            if lines := _lines(program, arguments):
                for one in reads or (piped if is_piped else []):
                    one.first, one.last = lines
        for one in reads:
            one.path = os.path.join(folder, one.path)
        found += (piped := reads)
    return found


def _commands(command: str) -> list[tuple[list[str], bool]]:
    """The words of each simple command that prints, and whether a pipe leads into it."""
    found: list[tuple[list[str], bool]] = []
    words: list[str] = []
    before, is_piped, is_printed = "", False, True
    for token in [*re.findall(_TOKEN, command.replace("\\\n", " ")), ";"]:
        if token.startswith("<<"):  # What follows is text, and no command.
            break
        if token[0] in ";&|()\n":
            found += [(words, is_piped)] if words and is_printed else []
            words, is_piped, is_printed = [], token == "|", True
        elif token[0] == ">":
            if before == "2":
                words = words[:-1]
            elif "&" not in token:
                is_printed = False
        elif token[0] not in "#<" and not before.startswith(">"):
            word = _unquoted(token)
            if words or not (word in _PREFIXES or "=" in word):
                words.append(word)
        before = token
    return found


def _unquoted(token: str) -> str:
    if "'" in token or '"' in token or "\\" in token:
        return re.sub(_QUOTED, lambda match: match[1] or match[2] or match[3] or "", token)
    return token


def _operands(program: str, arguments: list[str]) -> list[str]:
    if program == "sed" and any(one.startswith(("-i", "--in-place")) for one in arguments):
        return []
    if program in ("rg", "grep") and any(one in _NO_TEXT for one in arguments):
        return []
    with_value = {"head": ("-n", "-c"), "tail": ("-n", "-c"), "rg": _WITH_VALUE}
    skipped = with_value.get("rg" if program == "grep" else program, ())
    operands = [
        one
        for before, one in zip(["", *arguments], arguments, strict=False)
        if not one.startswith("-") and before not in skipped
    ]
    return operands[program in _WITH_SCRIPT :]


def _lines(program: str, arguments: list[str]) -> tuple[int, int] | None:
    if program == "sed":
        for first, _, last in (one.removesuffix("p").partition(",") for one in arguments):
            if first.isdecimal() and (last or first).isdecimal():
                return int(first), int(last or first)
    if program == "head":
        counts = (one.lstrip("-n") for one in arguments)
        return 1, next((int(one) for one in counts if one.isdecimal()), 10)
    return None
