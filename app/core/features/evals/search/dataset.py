"""Making a dataset: a copy of a project with several times as many entries."""

import json
import posixpath
import re
import string
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ....index.lookup.catalog import EntryText
from ....index.workspace import Workspace
from ....project import layout
from ....sources import readers
from ....system import atomic, files
from ....system.errors import BadInput, Refused
from ....system.git.gitignored import may_be_committed
from ..reading import decode
from ..sharing.ignored_inputs import COPIED_NOTE, ignored_entry_files
from .copying import OriginalRecords, RecordsCopy
from .documents import documents_of
from .growth import GROWTH_FILE, Growth, Mode, growth_of
from .snapshot import INDEX, copy_project, open_copy, root_of
from .vocabulary import NEIGHBOURS, WordSwap, neighbour_groups

MAX_TIMES = NEIGHBOURS
MAX_ENTRIES = 500_000

_HEADINGS = string.digits + string.ascii_uppercase
_LISTED = re.compile(r"^ *- *\[[^\]\n]+\]\(([^)#\n]+\.md)[^\n]*(?:\n +[^-\s][^\n]*)*\n", re.M)


class GrownDataset(NamedTuple):
    """Where a dataset was written, and how large it is."""

    root: Path
    entries: int
    originals: int
    shuffled_words: int


def grow(workspace: Workspace, out: Path, *, times: int, mode: Mode, seed: int) -> GrownDataset:
    """`out` gets the project and `times - 1` copies of its records, or nothing at all."""
    documents = documents_of(workspace)
    ignored = sorted(ignored_entry_files(workspace))
    if ignored and may_be_committed(workspace.project.root, str(out / GROWTH_FILE)):
        fix = "name a folder that git ignores too, or one outside any repository"
        raise Refused(f"git ignores {ignored[0]}, so it is not copied into {out}; {fix}")
    _check(workspace, out, times, len(documents))
    groups = neighbour_groups(documents, seed) if mode == "vocab" else []
    if mode == "vocab" and not groups:
        raise BadInput("the titles have too few words to shuffle; use --mode identical")
    with _scratch_beside(out) as scratch:
        target = Path(scratch, "dataset")
        copy_project(workspace, target)
        root = root_of(target)
        originals = _originals(root, documents)
        copies = [
            RecordsCopy(number, originals, WordSwap(groups, number)) for number in range(1, times)
        ]
        _write(root, originals, copies)
        grown = open_copy(target, Path(scratch, "cache"))
        ids = {(one.path, one.line): one.id for one in grown.index.texts()}
        grown.close()
        copied = {
            one.id: [ids[at] for c in copies if (at := (c.paths[one.path], one.line)) in ids]
            for one in documents
            if one.path in originals
        }
        growth = Growth(mode=mode, times=times, seed=seed, copies=copied)
        atomic.write(str(root / GROWTH_FILE), json.dumps(growth.model_dump(), indent=1) + "\n")
        if ignored:
            (target / COPIED_NOTE).touch()
        atomic.move(target, out)
    return GrownDataset(root_of(out).resolve(), len(ids), len(documents), sum(map(len, groups)))


def _check(workspace: Workspace, out: Path, times: int, entries: int) -> None:
    if not 2 <= times <= MAX_TIMES:
        raise BadInput(f"--times must be 2 to {MAX_TIMES}, not {times}")
    if entries * times > MAX_ENTRIES:
        raise BadInput(f"that would be over {MAX_ENTRIES:,} entries; lower --times")
    if growth_of(workspace.project):
        raise BadInput(f"{workspace.project.root} is already a dataset; run this in the original")
    if out.is_symlink() or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise BadInput(f"{out} already exists; name a new or empty folder")
    is_inside = files.is_within(str(out.resolve()), workspace.project.root)
    if is_inside and not workspace.refresh().synced.uses_git:
        raise BadInput(f"{out} would be searched as a part of the project; name a folder outside")


def _scratch_beside(out: Path) -> tempfile.TemporaryDirectory[str]:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(dir=out.parent, prefix=".ktw-")
    except OSError as error:
        raise BadInput(f"{out} cannot be made ({error.strerror}); name another folder") from None


def _originals(root: Path, documents: Sequence[EntryText]) -> dict[str, OriginalRecords]:
    originals = {}
    for path, reader in {one.path: one.reader for one in documents}.items():
        if reader not in layout.WORK_LOG:
            text = files.decode((root / path).read_bytes())
            parsed = readers.parse(reader, text, path)
            originals[path] = OriginalRecords(reader, text, parsed.records if parsed else ())
    if not originals:
        raise BadInput("the project has only handoffs, which are not copied; add an entry first")
    return originals


def _write(
    root: Path, originals: dict[str, OriginalRecords], copies: Sequence[RecordsCopy]
) -> None:
    for copy in copies:
        for path, new in copy.paths.items():
            if (root / new).exists():
                raise BadInput(f"a copy of {path} would replace {new}; rename that file")
            (root / new).parent.mkdir(parents=True, exist_ok=True)
            (root / new).write_text(copy.text_of(path), encoding="utf-8")
    topics = (path for path, one in originals.items() if one.reader.startswith(layout.TOPIC))
    for index in {posixpath.join(posixpath.dirname(path), INDEX) for path in topics}:
        if (root / index).exists():
            text = decode((root / index).read_bytes(), index)
            (root / index).write_text(_grown_index(text, index, copies), encoding="utf-8")


def _grown_index(text: str, path: str, copies: Sequence[RecordsCopy]) -> str:
    """Sorted by file name, and under the headings 0 to Z where it has them."""
    text = text.rstrip() + "\n"
    items: dict[str, str] = {}
    for item in _LISTED.finditer(text):
        items[item[1]] = item[0]
        topic = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item[1])))
        for copy in copies if topic in copies[0].paths else ():
            items[posixpath.basename(copy.paths[topic])] = copy.rewritten(item[0], path)
    first = _LISTED.search(text)
    text = _LISTED.sub("", text)
    if all(f"\n## {heading}\n" in f"\n{text}" for heading in _HEADINGS):
        for heading in _HEADINGS:
            listed = "".join(items[name] for name in sorted(items) if _heading(name) == heading)
            text = text.replace(f"## {heading}\n", f"## {heading}\n\n{listed}\n", 1)
    elif first:
        listed = "".join(items[name] for name in sorted(items))
        text = text[: first.start()] + listed + text[first.start() :]
    return re.sub(r"\n{3,}", "\n\n", text).rstrip() + "\n"


def _heading(name: str) -> str:
    return first if (first := name[0].upper()) in set(_HEADINGS) else "0"
