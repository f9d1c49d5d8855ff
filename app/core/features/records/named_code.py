"""Checking the files and symbols that a new record names against the working tree."""

import os
import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import islice

from ...index.workspace import Workspace
from ...project.project import MARKDOWN_SUFFIXES
from ...system import files
from ...system.errors import BadInput
from ...system.text import counted, shorten
from ..why.code import split_place
from ..why.links.linker import Linker, with_linker
from ..why.lookup.mentions import is_symbol
from ..why.lookup.name_resolver import fits
from .entry_text import as_file_name

MAX_CODE = 50
_MAX_NAME = 500
_MAX_LISTED = 5


def checked_code(
    workspace: Workspace, given: Sequence[str], known: Collection[str] = ()
) -> tuple[str, ...]:
    """As `ktw why` will find them. Those in `known` were checked before.

    A line stands for its file and the symbol around it, since lines move.
    """
    if len(given) > MAX_CODE:
        raise BadInput(f"the code is over {MAX_CODE} names; name a folder instead")
    if all(one in known for one in given):
        return (*given,)

    def check(linker: Linker) -> tuple[str, ...]:
        names = partial(_names, workspace, linker)
        found = ([one] if one in known else names(one.strip().strip("`")) for one in given)
        return (*dict.fromkeys(name for each in found for name in each),)

    return with_linker(workspace, check)


def _names(workspace: Workspace, linker: Linker, given: str) -> list[str]:
    if not 0 < len(given) <= _MAX_NAME or not given.isprintable() or "`" in given:
        raise BadInput("give the code as a PATH or a SYMBOL, one at a time")
    for written, lines, symbol in dict.fromkeys([(given, None, ""), split_place(given)]):
        path = _path(workspace, linker, written)
        if path and os.path.isfile(workspace.project.absolute(path)):
            return [as_file_name(path), *_symbols_in(linker, path, lines, symbol)]
        if path and written == given:
            return [f"{path}/"]
    name = given.removesuffix("()")
    if is_symbol(name):
        paths = [path for path, _ in islice(linker.names.definitions(name), _MAX_LISTED)]
        if len(paths) > 1:
            choices = ", ".join(f"{path}:{name}" for path in paths)
            raise BadInput(f"several files define {name}; give the code as one of {choices}")
        if paths or _is_used(linker, name):
            return [name]
    wanted = os.path.basename(split_place(given)[0])
    by_name = {os.path.basename(path): path for path in linker.tree.paths}
    close = get_close_matches(wanted, by_name, 1, 0.8)
    fix = f"did you mean {by_name[close[0]]}?" if close else "check the spelling"
    raise BadInput(f"the code has no file or symbol named {shorten(given, 100)!r}; {fix}")


def _path(workspace: Workspace, linker: Linker, written: str) -> str:
    """From the current folder, from the root, or the end of one file's path."""
    project = workspace.project
    for spelling in (workspace.path_from_root(written), written):
        real = os.path.realpath(project.absolute(spelling))
        if os.path.exists(real) and any(files.is_within(real, one) for one in project.boundaries):
            return files.relative(real, project.root)
    paths = linker.tree.ending_in(written) if "." in written or "/" in written else []
    if len(paths) > 1:
        choices = ", ".join(paths[:_MAX_LISTED])
        raise BadInput(f"several files are named {written}; give the code as one of {choices}")
    return paths[0] if paths else ""


def _symbols_in(linker: Linker, path: str, lines: tuple[int, int] | None, name: str) -> list[str]:
    if not (lines or name):
        return []
    code, symbols = linker.code(path), linker.cache.outline(path).symbols
    if lines is None:
        is_there = any(fits(name, path, one) for one in symbols)
        if not is_there and (symbols or name.encode() not in code.data):
            raise BadInput(f"the code in {path} does not define {name}; check the spelling")
        return [name]
    if not 1 <= lines[0] <= lines[1] <= code.line_count:
        raise BadInput(f"the code in {path} has {counted(code.line_count, 'line')}; give one")
    around = [one for one in symbols if one.first <= lines[0] and lines[1] <= one.last]
    inner = sorted(around, key=lambda one: one.last - one.first)[:1]
    names = (f"{one.owner}.{one.name}" if is_symbol(one.owner) else one.name for one in inner)
    return [*filter(is_symbol, names)]


def _is_used(linker: Linker, name: str) -> bool:
    """Such as a setting, or a function in a language whose symbols are not read."""
    tree = linker.tree
    among = (path for path in tree.paths if not path.lower().endswith(MARKDOWN_SUFFIXES))
    pattern = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(name.encode()))
    return any(pattern.search(tree.read(path)) for path in tree.files_with_any([name], among))
