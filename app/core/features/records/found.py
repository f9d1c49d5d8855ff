"""Drafting an entry from a reason that was found in a commit, a comment or a note."""

import re
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import COMMENT, HANDOFF, NOTE, RECORD, SUPERSEDED_BY, Detail, Hit
from ...sources.commits.subjects import split_scope, without_pull_number
from ...sources.docs.formats import as_markdown
from ...system.errors import BadInput
from ...system.text import printable, shorten
from . import found_code, wording
from .change import RecordPlan
from .found_text import MAX_REASON, first_sentence, path_of, reason_of, title_of
from .new_entry import Draft, plan_new

# Such a heading says nothing without its document's title.
_STOCK_HEADING = re.compile(
    r"(?:the )?(?:rationale|reasons?|motivation|background|context|overview|introduction|notes?"
    r"|summary|problem|solution|decision|design|approach|alternatives|trade-?offs|limitations"
    r"|caveats|goals|non-goals|warning)(?: \w+| of the \w+)?|why\??",
    re.I,
)


class FoundReason(NamedTuple):
    """A draft, and what it was made from."""

    draft: Draft
    origin: Hit
    recorded: Hit | None
    """The entry that has this source already."""
    notes: dict[str, str]
    """What the user should check, by the draft's field."""


def draft_from(workspace: Workspace, name: str) -> FoundReason:
    """Raises NotFound, or BadInput for a record or a handoff."""
    detail = workspace.entry(name)
    hit = detail.hit
    if hit.kind == RECORD:
        raise BadInput(f"{hit.short_id} is a record already; choose a commit, a comment or a note")
    if hit.kind == HANDOFF:
        cure = f"record what it ruled out with `ktw entry dead-end {hit.short_id}`"
        raise BadInput(f"{hit.short_id} is a handoff; {cure}")
    detail, revert = _reverted(workspace, detail) if hit.commit else (detail, None)
    scope, title = _scope_and_title(workspace, detail)
    paths = found_code.files_of(workspace.project, detail)
    code = found_code.named(paths, found_code.symbols_of(detail))
    topic = found_code.topic_for(workspace, scope, title, [*paths, *filter(None, [hit.path])])
    prose = (revert or detail).prose
    reason = reason_of(as_markdown(prose, hit.path) if hit.kind == NOTE else prose)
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
    return FoundReason(draft, hit, recorded, notes)


def plan_found(workspace: Workspace, found: FoundReason, draft: Draft) -> RecordPlan:
    """`draft` is the found one as the user changed it. A second entry needs a title of its own."""
    twin = found.recorded
    if twin and draft.title in (found.draft.title, twin.title):
        summary = f"already recorded as {twin.short_id}, “{twin.title}”"
        return RecordPlan(workspace.project.root, summary, entry=twin.id)
    if workspace.project.members[0].configured or "/" in draft.topic:
        change = plan_new(workspace, draft)
    else:
        from .first_entry import plan_first

        change = plan_first(workspace, draft)
    notes = [
        note
        for field, note in found.notes.items()
        if getattr(draft, field) == getattr(found.draft, field)
    ]
    notes += [f"{twin.short_id}, “{twin.title}”, has the same source"] if twin else []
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
    """Its id, which outlasts line numbers, unless that is too long for a field."""
    source = printable(f"{hit.kind} {path_of(hit.id)}")
    if len(source) > wording.MAX_LINE:
        source = printable(f"{hit.kind} {path_of(hit.path)}:{hit.line}")
    return shorten(source, wording.MAX_LINE)


def _recorded(workspace: Workspace, source: str) -> Hit | None:
    index = workspace.index
    # The index keeps fields as JSON, in which only plain characters stand as they are written.
    is_plain = source.isascii() and not {'"', "\\"} & set(source)
    for hit in index.with_fact(source if is_plain else source.partition(" ")[0]):
        written = dict(index.get(hit.id).facts).get("Source", "")
        if written == source or written.startswith((f"{source},", f"{source} ")):
            return hit
    return None


def _notes(told: Detail, reason: str, files: int, code: str) -> dict[str, str]:
    notes, kind = {}, f"{told.hit.kind} {told.hit.short_id}"
    if not reason:
        notes["reason"] = f"{kind} has only a title, which stands in for the reason; say why"
    elif len(told.prose) > MAX_REASON:
        notes["reason"] = f"the text of {kind} was cut at {MAX_REASON:,} characters"
    if not code:
        notes["code"] = "it names no code that exists, so `ktw why` may not list it"
    elif files > found_code.MAX_NAMED:
        notes["code"] = f"it names {found_code.MAX_NAMED} of {files:,} files"
    return notes
