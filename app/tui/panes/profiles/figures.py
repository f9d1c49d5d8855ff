"""Keeps the listed topics' figures up to date, off the UI thread."""

from collections.abc import Callable
from functools import cached_property

from textual.widget import Widget

from ....core.features.profiles.usage.meter import TopicFigures, UsageMeter
from ...common.jobs import DebouncedWorker
from ...common.toasts import warn
from ...monitors.profiles import ProfileMonitor


class FigureFollower:
    """It measures only when the pane asks, so a hidden pane costs nothing."""

    def __init__(self, pane: Widget, monitor: ProfileMonitor, changed: Callable[[], None]) -> None:
        self.by_topic: dict[str, TopicFigures] = {}
        self._pane, self._monitor, self._changed = pane, monitor, changed
        self._again, self._told = "", set[str]()
        self._worker = DebouncedWorker(pane, "figures", self._show, self._tell, deliver_all=True)

    @cached_property
    def meter(self) -> UsageMeter:
        return UsageMeter(self._monitor.controller)

    def of(self, name: str) -> TopicFigures:
        return self.by_topic.get(name, TopicFigures())

    def measure(self, again: str = "") -> None:
        """The topic named `again` may have been edited by hand, which no session reports."""
        self._again = again or self._again
        if statuses := self._monitor.snapshot.statuses:
            meter = self.meter

            def work() -> dict[str, TopicFigures]:
                name, self._again = self._again, ""
                return meter.figures(statuses, name)

            self._worker.request(work)

    async def settled(self) -> None:
        await self._worker.settled()

    def _show(self, figures: dict[str, TopicFigures]) -> None:
        for fault in self.meter.faults:
            self._tell(fault)
        if figures != self.by_topic:
            self.by_topic = figures
            self._changed()

    def _tell(self, fault: str) -> None:
        if fault not in self._told:
            self._told.add(fault)
            warn(self._pane.app, fault)
