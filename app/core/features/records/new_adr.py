"""Writing the next decision record of a folder from a draft."""

import posixpath
import re

from ...model.entry import ACTIVE, OPEN, PENDING
from ...project import layout
from ...sources.adr import vocabulary as words
from ...sources.adr.headings import headings_of
from ...sources.adr.places import status_places
from ...system import files
from ...system.errors import BadInput
from . import adr_edits
from .adrs import wording
from .adrs.folders import AdrFolder, next_name
from .adrs.model import AdrModel, model_for
from .adrs.opening import OpeningValues, full_title, opening
from .adrs.sections import sections_for
from .editor import OpenRecord, RecordEditor
from .record_draft import Draft

# A record that was only just written has not been carried out.
_CARRIED_OUT = re.compile(r"impl[eé]ment|done|complet|umgesetzt|実装|已实", re.I)
_NUMBERING = r"(?:[a-z_ -]{0,16}\d+\W+)?"


def add_adr(editor: RecordEditor, folder: AdrFolder, draft: Draft) -> OpenRecord:
    """It is read back as search would read it, and refused unless it says what was meant."""
    project, draft = editor.project, draft._replace(title=draft.title.strip())
    if draft.status != OPEN and not (draft.reason + draft.text + draft.rejected).strip():
        raise BadInput(f"an entry needs a reason; give one, or set its status to {OPEN}")
    _check_new(editor, folder, draft.title)
    model, status = model_for(project, folder), PENDING if draft.status == OPEN else draft.status
    path, number = next_name(editor.workspace, folder, draft.title, model.example.path)
    if editor.file(path).text is not None or layout.is_left_out_of_adrs(path):
        raise BadInput(f"the record would be {path}, which is taken; choose another title")
    language, word = _accepted(model)
    values = OpeningValues(draft.title, number, word)
    sections = sections_for(model, draft, full_title(model, values), word, language)
    starts = (one.start for one in headings_of(model.example.document).sections)
    lines = opening(model, values, next(starts, len(model.example.document.lines)))
    head = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
    parts = ("\n".join([*one.heading, "", *one.body]).strip("\n") for one in sections)
    text = "\n\n".join(filter(None, [head, *parts])) + "\n"
    for step in (ACTIVE, status):
        text = adr_edits.with_status(project, text, path, step)
    record = adr_edits.record_in(text, path)
    if not record or record.status != status:
        raise BadInput(f"{path} would not be read as {status}; reword its text")
    editor.texts[path] = text.replace("\n", model.example.newline)
    empty = [one.name for one in sections if not one.body and one.role != words.STATUS]
    editor.notes += [f"left empty for you to fill in: {', '.join(empty)}"] * bool(empty)
    editor.notes += _notes(editor, folder, draft)
    return editor.added(record, path, layout.owner(project, path).name, None)


def _check_new(editor: RecordEditor, folder: AdrFolder, title: str) -> None:
    same, own = re.compile(_NUMBERING + re.escape(title), re.I), set(folder.records)
    for one in editor.workspace.index.texts():
        if one.path in own and same.fullmatch(one.title):
            raise BadInput(f"{one.path} has this title already; choose another")


def _accepted(model: AdrModel) -> tuple[str, str]:
    """The language, and the word for an accepted record as the project writes it."""
    for example in (*model.recent, model.example):
        record = adr_edits.record_in(example.text, example.path)
        for place in status_places(example.text, example.path)[:1]:
            value = example.document.lines[place.line][slice(*place.columns)].strip("*_. ")
            is_word = words.meaning_of(value, words.ACCEPTED) and not _CARRIED_OUT.match(value)
            if is_word and record and record.status == ACTIVE:
                return place.language, value
    language = wording.language_of(model.example.document)
    word = words.written(words.ACCEPTED, language)
    places = status_places(model.example.text, model.example.path)
    line = model.example.document.lines[places[0].line] if places else ""
    is_lower = not places or re.match(r"\W*[a-z]", line[places[0].columns[0] :])
    return language, word if is_lower else wording.capitalized(word)


def _notes(editor: RecordEditor, folder: AdrFolder, draft: Draft) -> list[str]:
    notes, topic = [], draft.topic.strip().rstrip("/")
    if topic and topic != folder.path and topic not in folder.path.split("/"):
        notes.append(f"a decision record has no topic, so it goes in {folder.path}")
    if draft.type != "decision":
        notes.append(f"a decision record has no type, so “{draft.type}” is not written")
    latest = posixpath.basename(layout.record_place(folder.records[-1])) if folder.records else ""
    for name in ("README.md", "index.md", "toc.md", "index.rst", "index.adoc") if latest else ():
        try:
            listing = files.read(
                editor.project.absolute(f"{folder.path}/{name}"), editor.project.boundaries
            )
        except files.Unreadable:
            continue
        if posixpath.splitext(latest)[0].encode() in listing.data:
            notes.append(f"{folder.path}/{name} lists the records; add this one to it")
    return notes
