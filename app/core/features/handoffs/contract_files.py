"""Reading and extending the contract in `.ktw/contract/`, which has one file for each field.

Separate files let branches merge. A file is named after its key and a hash of its content, which
reveals an edit. An empty marker file of the same name in `seals/`, and git's history, reveal a
removal. The built-in fields need no file.
"""

import glob
import json
import os
import shlex
from importlib import resources
from typing import Any, NamedTuple

from ...model.entry import Problem
from ...project import data_roots, team_files
from ...sources.handoffs.handoff import RULED_OUT
from ...sources.handoffs.stored import digest_of
from ...system import conflicts, files, git
from ...system.clock import now
from ...system.errors import BadInput, Fault, Invalid, Refused
from ...system.git import sparse
from ...system.masking import Masker
from ...system.validation import validate, validate_json
from .contract import Contract, ContractField, unknown_keywords
from .contract_history import committed_markers

FOLDER = ".ktw/contract"
_MARKERS = f"{FOLDER}/seals"
_UNCHECKED = "could not check whether an earlier commit removed a field"


class AddedField(NamedTuple):
    """A field that was just added, its file, and which secrets were masked."""

    field: ContractField
    path: str
    notes: list[str]

    @property
    def warnings(self) -> list[str]:
        warning = f"warning: `ktw handoff check` and briefs read dead ends only from {RULED_OUT}"
        return [warning] if RULED_OUT in self.field.ends else []


class _Files(NamedTuple):
    """What the contract's folders and git hold, besides the fields. Paths are from the root."""

    markers: dict[str, str]
    """Each with the commit that added it, if one did."""
    outside_checkout: list[str]
    unread: str
    faults: list[Problem]


def load_contract(root: str) -> Contract:
    """The built-in fields, and those of the root and of each sub-project."""
    fields = {_name(stored): ContractField(**stored) for stored in _built_in_fields()}
    folders = [home.path(FOLDER) for home in data_roots.with_team_data(root)]
    # A marker is written after its field, so it is listed first: a writer may be between the two.
    found = _find_files(root, folders)
    present = [path for folder in folders for path in _paths_in(root, folder, "*.json")]
    present += [path for path in found.outside_checkout if path.endswith(".json")]
    paths, errors = {}, {}
    for path in dict.fromkeys(present):
        if path in found.outside_checkout and _stem(path) in fields:
            continue
        try:
            fields[_stem(path)], paths[_stem(path)] = _read_field(root, path), path
        except files.Unreadable as error:
            is_unfetched = str(error) == sparse.NOT_FETCHED
            errors[path] = str(error) if is_unfetched else f"{error}; {_how_to_fix(path)}"
    for marker, commit in found.markers.items():
        path = f"{marker.rpartition('/seals/')[0]}/{_stem(marker)}.json"
        if _stem(marker) not in fields and path not in errors:
            errors[path] = f"this field's file was removed; {_how_to_fix(path, commit)}"
    ordered = dict(sorted(fields.items(), key=lambda item: item[1].added_at))
    ended = {key for field in ordered.values() for key in field.ends}
    standing = {paths.get(n, n): field for n, field in ordered.items() if field.key not in ended}
    return Contract(
        list(ordered.values()),
        [Problem(path, 0, why) for path, why in sorted(errors.items()) if _key(path) not in ended],
        _duplicates(standing) + found.faults,
        found.unread and f"{_UNCHECKED}: {found.unread}",
    )


def _find_files(root: str, folders: list[str]) -> _Files:
    markers = [path for folder in folders for path in _paths_in(root, f"{folder}/seals", "*.seal")]
    found = _Files(dict.fromkeys(markers, ""), [], "", [])
    own = [one for one in folders if _is_in_repository(root, one)]
    try:
        absent = (path for one in own for path in sparse.absent_at(os.path.join(root, one)))
        found.outside_checkout.extend(files.relative(path, root) for path in absent)
        committed = committed_markers(root, [f"{folder}/seals" for folder in own])
    except git.GitError as error:
        found.faults.append(Problem(FOLDER, 0, f"{_UNCHECKED}: {error}"))
        return found
    found.markers.update(committed.markers)
    return found._replace(unread=committed.unread)


