"""The reader's page for a block of lines: its reasons, best first."""

import re

from rich.console import Group, RenderableType

from ....core.features.search.hit_lines import origin, remarks
from ....core.features.why.annotation import reasons_for
from ....core.features.why.code import Code
from ....core.features.why.link_text import describe_links
from ....core.features.why.reasons import Reason, Reasons
from ....core.index.excerpt import Highlights
from ....core.index.workspace import Workspace
from ....core.model.entry import COMMENT, COMMIT, NOTE, RECORD
from ....core.sources.docs.formats import as_markdown
from ....core.system.text import counted, shorten
from ....widgets.document import paragraph
from ...common import keys
from ...common.spans import BREAK, DOT, entry_link, span
from ...pages.page import MAX_PROSE, Page, prose, spaced
from ...pages.source_pages import plain_prose

_MAX_SHOWN = 10
_MAX_IN_FULL = 3
_MAX_PROSE = 1_200


def block_page(workspace: Workspace, code: Code, first: int, last: int, best: str) -> Page:
    """`best` is the id of the reason beside the lines, which is read first."""
    reasons = reasons_for(workspace, code._replace(lines=[(first, last)]))
    found = sorted(reasons.found, key=lambda reason: reason.hit.id != best)[:_MAX_SHOWN]
    blocks = [
        _block(reason, reasons, workspace.entry(reason.hit.id).prose if at < _MAX_IN_FULL else "")
        for at, reason in enumerate(found)
    ]
    hints = [paragraph(span(hint, "muted")) for hint in reasons.hints]
    offer = f"Press {keys.key('new')} to record one."
    nothing = [paragraph(span(f"No reason is known for these lines. {offer}"))]
    title = f"Line {first}" if first == last else f"Lines {first}-{last}"
    return Page(title, spaced([*(blocks or nothing), *hints]), counted(reasons.total, "reason"))


def _block(reason: Reason, reasons: Reasons, text: str) -> RenderableType:
    hit = reason.hit
    linked = span(f"← {'; '.join(describe_links(reason, reasons))}", "good")
    spans = [*entry_link(hit), BREAK, linked, DOT, span(origin(hit, hit.path), "muted")]
    spans += [BREAK, span(remark, "warn")] if (remark := remarks(hit).strip()) else []
    text = re.sub(r"\n{3,}", "\n\n", shorten(text, _MAX_PROSE))
    if not text or hit.kind in (COMMENT, COMMIT):
        return Group(paragraph(*spans), *plain_prose(text or hit.gist, Highlights()))
    text = as_markdown(text, hit.path) if hit.kind in (NOTE, RECORD) else text
    return Group(paragraph(*spans), *prose(text, Highlights(), MAX_PROSE, {}))
