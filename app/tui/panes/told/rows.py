"""The Hooks view's list: each answer with its links, newest first, and then the muted links."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ....core.features.hooks.history import HookLink, Told, is_muted
from ....core.features.hooks.table import DEAD_END, name_for
from ....core.model.entry import Hit
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import BLANK, SPACE, heading, message, span, status_mark

MAX_ANSWERS = 300
EVENTS = {"start": "Told at its start", "read": "Told after a read", "edit": "Refused an edit"}


class ToldLink(NamedTuple):
    """What one row stands for."""

    link: HookLink
    hit: Hit | None
    """None if the entry is not in this checkout."""
    answer: Told | None
    """None in the list of muted links."""
    is_muted: bool

    @property
    def title(self) -> str:
        number = self.link.id.partition(DEAD_END)[2]
        title = self.hit.title if self.hit else self.link.entry_id
        return f"Dead end {number} of {title}" if number else title

    @property
    def mark(self) -> Span:
        if DEAD_END in self.link.id:
            return glyphs.FAILED
        return status_mark(self.hit) if self.hit else glyphs.UNKNOWN


class ToldList(NamedTuple):
    """The rows, and the links that they show, by their row's key."""

    rows: Sequence[Row] = ()
    links: Mapping[str, ToldLink] = {}
    summary: str = ""


def told_list(told: Sequence[Told], muted: Sequence[HookLink], hits: Mapping[str, Hit]) -> ToldList:
    rows: list[Row] = []
    links: dict[str, ToldLink] = {}

    def add(link: HookLink, answer: Told | None) -> None:
        key = target("told", name_for(f"{link!r} {answer!r}"))
        key += f" {len(links)}" * (key in links)
        links[key] = ToldLink(link, hits.get(link.entry_id), answer, is_muted(link, muted))
        rows.append(_link_row(links[key], key))

    for answer in told[::-1][:MAX_ANSWERS]:
        when = answer.at[5:16].replace("T", " ")
        rows.append(heading(EVENTS[answer.event], f"{answer.agent} {when}"))
        for link in answer.links:
            add(link, answer)
    if (older := len(told) - MAX_ANSWERS) > 0:
        rows.append(message(f"{counted(older, 'older answer')}: ktw hooks -n {len(told)}"))
    rows += [heading("Muted", counted(len(muted), "link"))] * bool(muted)
    for link in muted:
        add(link, None)
    counts = [counted(len(told), "answer"), *[f"{len(muted):,} muted"] * bool(muted)]
    empty = [BLANK, message("No agent has been told anything yet.")]
    return ToldList(rows or empty, links, " · ".join(counts))


def _link_row(one: ToldLink, key: str) -> Row:
    title = [one.mark, SPACE, span(one.title, "muted" * one.is_muted)]
    lines = [Line(title, [Span("muted", "warn")] if one.is_muted and one.answer else [])]
    if place := one.link.file or "everywhere" * (not one.answer):
        lines.append(Line([span(f"  {place}", "muted")]))
    return Row(lines, key)
