"""An entry's Markdown, with the query's matches marked and Ids made into links."""

from collections.abc import Mapping
from typing import ClassVar

from rich import markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.padding import Padding
from rich.text import Text

from ...core.features.search.id_mentions import ID
from ...core.index.excerpt import Highlights
from ...core.model.entry import Hit
from ...core.system.markdown.parser import DISPLAY_PARSER
from ...core.system.text import printable
from ...widgets.styled_text import link_style
from ..common.spans import target_of


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _CodeBlock(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = Text(self.text.plain.rstrip(), "markdown.code_block", overflow="fold")
        yield Padding(code, (0, 0, 0, 2), expand=False)


class _Markdown(markdown.Markdown):
    elements: ClassVar[dict[str, type[markdown.MarkdownElement]]] = markdown.Markdown.elements | {
        "heading_open": _Heading,
        "fence": _CodeBlock,
        "code_block": _CodeBlock,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = DISPLAY_PARSER.parse(text)
        for block in self.parsed:
            # Rich prints a link's address after its text, which here is the address.
            block.children = block.children and [
                t for t in block.children if t.markup != "autolink"
            ]


class Prose:
    """A block of Markdown, as Rich renders it."""

    def __init__(self, text: str, marks: Highlights, named: Mapping[str, Hit]) -> None:
        self._text, self._marks, self._named = text, marks, named

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        source = _Markdown(printable(self._text, multiline=True))
        for segments in console.render_lines(source, options, pad=False):
            # Cleaned again: Markdown decodes entities and %-escapes into control characters.
            line = Text.assemble(*((printable(s.text), s.style or "") for s in segments))
            for start, end in self._marks.spans(line.plain):
                line.stylize("span.match", start, end)
            for match in ID.finditer(line.plain):
                if hit := self._named.get(match[0]):
                    line.stylize("span.link", *match.span())
                    line.stylize(link_style(target_of(hit)), *match.span())
            line.no_wrap, line.overflow = True, "crop"
            yield line
