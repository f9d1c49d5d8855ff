"""Test cases for the rules: saved sentences, each with the verdict that it must get."""

import glob
import json
import os
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from ...model.entry import Problem
from ...project import data_roots, team_files
from ...system import conflicts, files
from ...system.errors import BadInput, Invalid
from ...system.git import sparse
from ...system.masking import Masker
from ...system.validation import validate_json
from .loader import RuleLoader
from .matching import MAX_CHARACTERS, NOT_READY, GateOutcome, GateVerdict, evaluate, with_context
from .rule_errors import require_valid_rules
from .rules import Rules

FOLDER = ".ktw/gate-cases"
_FORMAT = 1

_Phase = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]


class _StoredCase(BaseModel):
    format: Annotated[int, Field(le=_FORMAT)] = _FORMAT
    input: Annotated[str, Field(max_length=MAX_CHARACTERS)]
    context: Annotated[str, Field(max_length=MAX_CHARACTERS)] = ""
    origin: _Phase | None = Field(default=None, alias="from")
    to: _Phase
    status: Annotated[Literal["PASS", "NOT_READY"], BeforeValidator(lambda v: str(v).upper())]


class GateCase(NamedTuple):
    """A sentence, the verdict that it must get, and where it is stored."""

    input: str
    context: str
    expected: GateOutcome
    """An empty origin matches any phase."""
    path: str
    line: int

    def verdict(self, rules: Rules) -> GateVerdict:
        return evaluate(rules.for_path(self.path), with_context(self.input, self.context))

    def accepts(self, outcome: GateOutcome) -> bool:
        return outcome == self.expected._replace(origin=self.expected.origin or outcome.origin)


class GateCases(NamedTuple):
    """A project's test cases, and the files or lines that could not be read."""

    cases: list[GateCase]
    problems: list[Problem]


class SavedCase(NamedTuple):
    """A case that was just saved, the one that it replaced, and which secrets were masked."""

    case: GateCase
    before: GateCase | None
    rules: Rules
    notes: list[str]

    @property
    def message(self) -> str:
        if self.before == self.case:
            return f"already a case that expects {self.case.expected}"
        was = f" instead of {self.before.expected}" if self.before else ""
        return f"saved as a case that expects {self.case.expected}{was}"


def load_suite(root: str) -> GateCases:
    suite = GateCases([], [])
    for home in data_roots.with_team_data(root):
        within = os.path.normpath(os.path.join(root, home.folder))
        folder = os.path.join(within, FOLDER)
        absent = (one for one in sparse.absent_at(folder) if os.path.dirname(one) == folder)
        for name in sorted({*glob.glob("*", root_dir=folder), *map(os.path.basename, absent)}):
            path = home.path(f"{FOLDER}/{name}")
            if name.lower().endswith(".jsonl"):
                _read_file(os.path.join(folder, name), within, path, suite)
            elif name.lower() != "readme.md" and name[0] != ".":
                problem = Problem(path, 0, "skipped: cases are read from .jsonl files")
                suite.problems.append(problem)
    return suite


def _read_file(place: str, within: str, path: str, suite: GateCases) -> None:
    try:
        text = sparse.read_text(place, [within])
        if conflict := conflicts.error_message(text):
            raise files.Unreadable(conflict)
    except files.Unreadable as error:
        suite.problems.append(Problem(path, 0, f"skipped: {error}"))
        return
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            one = validate_json(_StoredCase, line)
        except Invalid as error:
            suite.problems.append(Problem(path, number, f"case skipped: {error}"))
        else:
            expected = GateOutcome(one.origin or "", one.to, one.status)
            suite.cases.append(GateCase(one.input, one.context, expected, path, number))


def save_verdict(
    loader: RuleLoader, text: str, context: str = "", expect: str | None = None
) -> SavedCase:
    """Saves the sentence with its verdict, or with the status that it is expected to get."""
    rules, masker = loader.with_family(), Masker()
    verdict = evaluate(rules, with_context(text, context))
    require_valid_rules(rules, verdict)
    if expect == NOT_READY and verdict.winner is None:
        raise BadInput("the sentence matches no transition, so nothing is checked; reword it")
    text = masker.text(_storable(text), "the sentence").strip()
    context = masker.text(_storable(context), "the context").strip()
    if not text:
        raise BadInput("there is no sentence to save")
    expected = verdict.outcome._replace(status=expect or verdict.outcome.status)
    return SavedCase(*_save(loader.root, text, context, expected, rules), rules, masker.notes())


def _save(
    root: str, text: str, context: str, expected: GateOutcome, rules: Rules
) -> tuple[GateCase, GateCase | None]:
    """One file a sentence, so that branches merge. It goes in the project that has these rules."""
    name = files.blob_id(json.dumps([text, context]).encode())[:16]
    path, suite = os.path.normpath(f"{rules.folder}/{FOLDER}/{name}.jsonl"), load_suite(root)
    same = [case for case in suite.cases if (case.input, case.context) == (text, context)]
    same = [case for case in same if rules.for_path(case.path).folder == rules.folder]
    if same and all(case.accepts(expected) for case in same):
        return same[0], same[0]
    # A case that was saved in a sub-project is replaced there.
    own = (one.path for one in same if one.path.endswith(path) and not one.path.startswith("../"))
    path = next(own, path)
    _refuse_to_overwrite(suite, same, path)
    origin, target, status = expected
    stored = {"format": _FORMAT, "input": text, "context": context}
    line = json.dumps(stored | {"from": origin, "to": target, "status": status}, ensure_ascii=False)
    team_files.write(root, path, f"{line}\n", overwrite=True)
    return GateCase(text, context, expected, path, 1), next(iter(same), None)


def _refuse_to_overwrite(suite: GateCases, same: Sequence[GateCase], path: str) -> None:
    """A file that the user wrote, or added lines to, is never changed."""
    others = [case for case in suite.cases if case.path == path and case not in same]
    is_shared = others or any(problem.path == path for problem in suite.problems)
    if theirs := [case for case in same if is_shared or case.path != path]:
        place = f"{theirs[0].path}:{theirs[0].line}"
        raise BadInput(f"{place} already expects {theirs[0].expected} for this sentence; edit it")
    if is_shared:
        raise BadInput(f"{path} has other lines in it; rename it, and save again")


def _storable(text: str) -> str:
    """As it will read back from a file."""
    return files.decode(text.encode(errors="replace"))
