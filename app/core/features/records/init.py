"""Planning the files that make a repository a Keep the Why project."""

import os
import posixpath
import re
import uuid

from ...index.workspace import Workspace
from ...project import layout, linter, project_file
from ...project.project import CONFIG_FILE, Project
from ...project.project_file import ProjectFile
from ...sources import readers
from ...system.errors import BadInput
from ...system.line_edits import as_read
from ...system.text import counted
from . import lint_check, topic_files
from .plan import DEFAULT_CONTEXTS, RecordPlan, read
from .topic_files import GUIDES, INDEX

_NEWEST = ".".join(linter.VERSION.split(".")[:3])
# Each older one lacks a rule: Ids, the index's letters, its order, Type, Status and Evidence.
_SCHEMAS = (_NEWEST, "0.17.0", "0.12.0", "0.9.0", "0.6.0", "0.2.0")
_CONFIG = """\
<!-- keep-the-why:config -->
- id: {id}
- context: `{context}/`
- init: complete
- context-schema: {schema}
- capture-confirmation: confirm-when-unsure
- source-reference: never
<!-- /keep-the-why:config -->
"""
_README = """\
# Context

Why this project is the way it is, as Keep the Why entries: one topic a file, one `## ` section an \
entry. An entry says what was decided, why, and what was ruled out.

- Search with `ktw find "your question"`, or open `ktw-tui`.
- Add with `ktw entry new TITLE --topic TOPIC --reason WHY`.
- Check with `ktw lint`.
"""
_AGENTS = (
    "Read README.md before changing this folder. Give each new entry a fresh UUID, list each new "
    "topic in index.md, and check with `ktw lint`.\n"
)
_GUIDES = dict(zip(GUIDES, (_README, _AGENTS, "@AGENTS.md\n"), strict=True))


def plan_init(workspace: Workspace, context: str = "") -> RecordPlan:
    """Existing topic files are adopted, and no file of the user's is rewritten."""
    project = workspace.project
    if project.members[0].configured:
        return RecordPlan(project.root, "this is a Keep the Why project already")
    topics = {one.path: one.title for one in workspace.index.files(layout.MAYBE_TOPIC)}
    found = list(dict.fromkeys(map(posixpath.dirname, topics)))
    context = _checked(context) if context else _chosen(project, found)
    names = topic_files.topic_names_in(project.absolute(context))
    index = topic_files.new_index({name: topics.get(f"{context}/{name}", "") for name in names})
    wanted = {**_GUIDES, INDEX: index}
    present = {name: read(project, f"{context}/{name}") for name in (*wanted, *names)}
    if names and not any(_holds_entries(present[name]) for name in names):
        raise BadInput(
            f"{context}/ holds other documents, which would become topics; choose another folder"
        )
    missing = [name for name in wanted if present[name].text is None]
    for name in missing:
        project_file.check_spelling(project.root, f"{context}/{name}")
    texts = {name: wanted[name] if name in missing else file.text for name, file in present.items()}
    project_id = f"{uuid.uuid4()}---{topic_files.slug(os.path.basename(project.root))}"
    schema = _schema(context, project_id, texts)
    config = _CONFIG.format(id=project_id, context=context, schema=schema)
    # The config comes last: without it, the other files change nothing.
    steps = [present[name].edited(text) for name, text in texts.items()]
    steps.append(read(project, CONFIG_FILE).edited(config))
    notes: list[str] = []
    if names:
        notes.append(f"{counted(len(names), 'topic file')} adopted, at context-schema {schema}")
    advice = f"move its topics to {context}/, or make it a sub-project"
    notes += [f"{one}/ will no longer be searched; {advice}" for one in found if one != context]
    return RecordPlan(project.root, f"start keeping records in {context}/", steps, notes=notes)


def _holds_entries(file: ProjectFile) -> bool:
    return readers.parse(layout.MAYBE_TOPIC, as_read(file.text or ""), file.path) is not None


def _checked(context: str) -> str:
    context = context.rstrip("/")
    if not all(re.fullmatch(r"(?i)(?!\.git$)\.?\w[\w .-]*", part) for part in context.split("/")):
        raise BadInput(f"{context!r} is not a folder inside the project; give one such as docs/why")
    return context


def _chosen(project: Project, found: list[str]) -> str:
    """In many repositories `context/` holds code or other documents."""
    if len(found) > 1:
        raise BadInput(
            f"{' and '.join(found[:3])} each hold entries; choose with `ktw init --context DIR`"
        )
    for folder in (*found, *DEFAULT_CONTEXTS):
        path = project.absolute(folder)
        if folder in found or not os.path.lexists(path):
            return folder
        if os.path.isdir(path) and _visible_in(path) <= {INDEX, *GUIDES}:
            return folder
    raise BadInput("context/ and why/ hold other files; choose with `ktw init --context DIR`")


def _visible_in(folder: str) -> set[str]:
    """Without .gitkeep, temporary files, and what a file manager or an editor leaves."""
    names = os.listdir(folder)
    return {one for one in names if one[0] != "." and one[-1] != "~" and one != "Thumbs.db"}


def _schema(context: str, project_id: str, texts: dict[str, str | None]) -> str:
    """The newest schema under which the folder has no errors."""
    copied = {f"context/{name}": text for name, text in texts.items()}
    for schema in _SCHEMAS:
        config = _CONFIG.format(id=project_id, context="context", schema=schema)
        found = lint_check.findings(copied | {CONFIG_FILE: config})
        if not (errors := [one for one in found if one.severity == "error"]):
            return schema
    place = f"{context}/{posixpath.basename(errors[0].path)}:{errors[0].line}"
    raise BadInput(f"{place}: {errors[0].message}; fix that, or pick another --context DIR")
