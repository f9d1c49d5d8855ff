"""The Search pane's list for a file, a symbol or a change."""

import os

from ....core.features.review.findings import Change
from ....core.features.review.review import review_change
from ....core.features.why.code import split_place
from ....core.features.why.link_text import describe_links
from ....core.features.why.reasons import Reason, Reasons
from ....core.features.why.targets import SharedName
from ....core.features.why.why import why
from ....core.index.excerpt import Highlights
from ....core.index.workspace import Workspace
from ....core.system.errors import KtwError
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common import keys
from ...common.places import file_link, target
from ...common.spans import BLANK, SPACE, message, span
from ...pages.page import MAX_LISTED
from .code_queries import DIFF, WHY, exists
from .rows import REASONS, SearchListing, hit_row

_MAX_GROUNDS = 2
_MAX_VIEWS = 5
_NOTICE = (
    "The reasons for code are the records that are linked to it, the comments over it, the "
    "commits that wrote it, and the documents that name it.",
    'To search for the words instead, put them in "quotes".',
)


def reason_listing(workspace: Workspace, query: str) -> SearchListing:
    asked = query.strip().removeprefix(WHY).strip()
    word, _, rev = asked.partition(" ")
    try:
        if word == DIFF:
            reasons = _of_change(workspace, rev.strip())
        else:
            reasons = why(workspace, *_targets(workspace, asked))
    except SharedName as shared:
        return _choice(query, shared, asked.removeprefix(shared.name))
    except KtwError as error:
        rows = [BLANK, message(str(error), "warn")]
        return SearchListing(query, rows, "No reasons", notice=_NOTICE, stage=REASONS)
    subject = "these changes" if word == DIFF else "this code"
    title = f"{counted(reasons.total, 'reason')} for {subject}"
    views = [
        _view_row(path, line)
        for path, line in reasons.places[:_MAX_VIEWS]
        if not os.path.isdir(workspace.project.absolute(path))
    ]
    rows = _rows(reasons, subject)
    first = rows[0].key if views else ""
    return SearchListing(
        query, [*views, *rows], title, notice=_NOTICE, stage=REASONS, first_row=first
    )


def _of_change(workspace: Workspace, rev: str) -> Reasons:
    """Only entries that the index has can be read here. The Review view has the others."""
    review = review_change(workspace, Change(rev or None)).with_others()
    known = workspace.index.hits(one.hit.id for one in review.linked)
    found = [Reason(one.hit, one.links) for one in review.linked if one.hit.id in known]
    return Reasons(found, review.hints)


def _targets(workspace: Workspace, asked: str) -> list[str]:
    """Split at spaces, unless the whole text is the path of a file."""
    return [asked] if exists(workspace, split_place(asked)[0]) else asked.split() or [asked]


def _view_row(path: str, line: int) -> Row:
    name = span(f"{path}:{line}" if line else path, "link")._replace(keeps_end=True)
    key = [Span(keys.key("file"), "strong accent")]
    return Row(
        [Line([Span(f"{glyphs.FILE.text} View ", "accent"), name], key)], file_link(path, line)
    )


def _choice(query: str, shared: SharedName, place: str) -> SearchListing:
    offers = [*(WHY + path + place for path in shared.paths[:MAX_LISTED]), f'"{shared.name}"']
    rows = [
        Row([Line([SPACE, span(offer.removeprefix(WHY), "link")])], target("query", offer))
        for offer in offers
    ]
    title = f"{len(shared.paths):,} files have this name"
    return SearchListing(query, rows, title, notice=_NOTICE, stage=REASONS)


def _rows(reasons: Reasons, subject: str) -> list[Row]:
    none = [BLANK, message(f"No entry is linked to {subject}.", "strong")]
    none += [message(f"Press {keys.key('new')} to record the reason.")]
    hints = [row for hint in reasons.hints for row in (BLANK, message(hint))]
    return [*([_row(reason, reasons) for reason in reasons.found] or none), *hints]


def _row(reason: Reason, reasons: Reasons) -> Row:
    row = hit_row(reason.hit, Highlights())
    texts = describe_links(reason, reasons, most=_MAX_GROUNDS)
    return row._replace(
        lines=[*row.lines, *(Line([Span("  ← ", "accent"), span(t)]) for t in texts)]
    )
