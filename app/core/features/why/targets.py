"""What the user asked about: a file, some of its lines, a symbol or a folder."""

import os
import re
from collections.abc import Callable
from itertools import islice

from ...sources.comments.languages import LANGUAGES
from ...system import files, git
from ...system.errors import BadInput, NotFound
from ...system.text import counted, shorten
from .code_links import link_code
from .linker import Linker
from .mentions import is_symbol, split_symbol
from .names import fits
from .note_links import link_notes, named_in_notes
from .reasons import SYMBOL, Ground
from .source import Code, split_place

MAX_DEFINITIONS = 10
_MAX_TARGET = 2_000
_MAX_LISTED = 5
_MAX_RENAMES = 20


class SharedName(BadInput):
    def __init__(self, name: str, paths: list[str]) -> None:
        super().__init__(f"{len(paths):,} files are named {name}; give one of {_some(paths)}")
        self.name, self.paths = name, paths


def link_target(linker: Linker, target: str, from_root: Callable[[str], str]) -> None:
    """A file or folder that exists comes first, then a symbol, then a file that git remembers."""
    if not target or len(target) > _MAX_TARGET or not target.isprintable():
        raise BadInput("give a PATH, PATH:LINE or SYMBOL, on one line of ordinary length")
    for written, lines, symbol in dict.fromkeys([(target, None, ""), split_place(target)]):
        if path := _existing_file(linker, written, from_root):
            return link_code(linker, _part(linker, Code(path, linker.read(path)), lines, symbol))
    if folder := _existing_folder(linker, target, from_root):
        from .folder_links import link_folder

        return link_folder(linker, folder)
    name = target.removesuffix("()").rstrip("?!")
    if is_symbol(name) and _link_definitions(linker, name):
        return None
    place = linker.tree.project.absolute(from_root(written))
    if not any(files.is_within(place, folder) for folder in linker.tree.project.boundaries):
        raise BadInput(f"{written} is outside this project; run ktw there, or name it with -C")
    if os.path.isdir(place):
        raise BadInput(f"{written} is a folder, which has no lines or symbols; give it alone")
    for path in dict.fromkeys([from_root(written), os.path.normpath(written)]):
        if code := _removed_file(linker, path):
            return link_code(linker, _part(linker, code, lines, symbol))
    if name == target and os.path.splitext(written)[1].lower() in LANGUAGES:
        before = sum(map(len, linker.grounds.values()))
        linker.link_file(written)
        link_notes(linker, Code(written, b""))
        if sum(map(len, linker.grounds.values())) > before:
            return linker.hints.append(f"found no file {written}, only entries that name it")
    elif is_symbol(name) and _link_mentions(linker, name):
        return linker.hints.append(f"found no definition of {name}, only entries that name it")
    raise NotFound(
        f"no file or symbol is named {shorten(target, 200)!r}; check the spelling, "
        "or search the entries with `ktw find`"
    )


def _existing_file(linker: Linker, written: str, from_root: Callable[[str], str]) -> str:
    project = linker.tree.project
    for spelling in (from_root(written), written):
        real = os.path.realpath(project.absolute(spelling))
        if os.path.isfile(real) and any(files.is_within(real, f) for f in project.boundaries):
            return files.relative(real, project.root)
    # A plain word is more likely a symbol than a script in some other folder.
    paths = linker.tree.ending_in(written) if re.search(r"[./]|.file$", written) else []
    if len(paths) > 1:
        raise SharedName(written, paths)
    return paths[0] if paths else ""


def _existing_folder(linker: Linker, written: str, from_root: Callable[[str], str]) -> str:
    """Also one that a sparse checkout leaves out."""
    project = linker.tree.project
    for spelling in (from_root(written), written):
        real = os.path.realpath(project.absolute(spelling))
        path = files.relative(real, project.root)
        is_left_out = any(p.startswith(f"{path}/") for p in linker.tree.listing.outside_checkout)
        is_ours = any(files.is_within(real, folder) for folder in project.boundaries)
        if is_ours and (os.path.isdir(real) or is_left_out):
            return path
    return ""


def _removed_file(linker: Linker, path: str) -> Code | None:
    """Under its present name, or else as it last was."""
    repository = linker.repository(path)
    if repository is None or not (last := repository.last_commits(path, 1)):
        return None
    if path in linker.tree.listing.outside_checkout and repository.head:
        linker.hints.append(f"a sparse checkout leaves out {path}, so its comments are not listed")
        with linker.noting_failure(repository):
            return Code(path, repository.content_at("HEAD", path), commit=repository.head)
        return Code(path, b"", commit=repository.head)
    later = path
    for _ in range(_MAX_RENAMES):
        if not (later := repository.renamed_to(later)):
            break
        if later in linker.tree.stamps:
            linker.hints.append(f"{path} is now {later}")
            return Code(later, linker.read(later))
    for commit in filter(None, [last[0], git.commit_named(repository.top, f"{last[0]}^")]):
        if data := repository.content_at(commit, path):
            linker.hints.append(f"{path} is deleted; these are the reasons for its last version")
            return Code(path, data, commit=commit)
    return None


def _part(linker: Linker, code: Code, lines: tuple[int, int] | None, name: str) -> Code:
    if name:
        symbols = linker.cache.outline(code.path, code.data).symbols
        if found := [(one.first, one.last) for one in symbols if fits(name, code.path, one)]:
            return code._replace(lines=found)
        raise NotFound(f"{code.path} does not define {name}; give a line, or the file alone")
    if lines is None:
        return code
    count = code.line_count
    if not 1 <= lines[0] <= lines[1]:
        raise BadInput("lines count from 1, and a range runs upwards, as in PATH:10-20")
    if code.data and lines[0] > count:
        raise BadInput(f"{code.path} has {counted(count, 'line')}; give one of them")
    return code._replace(lines=[lines])


def _link_definitions(linker: Linker, name: str) -> bool:
    found = dict(islice(linker.names.definitions(name), MAX_DEFINITIONS + 1))
    if len(found) <= MAX_DEFINITIONS:
        for path, symbols in found.items():
            link_code(
                linker, Code(path, linker.read(path), [(one.first, one.last) for one in symbols])
            )
    if found:
        _link_mentions(linker, name)
    if len(found) > MAX_DEFINITIONS:
        linker.hints.append(
            f"over {MAX_DEFINITIONS} files define {name}, so only entries that name it are "
            f"listed; ask for one, as in {next(iter(found))}:{name}"
        )
    elif len(found) > 1:
        places = [f"{path}:{name}" for path in found]
        linker.hints.append(f"{len(found)} files define {name}; ask for one of {_some(places)}")
    return bool(found)


def _link_mentions(linker: Linker, written: str) -> bool:
    """Entries that use the very name, without showing which definition they mean."""
    placed = {
        entry.name
        for entry, grounds in linker.grounds.items()
        if any(ground.kind == SYMBOL for ground in grounds)
    }
    name = split_symbol(written)[1]
    notes = named_in_notes(linker, [[name]])
    in_notes = [one for found in notes for one in found if (one.kind, one.name) == (SYMBOL, name)]
    same = [
        named
        for named in [*linker.cache.naming(SYMBOL, [name]), *in_notes]
        if split_symbol(named.written) == split_symbol(written)
        or (named.name == written and next(linker.names.definitions(named.written), None))
    ]
    for rank, named in enumerate(same):
        if named.entry not in placed:
            linker.add(named.entry, Ground(SYMBOL, "", 0, named.written), rank)
    return bool(same)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MAX_LISTED]) + (", …" if len(names) > _MAX_LISTED else "")
