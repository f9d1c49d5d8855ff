"""Measuring topics, and doing so again only for those whose session has done something."""

import contextlib
import os
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from ....llm.calls import log_paths, read_calls
from ....model.labels import folded
from ....project.config_files import user_config_path
from ....project.prices import Prices, user_prices
from ....system import files
from ....system.errors import BadInput, KtwError
from ..checkouts import branch_in, worktree_of
from ..controller import ProfileController
from ..ledger import SavedUsage, conversations_of
from ..policy import TopicStatus
from ..stored_topic import StoredTopic
from ..worktrees.changes import LineCount, lines_changed, placed_folder
from . import costs
from .costs import Charge, Spent

# A working agent's transcript grows all the time, and counting lines runs git.
_BUSY_SECONDS = 5


class TopicFigures(NamedTuple):
    """What a list shows of a topic's work. What is not known is None."""

    branch: str | None = None
    lines: LineCount | None = None
    spent: Spent = Spent()
    """By all its conversations, and by ktw's own calls for it."""
    context: int | None = None
    """The tokens of the running conversation's last request."""
    window: int | None = None


class _Measured(NamedTuple):
    activity: object
    at: float
    figures: TopicFigures


class UsageMeter:
    """Keep one for as long as topics are shown. It writes nothing."""

    def __init__(self, controller: ProfileController) -> None:
        self._root, self._ledger = controller.root, controller.ledger
        self._sources = [user_config_path(), *log_paths(controller.root)]
        self._lock, self._stamps = threading.Lock(), list[object]()
        self._measured: dict[str, _Measured] = {}
        self._prices: Prices = {}
        self._saved: dict[tuple[str, str], SavedUsage] = {}
        self._calls: list[Charge] = []
        self.faults: list[str] = []
        """What the last measurement could not read."""

    def figures(self, statuses: Sequence[TopicStatus], again: str = "") -> dict[str, TopicFigures]:
        """By topic. The one named `again` is measured even if its session has done nothing."""
        with self._lock:
            self._measured.pop(again, None)
            return {name: one.figures for name, one in self._measure(statuses).items()}

    def charges(self, statuses: Sequence[TopicStatus]) -> list[Charge]:
        """All that is on record, also of topics that are not among `statuses`. It runs no git."""
        with self._lock:
            self._read_sources()
            listed = {folded(one.topic.name) for one in statuses}
            found = [charge for status in statuses for charge in self._charges(status)]
            found += [one for one in self._calls if folded(one.topic) not in listed]
            for one in self._saved.values():
                if folded(one.topic) not in listed:
                    found += costs.of_conversation(one.topic, one.usage, self._prices)
            return found

    def _measure(self, statuses: Sequence[TopicStatus]) -> dict[str, _Measured]:
        is_repriced, found = self._read_sources(), {}
        for status in statuses:
            topic, known = status.topic, self._measured.get(status.topic.name)
            activity = status.active_at, status.state_label, topic.workplace, topic.checkout
            is_working = status.state == "busy" and not status.needs_you
            is_too_soon = known and is_working and time.monotonic() - known.at < _BUSY_SECONDS
            if known is None or (known.activity != activity and not is_too_soon):
                known = _Measured(activity, time.monotonic(), self._of_checkout(topic))
                known = self._with_usage(known, status)
            elif is_repriced:
                known = self._with_usage(known, status)
            found[topic.name] = self._measured[topic.name] = known
        return found

    def _of_checkout(self, topic: StoredTopic) -> TopicFigures:
        if not topic.workplace:
            return TopicFigures()
        branch = worktree.branch if (worktree := worktree_of(topic)) else None
        with contextlib.suppress(KtwError):
            branch = branch or branch_in(placed_folder(self._root, topic)) or None
        return TopicFigures(branch, lines_changed(self._root, topic))

    def _with_usage(self, known: _Measured, status: TopicStatus) -> _Measured:
        figures = known.figures._replace(spent=costs.total(self._charges(status)))
        conversation = status.seen.report.conversation if status.seen else None
        if status.is_running and conversation and conversation.transcript:
            used = self._ledger.usage(conversation)
            figures = figures._replace(context=used.context, window=used.window)
        return known._replace(figures=figures)

    def _charges(self, status: TopicStatus) -> list[Charge]:
        name, key = status.topic.name, folded(status.topic.name)
        saved = [one.conversation for one in self._saved.values() if folded(one.topic) == key]
        known = conversations_of(status.topic, status.seen and status.seen.report.conversation)
        found = [one._replace(topic=name) for one in self._calls if folded(one.topic) == key]
        for conversation in {one[:2]: one for one in (*saved, *known)}.values():
            used = self._ledger.usage(conversation, self._saved.get(conversation[:2]))
            found += costs.of_conversation(name, used, self._prices)
        return found

    def _read_sources(self) -> bool:
        """The prices, the log of calls and the saved counts. Returns whether any has changed."""
        stamps: list[object] = [self._ledger.stamp, *map(_stamp, self._sources)]
        if stamps == self._stamps:
            return False
        self._stamps, self._prices, self._calls, faults = stamps, {}, [], []
        try:
            self._prices = user_prices()
        except BadInput as error:
            faults.append(str(error))
        try:
            for call in read_calls(self._root)[0]:
                with contextlib.suppress(ValueError, OverflowError):
                    self._calls.append(costs.of_call(call, self._prices))
        except OSError as error:
            faults.append(f"{error.filename} cannot be read: {error.strerror}")
        self._saved = {(one.framework, one.id): one for one in self._ledger.saved()}
        self.faults = faults
        return True


def _stamp(path: str) -> str:
    with contextlib.suppress(OSError):
        return files.stat_stamp(os.stat(path))
    return ""
