"""The tabs, the status bar, the key hints and the list of problems."""

from collections.abc import Mapping, Sequence
from itertools import chain

from textual.binding import Binding

from ..core.context.entry import Problem
from ..core.repo.state import RepoState
from ..core.text import counted, shorten
from ..widgets.ink import Line, Span
from ..widgets.row_list import Row
from .monitor import Condition
from .places import target
from .spans import BLANK, DOT, SPACE, message, span

_MAX_PROBLEMS = 1_000


def tabs(titles: Mapping[str, str], current: str, project: str) -> Line:
    spans = []
    for name, title in titles.items():
        marker, ink = ("▌", "cursor strong accent") if name == current else (" ", "muted")
        spans.append(Span(f"{marker}{title} ", ink, target("pane", name)))
    return Line(spans, [span(project, "muted"), SPACE])


def status_line(condition: Condition, alerts: Sequence[list[Span]]) -> Line:
    problems = target("action", "problems")
    if condition.error:
        return Line([span(f" ⚠ {condition.error}", "bad", problems)])
    if condition.progress or condition.indexed is None:
        return Line([Span(f" {condition.progress or 'indexing'} …", "accent")])
    parts = [_repo(condition.repo), [Span(counted(condition.indexed.entries, "entry", "entries"))]]
    parts += alerts
    if condition.findings is not None:
        count = f"{len(condition.findings):,}" if condition.linted_key == condition.key else "…"
        parts.append([Span(f"lint {count}", "warn" if condition.findings else "muted", problems)])
    if condition.warnings:
        parts.append([Span(f"⚠ {counted(len(condition.warnings), 'warning')}", "warn", problems)])
    if condition.warnings or condition.findings:
        parts[-1].append(Span(" (!)", "muted", problems))
    if waiting := condition.indexed.waiting:
        link = target("action", "waiting")
        parts.append([Span(f"{waiting:,} waiting", "warn", link), Span(" (w)", "muted", link)])
    return Line([SPACE, *[piece for part in parts for piece in (DOT, *part)][1:]])


def _repo(repo: RepoState | None) -> list[Span]:
    if repo is None:
        return [Span("no git", "muted")]
    return [
        span(shorten(repo.branch, 24), "accent"),
        Span(f" {repo.commit[:7] or 'no commits'}", "muted"),
        Span(f" +{repo.changed:,}" if repo.changed else ""),
    ]


def key_hints(active: Sequence[Binding], *, typing: bool, width: int) -> Line:
    """What applies now on the left, most particular first; what always does on the right."""

    def hint(key: str, shown: str, label: str) -> list[Span]:
        link = target("key", key)
        return [Span(f" {shown}", "accent strong", link), Span(f" {label} ", "muted", link)]

    left = [hint(b.key, b.key_display or b.key, b.description) for b in active if b.show]
    right = [hint("f1", "f1" if typing else "?", "help"), hint("ctrl+p", "^p", "commands")]
    right.append(hint("ctrl+q", "^q" if typing else "q", "quit"))
    while left and sum(len(part.text) for part in chain(*left, *right)) >= width:
        left.pop()
    return Line(list(chain(*left)), list(chain(*right)))


def problem_rows(problems: Sequence[Problem], error: str) -> list[Row]:
    """A row's key is its position in `problems`."""
    rows = [_wrapped(error, "bad")] if error else []
    for at, (path, line, text) in enumerate(problems[:_MAX_PROBLEMS]):
        place = Line([span(f"{path}:{line}" if line else path, "accent")])
        rows.append(Row([place, *_wrapped(text, "").lines], str(at)))
    if len(problems) > _MAX_PROBLEMS:
        rows.append(message(f"and {len(problems) - _MAX_PROBLEMS:,} more; `ktw lint` lists them"))
    return rows or [BLANK, message("No warnings and no lint findings."), BLANK]


def _wrapped(text: str, ink: str) -> Row:
    return message(text, ink, width=66)
