"""Planning a new entry: the end of its topic file, and that file's line in the index."""

import posixpath
import re
import uuid
from collections.abc import Collection
from typing import Any

from ...index.workspace import Workspace
from ...model.entry import (
    ACTIVE,
    EVIDENCE,
    IN_QUESTION,
    NEEDS_REVIEW,
    OPEN,
    PENDING,
    SUPERSEDED,
    SUPERSEDED_BY,
    TYPES,
)
from ...project.project import Project
from ...project.project_file import ProjectFile
from ...sources.ktw.reading import parse_topic
from ...system.errors import BadInput
from ...system.git.gitignored import check_copy, ignored_among
from ...system.line_edits import as_read, lines_of, with_paragraphs
from ...system.masking import Masker, refuse_secret
from . import adr_edits, entry_text, linking, lint_check, topic_files
from .adrs.folders import AdrFolder, folder_for, only_adr_folders
from .editor import OpenRecord, RecordEditor
from .named_code import checked_code
from .new_adr import add_adr
from .plan import RecordPlan, Similar
from .prose import paragraphs
from .record_draft import Draft
from .similar import similar_to
from .topic_files import TopicFile

NEW_TYPES = tuple(one for one in TYPES if one != "undefined")
NEW_STATUSES = (ACTIVE, *IN_QUESTION)
CHOICES = {"type": NEW_TYPES, "status": NEW_STATUSES, "evidence": EVIDENCE}
REJECTED = "Rejected alternative"

_SCHEMA_WITH_TYPES, _SCHEMA_WITH_PENDING = (0, 7), (0, 13)
_TEXTS = ("title", "text", "reason", "source", "revisit_when")


def blank(status: str | None) -> Draft:
    """An open question has nothing to confirm yet."""
    return Draft(evidence="unknown") if status == OPEN else Draft()


def topics_for_new(workspace: Workspace) -> list[str]:
    """Where a project keeps only decision records, their folders stand for topics."""
    return only_adr_folders(workspace) or [*topic_files.known_topics(workspace)]


def can_record(workspace: Workspace) -> bool:
    """Whether a new record has a place without `ktw init`."""
    return workspace.project.members[0].configured or bool(only_adr_folders(workspace))


def plan_new(workspace: Workspace, draft: Draft, known_code: Collection[str] = ()) -> RecordPlan:
    """`known_code` are names that ktw found itself, and that are not looked for again."""
    draft, notes = checked(workspace, draft, known_code)
    if folder := folder_for(workspace, draft.topic):
        plan = _plan_adr(workspace, folder, draft)
    else:
        plan = _plan_entry(workspace, draft)
    similar = similar_to_draft(workspace, draft)
    return plan._replace(notes=[*similar.notes, *plan.notes, *notes], similar=similar)


def plan_proposal(workspace: Workspace, draft: Draft) -> RecordPlan:
    """It waits for a person, whatever status and evidence the draft claims."""
    project, status, notes = workspace.project, PENDING, []
    is_adr = bool(folder_for(workspace, draft.topic))
    if not is_adr:
        member = topic_files.topic_file(workspace, draft.topic).member
        if lint_check.schema_of(project, member) < _SCHEMA_WITH_PENDING:
            status = NEEDS_REVIEW
            notes = [f"it is {status}, since {PENDING} needs context-schema 0.13.0 or newer"]
    plan = plan_new(workspace, draft._replace(status=status, evidence="inferred"))
    for edit in plan.edits if is_adr else ():
        # Such a line would retire the other record on a confirmation that never named it.
        record = adr_edits.record_in(edit.after or "", edit.path) if edit.before is None else None
        if record and any(one.backwards and one.kind == SUPERSEDED_BY for one in record.references):
            raise BadInput("its text says that it supersedes a record; name that one in supersedes")
    return plan._replace(notes=[*plan.notes, *notes])


def similar_to_draft(workspace: Workspace, draft: Draft) -> Similar:
    text = f"{draft.reason} {draft.text} {draft.rejected}"
    return similar_to(workspace, draft.topic, draft.title, text, (*draft.see, *draft.supersedes))


