"""Keep the Why topic files."""

import posixpath
from typing import ClassVar

from ...model.entry import RECORD, Parsed
from ...project import layout
from ...project.project import MARKDOWN_SUFFIXES, Project
from ..file_source import FileSource, file_unit
from ..source import Unit


class TopicSource(FileSource):
    """The files of a context folder that config names or, without config, that is named so."""

    READERS: ClassVar = dict.fromkeys(
        (layout.TOPIC, layout.MAYBE_TOPIC, layout.CLONED_TOPIC), RECORD
    )
    SUFFIXES = MARKDOWN_SUFFIXES

    def claim(self, project: Project, path: str) -> Unit | None:
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0]
        if name in layout.GUARD_FILES:
            return None
        if member := layout.context_owner(project, path):
            prefix = "" if member is project.members[0] else f"{member.name}/"
            reader = layout.CLONED_TOPIC if member in project.clones else layout.TOPIC
            return file_unit(project, path, reader, member, prefix + stem)
        if not f"/{folder}".endswith("/context"):
            return None
        member = layout.owner(project, path)
        is_other = layout.is_in_adr_folder(project, path) or layout.is_markdown_handoff(path)
        if member.configured or is_other or layout.record_number(name) is not None:
            return None
        topic = posixpath.join(posixpath.dirname(folder), stem)
        return file_unit(project, path, layout.MAYBE_TOPIC, member, topic)

    def parse(self, reader: str, text: str, path: str) -> Parsed | None:
        from .reading import parse_topic

        parsed = parse_topic(text, path)
        has_fields = any(record.status or record.uuid for record in parsed.records)
        return parsed if reader != layout.MAYBE_TOPIC or has_fields else None
