"""What the user asked about: a file, some of its lines, a symbol or a folder."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ...sources.comments.languages import LANGUAGES
from ...system import files, git
from ...system.errors import BadInput, NotFound
from ...system.text import counted, shorten
from .answers import answer
from .code import Code, split_place
from .links.files import link_code
from .links.linker import Linker
from .links.notes import link_notes, named_in_notes
from .lookup.mentions import is_symbol, split_symbol
from .lookup.name_resolver import fits
from .reasons import SYMBOL, CodeLink, Reasons

_MAX_DEFINITIONS = 10
_MAX_TARGET = 2_000
_MAX_LISTED = 5
_MAX_RENAMES = 20


class SharedName(BadInput):
    """Several files have the name that was asked for."""

    def __init__(self, name: str, paths: list[str]) -> None:
        super().__init__(f"{len(paths):,} files are named {name}; give one of {_some(paths)}")
        self.name, self.paths = name, paths


def answer_targets(
    linker: Linker, targets: Sequence[str], from_root: Callable[[str], str]
) -> Reasons:
    failures = []
    for target in (asked := dict.fromkeys(targets)):
        try:
            _link_target(linker, target, from_root)
        except git.GitError:
            raise
        except (BadInput, NotFound) as error:
            failures.append(error)
    if len(failures) == len(asked):
        raise failures[0]
    linker.hints[:0] = map(str, failures)
    return answer(linker)._replace(is_whole=not failures)


def _link_target(linker: Linker, target: str, from_root: Callable[[str], str]) -> None:
    """Tries an existing file or folder, then a symbol, then a file from git's history."""
    if not target or len(target) > _MAX_TARGET or not target.isprintable():
        raise BadInput("give a PATH, PATH:LINE or SYMBOL, on one line of ordinary length")
    for written, lines, symbol in dict.fromkeys([(target, None, ""), split_place(target)]):
        if path := _existing_file(linker, written, from_root):
            return link_code(linker, _part(linker, linker.code(path), lines, symbol))
    left_out = linker.tree.listing.outside_checkout
    for real, folder in _in_project(linker, from_root(target), target):
        if os.path.isdir(real) or any(path.startswith(f"{folder}/") for path in left_out):
            from .links.folders import link_folder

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
        before = sum(map(len, linker.links.values()))
        linker.link_file(written)
        link_notes(linker, Code(written, b""))
        if sum(map(len, linker.links.values())) > before:
            return linker.hints.append(f"found no file {written}, only entries that name it")
    elif is_symbol(name) and _link_mentions(linker, name):
        return linker.hints.append(f"found no definition of {name}, only entries that name it")
    raise NotFound(
        f"no file or symbol is named {shorten(target, 200)!r}; check the spelling, "
        "or search the entries with `ktw find`"
    )


def _in_project(linker: Linker, *spellings: str) -> Iterator[tuple[str, str]]:
    """Each spelling that stays inside the project, as a real path and as one from the root."""
    project = linker.tree.project
    for real in (os.path.realpath(project.absolute(one)) for one in spellings):
        if any(files.is_within(real, folder) for folder in project.boundaries):
            yield real, files.relative(real, project.root)


def _existing_file(linker: Linker, written: str, from_root: Callable[[str], str]) -> str:
    for real, path in _in_project(linker, from_root(written), written):
        if os.path.isfile(real):
            return path
    # A plain word is more likely a symbol than a script in some other folder.
    paths = linker.tree.ending_in(written) if re.search(r"[./]|.file$", written) else []
    if len(paths) > 1:
        raise SharedName(written, paths)
    return paths[0] if paths else ""


def _removed_file(linker: Linker, path: str) -> Code | None:
    """A renamed file under its new name, or a deleted one as it last was."""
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
        if later in linker.tree.paths:
            linker.hints.append(f"{path} is now {later}")
            return linker.code(later)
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
        raise BadInput("lines count from 1, and the smaller number comes first, as in PATH:10-20")
    if code.data and lines[0] > count:
        raise BadInput(f"{code.path} has {counted(count, 'line')}; give one of them")
    return code._replace(lines=[lines])


def _link_definitions(linker: Linker, name: str) -> bool:
    found = dict(islice(linker.names.definitions(name), _MAX_DEFINITIONS + 1))
    if len(found) <= _MAX_DEFINITIONS:
        for path, symbols in found.items():
            link_code(linker, linker.code(path, [(one.first, one.last) for one in symbols]))
    if found:
        _link_mentions(linker, name)
    if len(found) > _MAX_DEFINITIONS:
        linker.hints.append(
            f"over {_MAX_DEFINITIONS} files define {name}, so only entries that name it are "
            f"listed; ask for one, as in {next(iter(found))}:{name}"
        )
    elif len(found) > 1:
        places = [f"{path}:{name}" for path in found]
        linker.hints.append(f"{len(found)} files define {name}; ask for one of {_some(places)}")
    return bool(found)


def _link_mentions(linker: Linker, written: str) -> bool:
    """Links the entries that use this name without showing which definition they mean."""
    placed = {
        entry.name
        for entry, links in linker.links.items()
        if any(link.kind == SYMBOL for link in links)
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
            linker.add(named.entry, CodeLink(SYMBOL, "", 0, named.written), rank)
    return bool(same)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MAX_LISTED]) + (", …" if len(names) > _MAX_LISTED else "")
