"""What a new decision record is modelled on: the project's template, or else its latest records."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ....project import layout, project_file
from ....project.project import Project
from ....sources.adr import vocabulary as words
from ....sources.adr.documents import RecordDocument
from ....sources.adr.headings import headings_of
from ....system.errors import BadInput
from ....system.line_edits import as_read
from . import log4brains
from .folders import AdrFolder
from .references import document_of

_RECENT = 8
_TEMPLATE = re.compile(
    r"(?:template|vorlage|mod[eè]l|plantilla|テンプレート|模板).*\.(?:mdx?|markdown|re?st|a\w*doc)$",
    re.I,
)
# It would be read as a section whose text is the title.
_TITLE_SLOT = re.compile(
    rf"^([#=] +|(?=.*\n===))[\[{{<$ ]*{words.pattern(words.TITLE)}[\]}}> ]*$", re.I | re.M
)
_NYGARD = (
    "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nAccepted\n\n"
    "## Context\n\n## Decision\n\n## Consequences\n"
)
_MADR = (
    "# TITLE\n\n- Status: accepted\n- Date: DATE\n\n"
    "## Context and Problem Statement\n\n## Decision Outcome\n"
)


class AdrExample(NamedTuple):
    """A template, or a record that exists."""

    path: str
    text: str
    document: RecordDocument
    newline: str = "\n"


class AdrModel(NamedTuple):
    """The example to follow, and the latest records, which show what is usual."""

    example: AdrExample
    is_template: bool
    recent: list[AdrExample]
    """The newest comes first."""

    def is_usual(self, line: str) -> bool:
        """Whether a line of the example belongs to the style, and not to that one record."""
        has_it = sum(line in one.document.lines for one in self.recent)
        return self.is_template or (has_it == len(self.recent) > 1)


def model_for(project: Project, folder: AdrFolder) -> AdrModel:
    recent = [*_readable(project, folder.records[: -_RECENT - 1 : -1])]
    template = next(_readable(project, _templates(project, folder)), None)
    if template or not recent:
        usual = _MADR if folder.path in log4brains.packages(project.root) else _NYGARD
        path, text, _, newline = template or ("template.md", usual, None, "\n")
        text = _TITLE_SLOT.sub(r"\1Name", text, count=1)
        return AdrModel(AdrExample(path, text, document_of(text, path), newline), True, recent)
    shared = Counter(name for one in recent for name in section_names(one))

    def typicality(example: AdrExample) -> int:
        return sum(2 * shared[name] >= len(recent) for name in section_names(example))

    return AdrModel(max(recent, key=typicality), False, recent)


def section_names(example: AdrExample) -> set[str]:
    return {one.source.casefold() for one in headings_of(example.document).sections}


def _templates(project: Project, folder: AdrFolder) -> list[str]:
    """adr-tools' place comes first. A package of log4brains falls back on the project's."""
    packages = log4brains.packages(project.root)
    main = [*packages][: folder.path in packages]
    found = []
    for place in (f"{folder.path}/templates", folder.path, f"{folder.path}/template", *main):
        names = os.listdir(at) if os.path.isdir(at := project.absolute(place)) else []
        paths = (posixpath.normpath(f"{place}/{name}") for name in sorted(sorted(names), key=len))
        found += [
            path
            for path in paths
            if _TEMPLATE.search(posixpath.basename(path))
            if path not in folder.records and layout.is_left_out_of_adrs(path)
        ]
    return found


def _readable(project: Project, paths: list[str]) -> Iterator[AdrExample]:
    for path in paths:
        try:
            file = project_file.read(project.root, path, members=project.boundaries)
            file.check_merged()
        except BadInput:
            continue
        if (text := as_read(file.text or "")).strip():
            newline = "\r\n" if "\r\n" in (file.text or "") else "\n"
            yield AdrExample(path, text, document_of(text, path), newline)
