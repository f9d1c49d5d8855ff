"""The code that an entry explains, as links that open it."""

import os
from itertools import groupby

from ...core.features.why.entry_code import code_of
from ...core.features.why.link_text import place_of
from ...core.features.why.reasons import COMMENT, COMMIT, FILE, SOURCE, SYMBOL, CodeLink
from ...core.index.workspace import Workspace
from ...core.model import entry
from ...core.model.entry import Detail, Hit
from ...core.system.text import counted
from ...widgets.document import columns, paragraph
from ...widgets.styled_text import Span
from ..common.places import target
from ..common.spans import span
from .page import LABEL_WIDTH, MAX_LINKS, Page, Pair, and_more


def code_links(workspace: Workspace, hit: Hit) -> tuple[list[list[Span]], str]:
    """Each is the link, and then why it is linked. The text says why some may be missing."""
    if hit.kind in (entry.COMMENT, entry.COMMIT):
        return _own_code(workspace, workspace.entry(hit.id)), ""
    failures: list[str] = []
    found = code_of(workspace, hit, failures.append)
    first = {place: at for at, place in reversed(list(enumerate(map(place_of, found))))}
    by_place = groupby(sorted(found, key=lambda one: first[place_of(one)]), key=place_of)
    links = [_link(list(same)) for _, same in by_place]
    return links, f"links may be missing: {failures[0]}" if failures else ""


def with_code(page: Page, workspace: Workspace, hit: Hit) -> Page:
    values, failure = code_links(workspace, hit)
    if not (values or failure):
        return page
    rows: list[Pair] = [
        (Span("" if at else "Code", "muted"), value) for at, value in enumerate(values[:MAX_LINKS])
    ]
    if failure:
        rows.append((Span("" if rows else "Code", "muted"), [span(failure, "warn")]))
    table = columns([*rows, *and_more(len(values) - MAX_LINKS)], LABEL_WIDTH)
    return page._replace(
        blocks=[*page.blocks, paragraph(), table],
        summary=" · ".join(filter(None, [page.summary, counted(len(values), "code link")])),
    )


def _own_code(workspace: Workspace, detail: Detail) -> list[list[Span]]:
    """What a comment covers, or the files of a commit that are still there."""
    hit = detail.hit
    places = [(one, 1) for one in detail.files] or [(hit.path, detail.covers[0] or hit.line)]
    return [
        [span(path, "link", target("code", f"{line}:{path}")), Span("")]
        for path, line in places
        if os.path.isfile(workspace.project.absolute(path))
    ]


def _link(same: list[CodeLink]) -> list[Span]:
    link = span(place_of(same[0]), "link", target("code", f"{same[0].line}:{same[0].path}"))
    return [link, span(f" {', '.join(dict.fromkeys(map(_remark, same)))}", "muted")]


def _remark(link: CodeLink) -> str:
    remarks = {
        COMMENT: "cites this entry",
        SYMBOL: f"defines {link.detail}",
        COMMIT: f"written with it in {link.detail[:7]}",
        SOURCE: f"written in {link.detail[:7]}, which it cites",
        FILE: "named in the entry",
    }
    return remarks.get(link.kind, link.detail)