def _is_in_repository(root: str, folder: str) -> bool:
    return git.toplevel(os.path.normpath(os.path.join(root, folder))) == git.toplevel(root)


def _how_to_fix(path: str, commit: str = "") -> str:
    restore = f"run `git checkout {commit[:12]} -- {shlex.quote(path)}`" if commit else "restore it"
    field = {"key": f"no_{_key(path)}"[:64], "retires": _key(path), "semantics": "It was lost."}
    return f"{restore}, or add a field that retires its key: `ktw contract add` {json.dumps(field)}"


def usable_contract(root: str) -> Contract:
    contract = load_contract(root)
    if contract.errors:
        path, _, message = contract.errors[0]
        raise BadInput(f"nothing was written, because the contract has an error. {path}: {message}")
    return contract


def add_field(root: str, given: dict[str, Any]) -> AddedField:
    unknown = "unknown key; use key, required, readers, semantics, shape, supersedes or retires"
    values = (masker := Masker()).value(given) | {"added_at": now()}
    field = validate(ContractField, values, "invalid field", unknown_key=unknown)
    with team_files.locked(root):
        contract = load_contract(root)
        known = {one.key for one in contract.fields} | {_key(one.path) for one in contract.errors}
        known |= {key for one in contract.fields for key in one.ends}
        if faults := _faults_of_new_field(field, contract, known):
            raise Refused("the field was not added", faults)
        texts = _files_of(field.model_dump(exclude_none=True))
        team_files.write_all(root, built_in_files() | texts)
        return AddedField(field, next(iter(texts)), masker.notes())


def built_in_files() -> dict[str, str]:
    """They are the same bytes everywhere, so two branches that both write them merge."""
    return {path: text for one in _built_in_fields() for path, text in _files_of(one).items()}


def _faults_of_new_field(field: ContractField, contract: Contract, known: set[str]) -> list[Fault]:
    faults = list(unknown_keywords(field.shape))
    if field.key.lower() in {key.lower() for key in known}:
        reason = f"{field.key!r} is taken, and a key is never reused; supersede it instead"
        faults.append(Fault("key", reason))
    for name, key in (("supersedes", field.supersedes), ("retires", field.retires)):
        if key and key not in known:
            faults.append(Fault(name, f"no field has the key {key!r}"))
        elif key and (ending := contract.ended_by(key)):
            faults.append(Fault(name, f"{ending.key!r} already supersedes or retires {key!r}"))
    return faults


def _files_of(stored: dict[str, Any]) -> dict[str, str]:
    name, text = _name(stored), json.dumps(stored, indent=2, ensure_ascii=False) + "\n"
    return {f"{FOLDER}/{name}.json": text, f"{_MARKERS}/{name}.seal": ""}


def _read_field(root: str, path: str) -> ContractField:
    home = os.path.normpath(os.path.join(root, path.rpartition(FOLDER)[0]))
    text = sparse.read_text(os.path.join(root, path), [root, home])
    try:
        field = validate_json(ContractField, text)
    except Invalid as error:
        cause = conflicts.UNRESOLVED if conflicts.find(text) else error
        raise files.Unreadable(f"this file cannot be read ({cause})") from None
    if _name(json.loads(text)) != _stem(path):
        raise files.Unreadable("this file was edited, or not added with `ktw contract add`")
    return field


def _built_in_fields() -> list[dict[str, Any]]:
    listed = json.loads(resources.files(__package__).joinpath("built_in_fields.json").read_bytes())
    return [{"format": 1, **stored} for stored in listed]


def _name(stored: dict[str, Any]) -> str:
    return f"{stored['key']}.{digest_of(stored)}"


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _key(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _paths_in(root: str, folder: str, pattern: str) -> list[str]:
    names = glob.glob(pattern, root_dir=os.path.join(root, folder))
    return [f"{folder}/{name}" for name in sorted(names)]


def _duplicates(fields: dict[str, ContractField]) -> list[Problem]:
    first: dict[str, str] = {}
    found = []
    for path, field in fields.items():
        if (earlier := first.setdefault(field.key.lower(), path)) != path:
            cause = f"the key {field.key!r} was added twice; {os.path.basename(earlier)} is used"
            found.append(Problem(path, 0, f"{cause} until a field supersedes it"))
    return found
