"""Planning a project and its first entry as one change."""

import posixpath

from ...index.workspace import Workspace
from ...project.edits import Edit
from ...project.project import CONFIG_FILE
from ...system.errors import BadInput
from . import rehearsal, topic_files
from .change import RecordPlan, read
from .init import plan_init
from .new_entry import Draft, check_source, masked, with_entry


def plan_first(workspace: Workspace, draft: Draft) -> RecordPlan:
    start, (draft, notes) = plan_init(workspace), masked(draft)
    *steps, config = start.steps
    index = next(one for one in steps if posixpath.basename(one.path) == topic_files.INDEX)
    context, topic = posixpath.dirname(index.path), draft.topic.strip().removesuffix(".md").lower()
    if not topic_files.is_good_name(topic):
        cure = f"give a name such as {topic_files.slug(topic)}"
        raise BadInput(f"{draft.topic!r} cannot name a topic file; {cure}")
    file = read(workspace.project, f"{context}/{topic}.md")
    check_source(workspace.project, draft, file.path)
    text, title, entry_id = with_entry(file, draft, rehearsal.schema_in(config.after or ""))
    listing = topic_files.listed(index.after or "", f"{topic}.md", title)
    started = {one.path: one for one in steps}
    own = [file.edited(text), Edit(index.path, index.before, listing)]
    # Only the entry's own findings count, so the started project is what it is compared with.
    earlier = {path: one.after for path, one in started.items()}
    compared = [Edit(one.path, earlier.get(one.path, one.before), one.after) for one in own]
    rehearsal.check_against(CONFIG_FILE, config.after or "", context, compared)
    every = started | {one.path: one for one in own}
    summary = f"{start.summary}, and add “{title}” to {topic}"
    return RecordPlan(
        start.root, summary, [*every.values(), config], entry_id, [*start.notes, *notes]
    )
