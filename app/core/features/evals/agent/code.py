"""Adding a project's code to the copy of its records, since hooks speak only of code."""

import contextlib
import os
from pathlib import Path

from ....project.layout import is_markdown
from ....project.listing import FileListing
from ....project.project import Project
from ....system import files
from ...why.lookup.working_tree import read_code
from ..search.snapshot import root_of
from ..suite import digest


def copy_code(project: Project, copy: Path, questions: Path | None) -> str:
    """Returns a hash of it. Hidden files and Markdown could configure or instruct the agent."""
    answers, hashes = questions and os.path.realpath(questions), []
    for path in sorted(FileListing(project).stamps):
        is_hidden = any(part.startswith(".") for part in path.split("/"))
        if is_hidden or is_markdown(path) or os.path.realpath(project.absolute(path)) == answers:
            continue
        with contextlib.suppress(files.Unreadable):
            data, target = read_code(project, path), root_of(copy) / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
            hashes.append((path, digest(data)))
    return digest(ascii(hashes))
