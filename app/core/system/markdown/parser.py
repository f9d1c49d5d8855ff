"""markdown-it, set up for each use. It is slow to import, so light modules import this late."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.rules_block.table import escapedSplit

_MAX_UNMARKED_LINES = 10


def block_parser() -> MarkdownIt:
    """CommonMark's blocks, and tables. The text within them stays Markdown."""
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
    may_interrupt = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.at("blockquote", _quote, {"alt": may_interrupt})
    return parser


def _quote(state: StateBlock, start: int, stop: int, is_probe: bool) -> bool:
    """Limits a quote's lines without `>`, on which markdown-it's own rule takes quadratic time."""
    if not (starts := blockquote(state, start, stop, True)) or is_probe:
        return starts
    end, unmarked = start, 0
    while end < stop and unmarked <= _MAX_UNMARKED_LINES and not state.isEmpty(end):
        unmarked += state.src[state.bMarks[end] + state.tShift[end]] != ">"
        end += 1
    return blockquote(state, start, end, False)


BLOCK_PARSER = block_parser()
INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")
DISPLAY_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
"""Text such as <name> is shown rather than dropped as a tag."""


def table_cells(row: str) -> list[str]:
    """The cells of one table row, however many its header has."""
    cells = escapedSplit(row.strip().removeprefix("|"))
    return [cell.strip() for cell in (cells if cells[-1] else cells[:-1])]
