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
_PROBLEMS = target("action", "problems")


def tabs(marks: Mapping[str, str], current: str, labels: Sequence[Span], width: int) -> Line:
    """`marks` follow the panes' titles. The first label that fits is shown on the right."""
    spans = []
    for name, spec in TABS.items():
        marker, style = ("▌", "cursor strong accent") if name == current else (" ", "muted")
        title = f"{keys.own_key(spec.tab_action.name)} {spec.title}{marks.get(name, '')}"
        spans.append(Span(f"{marker}{title} ", style, target("pane", name)))
    room = min(width - width_of(spans), width // 2) - 2
    return Line(spans, next(([one, SPACE] for one in labels if width_of([one]) <= room), []))


def status_line(
    state: ProjectState, alerts: Sequence[Part], waiting: Sequence[Queue], width: int
) -> Line:
    """When room is short, the parts that need no action are left out first."""
    if state.error:
        hint = Span(f"{keys.key('problems')} details ", "accent", _PROBLEMS)
        return Line([SPACE, span(glyphs.warning(state.error), "bad", _PROBLEMS)], [hint])
    if state.progress or state.indexed is None:
        return _progress(state.progress, width)
    repo, changed = _repo(state.repo), state.repo.changed if state.repo else 0
    changes = [Span(counted(changed, "changed file"))] * bool(changed)
    kinds = state.indexed.kinds
    count, rest = kinds.get(RECORD, 0), sum(kinds[k] for k in kinds if k not in (RECORD, HANDOFF))
    records = [Span(counted(count, "record"))] * bool(count or not rest)
    other = "other " * bool(count)
    others = [Span(counted(rest, f"{other}entry", f"{other}entries"))] * bool(rest)
    parts = [repo, changes, records, others, *alerts, _problems(state)]
    right = _waiting(waiting, by_kind=True)

    def is_too_wide() -> bool:
        return width_of(_joined(parts) + right) >= width

    if records and is_too_wide():
        others.clear()
    if is_too_wide() or width_of(right) > width // 2:
        right = _waiting(waiting, by_kind=False)
    for optional in (changes, others, records, repo):
        if is_too_wide():
            optional.clear()
    return Line(_joined(parts), right)


def _progress(progress: Progress | None, width: int) -> Line:
    if progress is None:
        return Line([Span(" Reading the repository …", "accent")])
    done, total = progress
    if not total:
        return Line([Span(" Waiting for another ktw, which is indexing this project …", "accent")])
    room = min(_BAR_WIDTH, width // 4)
    filled = room * done // total
    bar = [Span("━" * filled, "accent"), Span("─" * (room - filled), "muted")]
    count = Span(f" {done:,} of {total:,} files and commits", "muted")
    return Line([Span(" Indexing ", "accent"), *bar, Span(f" {100 * done // total}%"), count])


def _joined(parts: Sequence[Part]) -> Part:
    return [SPACE, *[piece for part in parts if part for piece in (DOT, *part)][1:]]


def _repo(repo: RepoState | None) -> Part:
    if repo is None:
        return [Span("no git", "muted")]
    commit = Span(f" {repo.commit[:7] or 'no commits'}", "muted")
    return [span(shorten(repo.branch, 24), "accent"), commit]


def _problems(state: ProjectState) -> Part:
    findings, parts = state.findings, []
    if findings is not None:
        text = counted(len(findings), "lint finding") if findings else "no lint findings"
        text = text if state.linted_key == state.key else "linting…"
        parts.append([Span(text, "warn" if findings else "muted", _PROBLEMS)])
    if state.warnings:
        text = glyphs.warning(counted(len(state.warnings), "warning"))
        parts.append([Span(text, "warn", _PROBLEMS)])
    if state.warnings or findings:
        parts[-1].append(Span(f" ({keys.key('problems')})", "muted", _PROBLEMS))
    return _joined(parts)[1:]


def _waiting(waiting: Sequence[Queue], *, by_kind: bool) -> Part:
    if not waiting:
        return []
    link = target("action", "waiting")
    counts = [
        Span(f"{', ' * bool(at)}{q.label}", "strong warn", q.link) for at, q in enumerate(waiting)
    ]
    if len(waiting) > 1 and not by_kind:
        counts = [Span(counted(sum(queue.size for queue in waiting), "item"), "strong warn", link)]
    key = Span(f" ({keys.key('waiting')}) ", "muted", link)
    return [*counts, Span(" to review", "strong warn", link), key]
