"""The parts that many replies share: hits, warnings and counts."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.features.search import hit_lines
from ..core.index.excerpt import Highlights
from ..core.model.entry import ACTIVE, Hit, Problem, StaleReason
from ..core.system.text import counted, printable
from .context import Context
from .reply import Pieces

_MAX_WARNINGS = 5
_INDENT = " " * 10
_MIN_WIDTH, _MAX_WIDTH = 30, 120
_HIT_KEYS = ("status", "evidence", "member", "topic", "path", "line", "end_line", "gist")


def hit_json(hit: Hit) -> dict[str, object]:
    found: dict[str, object] = {"id": hit.id, "title": hit.title, "type": hit.types}
    found |= {key: getattr(hit, key) for key in _HIT_KEYS}
    found["score"] = float(f"{hit.score:.5g}")
    if hit.commit:
        found |= {"commit": hit.commit, "author": hit.author, "date": hit.date}
    elif hit.date:
        found["date"] = hit.date
    if hit.copies:
        found["copies"] = hit.copies
    if hit.stale:
        found["stale"] = [_reason_json(one) for one in hit.stale]
    if hit.retracted:
        found["retracted"] = [{"approach": one, "reason": why} for one, why in hit.retracted]
    if hit.successor:
        state, successor_id, _, label = hit.successor
        found["superseded_by"] = {"id": successor_id or None, "label": label, "state": state}
    return found


def linked_json(hit: Hit, links: Iterable[tuple[str, str, int, str]]) -> dict[str, object]:
    """A hit with its links to code."""
    grounds = [
        {"kind": kind, "path": path or None, "line": line or None, "detail": detail}
        for kind, path, line, detail in links
    ]
    return hit_json(hit) | {"grounds": grounds}


def _reason_json(reason: StaleReason) -> dict[str, object]:
    return {key: value or None for key, value in reason._asdict().items()} | {"text": reason.text}


def hit_blocks(
    context: Context, hits: Iterable[tuple[Hit, Sequence[str]]], highlights: Highlights
) -> Iterator[Pieces]:
    """Hits for a person at a terminal. Each comes with lines that say why it is listed."""
    import textwrap  # Programs, which call most often, never need it.

    width = max(_MIN_WIDTH, min(context.width - len(_INDENT), _MAX_WIDTH))
    for at, (hit, links) in enumerate(hits):
        if at:
            yield []
        for row, title in enumerate(textwrap.wrap(hit_lines.title(hit), width) or [""]):
            lead = _INDENT if row else f"{hit.short_id} ".ljust(len(_INDENT))
            yield [(lead, "id" * (not row)), *_highlighted(title, highlights, "title")]
        yield [
            (_INDENT, ""),
            (", ".join(hit.types) or hit.kind, "muted"),
            (f" {hit.status}" * bool(hit.status), "good" if hit.status == ACTIVE else "warn"),
            (f" · {hit_lines.origin(hit, context.local_path(hit.path))}", "muted"),
        ]
        for reason in hit.stale:
            for text in textwrap.wrap(f"stale: {reason.text}", width, subsequent_indent="  "):
                yield [(_INDENT, ""), (printable(text), "warn")]
        for text in textwrap.wrap(printable(hit_lines.remarks(hit) + hit.gist), width):
            yield [(_INDENT, ""), *_highlighted(text, highlights, "")]
        for link in links:
            for text in textwrap.wrap(f"← {link}", width, subsequent_indent="  "):
                yield [(_INDENT, ""), (text, "good")]


def _highlighted(text: str, highlights: Highlights, style: str) -> Pieces:
    pieces, at = [], 0
    for start, end in highlights.spans(text):
        pieces += [(text[at:start], style), (text[start:end], "match")]
        at = end
    return [*pieces, (text[at:], style)]


def more_note(shown: int, total: int, things: str) -> list[str]:
    return [f"showing {shown:,} of {total:,} {things}; -n N shows more"] if shown < total else []


def index_json(context: Context, **fields: object) -> dict[str, object]:
    """An answer that was read from the index, with the files that could not be read."""
    return {"root": context.root, **fields, "warnings": context.workspace.problems}


def problem_line(context: Context, problem: Problem) -> str:
    path, line, message = problem
    where = path if "://" in path else context.local_path(path)
    return f"{where}:{line}: {message}" if line else f"{where}: {message}"


def warnings_of(context: Context, problems: Iterable[Problem]) -> list[str]:
    return [f"warning: {problem_line(context, problem)}" for problem in problems]


def index_warnings(context: Context, limit: int | None = _MAX_WARNINGS) -> Iterator[str]:
    problems, memory_reason = context.workspace.problems, context.workspace.memory_reason
    yield from warnings_of(context, problems[:limit])
    if limit is not None and len(problems) > limit:
        yield f"{counted(len(problems) - limit, 'more warning')}; `ktw cache` lists them all"
    if memory_reason:
        yield (
            f"warning: the cache cannot be used ({memory_reason}), so every call indexes "
            "again; set XDG_CACHE_HOME to a writable folder"
        )
