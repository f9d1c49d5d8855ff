"""The Search pane's list for a file, a symbol or a change."""

from ....core.code.changes import why_diff
from ....core.code.lines import links
from ....core.code.reasons import Reason, Reasons
from ....core.code.targets import SharedName
from ....core.code.why import why
from ....core.errors import KtwError
from ....core.index.excerpt import Marks
from ....core.text import counted
from ....core.workspace import Workspace
from ....widgets.ink import Line, Span
from ....widgets.row_list import Row
from ...pages import MAX_LISTED
from ...places import target
from ...spans import BLANK, SPACE, message, span
from .code_queries import DIFF, WHY
from .rows import REASONS, Listing, hit_row

_MAX_GROUNDS = 2
_NOTICE = (
    "The reasons for code are the records that are linked to it, the comments over it, the "
    "commits that wrote it, and the documents that name it.",
    'To search for the words instead, put them in "quotes".',
)


def reason_listing(workspace: Workspace, query: str) -> Listing:
    asked = query.strip().removeprefix(WHY).strip()
    word, _, rev = asked.partition(" ")
    try:
        if word == DIFF:
            reasons = why_diff(workspace, rev.strip() or None, every=True)
        else:
            reasons = why(workspace, asked)
    except SharedName as shared:
        return _choice(query, shared, asked.removeprefix(shared.name))
    except KtwError as error:
        rows = [BLANK, message(str(error), "warn")]
        return Listing(query, rows, "No reasons", notice=_NOTICE, stage=REASONS)
    subject = "these changes" if word == DIFF else "this code"
    title = f"{counted(reasons.total, 'reason')} for {subject}"
    return Listing(query, _rows(reasons, subject), title, notice=_NOTICE, stage=REASONS)


def _choice(query: str, shared: SharedName, place: str) -> Listing:
    offers = [*(WHY + path + place for path in shared.paths[:MAX_LISTED]), f'"{shared.name}"']
    rows = [
        Row([Line([SPACE, span(offer.removeprefix(WHY), "link")])], target("query", offer))
        for offer in offers
    ]
    title = f"{len(shared.paths):,} files have this name"
    return Listing(query, rows, title, notice=_NOTICE, stage=REASONS)


def _rows(reasons: Reasons, subject: str) -> list[Row]:
    none = [BLANK, message(f"No entry is tied to {subject}.", "strong")]
    hints = [row for hint in reasons.hints for row in (BLANK, message(hint))]
    return [*([reason_row(reason, reasons) for reason in reasons.found] or none), *hints]


def reason_row(reason: Reason, reasons: Reasons) -> Row:
    row = hit_row(reason.hit, Marks())
    texts = links(reason, reasons, most=_MAX_GROUNDS)
    return row._replace(
        lines=[*row.lines, *(Line([Span("  ← ", "accent"), span(t)]) for t in texts)]
    )
