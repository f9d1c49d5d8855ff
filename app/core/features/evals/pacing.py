"""When to start another sample, and when to stop early. Pure."""

from typing import NamedTuple

from .settings import RunSettings
from .storage.manifest import Counts

# Once a call has worked, the set-up is right, and only an outage is worth stopping for.
_PATIENCE_AFTER_SUCCESS = 4


class ErrorStreak(NamedTuple):
    """Of errors in a row, since the runner started."""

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
    limit = settings.give_up_after * (_PATIENCE_AFTER_SUCCESS if streak.has_worked else 1)
    if streak.length < limit:
        return ""
    return f"{streak.length} samples in a row were errors: {streak.error}"


def why_not_spend(settings: RunSettings, counts: Counts, dropped_cost: float, flying: int) -> str:
    """Empty if the budget allows another sample."""
    if settings.budget is None:
        return ""
    answered = counts.passes + counts.failures
    if flying and not (answered or counts.cost):
        return "one sample at a time, until the budget knows what one costs"
    if answered and counts.partial_costs >= counts.done and not counts.cost:
        return "the model reports no usage, so the budget cannot be kept"
    if not is_spent(settings.budget, counts, dropped_cost, flying):
        return ""
    guessed = ", by an estimate of the unknown costs" * bool(counts.partial_costs)
    return f"the budget of ${settings.budget:g} is {'nearly ' * bool(flying)}spent{guessed}"


def is_spent(budget: float, counts: Counts, dropped_cost: float, flying: int = 0) -> bool:
    """A sample in flight, or of unknown cost, is taken to cost the mean.

    So the budget is passed by about one sample at most, whatever the concurrency.
    """
    mean = counts.cost / (counts.passes + counts.failures or counts.done or 1)
    expected = counts.cost + dropped_cost + mean * (flying + counts.partial_costs)
    return round(expected - budget, 9) >= 0


def seconds_left(
    began: tuple[float, int] | None, done: int, total: int, now: float
) -> float | None:
    """At the pace since the run was last started."""
    if began is None or done <= began[1]:
        return None
    return max(now - began[0], 0) / (done - began[1]) * (total - done)
