"""What the reader says of the first screen's rows: a source, a queue, or what was left out."""

from ....core.index.query import REVIEW_QUERY
from ....core.index.workspace import Workspace
from ....core.model.entry import COMMENT, COMMIT, HANDOFF, NOTE, RECORD
from ....core.system.text import counted
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import split_target
from ...common.spans import entry_link, span
from ...pages.page import MAX_LISTED, Page, Pair, and_more, notice, spaced
from .home import LEFT_OUT, SOURCE, Extras

_EXAMPLES = 12
_SOURCES = {
    RECORD: "Keep the Why entries and decision records. They were written down on purpose, and "
    "only they have a status that says whether they still hold.",
    HANDOFF: "What an agent's session left for the next one: what it did, and what it ruled out.",
    NOTE: "Sections of the Markdown, reStructuredText and AsciiDoc documents. They are often "
    "right, but nothing says whether they are current.",
    COMMENT: "Comments and docstrings that say something. Each opens with the code that it covers.",
    COMMIT: "Commit and merge messages, each true on its day. One that was reverted is flagged. "
    "Each opens with its diff.",
}
_QUEUES = {
    "profiles": "An agent's session asks whether to switch, or its switch has failed.",
    "handoffs": "Nobody has reviewed these handoffs yet.",
    "search": "These records are open, need review, await confirmation or have unknown evidence.",
}
_NO_RECORDS = (
    "This repository has no decision records. Search works without them, on its documents, "
    "comments and commits.",
    "A record keeps a reason with its status, so that later readers know whether it still holds.",
)
_LEFT_OUT = (
    "These files are not searched. To bring one back, add it to `include` in .ktw/config.toml."
)


def page(workspace: Workspace, key: str, extras: Extras) -> Page:
    kind, value = split_target(key)
    if kind == SOURCE:
        return _with_examples(workspace, f"{value.capitalize()}s", _SOURCES[value], f"type:{value}")
    if kind == LEFT_OUT:
        return _left_out(extras)
    if kind != "queue":
        return notice("Records", *_NO_RECORDS, steps={"new": "Record the first entry"})
    if value == "search":
        return _with_examples(workspace, "Waiting", _QUEUES[value], REVIEW_QUERY)
    return notice("Waiting", _QUEUES[value], f"Enter goes there, in {value.capitalize()}.")


def _with_examples(workspace: Workspace, title: str, meaning: str, query: str) -> Page:
    results = workspace.find(query, limit=_EXAMPLES)
    rows: list[Pair] = [(mark, rest) for mark, _, *rest in map(entry_link, results.hits)]
    table = columns([*rows, *and_more(results.total - len(rows))])
    return Page(title, spaced([paragraph(Span(meaning)), table]), "enter lists them")


def _left_out(extras: Extras) -> Page:
    groups = extras.left_out
    rows: list[Pair] = [
        (
            Span(counted(group.files, "file"), "muted"),
            [span(group.path, "code"), span(f" {group.reason}")],
        )
        for group in groups[:MAX_LISTED]
    ]
    table = columns([*rows, *and_more(len(groups) - MAX_LISTED)])
    return Page("Left out", spaced([paragraph(Span(_LEFT_OUT)), table]))
