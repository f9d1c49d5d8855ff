"""Drafting an entry from a reason that was found in a commit, a comment or a note."""

import os
import posixpath
import re
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import COMMENT, HANDOFF, NOTE, RECORD, SUPERSEDED_BY, Detail, Hit
from ...project.edits import Edit
from ...project.project import CONFIG_FILE
from ...sources.commits.subjects import split_scope, without_pull_number
from ...sources.docs.formats import as_markdown
from ...system.errors import BadInput
from ...system.text import printable, shorten
from . import draft_code, lint_check, topic_files
from .adrs.folders import only_adr_folders
from .entry_text import MAX_LINE, MAX_REASON, first_sentence, path_of, reason_of, title_of
from .init import plan_init
from .named_code import checked_code
from .new_entry import can_record, check_source, checked, plan_new, with_entry
from .plan import RecordPlan, read
from .record_draft import Draft

# Such a heading says nothing without its document's title.
_STOCK_HEADING = re.compile(
    r"(?:the )?(?:rationale|reasons?|motivation|background|context|overview|introduction|notes?"
    r"|summary|problem|solution|decision|design|approach|alternatives|trade-?offs|limitations"
    r"|caveats|goals|non-goals|warning)(?: \w+| of the \w+)?|why\??",
    re.I,
)


class SourceDraft(NamedTuple):
    """A draft, and what it was made from."""

    draft: Draft
    origin: Hit
    recorded: Hit | None
    """The entry that has this source already."""
    notes: dict[str, str]
    """What the user should check, by the draft's field."""


def draft_from(workspace: Workspace, name: str) -> SourceDraft:
    """Raises NotFound, or BadInput for a record or a handoff."""
    detail = workspace.entry(name)
    hit = detail.hit
    if hit.kind == RECORD:
        raise BadInput(f"{hit.short_id} is a record already; choose a commit, a comment or a note")
    if hit.kind == HANDOFF:
        fix = f"record what it ruled out with `ktw entry dead-end {hit.short_id}`"
        raise BadInput(f"{hit.short_id} is a handoff; {fix}")
    detail, revert = _reverted(workspace, detail) if hit.commit else (detail, None)
    scope, title = _scope_and_title(workspace, detail)
    paths = draft_code.files_of(workspace.project, detail)
    code = draft_code.named(paths, draft_code.symbols_of(detail))
    topic = draft_code.topic_for(workspace, scope, title, [*paths, *filter(None, [hit.path])])
    prose = (revert or detail).prose
    reason = reason_of(as_markdown(prose, hit.path) if hit.kind == NOTE else prose)
    topic = next(iter(only_adr_folders(workspace)), topic)
    draft = Draft(topic, title, evidence="inferred", source=_source(detail.hit), code=code)
    draft = draft._replace(copied_from=hit.path)
    recorded = _recorded(workspace, draft.source)
    notes = _notes(revert or detail, reason, len(paths), code)
    if revert:
        draft = draft._replace(
            title=title_of(f"Ruled out: {title}"),
            reason=reason
            or f"It was reverted in {revert.hit.short_id}: {title_of(revert.hit.title)}.",
            rejected=f"{title}.\n\n{reason_of(detail.prose)}".strip(),
            source=f"{draft.source}, reverted in {revert.hit.commit}",
        )
    else:
        draft = draft._replace(reason=reason or reason_of(hit.title))
    return SourceDraft(draft, hit, recorded, notes)


def draft_about(workspace: Workspace, place: str) -> Draft:
    """An empty draft that names this code, if it exists, with a topic that suits it."""
    try:
        code = checked_code(workspace, [place] * bool(place))
    except BadInput:
        return Draft()
    paths = [one.removeprefix("./") for one in code[:1]]
    paths = [one for one in paths if os.path.isfile(workspace.project.absolute(one))]
    return Draft(draft_code.topic_for(workspace, "", "", paths) if paths else "", code=code)


def plan_found(workspace: Workspace, found: SourceDraft, draft: Draft) -> RecordPlan:
    """`draft` has the user's changes. A second entry from one source needs its own title."""
    existing = found.recorded
    if existing and draft.title in (found.draft.title, existing.title):
        summary = f"already recorded as {existing.short_id}, “{existing.title}”"
        return RecordPlan(workspace.project.root, summary, entry=existing.id)
    if can_record(workspace) or "/" in draft.topic:
        change = plan_new(workspace, draft, found.draft.code)
    else:
        change = _plan_first(workspace, draft, found.draft.code)
    notes = [
        note
        for field, note in found.notes.items()
        if getattr(draft, field) == getattr(found.draft, field)
    ]
    notes += [f"{existing.short_id}, “{existing.title}”, has the same source"] if existing else []
    return change._replace(notes=[*change.notes, *notes])


