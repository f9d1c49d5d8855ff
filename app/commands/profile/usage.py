"""`ktw profile usage`, and a topic's figures as JSON."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from ...core.features.overview import completion
from ...core.features.profiles.usage import wording
from ...core.features.profiles.usage.costs import Charge, Spent, total
from ...core.features.profiles.usage.meter import TopicFigures, UsageMeter
from ...core.model.labels import folded, topic_name
from ...core.system.errors import BadInput
from ..arguments import option, positional
from ..reply import Line, Reply
from .base import ProfileCommand


class UsageResult(NamedTuple):
    """What was used, and what could not be read."""

    charges: list[Charge]
    faults: list[str]


class ShowUsage(ProfileCommand[UsageResult]):
    """Prints tokens and cost, by topic and by day."""

    DETAILS = """\
It counts every conversation of the sessions that ktw started, and ktw's own
model calls. A cost is the agent's own, or comes from [prices] in your config."""

    topic: str | None = positional(
        metavar="TOPIC", parse=topic_name, complete=completion.all_topics
    )
    days: int | None = option("only the last N days; 1 is today", metavar="N")

    def run(self) -> UsageResult:
        if self.days is not None and self.days < 1:
            raise BadInput("--days must be 1 or more")
        meter, overview = UsageMeter(self.controller), self.controller.overview()
        name = self.topic and self.controller.resolve_topic(self.topic, self.context.folder)
        charges = [
            one
            for one in meter.charges(overview.statuses)
            if not name or folded(one.topic) == folded(name)
            if not self.days or (date.today() - one.day).days < self.days
        ]
        return UsageResult(charges, [*dict.fromkeys([*overview.faults, *meter.faults])])

    def reply(self, result: UsageResult) -> Reply:
        charges, faults = result
        scope = f" for {self.topic}" * bool(self.topic) + " in that time" * bool(self.days)
        return Reply(
            [*_table_lines(charges)][1:] if charges else [],
            lambda: {
                **_totals_json(charges),
                "topics": [
                    {"topic": name, **_totals_json(group), "days": _days_json(group)}
                    for name, group in wording.by_topic(charges)
                ],
                "days": _days_json(charges),
                "problems": faults,
            },
            notes=faults,
            text_notes=wording.unpriced(charges) if charges else [wording.NOTHING_USED + scope],
        )


def _table_lines(charges: Sequence[Charge]) -> Iterator[Line]:
    for heading, *rows in wording.tables(charges):
        yield ""
        yield [("  ".join(heading), "title")]
        yield from map("  ".join, rows)


def _days_json(charges: Sequence[Charge]) -> list[dict[str, object]]:
    return [{"day": day, **_totals_json(group)} for day, group in wording.by_day(charges)]


def _totals_json(charges: Sequence[Charge]) -> dict[str, object]:
    own = total(one for one in charges if one.is_own_call)
    return {**_spent_json(total(charges)), "own_calls": _spent_json(own)}


def _spent_json(spent: Spent) -> dict[str, object]:
    tokens = dict(zip(spent.tokens._fields, spent.tokens[:4], strict=False))
    cost = None if spent.cost is None else round(spent.cost, 8)
    return {"tokens": tokens, "cost": cost, "cost_is_partial": spent.is_partial}


def figures_json(figures: TopicFigures) -> dict[str, object]:
    context = {"tokens": figures.context, "window": figures.window}
    return {
        "branch": figures.branch,
        "lines": figures.lines and figures.lines._asdict(),
        **_spent_json(figures.spent),
        "context": context if figures.context else None,
    }
