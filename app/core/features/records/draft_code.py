"""The code that a commit, a comment or a note is about, and the topic that it suggests."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from ...index.query import Filter
from ...index.workspace import Workspace
from ...model.entry import COMMENT, NOTE, RECORD, Detail
from ...project import layout
from ...project.project import Project
from ...sources.comments.languages import LANGUAGES, has_comments
from ...sources.comments.outline import suffix_of
from ..why.lookup.mentions import is_symbol, mentions
from ..why.reasons import FILE
from .entry_text import as_file_name
from .topic_files import known_topics, slug

MAX_NAMED = 8

_LOCK = re.compile(r"[.-]lock(?:\.\w+|b)?$|(?:^|/)(?:go\.sum|npm-shrinkwrap\.json)$")
_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|e2e)[/_.-]|[a-z]Tests?\.")
_FIXTURE = re.compile(r"(?:^|/)(?:_*fixtures?_*|testdata|__snapshots__|vendor|third_party)/")
_SETTINGS = re.compile(r"(?:^|/)\.|\.(?:toml|ya?ml|json|ini|cfg)$")
# They say where a file is, and not what it is about.
_PLAIN_NAME = re.compile(
    "src|libs?|apps?|pkg|packages|crates|internal|sources?|main|mod|init|java|com|org|docs?|tests?"
    "|specs?|unit|integration|e2e|fixtures?|readme|include|general"
)


def files_of(project: Project, detail: Detail) -> list[str]:
    """Those that exist, code first. A lock file counts only where nothing else changed."""
    hit = detail.hit
    if hit.kind == COMMENT:
        paths = [hit.path]
    elif hit.kind == NOTE:
        written = sorted(one.written for one in mentions(detail.text) if one.kind == FILE)
        paths = [_beside(project, hit.path, one) for one in written]
    else:
        paths = list(detail.files)
    usable = [
        path
        for path in dict.fromkeys(paths)
        if path.isprintable() and "`" not in path and not layout.context_owner(project, path)
        if os.path.isfile(project.absolute(path))
    ]
    return sorted([path for path in usable if not _LOCK.search(path)] or usable, key=_rank)


def symbols_of(detail: Detail) -> list[str]:
    """A comment's own, or those that a note has in backticks."""
    hit = detail.hit
    if hit.kind == COMMENT:
        # A YAML key or a Makefile's target would be taken for a function of that name.
        is_defined = suffix_of(hit.path) in LANGUAGES and hit.title != posixpath.basename(hit.path)
        return [hit.title] * (is_defined and is_symbol(hit.title))
    if hit.kind != NOTE:
        return []
    found = mentions(detail.text)
    paths = {one.written for one in found if one.kind == FILE}
    names = {one.written for one in found} - paths
    return sorted(one for one in names if f"`{one}" in detail.text and not _is_plain_word(one))


def named(paths: Sequence[str], symbols: Sequence[str]) -> tuple[str, ...]:
    return (*map(as_file_name, paths[:MAX_NAMED]), *symbols[:MAX_NAMED])


def topic_for(workspace: Workspace, scope: str, title: str, paths: Sequence[str]) -> str:
    """An existing topic that is named like it or names its file; else a new one."""
    project = workspace.project
    owner = layout.owner(project, paths[0]) if paths else project.members[0]
    member = owner if owner.configured else project.members[0]
    topics = [name for name, one in known_topics(workspace).items() if one.member is member]
    inside = [path.removeprefix(f"{member.folder}/") for path in paths[:MAX_NAMED]]
    names = [*re.split(r"[/,{}]", scope), *(name for path in inside for name in _names_in(path))]
    names = [name for name in map(slug, names) if not _PLAIN_NAME.fullmatch(name)]
    stems = {topic: _stems(posixpath.basename(topic)) for topic in topics}
    for words in map(_stems, [*names, title]):
        if fitting := [topic for topic in topics if stems[topic] and stems[topic] <= words]:
            return max(fitting, key=lambda topic: len(stems[topic]))
    if paths and topics and '"' not in paths[0]:
        naming = workspace.find(f'"{paths[0]}"', where=[Filter("type", RECORD)], limit=1).hits
        if naming and naming[0].topic in topics:
            return naming[0].topic
    prefix = "" if member is project.members[0] else f"{member.name}/"
    return prefix + (names[0] if names else slug(""))


def _beside(project: Project, note: str, written: str) -> str:
    """A path in a note is from the note's folder, or from one above it. Empty if it leads out."""
    folder = note
    while folder not in ("", "/"):
        folder = posixpath.dirname(folder)
        path = posixpath.normpath(posixpath.join(folder, written.lstrip("/")))
        if not path.startswith("../") and os.path.isfile(project.absolute(path)):
            return path
    return ""


def _rank(path: str) -> tuple[bool, ...]:
    is_code = has_comments(path) and not _SETTINGS.search(path)
    return bool(_FIXTURE.search(path)), not is_code, bool(_TEST.search(path))


def _is_plain_word(name: str) -> bool:
    return name.isalpha() and name.islower()


def _names_in(path: str) -> Iterator[str]:
    """Its folders from the inside out, and then its own name."""
    *folders, name = path.split("/")
    yield from reversed(folders)
    yield name.lstrip(".").partition(".")[0]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.lower())}
