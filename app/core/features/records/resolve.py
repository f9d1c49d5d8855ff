"""Planning a change to an existing record: confirming it, a new status, a successor or a link."""

from collections.abc import Sequence
from datetime import date

from ...index.workspace import Workspace
from ...model.entry import ACTIVE, IN_QUESTION, STATUSES, SUPERSEDED, SUPERSEDED_BY, UNKNOWN
from ...system.errors import BadInput
from ...system.masking import Masker
from ...system.text import shorten
from . import adr_edits, entry_text, linking, prose, stale_edits
from .adrs.markup import converted
from .editor import OpenRecord, RecordEditor
from .linking import SUCCESSOR
from .plan import RecordPlan

CONFIRMED, INFERRED = "confirmed", "inferred"


def plan_confirm(workspace: Workspace, name: str, evidence: str = CONFIRMED) -> RecordPlan:
    """Afterwards the record needs no review. A superseded one stays superseded."""
    editor, detail = RecordEditor(workspace), workspace.entry(name)
    may_supersede = prose.WOULD_SUPERSEDE in detail.text
    entry = editor.open(name) if may_supersede else editor.open_alone(detail)
    status = entry.hit.status
    if status not in ("", *STATUSES):
        raise BadInput(
            f"{entry.hit.short_id} is {status!r}; to make it active again, set its status instead"
        )
    status = ACTIVE if status in ("", *IN_QUESTION) else status
    if not entry.is_adr:
        editor.set(entry, {"Status": status, "Evidence": evidence})
    elif status != entry.hit.status:
        _set_adr_status(editor, entry, status)
    stale_edits.still_holds(editor, entry)
    summary = f"confirm “{entry.hit.title}”{_take_effect(editor, entry, status)}"
    return _planned(editor, entry, summary)


def plan_status(workspace: Workspace, name: str, status: str, reason: str = "") -> RecordPlan:
    """`reason` ends the record. For a superseded entry it says why nothing replaces it."""
    editor, masker = RecordEditor(workspace), Masker()
    entry = editor.open(name)
    reason = prose.trimmed(masker.text(reason, "the reason"))
    lines = prose.paragraphs("reason", reason, f"Marked {status} on {date.today()}")[:-1]
    if entry.is_adr:
        _set_adr_status(editor, entry, status)
    elif status != SUPERSEDED:
        editor.set(entry, {"Status": status, SUCCESSOR: None})
    elif reason and not (entry.hit.successor and entry.hit.successor.id):
        brief = shorten(" ".join(reason.partition("\n\n")[0].split()), entry_text.MAX_LINE)
        editor.set(entry, {"Status": status, SUCCESSOR: f"none — {brief}"})
        lines = [] if brief == reason else lines
    elif entry.hit.successor:
        editor.set(entry, {"Status": status})
    else:
        raise BadInput("say why nothing replaces it (--reason), or use `ktw entry supersede`")
    summary = f"mark “{entry.hit.title}” {status}{_take_effect(editor, entry, status)}"
    editor.append(entry, converted(lines, entry.hit.path))
    editor.notes += [*_if_unknown(entry), *masker.notes()]
    return _planned(editor, entry, summary)


def plan_supersede(workspace: Workspace, name: str, by: str) -> RecordPlan:
    editor = RecordEditor(workspace)
    old, new = editor.open(name), editor.open(by)
    linking.supersede(editor, old, new)
    editor.notes += _if_unknown(old)
    return _planned(editor, old, f"supersede “{old.hit.title}” by “{new.hit.title}”")


def plan_link(workspace: Workspace, name: str, see: Sequence[str]) -> RecordPlan:
    if len(see) > linking.MAX_LINKS:
        raise BadInput(f"give at most {linking.MAX_LINKS} links")
    editor = RecordEditor(workspace)
    entry, others = editor.open(name), [editor.open(one) for one in see]
    for other in others:
        linking.see(editor, entry, other)
    return _planned(editor, entry, f"link “{entry.hit.title}” to {_listed(others)}")


def _listed(entries: Sequence[OpenRecord]) -> str:
    return ", ".join(dict.fromkeys(f"“{one.hit.title}”" for one in entries))


def _take_effect(editor: RecordEditor, entry: OpenRecord, status: str) -> str:
    """A record that becomes active supersedes what it proposed to. Returns the summary's end."""
    titles = linking.apply_proposed(editor, entry) if status == ACTIVE else []
    return "".join(f", and supersede “{title}”" for title in titles)


def _set_adr_status(editor: RecordEditor, entry: OpenRecord, status: str) -> None:
    path, successor = entry.hit.path, entry.hit.successor
    if status == ACTIVE and successor and successor.id:
        other = editor.open(successor.id)
        if other.hit.status in (ACTIVE, SUPERSEDED) and any(
            link.backwards and link.target in (path, entry.record.alias)
            for link in other.record.references
            if link.kind == SUPERSEDED_BY
        ):
            raise BadInput(f"{other.hit.path} says that it supersedes this one; edit that first")
    editor.texts[path] = adr_edits.with_status(editor.project, editor.text(path), path, status)


def _if_unknown(entry: OpenRecord) -> list[str]:
    note = "its evidence is unknown, so it needs review until it is confirmed"
    return [note] * (entry.hit.evidence == UNKNOWN)


def _planned(editor: RecordEditor, entry: OpenRecord, summary: str) -> RecordPlan:
    hit = entry.hit
    given = "" if entry.is_adr or entry.record.uuid else editor.now(entry).uuid
    plan = editor.plan(summary, given or hit.id)
    if plan.edits:
        return plan
    return RecordPlan(plan.root, f"“{hit.title}” already says that", entry=hit.id)
