"""The reader's pages for the home screen's rows: a source, a queue, or the skipped files."""

from collections.abc import Sequence

from ....core.index.workspace import Workspace
from ....core.model.entry import COMMENT, COMMIT, HANDOFF, NOTE, RECORD
from ....core.system.text import counted
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import split_target
from ...common.spans import entry_link, span
from ...monitors.waiting import Queue
from ...pages.page import MAX_LISTED, Page, Pair, and_more, notice, spaced
from ...specs.table import PANES
from .home import LEFT_OUT, SOURCE, HomeExtras
from .spec import SPEC

_EXAMPLES = 12
_SOURCES = {
    RECORD: "Decisions that someone wrote down on purpose: ADRs and Keep the Why entries. Only "
    "records have a status, which says whether they still apply.",
    HANDOFF: "What an agent's session left for the next one: what it did, and what it ruled out.",
    NOTE: "Sections of the Markdown, reStructuredText and AsciiDoc documents. They are often "
    "right, but nothing says whether they are current.",
    COMMENT: "Code comments and docstrings. Each is shown with the code that it describes.",
    COMMIT: "Commit and merge messages, each shown with its diff. They may be out of date, and a "
    "reverted commit is marked.",
}
_NO_RECORDS = (
    "This repository has no decision records. Search works without them, on its documents, "
    "comments and commits.",
    "A record keeps a reason with its status, so that later readers know whether it still applies.",
)
_LEFT_OUT = "These files are not searched. To search one, add it to `include` in .ktw/config.toml."


def page(workspace: Workspace, key: str, extras: HomeExtras, waiting: Sequence[Queue]) -> Page:
    kind, value = split_target(key)
    if kind == SOURCE:
        return _with_examples(workspace, f"{value.capitalize()}s", _SOURCES[value], f"type:{value}")
    if kind == LEFT_OUT:
        return _left_out(extras)
    queue = next((one for one in waiting if one.link == key), None)
    if queue is None:
        return notice("Records", *_NO_RECORDS, steps={"new": "Write the first record"})
    if (stop := queue.stops[0]).pane == SPEC.name:
        return _with_examples(workspace, "Needs review", queue.explanation, stop.subject)
    step = f"Press Enter to go to {PANES[stop.pane].title}."
    return notice("Needs review", queue.explanation, step)


def _with_examples(workspace: Workspace, title: str, explanation: str, query: str) -> Page:
    results = workspace.find(query, limit=_EXAMPLES)
    rows: list[Pair] = [(mark, rest) for mark, _, *rest in map(entry_link, results.hits)]
    table = columns([*rows, *and_more(results.total - len(rows))])
    return Page(title, spaced([paragraph(Span(explanation)), table]), "enter lists them")


def _left_out(extras: HomeExtras) -> Page:
    groups = extras.left_out
    rows: list[Pair] = [
        (
            Span(counted(group.files, "file"), "muted"),
            [span(group.path, "code"), span(f" {group.reason}")],
        )
        for group in groups[:MAX_LISTED]
    ]
    table = columns([*rows, *and_more(len(groups) - MAX_LISTED)])
    return Page("Skipped files", spaced([paragraph(Span(_LEFT_OUT)), table]))