def checked(
    workspace: Workspace, draft: Draft, known_code: Collection[str]
) -> tuple[Draft, list[str]]:
    """The draft without secrets and with its code as the tree has it, and notes on that."""
    draft, notes = _masked(draft)
    entry_text.one_line("title", draft.title)  # A form names its first fault first.
    for name, choices in CHOICES.items():
        if getattr(draft, name) not in choices:
            raise BadInput(f"the {name} must be one of {', '.join(choices)}")
    if len(draft.see) + len(draft.supersedes) > linking.MAX_LINKS:
        raise BadInput(f"give at most {linking.MAX_LINKS} links")
    return draft._replace(code=checked_code(workspace, draft.code, known_code)), notes


def _plan_entry(workspace: Workspace, draft: Draft) -> RecordPlan:
    place, project = topic_files.topic_file(workspace, draft.topic), workspace.project
    check_source(project, draft, place.path)
    editor, schema = RecordEditor(workspace), lint_check.schema_of(project, place.member)
    text, title, entry_id = with_entry(editor.file(place.path, place.member.name), draft, schema)
    editor.texts[place.path] = text
    _list_topic(editor, place, title)
    records = parse_topic(as_read(text), place.path).records
    entry = editor.added(records[-1], place.path, place.member.name, len(records) - 1)
    return editor.plan(f"add “{title}” to {place.topic}{link(editor, entry, draft)}", entry_id)


def _plan_adr(workspace: Workspace, folder: AdrFolder, draft: Draft) -> RecordPlan:
    editor = RecordEditor(workspace)
    entry = add_adr(editor, folder, draft)
    check_source(workspace.project, draft, entry.hit.path)
    summary = f"add “{entry.hit.title}” to {folder.path}{link(editor, entry, draft)}"
    return editor.plan(summary, f"{entry.hit.path}#{entry.record.anchor}")


def link(editor: RecordEditor, entry: OpenRecord, draft: Draft) -> str:
    """Writes the draft's links. Only an active record supersedes. Returns the summary's end."""
    for name in draft.see:
        linking.see(editor, entry, editor.open(name))
    replaced = {old.hit.id: old for old in map(editor.open, draft.supersedes)}.values()
    for old in replaced:
        if old.hit.status == SUPERSEDED and old.hit.successor and old.hit.successor.id:
            fix = f"supersede its successor, {old.hit.successor.short_id}, instead"
            raise BadInput(f"“{old.hit.title}” is superseded already; {fix}")
        if draft.status == ACTIVE:
            linking.supersede(editor, old, entry)
            if entry.is_adr:
                linking.list_in_adr(editor, entry, old, supersedes=True)
        else:
            linking.propose_superseding(editor, old, entry)
    titles = [old.hit.title for old in replaced if draft.status == ACTIVE]
    return "".join(f", and supersede “{title}”" for title in titles)


def _masked(draft: Draft) -> tuple[Draft, list[str]]:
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
        *paragraphs("text", draft.text),
        *paragraphs("reason", draft.reason, "Reason"),
    ]
    for one in (draft.rejected, *draft.also_rejected):
        prose += paragraphs("rejected alternative", one, REJECTED)
    if not prose and draft.status != OPEN:
        raise BadInput(f"an entry needs a reason; give one, or set its status to {OPEN}")
    prose += paragraphs("code", entry_text.code_list(draft.code), "Code")
    filled = (
        f"**{name}:** {entry_text.one_line(name, one)}" for name, one in fields.items() if one
    )
    return [f"## {draft.title}", "", *filled, "", *prose][:-1]


def _topic_title(topic: str) -> str:
    words = re.sub("[-_]", " ", posixpath.basename(topic.strip()).removesuffix(".md"))
    return words[:1].upper() + words[1:]


def _list_topic(editor: RecordEditor, place: TopicFile, about: str) -> None:
    project, name = editor.project, posixpath.basename(place.path)
    if not topic_files.is_good_name(name.removesuffix(".md")) or not name.endswith(".md"):
        return  # The index has no right place for it.
    index = editor.file(path := f"{place.member.context}/{topic_files.INDEX}")
    others = topic_files.topic_names_in(project.absolute(place.member.context))
    text = index.text or topic_files.new_index({one: "" for one in others if one != name})
    is_new = topic_files.listed(text, name, "") != text
    if is_new and ignored_among(project.root, [place.path, index.path]) == {place.path}:
        about = "ignored by git"
    editor.texts[path] = topic_files.listed(text, name, about)
