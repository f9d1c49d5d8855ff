"""Planning Ids for the entries that lack one, or that repeat another entry's."""

import io
from collections.abc import Mapping

from ...index.workspace import Workspace
from ...model.entry import RECORD, Hit
from ...project import layout
from ...project.edits import Stale
from ...sources.ktw.reading import parse_topic
from ...system.errors import BadInput
from ...system.line_edits import as_read
from ...system.text import counted
from .editor import RecordEditor, new_id
from .fields import with_field
from .plan import RecordPlan


def plan_ids(workspace: Workspace) -> RecordPlan:
    """A section without any field is prose, and gets none."""
    editor, index, count = RecordEditor(workspace), workspace.index, 0
    # Until it has an Id of its own, an entry's id is its place.
    lacking = {one.id for one in index.summaries(RECORD) if one.id == one.ref}
    by_path: dict[str, dict[int, Hit]] = {}
    for hit in index.hits(lacking).values():
        by_path.setdefault(hit.path, {})[hit.line] = hit
    for file in index.files(layout.TOPIC, layout.MAYBE_TOPIC):
        if file.path in by_path and not file.path.startswith("../"):
            text = editor.file(file.path, file.member).text or ""
            editor.texts[file.path], given = _with_ids(text, file.path, by_path[file.path])
            count += given
    if not count:
        return RecordPlan(workspace.project.root, "no entry lacks an Id")
    return editor.plan(f"give an Id to {counted(count, 'entry', 'entries')}", "")


def _with_ids(text: str, path: str, hits: Mapping[int, Hit]) -> tuple[str, int]:
    """Each entry is edited by itself, so that a large file is not parsed once for each."""
    lines, count = io.StringIO(text, newline="").readlines(), 0
    for record in reversed(parse_topic(as_read(text), path).records):
        if (hit := hits.get(record.line)) is None or len(record.metadata_lines) < 2:
            continue
        if hit.title != record.title:
            raise Stale(f"{path} changed after it was read, so nothing was written; try again")
        own = slice(record.line - 1, record.end_line)
        try:
            lines[own] = [with_field("".join(lines[own]), path, 1, "Id", new_id(hit))]
        except BadInput:
            raise BadInput(f"{path}:{record.line}: it has two Id lines; keep one") from None
        count += 1
    return "".join(lines), count
