"""The code that an entry explains, as links that open it."""

from ...core.features.why.entry_code import code_of
from ...core.features.why.link_text import place_of
from ...core.features.why.reasons import (
    CHANGED,
    COMMENT,
    COMMIT,
    COVERS,
    FILE,
    SOURCE,
    SYMBOL,
    CodeLink,
)
from ...core.index.workspace import Workspace
from ...core.model.entry import Hit
from ...core.system.text import counted
from ...widgets.document import columns, paragraph
from ...widgets.styled_text import Span
from ..common.places import target
from ..common.spans import span
from .page import LABEL_WIDTH, MAX_LINKS, Page, Pair, and_more


def code_links(workspace: Workspace, hit: Hit) -> tuple[list[list[Span]], str]:
    """Each is the link, and then why it is linked. The text says why some may be missing."""
    failures: list[str] = []
    by_place: dict[str, list[CodeLink]] = {}
    for one in code_of(workspace, hit, failures.append):
        by_place.setdefault(place_of(one), []).append(one)
    links = list(map(_link, by_place.values()))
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
        CHANGED: "",
        COVERS: "",
    }
    return remarks.get(link.kind, link.detail)
