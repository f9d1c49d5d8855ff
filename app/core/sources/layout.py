"""Deciding from its path how a Markdown file is read."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..model.entry import Problem
from ..repo.listing import MARKDOWN_SUFFIXES, STORES
from ..repo.project import Member, Project
from ..text import encodable

HANDOFF_STORE, REVIEW_STORE = STORES
TEAM_CONFIG = ".ktw/config.toml"
_EVALS = ".ktw/evals/"

TOPIC = "topic"
ADR = "adr"
NOTES = "notes"
HANDOFF = "handoff"
REVIEW = "review"
WORK_LOG = (HANDOFF, REVIEW)
# The path only suggests these two; a file that turns out to be neither is declined.
MAYBE_TOPIC = "topic?"
MAYBE_ADR = "adr?"

# Spelled as the linter spells them: `agents.md` is a topic.
_GUARD_FILES = ("README.md", "AGENTS.md", "CLAUDE.md", "index.md")
_ADR_FOLDER = (
    r"(?i)(?:^|/)(?:[^/]*[-_. ])?(?:m?adrs?|adl|decisions|decision[-_ ]?(?:records?|log))/"
)
_MARKDOWN_HANDOFF = r"(?i)(?:^|/)(?:[._]?hand-?offs/|handoff\.md$)"
_ADR_NUMBER = r"(?i)(?:m?adr|dr)?[-_ ]?(\d{1,9})(?:[-_ .]|$)"
_RECORD_IN_OWN_FOLDER = (
    r"(?i)((?:^|/)(?:adr-?)?\d+[-_ ](?!template)[a-z]{2}[^/]*)/(?:index|readme)\.mdx?$"
)
_NOT_A_RECORD = (
    r"(?i)_?(?:index|readme|toc|summary|agents|claude|contributing)(?:\.\w+)*"
    r"|(?:(?:[0xn]+|y+m+d+|m?adr|decision|record|handoff)?[-_. ])*templates?"
    r"(?:[-_. ](?:m?adr|bare|minimal|short|long|full))*\.\w+"
)


class Source(NamedTuple):
    path: str
    reader: str
    member: str
    topic: str


class Selection(NamedTuple):
    records: list[Source]
    others: list[str]
    """Markdown that is no record, and so may be notes."""
    left_out: list[str]
    """The templates and indexes of ADR and handoff folders."""
    problems: list[Problem]


def record_place(path: str) -> str:
    """The file, or for `0004-queue/index.md` the folder that stands for it."""
    return re.sub(_RECORD_IN_OWN_FOLDER, r"\1", path)


def record_number(path: str) -> int | None:
    match = re.match(_ADR_NUMBER, posixpath.basename(record_place(path)))
    return int(match[1]) if match else None


def is_left_out_of_adrs(path: str) -> bool:
    folder, name = posixpath.split(record_place(path))
    in_templates = posixpath.basename(folder).lower() in ("template", "templates")
    return bool(re.fullmatch(_NOT_A_RECORD, name)) or (in_templates and not record_number(name))


def is_markdown_handoff(path: str) -> bool:
    return re.search(_MARKDOWN_HANDOFF, path) is not None


def select(project: Project, paths: Sequence[str]) -> Selection:
    selection = Selection([], [], [], _idle_patterns(project, paths))
    contexts = {member.context: member for member in project.members if member.context}
    for path in paths:
        if path.endswith(".json") and path.isascii():
            reader = HANDOFF if path.startswith(HANDOFF_STORE) else REVIEW
            selection.records.append(Source(path, reader, project.members[0].name, ""))
            continue
        folder, _, name = path.rpartition("/")
        if path.startswith(_EVALS):
            continue
        if "/node_modules/" in f"/{path}" or _matches(path, project.config.exclude):
            continue
        if not path.isascii() and encodable(path) != path:
            selection.problems.append(Problem(path, 0, "skipped: the name is not UTF-8; rename it"))
        elif not name.lower().endswith(MARKDOWN_SUFFIXES):
            if re.search(_ADR_FOLDER, path) and not is_left_out_of_adrs(path):
                selection.problems.append(Problem(path, 0, "skipped: only Markdown is read"))
        elif member := contexts.get(folder or "."):
            if name not in _GUARD_FILES:
                prefix = "" if member is project.members[0] else f"{member.name}/"
                topic = prefix + name.rpartition(".")[0]
                selection.records.append(_source(path, TOPIC, member, topic))
        else:
            _select_outside_context(project, path, selection)
    return selection


def _idle_patterns(project: Project, paths: Sequence[str]) -> list[Problem]:
    return [
        Problem(
            TEAM_CONFIG,
            0,
            f"{key}: {pattern!r} matches no Markdown file; give a path from the root",
        )
        for key, patterns in (("notes", project.config.notes or ()), ("adr", project.config.adr))
        for pattern in patterns
        if not any(_matches(path, [pattern]) for path in paths)
    ]


def _select_outside_context(project: Project, path: str, selection: Selection) -> None:
    folder, _, name = path.rpartition("/")
    member = _owner(project, path)
    is_adr = re.search(_ADR_FOLDER, path) or _matches(path, project.config.adr)
    is_handoff = not is_adr and is_markdown_handoff(path)
    if (is_adr or is_handoff) and is_left_out_of_adrs(path):
        selection.left_out.append(path)
    elif is_handoff:
        selection.records.append(Source(path, HANDOFF, member.name, ""))
    elif is_adr or (record_number(name) is not None and not is_left_out_of_adrs(path)):
        reader = ADR if is_adr else MAYBE_ADR
        topic = posixpath.dirname(record_place(path)) or "decisions"
        selection.records.append(_source(path, reader, member, topic))
    elif (
        not member.configured
        and posixpath.basename(folder) == "context"
        and name not in _GUARD_FILES
    ):
        topic = posixpath.join(posixpath.dirname(folder), name.rpartition(".")[0])
        selection.records.append(_source(path, MAYBE_TOPIC, member, topic))
    else:
        selection.others.append(path)
        if path.startswith(f"{member.context}/") and not _matches(path, project.config.notes or ()):
            reason = "skipped: topic files lie directly in the context folder; move it up"
            selection.problems.append(Problem(path, 0, reason))


def select_notes(project: Project, paths: Iterable[str], *, has_records: bool) -> list[Source]:
    patterns = project.config.notes
    if patterns is None and has_records:
        return []
    return [
        _source(path, NOTES, _owner(project, path), path.rpartition(".")[0])
        for path in paths
        if patterns is None or _matches(path, patterns)
    ]


def _source(path: str, reader: str, member: Member, topic: str) -> Source:
    """A file from a Mac may spell é as two characters, which no keyboard does."""
    return Source(path, reader, member.name, unicodedata.normalize("NFC", topic))


def _matches(path: str, patterns: Sequence[str]) -> bool:
    """A pattern names a file or a folder; `*` also matches slashes."""
    return bool(patterns) and any(
        fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*")
        for pattern in patterns
        for form in (pattern, pattern.replace("**/", ""), pattern.replace("[", "[[]"))
    )


def _owner(project: Project, path: str) -> Member:
    inside = (member for member in project.members if path.startswith(f"{member.folder}/"))
    return max(inside, key=lambda member: len(member.folder), default=project.members[0])
