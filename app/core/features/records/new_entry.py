"""Planning a new entry: the end of its topic file, and that file's line in the index."""

import posixpath
import re
import uuid
from typing import Any, NamedTuple

from ...index.workspace import Workspace
from ...model.entry import ACTIVE, IN_QUESTION, OPEN, TYPES
from ...project.edits import Edit
from ...project.project import Project
from ...project.project_file import ProjectFile
from ...sources.ktw.reading import parse_topic
from ...system.errors import BadInput
from ...system.git.gitignored import check_copy, ignored_among
from ...system.line_edits import as_read, lines_of, with_paragraphs
from ...system.masking import Masker, refuse_secret
from . import entry_text, lint_check, topic_files
from .plan import RecordPlan, read
from .topic_files import TopicFile

NEW_TYPES = tuple(one for one in TYPES if one != "undefined")
NEW_STATUSES = (ACTIVE, *IN_QUESTION)
REJECTED = "Rejected alternative"

_SCHEMA_WITH_TYPES = (0, 7)
_TEXTS = ("title", "text", "reason", "source", "revisit_when")


class Draft(NamedTuple):
    """The fields and prose of an entry that is not written yet."""

    topic: str = ""
    title: str = ""
    type: str = "decision"
    status: str = ACTIVE
    evidence: str = "confirmed"
    text: str = ""
    reason: str = ""
    rejected: str = ""
    source: str = ""
    code: tuple[str, ...] = ()
    """The paths, from the root, and the symbols that it is about."""
    see: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    """With `see`, the ids of other records, in any form that `Workspace.entry` takes."""
    revisit_when: str = ""
    also_rejected: tuple[str, ...] = ()
    copied_from: str = ""
    """The file that its text was taken from, if any."""


def blank(status: str | None) -> Draft:
    """An open question has nothing to confirm yet."""
    return Draft(evidence="unknown") if status == OPEN else Draft()


def plan_new(workspace: Workspace, draft: Draft) -> RecordPlan:
    draft, notes = masked(draft)
    entry_text.one_line("title", draft.title)  # A form names its first fault first.
    place, project = topic_files.topic_file(workspace, draft.topic), workspace.project
    check_source(project, draft, place.path)
    file = read(project, place.path)
    text, title, entry_id = with_entry(file, draft, lint_check.schema_of(project, place.member))
    steps = [file.edited(text), *_listing(project, place, title)]
    lint_check.check_no_worse(project, place.member, steps)
    summary = f"add “{title}” to {place.topic}"
    return RecordPlan(project.root, summary, steps, entry_id, notes)


def masked(draft: Draft) -> tuple[Draft, list[str]]:
    """The draft without secrets, and notes on what was masked."""
    refuse_secret("topic", draft.topic)
    masker = Masker()
    texts = {name: masker.text(getattr(draft, name), f"the {name}") for name in _TEXTS}
    rejected = [
        masker.text(one, "an alternative") for one in (draft.rejected, *draft.also_rejected)
    ]
    given: dict[str, Any] = {**texts, "rejected": rejected[0], "also_rejected": (*rejected[1:],)}
    return draft._replace(**given), masker.notes()


def check_source(project: Project, draft: Draft, path: str) -> None:
    fix = "write the entry in your own words, or add that file to git"
    check_copy(project.root, draft.copied_from, path, fix)


def with_entry(file: ProjectFile, draft: Draft, schema: tuple[int, int]) -> tuple[str, str, str]:
    """The topic file's new text, and the entry's title and Id."""
    title, entry_id = entry_text.one_line("title", draft.title), str(uuid.uuid4())
    has_types = schema >= _SCHEMA_WITH_TYPES
    lines = _lines(draft._replace(title=title, type=draft.type * has_types), entry_id)
    text = file.text or f"# {_topic_title(draft.topic)}\n"
    for record in parse_topic(as_read(text), file.path).records:
        if record.title.casefold() == title.casefold():
            raise BadInput(f"{file.path}:{record.line} has this title already; choose another")
    text = with_paragraphs(text, len(lines_of(text)), lines)
    if entry_id not in (record.uuid for record in parse_topic(as_read(text), file.path).records):
        raise BadInput(
            f"{file.path} ends inside a code fence, which would hide it; close the fence"
        )
    return text, title, entry_id


def _lines(draft: Draft, entry_id: str) -> list[str]:
    fields = {
        "Id": entry_id,
        "Type": draft.type,
        "Status": draft.status,
        "Evidence": draft.evidence,
        "Source": draft.source,
        "Revisit when": draft.revisit_when,
    }
    prose = [
        *entry_text.paragraphs("text", draft.text),
        *entry_text.paragraphs("reason", draft.reason, "Reason"),
    ]
    for one in (draft.rejected, *draft.also_rejected):
        prose += entry_text.paragraphs("rejected alternative", one, REJECTED)
    if not prose and draft.status != OPEN:
        raise BadInput(f"an entry needs a reason; give one, or set its status to {OPEN}")
    prose += entry_text.paragraphs("code", entry_text.code_list(draft.code), "Code")
    filled = (
        f"**{name}:** {entry_text.one_line(name, one)}" for name, one in fields.items() if one
    )
    return [f"## {draft.title}", "", *filled, "", *prose][:-1]


def _topic_title(topic: str) -> str:
    words = re.sub("[-_]", " ", posixpath.basename(topic.strip()).removesuffix(".md"))
    return words[:1].upper() + words[1:]


def _listing(project: Project, place: TopicFile, about: str) -> list[Edit]:
    name = posixpath.basename(place.path)
    if not topic_files.is_good_name(name.removesuffix(".md")) or not name.endswith(".md"):
        return []  # The index has no right place for it.
    index = read(project, f"{place.member.context}/{topic_files.INDEX}")
    others = topic_files.topic_names_in(project.absolute(place.member.context))
    text = index.text or topic_files.new_index({one: "" for one in others if one != name})
    is_new = topic_files.listed(text, name, "") != text
    if is_new and ignored_among(project.root, [place.path, index.path]) == {place.path}:
        about = "ignored by git"
    text = topic_files.listed(text, name, about)
    return [index.edited(text)] if text != index.text else []
