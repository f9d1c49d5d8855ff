"""Editing a stale record: writing the new names into it, or saying that it still holds."""

import re
from datetime import date

from ...index.workspace import Workspace
from ...model.entry import CONTRADICTED, StaleReason
from ...system.errors import BadInput, NotFound
from ...system.line_edits import lines_of, spliced
from ..stale.claims import VERDICT, confirmation
from ..why.lookup.mentions import is_plain_word
from ..why.reasons import SYMBOL
from .editor import OpenRecord, RecordEditor
from .plan import RecordPlan


def plan_fix(workspace: Workspace, name: str) -> RecordPlan:
    editor = RecordEditor(workspace)
    entry = editor.open(name)
    hit = entry.hit
    if not (renames := [one for one in hit.stale if one.renamed_to]):
        advice = "; edit it, confirm it, or change its status" * bool(hit.stale)
        raise NotFound(f"this record names nothing that was renamed{advice}")
    before = editor.text(hit.path)
    # The longer name first, since `src/cart.py` ends in `cart.py`.
    for one in sorted(renames, key=lambda one: -len(one.name)):
        _replace(editor, entry, _pattern(one), one.renamed_to.replace("\\", r"\\"))
    if editor.text(hit.path) == before:
        raise BadInput(f"{hit.path}:{hit.line} spells {renames[0].name} in another way; edit it")
    editor.notes += [f"it stays stale: {one.text}" for one in hit.stale if not one.renamed_to]
    if (now := editor.now(entry)).title != entry.record.title and not entry.is_adr:
        editor.notes.append("its title changes, and with it the anchor that links may use")
    changes = ", ".join(f"{one.name} to {one.renamed_to}" for one in renames)
    is_by_title = "#" in hit.id and now.anchor
    return editor.plan(
        f"change {changes} in “{hit.title}”", f"{hit.path}#{now.anchor}" if is_by_title else hit.id
    )


def still_holds(editor: RecordEditor, entry: OpenRecord) -> None:
    """Writes down what was confirmed, so that only something new makes the record stale again."""
    reasons, today = entry.hit.stale, date.today().isoformat()
    if any(one.kind == CONTRADICTED for one in reasons):
        verdict = rf"\1corroborated — confirmed on {today}; before that, {CONTRADICTED}"
        _replace(editor, entry, VERDICT, verdict)
    if sentence := confirmation(reasons, today):
        editor.append(entry, [sentence])


def _pattern(reason: StaleReason) -> re.Pattern[str]:
    """The whole name, and not a part of a longer name or path."""
    name = re.escape(reason.name)
    if reason.kind == SYMBOL and is_plain_word(reason.name):  # In prose it is just a word.
        return re.compile(rf"(?<![\w$/-]){name}(?=[`(]|(?:\.|::)\w)|(?<=`){name}(?![\w$/-])")
    if reason.kind == SYMBOL:
        return re.compile(rf"(?<![\w$/-]){name}(?![\w$/]|-\w)")
    return re.compile(rf"(?<![\w./-]){name}(?![\w/-]|\.\w)")


def _replace(editor: RecordEditor, entry: OpenRecord, old: re.Pattern[str], new: str) -> None:
    path, record = entry.hit.path, editor.now(entry)
    lines = lines_of(editor.text(path))
    for at in range(len(lines)) if entry.is_adr else range(record.line - 1, record.end_line):
        if at < len(lines) and (line := old.sub(new, lines[at])) != lines[at]:
            editor.texts[path] = spliced(editor.text(path), at, at + 1, [line])
