"""A file beside a decision record that holds its fields, such as `kep.yaml`."""

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from ...project import layout
from ...project.project import Project
from ...system import files
from ..docs.formats import SUFFIXES
from ..file_source import is_settled

_SYNTAXES = {".yaml": "YAML", ".yml": "YAML", ".json": "JSON", ".toml": "TOML"}
_MAX_CHARACTERS = 100_000
_IN_OWN_FOLDER = ("kep", "adr", "metadata", "meta", "status")
# Between the parts of a stamp, which must change with either file.
_SEPARATOR = "\t+\t"


class SideFile(NamedTuple):
    """What was read from a side file."""

    keys: dict[str, list[str]]
    is_settled: bool
    problem: str = ""


def paths_beside(record: str) -> list[str]:
    """Where a record's side file may be."""
    folder = layout.record_place(record)
    stems = [posixpath.splitext(record)[0]]
    stems += [f"{folder}/{name}" for name in _IN_OWN_FOLDER if folder != record]
    return [stem + suffix for stem in stems for suffix in _SYNTAXES]


def records_beside(path: str) -> list[str]:
    """The records whose side file this may be."""
    stem, suffix = posixpath.splitext(path)
    if suffix not in _SYNTAXES:
        return []
    folder, name = posixpath.split(stem)
    shared = ("README", "readme", "index") if name in _IN_OWN_FOLDER else ()
    return [one + end for one in (stem, *(f"{folder}/{n}" for n in shared)) for end in SUFFIXES]


def stamped(record: str, stamp: str, stamps: Mapping[str, str]) -> str:
    """The record's stamp, with its side file's path and stamp if it has one."""
    side = next((path for path in paths_beside(record) if path in stamps), "")
    return _SEPARATOR.join([stamp, side, stamps[side]]) if side else stamp


def in_stamp(stamp: str) -> tuple[str, str]:
    """The record's own stamp, and the side file's path or nothing."""
    own, path, *_ = [*stamp.split(_SEPARATOR), ""]
    return own, path


def read(project: Project, path: str, listed_at: float) -> SideFile:
    from ...system.markdown.front_matter import loaded_fields
    from .documents import each_key_alone
    from .fields import field_name

    try:
        data, changed_at = files.read(project.absolute(path), project.boundaries)
        text = files.decode(data)
    except files.Unreadable as error:
        return SideFile({}, False, f"its fields in {path} are not read: {error}")
    syntax = _SYNTAXES[posixpath.splitext(path)[1]]
    text = text if len(text) <= _MAX_CHARACTERS else "["
    keys = loaded_fields(text, syntax)
    if keys is None and syntax == "YAML" and (alone := each_key_alone(text)):
        keys = None if any(map(field_name, alone[1])) else alone[0]
    cause = f"it is not valid {syntax}, or has over {_MAX_CHARACTERS:,} characters"
    problem = f"its fields in {path} are not read: {cause}" * (keys is None)
    return SideFile(keys or {}, is_settled(changed_at, listed_at), problem)
