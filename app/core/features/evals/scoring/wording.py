"""Numbers and states as text, the same in the summary, the command line and the pane."""

from ....project.prices import dollars
from ....system.text import counted
from ..pacing import seconds_left
from ..samples import MODES
from ..storage.manifest import Counts, Manifest, RunStatus

SLOW_SECONDS = 10
_MODE_NAMES = {str(mode): name for mode, name in MODES.items()}


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def outcome(status: RunStatus) -> str:
    if status.state == "finished":
        return "checks met" if status.passed else "checks missed"
    return status.state


def counts(found: Counts, total: int) -> str:
    errors, samples = counted(found.errors, "error"), counted(total, "sample")
    return f"{found.passes:,} passed, {found.failures:,} failed, {errors}, of {samples}"


def cost(status: RunStatus, budget: float | None) -> str:
    """Empty for a run that has neither cost nor budget."""
    spent = dollars(status.cost)
    if status.counts.partial_costs or status.cut_short:
        spent = f"at least {spent}" if status.cost else "cost unknown"
    elif not (status.cost or budget):
        return ""
    return f"{spent} of {dollars(budget)}" if budget else spent


def duration(seconds: float) -> str:
    minutes, second = divmod(int(max(seconds, 0)), 60)
    hours, minute = divmod(minutes, 60)
    if hours:
        return f"{hours}h{minute:02}m"
    return f"{minute}m{second:02}s" if minute else f"{second}s"


def time_left(status: RunStatus, total: int, now: float) -> str:
    left = seconds_left(status.began, status.counts.done, total, now)
    return "" if left is None else f"about {duration(left)} left"


def slow_sample(status: RunStatus, now: float) -> str:
    oldest = max((now - one.since for one in status.flights), default=0)
    return f"a sample has been running for {duration(oldest)}" if oldest >= SLOW_SECONDS else ""


def number(name: str, value: float) -> str:
    if name == "cost":
        return dollars(value)
    if name.endswith("bytes"):
        return f"{value / 1e6:,.1f} MB" if value >= 1e6 else f"{value / 1e3:,.0f} kB"
    if name.endswith("seconds") and 0 < value < 1:
        return f"{value * 1000:.{int(value < 0.01)}f} ms"
    text = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{text} s" if name.endswith("seconds") else text


def share(value: float) -> str:
    return f"{value:.2f}"


def label(name: str) -> str:
    """`correct`, or a failure mode with its code."""
    return f"{_MODE_NAMES[name]} ({name})" if name in _MODE_NAMES else name


def kappa(value: float | None, answers: int, judges: int) -> str:
    if value is not None:
        return f"{value:.2f} over {answers:,} answers"
    if judges < 2:
        return "undefined with one judge"
    return f"undefined: {'every vote is the same' if answers else 'no answer has every vote'}"


def origin(manifest: Manifest) -> str:
    changed = f" with {counted(files, 'changed file')}" if (files := manifest.changed_files) else ""
    commit = f"commit {manifest.commit[:7]}{changed}" if manifest.commit else "no commit"
    when = manifest.created_at[:16].replace("T", " ")
    return f"{when} UTC · {commit} · seed {manifest.settings.seed}"


def remarks(manifest: Manifest, status: RunStatus) -> list[str]:
    reason = manifest.settings.reason.strip()
    found = [f"Attempt {manifest.attempt} with this set of questions."] * bool(manifest.attempt)
    found += [f"Reason: {reason}"] * bool(reason)
    found += [f"Errors that were run again: {status.retried:,}."] * bool(status.retried)
    found += [
        f"A resume changed the {name} to {value:g}." for name, value in status.changed.items()
    ]
    return [*found, *manifest.notes]
