"""Keeping a project's notes searchable: by default they are read only while it has no records."""

import re

from ..errors import BadInput
from ..repo.config import parse_team_config
from ..sources import layout
from ..workspace import Workspace
from .change import read
from .edits import Edit
from .lines import lines_of, spliced, with_paragraphs

NOTE = f"Markdown files stay searchable as notes; narrow `notes` in {layout.TEAM_CONFIG} at will"

_SETTING = 'notes = ["*"]'
_TABLE = re.compile(r"\s*\[\s*index\s*\]")


def keeping_notes(workspace: Workspace) -> list[Edit]:
    query = "SELECT 1 FROM sources WHERE reader = ? LIMIT 1"
    has_notes = workspace.read(lambda db: db.execute(query, (layout.NOTES,)).fetchone())
    if not has_notes or workspace.project.config.notes is not None:
        return []
    file = read(workspace.project, layout.TEAM_CONFIG)
    lines = lines_of(text := file.text or "")
    if (at := next((at for at, line in enumerate(lines) if _TABLE.match(line)), None)) is None:
        text = with_paragraphs(text, len(lines), ["[index]", _SETTING])
    else:
        text = spliced(text, at + 1, at + 1, [_SETTING])
    try:
        parse_team_config(text, file.path)
    except BadInput:
        raise BadInput(
            f"notes would no longer be searched; add {_SETTING} to the index table of {file.path}"
        ) from None
    return [file.edited(text)]