def _reverted(workspace: Workspace, commit: Detail) -> tuple[Detail, Detail | None]:
    """A reverted commit and its revert, given either. Any other commit comes back alone."""
    index, own = workspace.index, commit.hit.id
    if commit.hit.successor and commit.hit.successor.id:
        return commit, index.get(commit.hit.successor.id)
    undone = [one.source for one in index.links() if (one.kind, one.target) == (SUPERSEDED_BY, own)]
    return (index.get(undone[0]), commit) if len(undone) == 1 else (commit, None)


def _scope_and_title(workspace: Workspace, detail: Detail) -> tuple[str, str]:
    hit, scope, text = detail.hit, "", detail.hit.title
    if hit.commit:
        scope, text = split_scope(without_pull_number(hit.title))
    elif hit.kind == COMMENT:
        text = first_sentence(detail.prose)
    elif _STOCK_HEADING.fullmatch(title_of(text)):
        document = workspace.index.texts(hit.path)[0].topic_title
        text = text if document in ("", text) else f"{document}: {title_of(text)}"
    return scope, title_of(text) or title_of(hit.title) or f"From {hit.kind} {hit.short_id}"


def _source(hit: Hit) -> str:
    """Its id, which stays valid when lines move, unless that is too long for a field."""
    source = printable(f"{hit.kind} {path_of(hit.id)}")
    if len(source) > MAX_LINE:
        source = printable(f"{hit.kind} {path_of(hit.path)}:{hit.line}")
    return shorten(source, MAX_LINE)


def _recorded(workspace: Workspace, source: str) -> Hit | None:
    index = workspace.index
    # The index keeps fields as JSON, in which only plain characters stand as they are written.
    is_plain = source.isascii() and not {'"', "\\"} & set(source)
    for hit in index.with_fact(source if is_plain else source.partition(" ")[0]):
        written = dict(index.get(hit.id).facts).get("Source", "")
        if written == source or written.startswith((f"{source},", f"{source} ")):
            return hit
    for one in index.texts() if only_adr_folders(workspace) else ():
        if re.search(rf":\*\* {re.escape(source)}(?![^\s,])", one.text):
            return index.get(one.id).hit
    return None


def _notes(source: Detail, reason: str, files: int, code: tuple[str, ...]) -> dict[str, str]:
    notes, kind = {}, f"{source.hit.kind} {source.hit.short_id}"
    if not reason:
        notes["reason"] = (
            f"{kind} has only a title, so that is used as the reason; write a better one"
        )
    elif len(source.prose) > MAX_REASON:
        notes["reason"] = f"the text of {kind} was cut at {MAX_REASON:,} characters"
    if not code:
        notes["code"] = "it names no code that exists, so `ktw why` may not list it"
    elif files > draft_code.MAX_NAMED:
        notes["code"] = f"it names {draft_code.MAX_NAMED} of {files:,} files"
    return notes


def _plan_first(workspace: Workspace, draft: Draft, known_code: tuple[str, ...]) -> RecordPlan:
    """Starts a project and adds its first entry, as one change."""
    if draft.see or draft.supersedes:
        raise BadInput("only a project can have links; start one with `ktw init`")
    start, (draft, notes) = plan_init(workspace), checked(workspace, draft, known_code)
    *steps, config = start.steps
    index = next(one for one in steps if posixpath.basename(one.path) == topic_files.INDEX)
    context, topic = posixpath.dirname(index.path), draft.topic.strip().removesuffix(".md").lower()
    if not topic_files.is_good_name(topic):
        raise topic_files.bad_name(draft.topic)
    file = read(workspace.project, f"{context}/{topic}.md")
    check_source(workspace.project, draft, file.path)
    text, title, entry_id = with_entry(file, draft, lint_check.schema_in(config.after or ""))
    listing = topic_files.listed(index.after or "", f"{topic}.md", title)
    started = {one.path: one for one in steps}
    own = [file.edited(text), Edit(index.path, index.before, listing)]
    # Only the entry's own findings count, so the started project is what it is compared with.
    earlier = {path: one.after for path, one in started.items()}
    compared = [Edit(one.path, earlier.get(one.path, one.before), one.after) for one in own]
    lint_check.check_against(CONFIG_FILE, config.after or "", context, compared)
    every = started | {one.path: one for one in own}
    summary = f"{start.summary}, and add “{title}” to {topic}"
    return RecordPlan(
        start.root, summary, [*every.values(), config], entry_id, [*start.notes, *notes]
    )
