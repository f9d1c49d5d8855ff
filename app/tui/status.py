"""The tabs, the status bar and the key hints, as lines."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from rich.cells import cell_len

from ..core.model.entry import HANDOFF, RECORD
from ..core.system.git.state import RepoState
from ..core.system.text import counted, shorten
from ..core.tools.keys.actions import PANES, Action
from ..widgets.ink import Line, Span
from . import keys
from .monitor import Condition, Progress
from .places import target
from .spans import DOT, SPACE, span
from .waiting import Queue

Part = list[Span]
_BAR_WIDTH = 30


def _width(spans: Iterable[Span]) -> int:
    return sum(cell_len(one.text) for one in spans)


def tabs(marks: Mapping[str, str], current: str, labels: Sequence[Span], width: int) -> Line:
    """Of the labels, the first that fits is shown."""
    spans = []
    for name in PANES:
        marker, ink = ("▌", "cursor strong accent") if name == current else (" ", "muted")
        title = f"{keys.key(f'{name}-pane')} {name.capitalize()}{marks.get(name, '')}"
        spans.append(Span(f"{marker}{title} ", ink, target("pane", name)))
    room = min(width - _width(spans), width // 2) - 2
    return Line(spans, next(([one, SPACE] for one in labels if _width([one]) <= room), []))


def status_line(
    condition: Condition, alerts: Sequence[Part], waiting: Sequence[Queue], width: int
) -> Line:
    """Where room is short, what asks for nothing goes first."""
    problems = target("action", "problems")
    if condition.error:
        hint = Span(f"{keys.key('problems')} more ", "accent", problems)
        return Line([span(f" ⚠ {condition.error}", "bad", problems)], [hint])
    if condition.progress or condition.indexed is None:
        return _progress(condition.progress, width)
    repo = _repo(condition.repo)
    kinds = condition.indexed.kinds
    records, rest = kinds.get(RECORD, 0), sum(kinds[k] for k in kinds if k not in (RECORD, HANDOFF))
    entries = [Span(counted(records, "entry", "entries"))] * bool(records or not rest)
    others = [Span(counted(rest, "other reason" if records else "reason"))] * bool(rest)
    parts = [part for part in (repo, entries, others, *alerts, _problems(condition)) if part]
    right = _waiting(waiting, in_full=True)
    if entries and others and _width(_joined(parts) + right) >= width:
        parts.remove(others)
    if _width(_joined(parts) + right) >= width or _width(right) > width // 2:
        right = _waiting(waiting, in_full=False)
    for spare in (entries or others, repo):
        if _width(_joined(parts) + right) >= width:
            parts.remove(spare)
    return Line(_joined(parts), right)


def _progress(progress: Progress | None, width: int) -> Line:
    if progress is None:
        return Line([Span(" Looking for reasons …", "accent")])
    done, total = progress
    if not total:
        return Line([Span(" Waiting for another ktw, which is indexing this project …", "accent")])
    room = min(_BAR_WIDTH, width // 4)
    filled = room * done // total
    bar = [Span("━" * filled, "accent"), Span("─" * (room - filled), "muted")]
    count = Span(f" {done:,} of {total:,} files and commits", "muted")
    return Line([Span(" Indexing ", "accent"), *bar, Span(f" {100 * done // total}%"), count])


def _joined(parts: Sequence[Part]) -> Part:
    return [SPACE, *[piece for part in parts for piece in (DOT, *part)][1:]]


def _repo(repo: RepoState | None) -> Part:
    if repo is None:
        return [Span("no git", "muted")]
    return [
        span(shorten(repo.branch, 24), "accent"),
        Span(f" {repo.commit[:7] or 'no commits'}", "muted"),
        Span(f" +{repo.changed:,}" if repo.changed else ""),
    ]


def _problems(condition: Condition) -> Part:
    link, parts = target("action", "problems"), []
    if condition.findings is not None:
        count = f"{len(condition.findings):,}" if condition.linted_key == condition.key else "…"
        parts.append([Span(f"lint {count}", "warn" if condition.findings else "muted", link)])
    if condition.warnings:
        parts.append([Span(f"⚠ {counted(len(condition.warnings), 'warning')}", "warn", link)])
    if condition.warnings or condition.findings:
        parts[-1].append(Span(f" ({keys.key('problems')})", "muted", link))
    return _joined(parts)[1:]


def _waiting(waiting: Sequence[Queue], *, in_full: bool) -> Part:
    if not waiting:
        return []
    link = target("action", "waiting")
    kinds = [
        Span(f"{',' if at else ':'} {queue.told}", "", target("queue", queue.stops[0].pane))
        for at, queue in enumerate(waiting)
    ]
    in_full = in_full and len(waiting) > 1
    total = Span(f"{sum(queue.size for queue in waiting):,} waiting", "strong warn", link)
    return [total, *kinds * in_full, Span(f" ({keys.key('waiting')}) ", "muted", link)]


def key_hints(
    fixed: Mapping[str, str], actions: Sequence[Action], *, typing: bool, width: int
) -> Line:
    """What applies now on the left, most particular first; what always does on the right."""

    def hint(shown: str, label: str, link: str) -> Part:
        return [Span(f" {shown}", "accent strong", link), Span(f" {label} ", "muted", link)]

    def named(name: str, label: str) -> Part:
        shown = keys.key(name, typing=typing)
        return hint(shown, label, target("action", name)) if shown else []

    left = [hint(key.replace("escape", "esc"), fixed[key], target("key", key)) for key in fixed]
    left += [named(action.name, action.label) for action in actions]
    leave = named("quit", "quit") or hint("^q", "quit", target("action", "quit"))
    right = [*named("help", "help"), *named("palette", "go to"), *leave]
    while left and _width(chain(*left, right)) >= width:
        left.pop()
    return Line(list(chain(*left)), right)
