"""A review as a command's reply: its text, Markdown, annotations or JSON."""

from collections.abc import Iterable, Iterator
from functools import partial

from ..core.features.review import wording
from ..core.features.review.annotations import review_annotations
from ..core.features.review.findings import ChangeReview, Finding
from ..core.features.review.markdown import review_markdown
from ..core.features.review.text import review_lines
from ..core.system import files, git
from . import formats
from .context import Context
from .reply import Block, Line, Reply


def review_reply(
    context: Context,
    review: ChangeReview,
    form: str | None = None,
    limit: int | None = None,
    *,
    every: bool = False,
    strict: bool = False,
) -> Reply:
    """`limit` is the number of linked records to show. The exit code is that of them all."""
    review = review.with_others() if every else review
    shown = review._replace(linked=review.linked[:limit])
    blocking = review.blocking if strict else []
    notes = [*review.hints, *formats.index_warnings(context)]
    return Reply(
        _lines(context, shown, form, None if every else wording.MAX_BEHIND, strict=strict),
        lambda: formats.index_json(context, total=len(review.linked), **review_json(shown)),
        notes=[*notes, wording.how_to_pass(blocking)] if blocking else notes,
        text_notes=_notes(context, review, len(shown.linked)) if form in (None, "text") else (),
        code=1 if blocking else 2 if strict and review.gap else 0,
    )


def _lines(
    context: Context, review: ChangeReview, form: str | None, most: int | None, *, strict: bool
) -> Iterable[Line]:
    from_top = partial(_from_top, context)
    if form == "markdown":
        return [Block(text)] if (text := review_markdown(review, from_top, most)) else []
    if form == "github":
        return review_annotations(review, from_top, most, is_strict=strict)
    return review_lines(review, context.local_path, context.width, most)


def _from_top(context: Context, path: str) -> str:
    """A forge knows files by their path in the repository."""
    top = git.toplevel(context.root) or context.root
    return files.relative(context.workspace.project.absolute(path), top)


def _notes(context: Context, review: ChangeReview, shown: int) -> Iterator[str]:
    yield from formats.more_note(shown, len(review.linked), "records")
    if review.others:
        how = "--all" if context.is_shell else "`all: true`"
        yield f"{wording.others(review)}; {how} lists {'them' if review.others[1:] else 'it'}"
    elif review.is_clean and not review.hints:
        yield wording.CLEAN


def review_json(review: ChangeReview) -> dict[str, object]:
    def finding(one: Finding) -> dict[str, object]:
        return formats.linked_json(one.hit, one.links) | {"reason": one.text}

    def linked(one: Finding) -> dict[str, object]:
        flags = {"strong": one.is_strong, "acknowledged": one.is_acknowledged, "blocks": one.blocks}
        return finding(one) | flags

    return {
        "hits": [linked(one) for one in review.linked],
        "counted": len(review.others),
        "repeats": [finding(one) for one in review.repeats],
        "records": [
            {"id": one.hit.id, "title": one.hit.title, "change": one.change}
            for one in review.records
        ],
        "behind_removed": [finding(one) for one in review.behind_removed],
    }
