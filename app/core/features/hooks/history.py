"""For people: the log of what agents were told, and the links that they have muted."""

import contextlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...index.workspace import Workspace
from ...project.private import private_folder
from ...system import atomic
from ...system.errors import BadInput, Invalid, NotFound
from ...system.lock import folder_locked
from ...system.validation import validate_json
from ...system.versioned import VersionedFile
from .table import DEAD_END, LOG, MUTES, stamp_of


class HookLink(BaseModel):
    """A record, revert, next step or dead end, and the file that it is said for."""

    model_config = ConfigDict(frozen=True)

    id: str
    """An entry's full id. A dead end has its handoff's, then `#dead-end-N`."""
    file: str = ""
    """From the root. Empty at a start, and in a mute that holds everywhere."""

    @property
    def entry_id(self) -> str:
        return self.id.partition(DEAD_END)[0]

    def covers(self, other: "HookLink") -> bool:
        """Whether muting this one silences the other."""
        return self.id in (other.id, other.entry_id) and self.file in ("", other.file)


class Told(BaseModel):
    """One answer of a hook."""

    at: str
    agent: str
    session: str
    subagent: str
    event: Literal["start", "read", "edit"]
    """An `edit` was refused."""
    links: list[HookLink]
    text: str

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(one.file for one in self.links if one.file))


class _Mutes(VersionedFile):
    muted: list[HookLink] = []  # noqa: RUF012


def history_folder(root: str) -> str:
    return os.path.join(private_folder(root), "hooks")


def stamp(root: str) -> str:
    """It changes with the log and the mutes."""
    folder = history_folder(root)
    return " ".join(stamp_of(os.path.join(folder, name)) for name in (LOG, MUTES))


def read_told(root: str) -> list[Told]:
    """From all of the repository's worktrees, oldest first. A damaged line is left out."""
    found, log = [], os.path.join(history_folder(root), LOG)
    for path in filter(os.path.isfile, (f"{log}.1", log)):
        for line in Path(path).read_bytes().splitlines():
            with contextlib.suppress(Invalid):
                found.append(validate_json(Told, line))
    return found


def muted(root: str) -> list[HookLink]:
    if not os.path.exists(path := os.path.join(history_folder(root), MUTES)):
        return []
    return validate_json(_Mutes, Path(path).read_bytes(), path, fix="remove the file").muted


def is_muted(link: HookLink, mutes: Iterable[HookLink]) -> bool:
    return any(one.covers(link) for one in mutes)


def toggle_mute(root: str, link: HookLink) -> bool:
    """Whether it is muted now. Unmuting lifts every mute that silences it."""
    covering = [one for one in muted(root) if one.covers(link)]
    for one in covering or [link]:
        set_muted(root, one, not covering)
    return not covering


def set_muted(root: str, link: HookLink, is_muted: bool) -> bool:
    """Whether that changed anything. Unmuting without a file unmutes the entry for every file."""
    os.makedirs(folder := history_folder(root), mode=0o700, exist_ok=True)
    with folder_locked(folder):
        before = muted(root)
        after = [one for one in before if one.id != link.id or link.file not in ("", one.file)]
        after += [link] * is_muted
        if is_changed := set(after) != set(before):
            atomic.write(os.path.join(folder, MUTES), _Mutes(muted=after).text())
    return is_changed


def link_named(workspace: Workspace, name: str, file: str = "") -> HookLink:
    """From any id of an entry, and a path from the current folder. A muted one may be gone."""
    root, path = workspace.project.root, file and workspace.path_from_root(file)
    known = muted(root)
    if path and not os.path.isfile(os.path.join(root, path)) and all(o.file != path for o in known):
        raise NotFound(f"there is no file {file}; give the path of the file that was read")
    if any(one.id == name for one in known):
        return HookLink(id=name, file=path)
    entry, mark, number = name.partition(DEAD_END)
    if mark and not number.isdecimal():
        raise BadInput(f"{json.dumps(name)} names no dead end; write it as ID{DEAD_END}N")
    return HookLink(id=workspace.entry(entry).hit.id + mark + number, file=path)
