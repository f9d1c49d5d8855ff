"""The gate's rules, and building them from the rows of the two Markdown tables."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...model.entry import Problem
from .words import stems_of

FOLDER = "odd/gate"
KNOWLEDGE_BASE, MINIMAL = "knowledge_base", "minimal"

Row = tuple[int, list[str]]

_SEPARATOR = re.compile(r"[,;，、]|<br\s*/?>", re.I)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_WRAPPING = " \t`*\"“”'‘’"
_NOTHING = ("", "-", "–", "—", "none", "(none)", "n/a")


class TableLayout(NamedTuple):
    """Where a rule table is, and the columns that it must have."""

    file: str
    heading: str
    columns: tuple[str, ...]


TRANSITIONS = TableLayout(
    "transitions.md",
    "Transitions",
    ("Transition Key", "From", "To", "Prerequisites", "Detection Terms"),
)
PREREQUISITES = TableLayout(
    "prerequisites.md", "Prerequisite Overlays", ("Prerequisite", "Check", "Gap message")
)
LAYOUTS = (PREREQUISITES, TRANSITIONS)


class Term(NamedTuple):
    """A word or phrase that a rule looks for."""

    written: str
    stems: tuple[str, ...]


class Transition(NamedTuple):
    """A change from one phase of work to another: how to detect it, and what it requires."""

    key: str
    origin: str
    target: str
    prerequisites: tuple[str, ...]
    terms: tuple[Term, ...]
    path: str
    line: int

    @property
    def stems(self) -> list[str]:
        return [stem for term in self.terms for stem in term.stems]


class Prerequisite(NamedTuple):
    """Something that a transition requires. `gap` says what to add if the sentence lacks it."""

    id: str
    terms: tuple[Term, ...]
    gap: str
    path: str
    line: int


class Rules(NamedTuple):
    """A set of transitions and prerequisites, with where they came from."""

    transitions: Sequence[Transition]
    prerequisites: dict[str, Prerequisite]
    """By id, in lower case."""
    problems: Sequence[Problem] = ()
    """Rows that could not be read as written."""
    source: str = KNOWLEDGE_BASE
    fallback_reason: str = ""
    uris: Sequence[str] = ()
    is_absent: bool = False
    """The project simply has no rule files, so the built-in ones are no surprise."""
    is_named: bool = False
    """They were asked for with --knowledge-base."""
    is_local: bool = True
    """Whether the knowledge base's files are on this machine's disk."""
    folder: str = "."
    """The sub-project that they belong to, from the root."""
    family: Mapping[str, "Rules"] = {}
    """By folder, the rules of the root and of each sub-project that has some, for test cases."""

    @property
    def is_editable(self) -> bool:
        return self.is_local and self.source == KNOWLEDGE_BASE

    @property
    def broken_rows(self) -> list[Problem]:
        """An error of a whole file is in `fallback_reason` instead."""
        return [problem for problem in self.problems if problem.line]

    @property
    def all_sets(self) -> list["Rules"]:
        return list(self.family.values()) or [self]

    def for_path(self, path: str) -> "Rules":
        """The rules for a test case that is stored there."""
        return self.family.get(nearest(self.family, path), self)

    def prerequisite(self, name: str) -> Prerequisite | None:
        return self.prerequisites.get(name.lower())


def nearest(folders: Iterable[str], path: str) -> str:
    """The innermost of these that holds the path, or else the root."""
    return max((one for one in folders if f"{path}/".startswith(f"{one}/")), key=len, default=".")


def misplaced_ids(transitions: Iterable[Transition], ids: Iterable[str]) -> list[Problem]:
    """A `|` in the wrong place keeps the number of cells, and puts ids into another column."""
    known = {one for one in ids if "_" in one}
    found = []
    for transition in transitions:
        cells = " ".join([transition.target, *(term.written for term in transition.terms)]).lower()
        listed = {one.lower() for one in transition.prerequisites}
        if misplaced := sorted(known.intersection(re.findall(r"\w+", cells)) - listed):
            reason = f"the id {misplaced[0]!r} is outside the Prerequisites cell; a | is misplaced"
            found.append(Problem(transition.path, transition.line, reason))
    return found


def transitions_from(rows: Iterable[Row], path: str, problems: list[Problem]) -> list[Transition]:
    found = []
    first_lines: dict[str, int] = {}
    for line, (*names, needs, terms) in rows:
        key, origin, target = names = [_bare(name) for name in names]
        if empty := [c for c, name in zip(TRANSITIONS.columns, names, strict=False) if not name]:
            problems.append(Problem(path, line, f"row skipped: {' and '.join(empty)} is empty"))
            continue
        if (first := first_lines.setdefault(key.lower(), line)) != line:
            reason = f"duplicate key {key!r}, first used on line {first}"
            problems.append(Problem(path, line, reason))
        if not stems_of(terms):
            reason = f"{key!r} is never chosen: its Detection Terms cell has no words"
            problems.append(Problem(path, line, reason))
        # Backticked ids are often set apart by spaces alone.
        listed = _items(re.sub(r"`\s+`|\sand\s", ",", needs))
        ids = {one.lower(): one for one in listed if one.lower() not in _NOTHING}
        phases = origin.lower(), target.lower()
        found.append(Transition(key, *phases, tuple(ids.values()), _terms(terms), path, line))
    return found


def prerequisites_from(
    rows: Iterable[Row], path: str, problems: list[Problem]
) -> dict[str, Prerequisite]:
    found: dict[str, Prerequisite] = {}
    for line, (name, check, gap) in rows:
        name, gap = _bare(name), _unquoted(gap)
        if not name:
            problems.append(Problem(path, line, "row skipped: Prerequisite is empty"))
        elif first := found.get(name.lower()):
            reason = f"row skipped: duplicate id {name!r}, first defined on line {first.line}"
            problems.append(Problem(path, line, reason))
        else:
            if not gap:
                problems.append(Problem(path, line, f"{name!r} has no gap message"))
            gap = gap or f"{name} is not addressed"
            found[name.lower()] = Prerequisite(name, _terms(check), gap, path, line)
    return found


def _bare(written: str) -> str:
    return _LINK.sub(r"\1", written).replace("\\_", "_").strip(_WRAPPING)


def _items(cell: str) -> list[str]:
    return [item for part in _SEPARATOR.split(cell) if (item := _bare(part))]


def _terms(cell: str) -> tuple[Term, ...]:
    return tuple(Term(item, tuple(stems_of(item))) for item in _items(cell))


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] + cell[-1] in ('""', "“”", "''", "‘’")
    return cell[1:-1].replace('\\"', '"').strip() if is_quoted else cell
