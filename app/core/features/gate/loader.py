"""Loading the rules: the project's own or, if either table is unusable, the built-in ones."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from ...model.entry import Problem
from ...project.loading import load_project
from ...system import files, memo
from ...system.errors import BadInput
from ...system.folders import cache_folder
from ...system.git import sparse
from . import rule_files
from .rule_files import RuleFile
from .rules import (
    FOLDER,
    LAYOUTS,
    MINIMAL,
    PREREQUISITES,
    TRANSITIONS,
    Row,
    Rules,
    TableLayout,
    misplaced_ids,
    nearest,
    prerequisites_from,
    transitions_from,
)

# Raise this with any change to what `read_table` makes of a file.
_PARSE_FORMAT = 5


class RuleLoader:
    """Loads the rules for one folder of a project. A sub-project's own replace the root's."""

    def __init__(
        self, root: str, knowledge_base: str = "", *, start: str = ".", here: str = "."
    ) -> None:
        """`knowledge_base` is a git URL, or a folder from `start`. `here` is from the root."""
        self.root, self._here = root, here
        self.override = rule_files.without_password(knowledge_base)
        self._url = knowledge_base if rule_files.is_url(knowledge_base) else ""
        self._folder = root
        if knowledge_base and not self._url:
            self._folder = os.path.realpath(os.path.join(start, os.path.expanduser(knowledge_base)))
        self._fetched: list[RuleFile] = []

    def current(self) -> Rules:
        """Files are read at every call; a URL is asked only once."""
        if self._url:
            self._fetched = self._fetched or rule_files.from_url(self._url)
            return self._rules(self._fetched)._replace(is_local=False)
        if self.override or self._here == ".":
            return self._rules(rule_files.from_folder(self._folder, self.root))
        around = [one for one in self._subprojects() if nearest([one], self._here) == one]
        return self._of_family(around, self._on_disk)._replace(family={})

    def with_family(self) -> Rules:
        """The current rules, with those of every sub-project, which its test cases need."""
        return (
            self.current() if self.override else self._of_family(self._subprojects(), self._on_disk)
        )

    def at(self, revision: str) -> Rules:
        read = partial(rule_files.from_revision, self.root, revision)
        return self._of_family(self._subprojects(), read)

    def write_built_in(self) -> list[str]:
        """Copies them into the project, and returns the paths. An existing file is left alone."""
        from ...project import team_files  # A verdict starts faster without it.

        folder = os.path.normpath(f"{self.current().folder}/{FOLDER}")
        if sparse.absent_at(os.path.join(self.root, folder)):
            raise BadInput(f"{folder}/ is outside the sparse checkout; {sparse.FIX}")
        paths = {f"{folder}/{file.name}": file.text for file in self._built_in()}
        if not (written := team_files.write_all(self.root, paths)):
            raise BadInput(f"{folder}/ already has both rule files; edit or remove them")
        return written

    def _subprojects(self) -> list[str]:
        return [one.folder for one in load_project(self.root).members[1:] if one.folder != "."]

    def _on_disk(self, subproject: str) -> list[RuleFile]:
        folder = os.path.normpath(os.path.join(self.root, subproject))
        return rule_files.from_folder(folder, self.root, may_be_flat=False)

    def _of_family(
        self, subprojects: Sequence[str], read: Callable[[str], list[RuleFile]]
    ) -> Rules:
        family = {
            subproject: self._rules(found)._replace(folder=subproject)
            for subproject in (".", *subprojects)
            if not _are_absent(found := read(subproject)) or subproject == "."
        }
        return family[nearest(family, self._here)]._replace(family=family)

    def _built_in(self) -> list[RuleFile]:
        return rule_files.from_folder(os.path.realpath(rule_files.BUILT_IN), self.root)

    def _rules(self, found: Sequence[RuleFile]) -> Rules:
        rules = _assemble(cache_folder(self.root), "own", tuple(found))
        if not rules.fallback_reason:
            return rules._replace(is_local=all(file.is_on_disk for file in found))
        built_in = _assemble(cache_folder(self.root), "built-in", tuple(self._built_in()))
        return rules._replace(
            transitions=built_in.transitions,
            prerequisites=built_in.prerequisites,
            source=MINIMAL,
            is_named=bool(self.override),
            is_absent=not self.override and _are_absent(found),
        )


def _are_absent(found: Sequence[RuleFile]) -> bool:
    return all(one.error == files.NO_SUCH_FILE for one in found)


@lru_cache(maxsize=8)
def _assemble(cache: str, slot: str, found: tuple[RuleFile, ...]) -> Rules:
    problems: list[Problem] = []
    uris, tables = [], {}
    for layout, file in zip(LAYOUTS, found, strict=True):
        memo_path = os.path.join(cache, f"gate-{slot}-{layout.file}.json")
        uri, rows, errors = _parse(memo_path, layout, file)
        problems += [Problem(file.path, line, message) for line, message in errors]
        uris.append(uri or file.name)
        tables[layout] = rows, file.path
    prerequisites = prerequisites_from(*tables[PREREQUISITES], problems)
    transitions = transitions_from(*tables[TRANSITIONS], problems)
    problems += misplaced_ids(transitions, prerequisites)
    unusable = [
        file for file, rules in zip(found, (prerequisites, transitions), strict=True) if not rules
    ]
    reason = _fallback_reason(unusable, problems) if unusable else ""
    return Rules(transitions, prerequisites, problems, fallback_reason=reason, uris=uris)


def _parse(
    memo_path: str, layout: TableLayout, file: RuleFile
) -> tuple[str, list[Row], list[tuple[int, str]]]:
    if file.error:
        return "", [], [(0, file.error)]
    key = f"{_PARSE_FORMAT} {files.blob_id(file.text.encode())}"
    if (table := memo.recall(memo_path, key=key)) is None:
        from .tables import read_table  # A cached table needs no Markdown parser.

        table = read_table(file.text, layout.heading, layout.columns)
        memo.remember(memo_path, table, key=key)
    uri, rows, errors = table
    return uri, rows, errors


def _fallback_reason(unusable: Sequence[RuleFile], problems: Sequence[Problem]) -> str:
    first = unusable[0]
    if len(unusable) > 1 and first.error and first.error == unusable[1].error:
        folder = os.path.dirname(first.path)
        if first.error == files.NO_SUCH_FILE:
            return f"{folder} has no {TRANSITIONS.file} or {PREREQUISITES.file}"
        return f"{folder}: {first.error}"
    causes = (f"{file.path}: {file.error or _table_error(file, problems)}" for file in unusable)
    return "; ".join(causes)


def _table_error(file: RuleFile, problems: Sequence[Problem]) -> str:
    own = [p for p in problems if p.path == file.path and "front matter" not in p.message]
    return own[0].message + (f" (line {own[0].line})" if own[0].line else "")
