"""The tab bar and the status bar."""

from collections.abc import Mapping, Sequence

from ...core.model.entry import HANDOFF, RECORD
from ...core.system.git.state import RepoState
from ...core.system.text import counted, shorten
from ...widgets import glyphs
from ...widgets.styled_text import Line, Span, width_of
from ..common import keys
from ..common.places import target
from ..common.spans import DOT, SPACE, span
from ..monitors.project import Progress, ProjectState
from ..monitors.waiting import Queue
from ..specs.table import TABS

Part = list[Span]
_BAR_WIDTH = 30


def tabs(marks: Mapping[str, str], current: str, labels: Sequence[Span], width: int) -> Line:
    """Of the labels, the first that fits is shown."""
    spans = []
    for name, spec in TABS.items():
        marker, style = ("▌", "cursor strong accent") if name == current else (" ", "muted")
        title = f"{keys.own_key(spec.tab_action.name)} {spec.title}{marks.get(name, '')}"
        spans.append(Span(f"{marker}{title} ", style, target("pane", name)))
    room = min(width - width_of(spans), width // 2) - 2
    return Line(spans, next(([one, SPACE] for one in labels if width_of([one]) <= room), []))


def status_line(
    project_state: ProjectState, alerts: Sequence[Part], waiting: Sequence[Queue], width: int
) -> Line:
    """Where room is short, what asks for nothing goes first."""
    problems = target("action", "problems")
    if project_state.error:
        hint = Span(f"{keys.key('problems')} more ", "accent", problems)
        return Line(
            [span(f" {glyphs.WARNING.text} {project_state.error}", "bad", problems)], [hint]
        )
    if project_state.progress or project_state.indexed is None:
        return _progress(project_state.progress, width)
    repo = _repo(project_state.repo)
    kinds = project_state.indexed.kinds
    records, rest = kinds.get(RECORD, 0), sum(kinds[k] for k in kinds if k not in (RECORD, HANDOFF))
    entries = [Span(counted(records, "entry", "entries"))] * bool(records or not rest)
    others = [Span(counted(rest, "other reason" if records else "reason"))] * bool(rest)
    parts = [part for part in (repo, entries, others, *alerts, _problems(project_state)) if part]
    right = _waiting(waiting, in_full=True)
    if entries and others and width_of(_joined(parts) + right) >= width:
        parts.remove(others)
    if width_of(_joined(parts) + right) >= width or width_of(right) > width // 2:
        right = _waiting(waiting, in_full=False)
    for spare in (entries or others, repo):
        if width_of(_joined(parts) + right) >= width:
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


def _problems(project_state: ProjectState) -> Part:
    link, parts = target("action", "problems"), []
    if project_state.findings is not None:
        count = (
            f"{len(project_state.findings):,}"
            if project_state.linted_key == project_state.key
            else "…"
        )
        parts.append([Span(f"lint {count}", "warn" if project_state.findings else "muted", link)])
    if project_state.warnings:
        parts.append(
            [
                Span(
                    glyphs.warning(f"{counted(len(project_state.warnings), 'warning')}"),
                    "warn",
                    link,
                )
            ]
        )
    if project_state.warnings or project_state.findings:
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
