"""Figures and totals in words. The command line and the pane show these same ones."""

import os
from collections.abc import Sequence

from ....model.labels import folded
from ....project.prices import dollars
from ....system.text import shorten
from ..checkouts import worktree_of
from ..policy import TopicStatus
from ..wording import Fact
from .costs import Charge, Spent, grouped, total
from .meter import TopicFigures

NOTHING_USED = "no agent and no call of ktw's own has used any tokens"
_AGES = (("d", 86_400), ("h", 3_600), ("m", 60))
_NAME_WIDTH = 22


def short_count(count: int) -> str:
    for unit, size in (("B", 1e9), ("M", 1e6), ("k", 1e3)):
        if count >= size * 0.9995:
            return f"{count / size:.3g}{unit}"
    return str(count)


def cost_text(spent: Spent) -> str:
    if spent.cost is None or (spent.is_partial and not spent.cost):
        return "cost unknown"
    return "at least " * spent.is_partial + dollars(spent.cost)


def activity_text(active_at: float | None, now: float) -> str:
    if not active_at:
        return ""
    ages = (f"{(now - active_at) // n:.0f}{unit} ago" for unit, n in _AGES if now - active_at >= n)
    return next(ages, "just now")


def row_texts(status: TopicStatus, figures: TopicFigures, now: float) -> list[str]:
    """For a list of topics: where it works, lines, tokens, cost, context and last activity."""
    spent, texts = figures.spent, [f"branch {figures.branch}"] * bool(figures.branch)
    if worktree := worktree_of(status.topic):
        texts = [f"worktree {worktree.branch or os.path.basename(worktree.path)}"]
    if figures.lines:
        texts.append(str(figures.lines))
    if spent != Spent():
        texts += [f"{short_count(spent.all_tokens)} tokens", cost_text(spent)]
    if figures.context and figures.window:
        texts.append(f"context {figures.context / figures.window:.0%}")
    elif figures.context:
        texts.append(f"context {short_count(figures.context)}")
    return [*texts, *filter(None, [activity_text(status.active_at, now)])]


def figure_facts(figures: TopicFigures, active_at: float | None, now: float) -> list[Fact]:
    """For a topic's own page."""
    spent, facts = figures.spent, []
    if figures.lines:
        where = f"on {figures.branch}" if figures.branch else ""
        facts.append(Fact("changed", f"{figures.lines} lines", where))
    if spent != Spent():
        cached = spent.tokens.cache_read
        split = f"{short_count(cached)} from the cache, {short_count(spent.tokens.output)} out"
        facts.append(
            Fact("used", f"{short_count(spent.all_tokens)} tokens, {cost_text(spent)}", split)
        )
    if figures.context:
        window = f" of {short_count(figures.window)}" if figures.window else ""
        facts.append(Fact("context", f"{short_count(figures.context)}{window} tokens"))
    return facts + [Fact("active", activity_text(active_at, now))] * bool(active_at)


def by_topic(charges: Sequence[Charge]) -> list[tuple[str, list[Charge]]]:
    """The one with most tokens first."""
    groups = grouped(charges, lambda one: folded(one.topic)).values()
    return [(one[0].topic, one) for one in sorted(groups, key=lambda one: -total(one).all_tokens)]


def by_day(charges: Sequence[Charge]) -> list[tuple[str, list[Charge]]]:
    """The newest first."""
    return sorted(grouped(charges, lambda one: one.day.isoformat()).items(), reverse=True)


def tables(charges: Sequence[Charge]) -> list[list[tuple[str, str]]]:
    """By topic, by day, and in all: each a heading and rows, as a label and aligned figures."""
    own = [one for one in charges if one.is_own_call]
    sections = {
        "Topic": by_topic(charges),
        "Day": by_day(charges),
        "Total": [("all", list(charges)), *[("of that, ktw's calls", own)] * bool(own)],
    }
    names = [name for groups in sections.values() for name, _ in groups]
    width = min(max(map(len, [*sections, *names])), _NAME_WIDTH)
    return [
        [
            (title.ljust(width), f"{'tokens':>6}  {'output':>6}  cost"),
            *((shorten(name, 200).ljust(width), _cells(total(group))) for name, group in groups),
        ]
        for title, groups in sections.items()
    ]


def _cells(spent: Spent) -> str:
    counts = f"{short_count(spent.all_tokens):>6}  {short_count(spent.tokens.output):>6}"
    return f"{counts}  {cost_text(spent).removeprefix('cost ')}"


def unpriced(charges: Sequence[Charge]) -> list[str]:
    """Advice, if a price would complete a cost."""
    models = sorted({one.model for one in charges if one.spent.is_partial and one.spent.all_tokens})
    advice = f"to see the whole cost, add {', '.join(models)} to [prices] in your own config"
    return [advice] * bool(models)
