"""Classifying paths: which folders hold records, and which sub-project owns a file."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from ..model.record_numbers import RecordNumber
from .project import MARKDOWN_SUFFIXES, STORES, Member, Project

HANDOFF_STORE, REVIEW_STORE, RETRACTION_STORE = STORES
TEAM_CONFIG = ".ktw/config.toml"

# The readers: how the text of a unit is read.
TOPIC = "topic"
CLONED_TOPIC = "topic of a clone"
ADR = "adr"
NOTES = "notes"
HANDOFF = "handoff"
REVIEW = "review"
RETRACTION = "retraction"
COMMENTS = "comments"
COMMIT = "commit"
WORK_LOG = (HANDOFF, REVIEW, RETRACTION)
# The path only suggests these two; a file that turns out to be neither is declined.
MAYBE_TOPIC = "topic?"
MAYBE_ADR = "adr?"
RECORDS = (TOPIC, MAYBE_TOPIC, ADR, MAYBE_ADR)
"""Those of this repository."""

# Spelled as the linter spells them: `agents.md` is a topic.
GUARD_FILES = ("README.md", "AGENTS.md", "CLAUDE.md", "index.md")
_ADR_FOLDER = (
    r"(?i)(?:^|/)(?:[^/]*[-_. ])?(?:m?adrs?|adl|decisions|decision[-_ ]?(?:records?|log))/"
)
_MARKDOWN_HANDOFF = r"(?i)(?:^|/)(?:[._]?hand-?offs/|handoff\.md$)"
# A number after other words is the record's only if it is padded: `use-http-2.md` has none.
_ADR_NUMBER = (
    r"(?i)(|(?:[a-z]{1,12}[-_])?(?:m?adr|dr)(?:[-_][a-z]{1,12}(?=[-_]\d{3}))?|rf[cd]|[a-z]ep"
    r"|(?-i:[A-Z]{2,12})(?=-\d{3})|[a-z]{1,12}(?:[-_][a-z]{1,12})?(?=[-_]0\d\d))"
    r"[-_ ]?(\d{1,9})(?:[-_ .]|$)"
)
_SERIES_FOLDER = r"(?i)(?:^|/)(?:rf[cd]s?|[a-z]eps|proposals|enhancements)/"
_RECORD_IN_OWN_FOLDER = (
    r"(?i)((?:^|/)(?:(?:adr|rfc|[a-z]ep)-?\d+"
    r"|(?:[a-z]{2,4}-?)?\d+[-_ ](?![\w-]*template/)[a-z]{2}[^/]*))"
    r"/(?:index|readme)\.(?:mdx?|rst|adoc)$"
)
_NOT_A_RECORD = (
    r"(?i)_?(?:index|readme|toc|summary|sidebar|backlog|agents|claude|contributing)(?:\.\w+)*"
    r"|(?:[a-z]+[-_](?=adr|0+[-_]))?"
    r"(?:(?:[0xn]+|y+m+d+|(?:m?adr|rfc|[a-z]ep)0*|decision|record|handoff)?[-_. ])*"
    r"(?:templates?|vorlage|mod[eè]l[eo]|plantilla|テンプレート|模板)"
    r"(?:[-_. ](?:m?adr|bare|minimal|short|long|full))*\.\w+"
)


def record_place(path: str) -> str:
    """The file, or for `0004-queue/index.md` the folder that stands for it."""
    return re.sub(_RECORD_IN_OWN_FOLDER, r"\1", path)


def record_folder(path: str) -> str:
    return posixpath.dirname(record_place(path))


def record_slug(path: str) -> str:
    """Its name without the suffix, or that of its own folder."""
    name = posixpath.basename(place := record_place(path))
    return posixpath.splitext(name)[0] if place == path else name


def number_in_name(path: str) -> RecordNumber | None:
    match = re.match(_ADR_NUMBER, posixpath.basename(record_place(path)))
    return RecordNumber.of(match[1], match[2]) if match else None


def record_number(path: str) -> int | None:
    return found.number if (found := number_in_name(path)) else None


def is_named_as_record(path: str, title: str = "") -> bool:
    """As `adr-002-queue.md` or `rfcs/0002-queue.md` is, and `02-install.md` is not."""
    if (found := number_in_name(path)) and (
        found.is_of_known_series or re.search(_SERIES_FOLDER, path)
    ):
        return True
    return re.match(r"\W?(?:[A-Z]+-)?(?:ADR|RF[CD]|[A-Z]EP)[\W_]*(?:[A-Z]+-)?\d", title) is not None


def is_left_out_of_adrs(path: str) -> bool:
    folder, name = posixpath.split(record_place(path))
    in_templates = posixpath.basename(folder).lower() in ("template", "templates")
    return bool(re.fullmatch(_NOT_A_RECORD, name)) or (in_templates and not record_number(name))


def is_markdown_handoff(path: str) -> bool:
    return "hand" in path.lower() and re.search(_MARKDOWN_HANDOFF, path) is not None


def store_of(path: str) -> tuple[str, str] | None:
    """For a file in one of the STORES: the folder that has the `.ktw/`, and which store."""
    for store in STORES if ".ktw/" in path else ():
        folder, found, _ = f"/{path}".rpartition(f"/{store}")
        if found:
            return folder[1:] or ".", store
    return None


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def is_in_adr_folder(project: Project, path: str) -> bool:
    config, folder = project.config, path.rpartition("/")[0]
    return adr_folder(folder) != "" or folder in config.adr_folders or matches(path, config.adr)


@lru_cache(maxsize=4096)
def adr_folder(folder: str) -> str:
    """The first ADR folder on the way to this one, with its slash, or empty."""
    match = re.search(_ADR_FOLDER, f"{folder}/")
    return f"{folder}/"[: match.end()] if match else ""


def context_owner(project: Project, path: str) -> Member | None:
    """The member in whose context folder the file lies directly."""
    folder = path.rpartition("/")[0] or "."
    members = (*project.members, *project.clones)
    return next((member for member in members if member.context == folder), None)


def is_cloned(project: Project, path: str) -> bool:
    """Whether it is a topic file of a member in another repository."""
    return bool(project.clones) and context_owner(project, path) in project.clones


def owner(project: Project, path: str) -> Member:
    if len(project.members) == 1:
        return project.members[0]
    inside = (member for member in project.members if path.startswith(f"{member.folder}/"))
    return max(inside, key=lambda member: len(member.folder), default=project.members[0])


def matches(path: str, patterns: Sequence[str]) -> bool:
    """A pattern names a file or a folder; `*` also matches slashes."""
    return bool(patterns) and any(
        fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*")
        for pattern in patterns
        for form in (pattern, pattern.replace("**/", ""), pattern.replace("[", "[[]"))
    )
