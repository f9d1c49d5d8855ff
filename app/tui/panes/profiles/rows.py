"""The Profiles pane's list."""

import time
from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from ....core.features.profiles import wording
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.usage import wording as usage_wording
from ....core.features.profiles.usage.meter import TopicFigures
from ....core.model.labels import folded
from ....widgets import glyphs
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import BLANK, SPACE, heading, span

_MARKS = {
    "idle": glyphs.IDLE,
    "busy": glyphs.RUNNING,
    "unknown": glyphs.UNKNOWN,
    "starting": glyphs.STARTING,
    "switching": glyphs.STARTING,
    "failed": glyphs.FAILED,
}
_NOT_RUNNING = glyphs.STOPPED


def topic_rows(
    statuses: Sequence[TopicStatus],
    names: Sequence[str],
    figures: Mapping[str, TopicFigures],
    width: int,
) -> list[Row]:
    """The stored topics, and then the project's others."""
    known = {folded(status.topic.name) for status in statuses}
    others = {folded(name): name for name in names if folded(name) not in known}
    rows = [
        _status_row(status, figures.get(status.topic.name, TopicFigures()), width)
        for status in statuses
    ]
    if rows and others:
        rows += [BLANK, heading("Topics with the default agent")]
    state = [Span("stopped", _NOT_RUNNING.style)]
    return rows + [
        Row([Line([_NOT_RUNNING, SPACE, span(name)], state)], topic_key(name))
        for name in others.values()
    ]


def topic_key(name: str) -> str:
    return target("profile", folded(name))


def state_mark(status: TopicStatus) -> Span:
    if status.needs_you:
        return glyphs.NEEDS_YOU
    return glyphs.UNSEEN if status.is_unseen else _MARKS.get(status.state, _NOT_RUNNING)


def _status_row(status: TopicStatus, figures: TopicFigures, width: int) -> Row:
    topic, mark = status.topic, state_mark(status)
    state = [
        Span("protected · " * topic.is_protected, "accent"),
        Span(status.state_label, mark.style),
    ]
    lines = [Line([mark, SPACE, span(topic.name, "strong")], state)]
    for text in _packed(usage_wording.row_texts(status, figures, time.time()), width - 2):
        lines.append(Line([span(f"  {text}", "muted")]))
    for label, text, _, tone in wording.summary_facts(status):
        lines.append(Line([Span(f"  {label} " if label else "  ", "muted"), span(text, tone)]))
    return Row(lines, topic_key(topic.name))


def _packed(parts: Sequence[str], width: int) -> list[str]:
    """On as few lines as they fit, with no part broken."""
    lines: list[str] = []
    for part in parts:
        if lines and cell_len(joined := f"{lines[-1]} · {part}") <= width:
            lines[-1] = joined
        else:
            lines.append(part)
    return lines
