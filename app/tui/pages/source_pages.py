"""What the reader shows for a commit, with its diff, and for a comment, with its code."""

from collections.abc import Sequence
from functools import lru_cache

from rich.console import RenderableType

from ...core.features.graph.neighbourhood import Neighbourhood
from ...core.index.excerpt import Highlights
from ...core.index.query import filter_text
from ...core.model.entry import REVERTED, Detail, Hit
from ...core.project.project import Project
from ...core.sources.comments.source import CommentSource
from ...core.system import files
from ...core.system.errors import BadInput
from ...core.system.files import MAX_CODE_BYTES
from ...core.system.git.commit_diff import FileDiff, commit_diff
from ...core.system.reflow import reflowed
from ...core.system.text import counted, printable, shorten
from ...widgets.document import columns, paragraph
from ...widgets.plain_text import CodeLines, HangingText
from ...widgets.styled_text import Span
from ..common import keys
from ..common.places import file_link, target
from ..common.spans import BREAK, SPACE, dotted, entry_link, marked, span, status_mark
from .highlighting import highlighted
from .page import MAX_LINKS, MAX_PROSE, Page, Pair, and_more, spaced

_MAX_FILES = 8
_MAX_CODE_LINES = 60
_MAX_LINE = 400
_DIFF_STYLES = {"+": "good", "-": "bad"}

_diff_of = lru_cache(maxsize=16)(commit_diff)


def commit_page(root: str, detail: Detail, around: Neighbourhood, marks: Highlights) -> Page:
    hit = detail.hit
    author = span(hit.author, "link", target("filter", filter_text("author", hit.author)))
    state = Span("reverted commit", "bad") if hit.status == REVERTED else Span("commit")
    header = paragraph(
        *marked(hit.title, marks, "strong"),
        *(BREAK, status_mark(hit), SPACE),
        *dotted(state, span(hit.short_id, "code"), span(hit.date[:10]), author),
    )
    changed: list[Pair] = [
        (
            Span("" if at else counted(len(detail.files), "file"), "muted"),
            [span(path, "link", target("query", f"why:{path}"))],
        )
        for at, path in enumerate(detail.files[:_MAX_FILES])
    ]
    reverts = _reverts(hit, around)
    blocks = [
        header,
        *([columns(reverts)] if reverts else []),
        *plain_prose(_without_title(detail), marks),
        *([columns([*changed, *and_more(len(detail.files) - _MAX_FILES)])] if changed else []),
    ]
    page = Page("Commit", spaced(blocks), hit=hit, marks=marks)
    return page._replace(
        completed=lambda: page._replace(blocks=spaced([*blocks, *_diff(root, hit)]))
    )


def comment_page(project: Project, detail: Detail, marks: Highlights) -> Page:
    hit = detail.hit
    place = span(f"{hit.path}:{hit.line}", "link", file_link(hit.path, hit.line))
    header = paragraph(
        *marked(hit.title, marks, "strong"),
        *(BREAK, status_mark(hit), SPACE, *dotted(Span("comment"), place)),
    )
    blocks = [header, *plain_prose(detail.prose, marks), *_covered_code(project, detail)]
    return Page("Comment", spaced(blocks), hit=hit, marks=marks)


def _reverts(hit: Hit, around: Neighbourhood) -> list[Pair]:
    rows: list[Pair] = []
    for link in around.links[:MAX_LINKS]:
        is_undone = link.source == hit.id
        if other := around.hits.get(link.target if is_undone else link.source):
            label = Span("Reverted by", "bad") if is_undone else Span("Reverts", "warn")
            rows.append((label, entry_link(other)))
    return rows


def _without_title(detail: Detail) -> str:
    """A merge's title is that of its pull request, which is not its first line."""
    lines = detail.text.split("\n")
    at = next((n for n, one in enumerate(lines) if " ".join(one.split()) == detail.hit.title), None)
    if at is None:
        return detail.text
    return "\n\n".join("\n".join(part).strip("\n") for part in (lines[:at], lines[at + 1 :]))


def plain_prose(text: str, marks: Highlights) -> list[RenderableType]:
    shown = printable(text[:MAX_PROSE].strip("\n"), multiline=True)
    paragraphs = [(lead, marked(words, marks, limit=MAX_PROSE)) for lead, words in reflowed(shown)]
    if (cut := len(text) - MAX_PROSE) > 0:
        paragraphs.append(("", [Span(f"… and {cut:,} more characters", "warn")]))
    return [HangingText(paragraphs)] if shown else []


def _diff(root: str, hit: Hit) -> list[RenderableType]:
    try:
        diff = _diff_of(root, hit.commit)
    except BadInput as error:
        return [paragraph(span(f"The diff cannot be shown: {error}", "warn"))]
    blocks: list[RenderableType] = [CodeLines(_file_lines(one)) for one in diff.files]
    if not blocks:
        return [paragraph(Span("It changes no file.", "muted"))]
    if diff.is_merge:
        blocks.insert(
            0, paragraph(Span("What this merge changed, compared with its first parent:", "muted"))
        )
    if diff.is_cut or any(one.unshown for one in diff.files):
        whole = f"git show {'-m --first-parent ' * diff.is_merge}{hit.short_id}"
        blocks.append(paragraph(Span(f"The diff is cut short. `{whole}` has all of it.", "warn")))
    return blocks


def _file_lines(diff: FileDiff) -> list[Pair]:
    notes = f" ({', '.join(diff.notes)})" * bool(diff.notes)
    lines: list[Pair] = [
        (Span("▍", "accent"), [span(diff.path, "strong accent"), span(notes, "muted")])
    ]
    indent = _shared_indent([line[1:] for line in diff.lines if line[:1] in "+- "])
    for line in diff.lines:
        if line[:1] in "+- ":
            style = _DIFF_STYLES.get(line[:1], "")
            lines.append((Span(f"{line[:1]} ", style), [Span(_code(line[1:], indent), style)]))
        else:
            lines.append((Span(""), [Span(_code(line), "muted")]))
    if diff.unshown:
        rest = Span(f"and {counted(diff.unshown, 'more line')}", "warn")
        lines.append((Span("… ", "warn"), [rest]))
    return lines


def _covered_code(project: Project, detail: Detail) -> Sequence[RenderableType]:
    first, last = detail.covers
    if not first:
        return []
    try:
        data = files.read(project.absolute(detail.hit.path), project.boundaries, MAX_CODE_BYTES)
    except files.Unreadable as error:
        return [paragraph(span(f"Its code cannot be shown: {error}", "warn"))]
    covered = CommentSource().decode(data.data).split("\n")[first - 1 : last]
    shown = covered[:_MAX_CODE_LINES]
    indent = _shared_indent(shown)
    code = highlighted([_code(line, indent) for line in shown], detail.hit.path)
    lines: list[Pair] = [
        (Span(f"{number:>{len(str(last))}} │ ", "muted"), spans)
        for number, spans in enumerate(code, start=first)
    ]
    if more := len(covered) - len(shown):
        rest = f"and {counted(more, 'more line')}; {keys.key('file')} shows the file"
        lines.append((Span("… ", "muted"), [Span(rest, "muted")]))
    return [CodeLines(lines)]


def _shared_indent(lines: Sequence[str]) -> int:
    """The indentation that all lines have. It is left off, since the panel is narrow."""
    starts = (line[:_MAX_LINE].expandtabs(4) for line in lines if line.strip())
    return min((len(one) - len(one.lstrip(" ")) for one in starts), default=0)


def _code(line: str, indent: int = 0) -> str:
    return printable(shorten(line[: _MAX_LINE + 1].expandtabs(4), _MAX_LINE)[indent:])
