"""The contract in `.ktw/contract/`: one file a row, so that branches merge.

A row's file is named after its key and a digest of its content, which shows an edit. An empty
file of the same name in `seals/`, and git's history, show a removal.
"""

import glob
import json
import os
from collections.abc import Iterable
from importlib import resources
from typing import Any

from pydantic import ValidationError

from ..clock import now
from ..errors import BadInput, Fault, Refused
from ..masking import Masker
from ..model.entry import Problem
from ..repo import conflicts, files, store
from ..system import git, git_clone
from ..validation import faults_of
from .contract import Contract, Row, unknown_keywords
from .stored import digest_of

FOLDER = ".ktw/contract"
_SEALS = f"{FOLDER}/seals"
_CURE = "restore it, or add a row that retires its key"
_LEFT_OUT = "the sparse checkout leaves this row out; run `git sparse-checkout add .ktw`"


def load_contract(root: str) -> Contract:
    rows = {_name(stored): Row(**stored) for stored in _starting_rows()}
    # A seal is written after its row, so it is listed first: a writer may be between the two.
    sealed = set(_names_in(root, f"{_SEALS}/*.seal"))
    unchecked = []
    try:
        sealed.update(_ever_committed(root))
    except git.GitError as error:
        cause = git_clone.explained(root, error)
        unchecked.append(Problem(FOLDER, 0, f"removed rows were not looked for: {cause}"))
    present = _names_in(root, f"{FOLDER}/*.json")
    damage = {}
    for name in present:
        try:
            rows[name] = _read_row(root, name)
        except files.Unreadable as error:
            damage[name] = f"{error}; {_CURE}"
    if absent := sealed.difference(present):
        is_sparse = not unchecked and git.toplevel(root) and git_clone.not_checked_out(root, FOLDER)
        damage |= dict.fromkeys(
            absent, _LEFT_OUT if is_sparse else f"this row was removed; {_CURE}"
        )
    ordered = dict(sorted(rows.items(), key=lambda item: item[1].added_at))
    ended = {key for row in ordered.values() for key in row.ends}
    return Contract(
        list(ordered.values()),
        [_problem(name, text) for name, text in sorted(damage.items()) if _key(name) not in ended],
        _clashes({name: row for name, row in ordered.items() if row.key not in ended}) + unchecked,
    )


def usable_contract(root: str) -> Contract:
    contract = load_contract(root)
    if contract.damage:
        path, _, message = contract.damage[0]
        raise BadInput(f"the contract is damaged, so nothing is written. {path}: {message}")
    return contract


def add_row(root: str, given: dict[str, Any]) -> tuple[Row, str]:
    """Returns the row and its path."""
    try:
        row = Row.model_validate(Masker().value(given) | {"added_at": now()})
    except ValidationError as error:
        unknown = (
            "unknown key; a row has key, required, readers, semantics, shape, supersedes, retires"
        )
        raise BadInput(f"not a row: {faults_of(error, unknown_key=unknown)}") from None
    with store.locked(root):
        contract = load_contract(root)
        known = {
            *(one.key for one in contract.rows),
            *(_key(name) for name in _names_in(root, f"{_SEALS}/*.seal")),
        }
        known |= {_key(os.path.basename(problem.path)) for problem in contract.damage}
        if faults := _faults_of_new_row(row, contract, known):
            raise Refused("the row was not added", faults)
        write_starting_rows(root)
        return row, _write_row(root, row.model_dump(exclude_none=True))


def write_starting_rows(root: str) -> None:
    """They are the same bytes everywhere, so two branches that both write them merge."""
    sealed = _names_in(root, f"{_SEALS}/*.seal")
    for stored in _starting_rows():
        if _name(stored) not in sealed:
            _write_row(root, stored)


def _faults_of_new_row(row: Row, contract: Contract, known: set[str]) -> list[Fault]:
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


def _write_row(root: str, stored: dict[str, Any]) -> str:
    name = _name(stored)
    path = f"{FOLDER}/{name}.json"
    store.write(root, path, json.dumps(stored, indent=2, ensure_ascii=False) + "\n")
    store.write(root, f"{_SEALS}/{name}.seal", "")
    return path


def _read_row(root: str, name: str) -> Row:
    text = files.read_text(os.path.join(root, FOLDER, f"{name}.json"), [root])
    try:
        row = Row.model_validate_json(text)
    except ValidationError as error:
        cause = conflicts.UNRESOLVED if conflicts.find(text) else faults_of(error)
        raise files.Unreadable(f"this row cannot be read ({cause})") from None
    if _name(json.loads(text)) != name:
        raise files.Unreadable("this row was edited, or not added with `ktw contract add`")
    return row


def _starting_rows() -> list[dict[str, Any]]:
    listed = json.loads(resources.files(__package__).joinpath("starting_rows.json").read_bytes())
    return [{"format": 1, **stored} for stored in listed]


def _name(stored: dict[str, Any]) -> str:
    return f"{stored['key']}.{digest_of(stored)}"


def _key(name: str) -> str:
    return name.partition(".")[0]


def _problem(name: str, message: str) -> Problem:
    return Problem(f"{FOLDER}/{name}.json", 0, message)


def _names_in(root: str, pattern: str) -> list[str]:
    return _stems(glob.glob(pattern, root_dir=root))


def _stems(paths: Iterable[str]) -> list[str]:
    return sorted(os.path.splitext(os.path.basename(path))[0] for path in paths if path)


def _ever_committed(root: str) -> list[str]:
    """Only what `add_row` wrote: a stray file that was committed may be removed again."""
    if git.head(root) is None:
        return []
    options = ("--no-renames", "--full-history", "--diff-filter=A")
    log = git.run(root, "log", *options, "--name-only", "--format=", "--", _SEALS)
    return _stems(log.split("\n"))


def _clashes(rows: dict[str, Row]) -> list[Problem]:
    first: dict[str, str] = {}
    return [
        _problem(
            name,
            f"the key {row.key!r} was added twice, and {first[row.key.lower()]}.json governs; "
            "add a row that supersedes it",
        )
        for name, row in rows.items()
        if first.setdefault(row.key.lower(), name) != name
    ]
