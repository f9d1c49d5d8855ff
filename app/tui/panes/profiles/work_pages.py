"""The reader's pages about work done: what a topic changed, and what all topics have used."""

from rich.console import RenderableType

from ....commands.profile.worktree_replies import change_lines, change_notes
from ....commands.reply import Line
from ....core.features.profiles.checkouts import worktree_of
from ....core.features.profiles.controller import ProfileOverview
from ....core.features.profiles.stored_topic import StoredTopic
from ....core.features.profiles.usage import wording
from ....core.features.profiles.usage.meter import UsageMeter
from ....core.features.profiles.worktrees import changes
from ....core.system.errors import KtwError
from ....core.system.text import counted, printable
from ....widgets.document import paragraph
from ....widgets.styled_text import Span
from ...common.spans import BREAK, span
from ...pages.page import Page, notice, offers, spaced

_MAX_PATCH_LINES = 400
_STYLES = {"id": "accent", "title": "strong"}
_PATCH_STYLES = {"diff ": "strong", "+++": "muted", "---": "muted", "@@": "accent"}
_PATCH_STYLES |= {"+": "good", "-": "bad"}


def changes_page(root: str, topic: StoredTopic, is_running: bool) -> Page:
    title = printable(f"What {topic.name} changed")
    if not topic.workplace:
        return notice(title, "This topic has no work in progress.")
    try:
        found = changes.review_of(root, topic)
    except KtwError as error:
        return notice(title, str(error), style="warn")
    blocks = [_text([_spans(line) for line in change_lines(topic.name, found, 0)])]
    blocks += [paragraph(span(note, "muted")) for note in change_notes(found)]
    if found.changes.files:
        steps = {"next-run": "Step through the hunks, each beside its reasons"}
        if worktree_of(topic) and is_running:
            steps["stop"] = "Stop the agent, so that its work can be merged"
        elif worktree_of(topic):
            steps["finish"] = "Merge the work, and remove the worktree"
        blocks += [offers(steps), _patch(found.changes.patch)]
    return Page(title, spaced(blocks), str(found.changes.lines))


def _spans(line: Line) -> list[Span]:
    pieces = [(line, "")] if isinstance(line, str) else line
    return [span(text, _STYLES.get(style, style)) for text, style in pieces]


def _text(lines: list[list[Span]]) -> RenderableType:
    return paragraph(*[one for line in lines for one in (BREAK, *line)][1:])


def _patch(patch: str) -> RenderableType:
    lines, shown = patch.removesuffix("\n").split("\n"), []
    for line in lines[:_MAX_PATCH_LINES]:
        style = next((s for start, s in _PATCH_STYLES.items() if line.startswith(start)), "")
        shown.append([span(line.removesuffix("\r").expandtabs(4), style)])
    if more := len(lines[_MAX_PATCH_LINES:]):
        shown.append([Span(f"and {counted(more, 'more line')}", "muted")])
    return _text(shown)


def usage_page(meter: UsageMeter, overview: ProfileOverview) -> Page:
    title, charges = "Tokens and cost", meter.charges(overview.statuses)
    if not charges:
        return notice(title, f"So far, {wording.NOTHING_USED}.")
    *groups, totals = wording.tables(charges)
    blocks = [
        _text([[Span("  ".join(heading), "strong")], *([span("  ".join(row))] for row in rows)])
        for heading, *rows in (totals, *groups)
    ]
    notes = [*meter.faults, *(f"{n[0].upper()}{n[1:]}." for n in wording.unpriced(charges))]
    return Page(title, spaced([*blocks, *(paragraph(span(note, "muted")) for note in notes)]))
