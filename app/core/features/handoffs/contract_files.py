"""The contract in `.ktw/contract/`: one file a row, so that branches merge.

A row's file is named after its key and a digest of its content, which shows an edit. An empty
file of the same name in `seals/`, and git's history, show a removal. The built-in rows
need no file.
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
from .contract_history import committed_seals

FOLDER = ".ktw/contract"
_SEALS = f"{FOLDER}/seals"
_UNCHECKED = "rows that earlier commits removed were not looked for"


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
    """Of every folder that holds rows. Paths are from the root."""

    seals: dict[str, str]
    """Each with the commit that added it, if one did."""
    outside_checkout: list[str]
    unread: str
    faults: list[Problem]


def load_contract(root: str) -> Contract:
    """The built-in rows, and those of the root and of each member."""
    rows = {_name(stored): ContractField(**stored) for stored in _starting_rows()}
    folders = [home.path(FOLDER) for home in data_roots.with_team_data(root)]
    # A seal is written after its row, so it is listed first: a writer may be between the two.
    found = _look(root, folders)
    present = [path for folder in folders for path in _paths_in(root, folder, "*.json")]
    present += [path for path in found.outside_checkout if path.endswith(".json")]
    paths, damage = {}, {}
    for path in dict.fromkeys(present):
        if path in found.outside_checkout and _stem(path) in rows:
            continue
        try:
            rows[_stem(path)], paths[_stem(path)] = _read_row(root, path), path
        except files.Unreadable as error:
            is_unfetched = str(error) == sparse.NOT_FETCHED
            damage[path] = str(error) if is_unfetched else f"{error}; {_cure(path)}"
    for seal, commit in found.seals.items():
        path = f"{seal.rpartition('/seals/')[0]}/{_stem(seal)}.json"
        if _stem(seal) not in rows and path not in damage:
            damage[path] = f"this row was removed; {_cure(path, commit)}"
    ordered = dict(sorted(rows.items(), key=lambda item: item[1].added_at))
    ended = {key for row in ordered.values() for key in row.ends}
    standing = {paths.get(n, n): row for n, row in ordered.items() if row.key not in ended}
    return Contract(
        list(ordered.values()),
        [Problem(path, 0, why) for path, why in sorted(damage.items()) if _key(path) not in ended],
        _clashes(standing) + found.faults,
        found.unread and f"{_UNCHECKED}: {found.unread}",
    )


def _look(root: str, folders: list[str]) -> _Files:
    seals = [path for folder in folders for path in _paths_in(root, f"{folder}/seals", "*.seal")]
    found = _Files(dict.fromkeys(seals, ""), [], "", [])
    own = [one for one in folders if _is_in_repository(root, one)]
    try:
        absent = (path for one in own for path in sparse.absent_at(os.path.join(root, one)))
        found.outside_checkout.extend(files.relative(path, root) for path in absent)
        committed = committed_seals(root, [f"{folder}/seals" for folder in own])
    except git.GitError as error:
        found.faults.append(Problem(FOLDER, 0, f"{_UNCHECKED}: {error}"))
        return found
    found.seals.update(committed.seals)
    return found._replace(unread=committed.unread)


def _is_in_repository(root: str, folder: str) -> bool:
    return git.toplevel(os.path.normpath(os.path.join(root, folder))) == git.toplevel(root)


def _cure(path: str, commit: str = "") -> str:
    restore = f"run `git checkout {commit[:12]} -- {shlex.quote(path)}`" if commit else "restore it"
    row = {"key": f"no_{_key(path)}"[:64], "retires": _key(path), "semantics": "It was lost."}
    return f"{restore}, or add a row that retires its key: `ktw contract add` {json.dumps(row)}"


def usable_contract(root: str) -> Contract:
    contract = load_contract(root)
    if contract.errors:
        path, _, message = contract.errors[0]
        raise BadInput(f"the contract is damaged, so nothing is written. {path}: {message}")
    return contract


def add_field(root: str, given: dict[str, Any]) -> AddedField:
    unknown = "unknown key; a row has key, required, readers, semantics, shape, supersedes, retires"
    values = (masker := Masker()).value(given) | {"added_at": now()}
    row = validate(ContractField, values, "not a row", unknown_key=unknown)
    with team_files.locked(root):
        contract = load_contract(root)
        known = {one.key for one in contract.fields} | {_key(one.path) for one in contract.errors}
        known |= {key for one in contract.fields for key in one.ends}
        if faults := _faults_of_new_row(row, contract, known):
            raise Refused("the row was not added", faults)
        texts = _files_of(row.model_dump(exclude_none=True))
        team_files.write_all(root, starting_files() | texts)
        return AddedField(row, next(iter(texts)), masker.notes())


def starting_files() -> dict[str, str]:
    """They are the same bytes everywhere, so two branches that both write them merge."""
    return {path: text for one in _starting_rows() for path, text in _files_of(one).items()}


def _faults_of_new_row(row: ContractField, contract: Contract, known: set[str]) -> list[Fault]:
    faults = list(unknown_keywords(row.shape))
    if row.key.lower() in {key.lower() for key in known}:
        faults.append(
            Fault(
                "key",
                f"{row.key!r} is taken, and a key is never reused; supersede it instead",
            )
        )
    for field, key in (("supersedes", row.supersedes), ("retires", row.retires)):
        if key and key not in known:
            faults.append(Fault(field, f"no row has the key {key!r}"))
        elif key and (ending := contract.ended_by(key)):
            faults.append(Fault(field, f"{key!r} was already ended by {ending.key!r}"))
    return faults


def _files_of(stored: dict[str, Any]) -> dict[str, str]:
    name, text = _name(stored), json.dumps(stored, indent=2, ensure_ascii=False) + "\n"
    return {f"{FOLDER}/{name}.json": text, f"{_SEALS}/{name}.seal": ""}


def _read_row(root: str, path: str) -> ContractField:
    home = os.path.normpath(os.path.join(root, path.rpartition(FOLDER)[0]))
    text = sparse.read_text(os.path.join(root, path), [root, home])
    try:
        row = validate_json(ContractField, text)
    except Invalid as error:
        cause = conflicts.UNRESOLVED if conflicts.find(text) else error
        raise files.Unreadable(f"this row cannot be read ({cause})") from None
    if _name(json.loads(text)) != _stem(path):
        raise files.Unreadable("this row was edited, or not added with `ktw contract add`")
    return row


def _starting_rows() -> list[dict[str, Any]]:
    listed = json.loads(resources.files(__package__).joinpath("starting_rows.json").read_bytes())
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


def _clashes(rows: dict[str, ContractField]) -> list[Problem]:
    first: dict[str, str] = {}
    return [
        Problem(
            path,
            0,
            f"the key {row.key!r} was added twice, and {os.path.basename(earlier)} governs; "
            "add a row that supersedes it",
        )
        for path, row in rows.items()
        if (earlier := first.setdefault(row.key.lower(), path)) != path
    ]
