"""The reader's page for a link: who was told of it, and the very words."""

from rich.console import RenderableType

from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import file_link
from ...common.spans import SPACE, span, target_of
from ...pages.page import Page, Pair, offers, spaced
from ..handoffs.rows import when
from .rows import EVENTS, ToldLink

_GONE = Span(" (not in this checkout)", "muted")


def link_page(one: ToldLink) -> Page:
    link, hit, answer, is_muted = one
    title = [span(one.title, "link", target_of(hit))] if hit else [span(one.title), _GONE]
    facts = {"Entry": [one.mark, SPACE, *title]}
    if link.file:
        facts["File"] = [span(link.file, "link", file_link(link.file))]
    if answer:
        subagent = f", subagent {answer.subagent[:8]}" * bool(answer.subagent)
        facts["Agent"] = [span(f"{answer.agent}, session {answer.session[:8]}{subagent}")]
        facts["When"] = [span(when(answer.at))]
    pairs: list[Pair] = [(Span(label, "muted"), value) for label, value in facts.items()]
    blocks: list[RenderableType] = [columns(pairs)]
    if is_muted:
        blocks.append(offers({"mute": "Unmute it, so that agents are told again"}))
    if answer:
        blocks.append(paragraph(Span("The whole answer, as the agent got it", "strong accent")))
        blocks += [paragraph(span(line)) for line in answer.text.split("\n")]
    return Page(EVENTS[answer.event] if answer else "Muted", spaced(blocks))
