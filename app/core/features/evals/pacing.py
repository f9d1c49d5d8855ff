"""Deciding when a run may start another sample, and when it must stop early."""

from typing import NamedTuple

from .settings import RunSettings
from .storage.manifest import Counts

# Once a call has worked, the set-up is right, and only an outage is worth stopping for.
_FACTOR_AFTER_SUCCESS = 4


class ErrorStreak(NamedTuple):
    """The errors in a row since the runner started."""

    length: int = 0
    error: str = ""
    has_worked: bool = False

    def after(self, error: str) -> "ErrorStreak":
        return (
            ErrorStreak(self.length + 1, error, self.has_worked)
            if error
            else ErrorStreak(0, "", True)
        )


def why_give_up(settings: RunSettings, streak: ErrorStreak) -> str:
    limit = settings.give_up_after * (_FACTOR_AFTER_SUCCESS if streak.has_worked else 1)
    if streak.length < limit:
        return ""
    return f"{streak.length} samples in a row were errors: {streak.error}"


def why_not_spend(settings: RunSettings, counts: Counts, dropped_cost: float, running: int) -> str:
    """Empty if the budget allows another sample."""
    if settings.budget is None:
        return ""
    answered = counts.passes + counts.failures
    if running and not (answered or counts.cost):
        return "running one sample at a time until its cost is known"
    if answered and counts.partial_costs >= counts.done and not counts.cost:
        return "the model reports no usage, so the budget cannot be enforced"
    if not is_spent(settings.budget, counts, dropped_cost, running):
        return ""
    guessed = ", by an estimate of the unknown costs" * bool(counts.partial_costs)
    return f"the budget of ${settings.budget:g} is {'nearly ' * bool(running)}spent{guessed}"


def is_spent(budget: float, counts: Counts, dropped_cost: float, running: int = 0) -> bool:
    """A sample that is running, or of unknown cost, is assumed to cost the mean.

    So the budget is exceeded by about one sample at most, whatever the concurrency.
    """
    mean = counts.cost / (counts.passes + counts.failures or counts.done or 1)
    expected = counts.cost + dropped_cost + mean * (running + counts.partial_costs)
    return round(expected - budget, 9) >= 0


def seconds_left(
    began: tuple[float, int] | None, done: int, total: int, now: float
) -> float | None:
    """At the pace since the run was last started."""
    if began is None or done <= began[1]:
        return None
    return max(now - began[0], 0) / (done - began[1]) * (total - done)
