"""Planning a change to an existing record: confirming it, a new status, or superseding it."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import (
    ACTIVE,
    IN_QUESTION,
    STATUSES,
    SUPERSEDED,
    SUPERSEDED_BY,
    UNKNOWN,
    Detail,
    Hit,
    Record,
)
from ...project import layout
from ...project.edits import Edit, Stale
from ...project.project import Project
from ...project.project_file import ProjectFile
from ...sources.ktw.reading import parse_topic
from ...system.errors import BadInput
from ...system.git.gitignored import check_copy
from ...system.line_edits import as_read
from ...system.masking import Masker
from . import adr_edits, entry_text, lint_check
from .fields import with_field
from .plan import RecordPlan, member_named, read

CONFIRMED, INFERRED = "confirmed", "inferred"
_SUCCESSOR = "Superseded by"
_ADRS = (layout.ADR, layout.MAYBE_ADR)


class _Entry(NamedTuple):
    hit: Hit
    file: ProjectFile
    text: str
    record: Record
    is_adr: bool


def is_adr(detail: Detail) -> bool:
    return detail.reader in _ADRS


def statuses_for(detail: Detail) -> Sequence[str]:
    if detail.reader not in (layout.TOPIC, layout.MAYBE_TOPIC, *_ADRS):
        kind = f"a {detail.hit.kind}"
        raise BadInput(f"{detail.hit.short_id} is {kind}; only a record has a status")
    return tuple(adr_edits.WORDS) if is_adr(detail) else STATUSES


def plan_confirm(workspace: Workspace, name: str, evidence: str = CONFIRMED) -> RecordPlan:
    """Afterwards the record needs no review. A superseded one stays superseded."""
    entry = _open(workspace, name)
    status = entry.hit.status
    if status not in ("", *STATUSES):
        raise BadInput(
            f"{entry.hit.short_id} is {status!r}; to make it active again, set its status instead"
        )
    status = ACTIVE if status in ("", *IN_QUESTION) else status
    summary = f"confirm “{entry.hit.title}”"
    if entry.is_adr:
        is_unchanged = status == entry.hit.status
        text = entry.text if is_unchanged else _adr_text(workspace, entry, status)
        return _change(workspace.project, entry, summary, text)
    text = _with_fields(entry, {"Status": status, "Evidence": evidence})
    return _change(workspace.project, entry, summary, text)._replace(notes=())


def plan_status(workspace: Workspace, name: str, status: str, reason: str = "") -> RecordPlan:
    """`reason` says why nothing replaces a superseded entry."""
    entry = _open(workspace, name)
    if reason and (status != SUPERSEDED or entry.is_adr):
        raise BadInput("a reason is kept only for a superseded Keep the Why entry; leave it out")
    summary = f"mark “{entry.hit.title}” {status}"
    if entry.is_adr:
        return _change(workspace.project, entry, summary, _adr_text(workspace, entry, status))
    fields: dict[str, str | None] = {"Status": status}
    masker = Masker()
    if reason := masker.text(reason, "the reason"):
        fields[_SUCCESSOR] = f"none — {entry_text.one_line('reason', reason)}"
    elif status != SUPERSEDED:
        fields[_SUCCESSOR] = None
    elif not entry.hit.successor:
        raise BadInput("say why nothing replaces it (--reason), or use `ktw entry supersede`")
    change = _change(workspace.project, entry, summary, _with_fields(entry, fields))
    return change._replace(notes=[*change.notes, *masker.notes()])


def plan_supersede(workspace: Workspace, name: str, by: str) -> RecordPlan:
    project, old, new = workspace.project, _open(workspace, name), _open(workspace, by)
    _check_no_cycle(workspace, old.hit, new.hit)
    summary = f"supersede “{old.hit.title}” by “{new.hit.title}”"
    other = new.file.edited(new.text)
    if old.hit.successor and old.hit.successor.id == new.hit.id and old.record.status == SUPERSEDED:
        return _change(project, old, summary, old.text)
    if old.is_adr:
        fix = "mark the record superseded without naming its successor"
        check_copy(project.root, new.hit.path, old.hit.path, fix)
        text = adr_edits.with_status(old.text, old.hit.path, SUPERSEDED, new.hit)
        return _change(project, old, summary, text, other)
    if new.is_adr:
        raise BadInput(
            "a Keep the Why entry can only name another as its successor; "
            "mark it superseded, with the decision record as the reason"
        )
    if new.record.uuid not in ("", new.hit.id):
        raise BadInput(f"{new.hit.path}:{new.hit.line}: its Id is used twice; give it a new one")
    successor = new.record.uuid or str(uuid.uuid4())
    link = _link(project, old.hit, new.hit, successor)
    changes = [(old, {"Status": SUPERSEDED, _SUCCESSOR: link})]
    changes += [] if new.record.uuid else [(new, {"Id": successor})]
    texts = {new.file.path: new.text, old.file.path: old.text}
    # From the end of the file, so that the other entry's heading is still on its line.
    for entry, fields in sorted(changes, key=lambda change: -change[0].hit.line):
        texts[entry.file.path] = _with_fields(entry._replace(text=texts[entry.file.path]), fields)
    return _change(
        project, old, summary, texts[old.file.path], new.file.edited(texts[new.file.path])
    )


def _open(workspace: Workspace, name: str) -> _Entry:
    detail = workspace.entry(name)
    statuses_for(detail)
    hit, file = detail.hit, read(workspace.project, detail.hit.path)
    text = file.text or ""
    if is_adr(detail):
        record = adr_edits.record_in(text, hit.path)
    else:
        records = parse_topic(as_read(text), hit.path).records
        record = next((one for one in records if one.line == hit.line), None)
    if record is None or record.text != detail.text:
        raise Stale(f"{hit.path} changed after it was read, so nothing was written; try again")
    return _Entry(hit, file, text, record, is_adr(detail))


def _with_fields(entry: _Entry, fields: Mapping[str, str | None]) -> str:
    text = entry.text
    for name, value in fields.items():
        text = with_field(text, entry.hit.path, entry.hit.line, name, value)
    return text


def _adr_text(workspace: Workspace, entry: _Entry, status: str) -> str:
    successor = entry.hit.successor
    if status == ACTIVE and successor and successor.id:
        other = _open(workspace, successor.id)
        if other.hit.status in (ACTIVE, SUPERSEDED) and any(
            link.backwards and link.target in (entry.hit.path, entry.record.alias)
            for link in other.record.references
            if link.kind == SUPERSEDED_BY
        ):
            raise BadInput(f"{other.hit.path} says that it supersedes this one; edit that first")
    return adr_edits.with_status(entry.text, entry.hit.path, status)


def _check_no_cycle(workspace: Workspace, old: Hit, new: Hit) -> None:
    if old.id == new.id:
        raise BadInput("an entry cannot supersede itself; name another")
    seen, hit = {new.id}, new
    while hit.successor and hit.successor.id not in ("", *seen):
        if hit.successor.id == old.id:
            raise BadInput(
                f"“{new.title}” is itself superseded by this entry; make it active first"
            )
        seen.add(hit.successor.id)
        hit = workspace.entry(hit.successor.id).hit


def _link(project: Project, old: Hit, new: Hit, successor: str) -> str:
    if old.member == new.member:
        return successor
    if not (canonical := member_named(project, new.member).canonical):
        raise BadInput(
            f"a link to another sub-project needs its URL; add `- canonical: https://…` to the "
            f"config of {new.member}"
        )
    return f"{canonical} — {successor} — as of {date.today()}"


def _change(project: Project, entry: _Entry, summary: str, text: str, *others: Edit) -> RecordPlan:
    hit, edit = entry.hit, entry.file.edited(text)
    if text == entry.text:
        return RecordPlan(project.root, f"“{hit.title}” already says that", entry=hit.id)
    steps = [*(other for other in others if other.path != edit.path), edit]
    if not entry.is_adr:
        lint_check.check_no_worse(project, member_named(project, hit.member), steps)
    notes = ["its evidence is unknown, so it needs review until it is confirmed"]
    return RecordPlan(
        project.root, summary, steps, hit.id, notes if hit.evidence == UNKNOWN else ()
    )
