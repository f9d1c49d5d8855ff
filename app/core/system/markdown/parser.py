"""markdown-it, set up for each use. It is slow to import, so light modules import this late."""

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit


def block_parser() -> MarkdownIt:
    """CommonMark's blocks, and tables. The text within them stays Markdown."""
    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


BLOCK_PARSER = block_parser()
INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")
DISPLAY_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
"""Text such as <name> is shown rather than dropped as a tag."""


def table_cells(row: str) -> list[str]:
    """The cells of one table row, however many its header has."""
    cells = escapedSplit(row.strip().removeprefix("|"))
    return [cell.strip() for cell in (cells if cells[-1] else cells[:-1])]
