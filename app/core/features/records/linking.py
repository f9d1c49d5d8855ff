"""Writing the links between records: see, superseded by, and a supersession that is proposed."""

import posixpath
import re
from collections.abc import Callable
from datetime import date
from urllib.parse import quote

from ...index.workspace import Workspace
from ...model.entry import SEE, SUPERSEDED, Hit
from ...project import layout
from ...project.linter import unique_anchors
from ...project.project import MARKDOWN_SUFFIXES, Project
from ...system.errors import BadInput, NotFound
from ...system.git.gitignored import check_copy
from ...system.line_edits import lines_of, spliced
from . import adr_edits, prose
from .adrs import references
from .editor import OpenRecord, RecordEditor
from .plan import member_named

SUCCESSOR = "Superseded by"
MAX_LINKS = 50

_PROPOSED = re.compile(rf"\*\*{prose.WOULD_SUPERSEDE}:\*\* .* — `([^`]+)`\s*")


def see(editor: RecordEditor, entry: OpenRecord, other: OpenRecord) -> None:
    """A See field can only join two entries, so a link to an ADR is a paragraph."""
    if entry.hit.id == other.hit.id:
        raise BadInput("a record cannot link to itself; name another")
    _check_public(editor, other, entry, "leave that link out")
    if entry.is_adr:
        list_in_adr(editor, entry, other)
        return
    if other.is_adr:
        editor.append(entry, [f"**Related:** {_link_to(other, entry)}"])
        return
    target, anchor = editor.id_of(other), other.record.anchor
    known = {one.target for one in editor.now(entry).references if one.kind == SEE}
    if known.isdisjoint([target, f"{other.hit.path}#{anchor}"]):
        # The linter knows no anchor for a repeated title, or for one without a letter.
        is_plain = [anchor] == unique_anchors([other.record.title]) != ["untitled"]
        local = posixpath.basename(other.hit.path) + f"#{anchor}" * is_plain
        place = _canonical(editor.project, entry.hit, other.hit) or local
        editor.set(entry, {"See": f"{place} — {target} — as of {date.today()}"})


def list_in_adr(
    editor: RecordEditor, adr: OpenRecord, other: OpenRecord, *, supersedes: bool = False
) -> None:
    root, path, before = editor.project.root, adr.hit.path, editor.now(adr)
    if not supersedes and other.is_adr and other.hit.path in (r.target for r in before.references):
        return
    text = references.with_link(root, editor.text(path), path, other.hit, supersedes=supersedes)
    after = adr_edits.record_in(text, path)
    if not after or after.status != before.status:
        raise BadInput(f"in {path}, the link would be read as part of its status; add it by hand")
    editor.texts[path] = text


def supersede(editor: RecordEditor, old: OpenRecord, new: OpenRecord) -> None:
    _check_successor(editor.workspace, old.hit, new.hit, is_to_adr=new.is_adr and not old.is_adr)
    if old.hit.successor and old.hit.successor.id == new.hit.id and old.record.status == SUPERSEDED:
        return
    if old.is_adr:
        _check_public(editor, new, old, "mark the record superseded without naming its successor")
        project, path = editor.project, old.hit.path
        editor.texts[path] = adr_edits.with_status(
            project, editor.text(path), path, SUPERSEDED, new.hit
        )
        return
    link = editor.id_of(new)
    if canonical := _canonical(editor.project, old.hit, new.hit):
        link = f"{canonical} — {link} — as of {date.today()}"
    editor.set(old, {"Status": SUPERSEDED, SUCCESSOR: link})


def propose_superseding(editor: RecordEditor, old: OpenRecord, new: OpenRecord) -> None:
    """Only the new record says so, and the old one holds until `apply_proposed`."""
    _check_successor(editor.workspace, old.hit, new.hit, is_to_adr=new.is_adr and not old.is_adr)
    _check_public(editor, old, new, "leave that link out")
    line = f"**{prose.WOULD_SUPERSEDE}:** {_link_to(old, new)} — `{old.hit.id}`"
    editor.append(new, [line])
    editor.notes.append(f"“{old.hit.title}” is superseded only when this record is confirmed")


def apply_proposed(editor: RecordEditor, entry: OpenRecord) -> list[str]:
    """Supersedes what the record proposed to, and returns those titles."""
    titles, path = [], entry.hit.path
    outside_code = (block.lines[0] for block in prose.blocks(entry.record.text))
    for proposed in filter(None, map(_PROPOSED.fullmatch, outside_code)):
        lines = lines_of(editor.text(path))
        if proposed[0] not in lines[(start := editor.now(entry).line - 1) :]:
            continue
        at = lines.index(proposed[0], start)
        editor.texts[path] = spliced(editor.text(path), at - (not lines[at - 1]), at + 1, [])
        try:
            old = editor.open(proposed[1])
        except NotFound:
            editor.notes.append(f"it was to supersede {proposed[1]}, which is no longer there")
            continue
        if old.hit.status == SUPERSEDED:
            editor.notes.append(f"“{old.hit.title}” is superseded already, and stays as it is")
        else:
            supersede(editor, old, entry)
            titles.append(old.hit.title)
    return titles


def may_supersede(workspace: Workspace, old: Hit) -> Callable[[Hit], bool]:
    """A test of whether a record would be accepted as the successor of `old`."""
    adrs = {one.path for one in workspace.index.files(layout.ADR, layout.MAYBE_ADR)}

    def accepts(new: Hit) -> bool:
        is_entry = old.path not in adrs
        try:
            _check_successor(workspace, old, new, is_to_adr=is_entry and new.path in adrs)
            if is_entry:
                _canonical(workspace.project, old, new)
        except BadInput:
            return False
        return True

    return accepts


def _check_successor(workspace: Workspace, old: Hit, new: Hit, *, is_to_adr: bool) -> None:
    if old.id == new.id:
        raise BadInput("an entry cannot supersede itself; name another")
    if is_to_adr:
        raise BadInput(
            "a Keep the Why entry can only name another as its successor; "
            "mark it superseded, with the decision record as the reason"
        )
    seen, hit = {new.id}, new
    while hit.successor and hit.successor.id not in ("", *seen):
        if hit.successor.id == old.id:
            raise BadInput(
                f"“{new.title}” is itself superseded by this entry; make it active first"
            )
        seen.add(hit.successor.id)
        hit = workspace.entry(hit.successor.id).hit


def _check_public(editor: RecordEditor, named: OpenRecord, into: OpenRecord, fix: str) -> None:
    if not layout.is_cloned(editor.project, named.hit.path):
        check_copy(editor.project.root, named.hit.path, into.hit.path, fix)


def _canonical(project: Project, source: Hit, target: Hit) -> str:
    """The URL by which a link names the target's sub-project. Empty within one."""
    member = member_named(project, target.member)
    if member is member_named(project, source.member):
        return ""
    if not member.canonical:
        raise BadInput(
            f"a link to another sub-project needs its URL; add `- canonical: https://…` to the "
            f"config of {member.name}"
        )
    return member.canonical


def _link_to(target: OpenRecord, source: OpenRecord) -> str:
    path = posixpath.relpath(f"/{target.hit.path}", f"/{posixpath.dirname(source.hit.path)}")
    address = quote(path) + ("" if target.is_adr else f"#{target.record.anchor}")
    title = re.sub(r"[\[\]<]", r"\\\g<0>", target.hit.title)
    is_markdown = source.hit.path.lower().endswith(MARKDOWN_SUFFIXES)
    return f"[{title}]({address})" if is_markdown else f"{target.hit.title} ({address})"
