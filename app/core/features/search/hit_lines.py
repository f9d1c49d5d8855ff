"""An entry as `ktw` prints it, which is also what the search eval counts.

`path` is the hit's own, as it opens from where the reader is.
"""

from collections.abc import Callable, Iterable, Iterator

from ...model.entry import COMMENT, NO_SUCCESSOR, NOTE, RESOLVED, Detail, Hit
from ...system.text import counted, printable, shorten

FULL_HITS = 2
_MAX_TITLE = 300
_SHORT_GIST = 60
_MAX_APPROACH = 60
_MAX_FILES = 100
_MAX_REASONS = 2


def place(hit: Hit, path: str) -> str:
    """`PATH:LINE-LINE`, or a commit's hash."""
    return hit.commit or printable(f"{path}:{hit.line}-{hit.end_line}")


def origin(hit: Hit, path: str) -> str:
    return printable(f"{hit.date[:10]} {hit.author}".strip()) if hit.commit else place(hit, path)


def _is_titled_by_file(hit: Hit) -> bool:
    return hit.kind == COMMENT and f"/{hit.path}".endswith(f"/{hit.title}")


def title(hit: Hit) -> str:
    """A comment on no symbol is titled by its file, which its place names already."""
    return "(file)" if _is_titled_by_file(hit) else printable(shorten(hit.title, _MAX_TITLE))


def _id_and_type(hit: Hit) -> str:
    return f"{hit.short_id} · {','.join(hit.types) or '-'}/{hit.status or '-'}"


def head(hit: Hit, path: str) -> str:
    return printable(f"{_id_and_type(hit)} · {title(hit)} · {origin(hit, path)}")


def line(hit: Hit, path: str, *, every_reason: bool = False) -> str:
    stale = stale_remark(hit, every_reason=every_reason)
    return printable(f"{head(hit, path)} · {stale}{remarks(hit)}{hit.gist}")


def short_line(hit: Hit, path: str) -> str:
    """Without place and gist, except where a symbol or a heading alone would say too little."""
    name = path if _is_titled_by_file(hit) else title(hit)
    if hit.kind == COMMENT:
        name += f": {shorten(hit.gist, _SHORT_GIST)}"
    elif hit.kind == NOTE:
        name += f" · {path}"
    return printable(f"{_id_and_type(hit)} · {name} {stale_remark(hit)}{remarks(hit)}".rstrip())


def ranked_lines(hits: Iterable[Hit], local_path: Callable[[str], str] = str) -> Iterator[str]:
    """Best first. The answer is most often among the first, so only they are in full."""
    for at, hit in enumerate(hits):
        yield (line if at < FULL_HITS else short_line)(hit, local_path(hit.path))


def marked_head(hit: Hit, path: str) -> str:
    return f"{head(hit, path)} {stale_remark(hit)}".rstrip()


def stale_remark(hit: Hit, *, every_reason: bool = False) -> str:
    if not hit.stale:
        return ""
    texts = [one.text for one in hit.stale[: None if every_reason else _MAX_REASONS]]
    more = len(hit.stale) - len(texts)
    return printable(f"(stale: {'; '.join(texts)}{f'; and {more:,} more' * bool(more)}) ")


def id_in(printed: str) -> str:
    """The id at the start of a printed line. An id alone is returned as it is."""
    return printed.partition(" · ")[0].strip()


def whole(detail: Detail, path: str) -> str:
    hit = detail.hit
    if not hit.commit:
        symbol = f" · {title(hit)}" * (hit.kind == COMMENT)
        stale = f" {stale_remark(hit, every_reason=True)}".rstrip()
        heading = f"{printable(hit.short_id)}{symbol} · {place(hit, path)}{stale}"
        retracted = (printable(f"Retracted dead end: {one} — {why}") for one, why in hit.retracted)
        return "\n".join([heading, *retracted, detail.text])
    heading = f"{hit.commit} · {origin(hit, path)} {_successor_remark(hit)}".rstrip()
    changed = [f"  {printable(one)}" for one in detail.files[:_MAX_FILES]]
    if (more := len(detail.files) - len(changed)) > 0:
        changed.append(f"  and {more:,} more")
    facts = [f"\n{name}: {value}" for name, value in detail.facts] + ["\nFiles:"] * bool(changed)
    return "\n".join([printable(heading), detail.text, *facts, *changed])


def remarks(hit: Hit) -> str:
    copies = f"(and {counted(hit.copies, 'copy', 'copies')}) " if hit.copies else ""
    named = "; ".join(shorten(approach, _MAX_APPROACH) for approach, _ in hit.retracted)
    retracted = f"(no longer ruled out: {shorten(named, _MAX_TITLE)}) " * bool(hit.retracted)
    return printable(_successor_remark(hit) + retracted + copies)


def _successor_remark(hit: Hit) -> str:
    if hit.successor is None:
        return ""
    state, _, short_id, label = hit.successor
    named = f"{short_id}: {label}" if state == RESOLVED else label
    flag = "" if state in (RESOLVED, NO_SUCCESSOR) else f" [{state}]"
    return f"({hit.successor_relation} {shorten(named, _MAX_TITLE)}{flag}) "
