"""The commits behind a piece of code: who wrote it, what merged it, and what came before."""

import posixpath
from collections import Counter
from functools import partial

from ....system.text import counted, printable
from ..code import Code, Lines, ranges_of
from ..history.blame import FileVersion, LineOrigin
from ..history.hunks import line_before
from ..history.repository import Repository
from ..history.tracing import LineTrace, line_history
from ..lookup.mentions import SHORT_HASH
from ..reasons import (
    CHANGED,
    COMMIT,
    EARLIER,
    MOVED,
    REFORMATTED,
    SOURCE,
    WROTE,
    CodeLink,
    EntryName,
)
from .linker import Linker
from .related_commits import CommitLinks

NO_GIT = "this is not a git repository, so no commit is listed"
_MAX_FOLLOWED = 24
"""How many commits are checked for reformatting and moves, those with most lines first."""
_FOLLOWED_BYTES = 1_500_000
"""Each check reads the whole file, so many lines of a large file get fewer checks."""
_FEW_LINES = 100
_MAX_LAST_CHANGES = 3
_MAX_HISTORIES = 3
_WORDS_OF_AN_EXPLANATION = 20
"""A reformatting commit that says this much may explain why the lines are laid out so."""


def version_of(repository: Repository, code: Code) -> FileVersion:
    return FileVersion(code.commit, repository.git_path(code.path))


def traced(linker: Linker, code: Code, budget: int = _MAX_FOLLOWED) -> LineTrace | None:
    """Finds where each line was written. Blank lines count only if there are no others."""
    if (repository := linker.repository(code.path)) is None:
        linker.hints.append(NO_GIT)
        return None
    trace = None
    with linker.noting_failure(repository):
        linker.hints += repository.ignored.hints
        if (blame := repository.blame(version_of(repository, code), code.lines)) is None:
            linker.hints.append(f"git has no history of {code.path}, so no commit is listed")
            return None
        lines = code.data.split(b"\n")
        filled = [o for o in blame.origins if o.line > len(lines) or lines[o.line - 1].strip()]
        blame.origins[:] = filled or blame.origins
        trace = LineTrace(repository, blame, len(linker.tree.paths))
        if len(blame.origins) > _FEW_LINES:
            budget = min(budget, max(_FOLLOWED_BYTES // (len(code.data) + 1), 2))
        trace.follow(budget if code.data else 0)
    commits = {one.version.commit for one in trace.blame.origins} if trace else set()
    if "" in commits:
        some = "this line is" if code.is_one_line else "some of these lines are"
        linker.hints.append(f"{some} not committed yet")
    if commits & repository.shallow_edge:
        linker.hints.append(
            "a shallow clone lacks the commits that wrote some of these lines; "
            "`git fetch --unshallow` gets them"
        )
    return trace


def writers(trace: LineTrace) -> dict[str, list[int]]:
    """Each commit with the lines that it wrote: the most lines first, and then the newest."""
    lines: dict[str, list[int]] = {}
    for origin in trace.blame.origins:
        if (commit := origin.version.commit) and commit not in trace.repository.shallow_edge:
            lines.setdefault(commit, []).append(origin.line)
    blamed = trace.blame.commits
    return dict(sorted(lines.items(), key=lambda one: (-len(one[1]), -blamed[one[0]].time)))


def link_edited(linker: Linker, path: str, trace: LineTrace) -> None:
    """Links the entries that were changed together with these lines, or cite their commit."""
    # A file of records always changes together with its own records.
    if path in linker.readers:
        return
    found = {commit: [line] for commit, line in trace.movers.items()} | writers(trace)
    linker.link_messages(path, {commit: lines[0] for commit, lines in found.items()})
    facts = linker.index.commit_facts(found)
    files = {commit: facts[commit].files if commit in facts else [] for commit in found}
    edited = _edited_entries(linker, trace.repository, files)
    for commit, lines in found.items():
        changed = files[commit]
        subject = trace.blame.commits[commit].subject
        link = CodeLink(COMMIT, path, lines[0], printable(f"{commit} {subject}"))
        for named in linker.cache.naming(SOURCE, [commit[:SHORT_HASH]]):
            from ....sources.revisions import MAX_FILES

            if commit.startswith(named.written) and 0 < len(changed) <= MAX_FILES:
                linker.add(named.entry, link._replace(kind=SOURCE))
        for entry in edited.get(commit, ()):
            linker.links[entry].append(link)


def _edited_entries(
    linker: Linker, repository: Repository, files: dict[str, list[str]]
) -> dict[str, list[EntryName]]:
    """By commit. `files` are those that each one changed, if the index knows them."""
    commits = [one for one, changed in files.items() if _may_edit_entries(linker, changed)]
    edited = {}
    if commits:
        from .changed_records import edit_of, read_ahead

        read_ahead(linker, repository, commits)
        for commit in commits:
            with linker.noting_failure(repository):
                edited[commit] = edit_of(linker, repository, commit).entries
    return edited


def _may_edit_entries(linker: Linker, changed: list[str]) -> bool:
    return not changed or any(map(linker.reader_of, changed))


def earlier_names(linker: Linker, code: Code, trace: LineTrace | None) -> set[str]:
    """The file's earlier names. Those before blame's are sought only if a record may use one."""
    if (repository := linker.repository(code.path)) is None or not linker.tree.listing.head:
        return set()
    found = {repository.from_root(one) for one in (trace.names if trace else ())}
    if code.lines is not None and posixpath.splitext(code.path)[1] in linker.names.lost_suffixes:
        with linker.noting_failure(repository):
            key, start = ascii(("names", code.path)), code.commit or repository.head or "HEAD"
            ask = partial(repository.earlier_names, code.path, start)
            found.update(linker.cache.latest(key, start, ask))
    return found


def link_commits(linker: Linker, code: Code, trace: LineTrace | None) -> None:
    if (repository := linker.repository(code.path)) is None:
        return
    links = CommitLinks(linker, repository, code.path)
    if trace:
        found, total = writers(trace), len({one.line for one in trace.blame.origins})
        them = "it" if code.is_one_line else "some of them" if code.lines else "some of it"
        for commit, lines in found.items():
            links.add(commit, WROTE, _share(code, len(set(lines)), total), lines[0])
        for commit, line in trace.movers.items():
            links.add(commit, MOVED, f"moved or copied {them} here", line)
        passed = sorted(trace.formatters - repository.ignored.commits - found.keys())
        for commit, facts in linker.index.commit_facts(passed if code.lines else ()).items():
            if facts.words >= _WORDS_OF_AN_EXPLANATION:
                links.add(commit, REFORMATTED, f"only reformatted {them}")
        known = set(links.commits)
        links.add_merges([*found, *trace.movers], "it" if len(found) == 1 else "some of it")
        line = code.lines[0][0] if code.lines else 0
        linker.link_messages(code.path, dict.fromkeys(set(links.commits) - known, line))
        if code.lines:
            with linker.noting_failure(repository, may_hang=True):
                _link_earlier(links, code, trace)
    if code.lines is None:
        links.add_reverted(f"{code.path}\n", "this file")
    if not links.commits:
        with linker.noting_failure(repository):
            for commit in repository.last_commits(code.path, _MAX_LAST_CHANGES, code.commit):
                links.add(commit, CHANGED, "changed this file")
    links.add_reverts()


def _share(code: Code, count: int, total: int) -> str:
    if code.is_one_line:
        return "wrote this line"
    if count == total:
        return "wrote these lines" if code.lines else "wrote this file"
    if code.lines:
        return f"wrote {count:,} of these {total:,} lines"
    return f"wrote {counted(count, 'line')} of this file"


def _link_earlier(links: CommitLinks, code: Code, trace: LineTrace) -> None:
    repository = trace.repository
    words = "changed this line earlier" if code.is_one_line else "changed these lines earlier"
    passed = trace.formatters | repository.ignored.commits
    starts = [(version, *one) for version, ranges in _starts(code, trace).items() for one in ranges]
    for version, first, last in sorted(starts, key=lambda one: one[1] - one[2])[:_MAX_HISTORIES]:
        for commit in line_history(repository, version, first, last):
            if not (commit in links.commits or commit in passed):
                links.add(commit, EARLIER, words, code.lines[0][0] if code.lines else 0)
    if code.is_one_line:
        for origin in trace.blame.origins[:1]:
            _link_restored(links, code, origin)


def _starts(code: Code, trace: LineTrace) -> dict[FileVersion, Lines]:
    """Where to read the lines' history from. A line that was simply added has none."""
    repository, origins = trace.repository, trace.blame.origins
    starts: dict[FileVersion, set[int]] = {}
    if code.is_one_line:
        for version, line in filter(None, map(trace.replaced, origins)):
            starts.setdefault(version, set()).add(line)
        return {version: ranges_of(lines) for version, lines in starts.items()}
    now = version_of(repository, code)
    found = {now: code.lines or []}
    if not code.commit and (head := repository.head):
        last = trace.blame.previous.get(now, FileVersion(head, now.path))
        if not (count := _line_count(repository, last)):
            return {}
        hunks = trace.changes(last, now)
        ends = ((line_before(hunks, a), line_before(hunks, b)) for a, b in found[now])
        found = {last: [(min(a, b, count), min(max(a, b), count)) for a, b in ends]}
    if trace.movers:
        for origin, _ in Counter(one.version for one in origins).most_common(_MAX_HISTORIES):
            if origin.commit:
                found[origin] = ranges_of(o.line_then for o in origins if o.version == origin)
    return found


def _line_count(repository: Repository, version: FileVersion) -> int:
    data = repository.content_at(version.commit, repository.from_root(version.path))
    return Code("", data).line_count if data else 0


def _link_restored(links: CommitLinks, code: Code, origin: LineOrigin) -> None:
    """If a revert put the line back, links the commit that first wrote it."""
    repository, commit = links.repository, origin.version.commit
    text = code.data.split(b"\n")[origin.line - 1 : origin.line]
    for facts in links.linker.index.commit_facts([commit]).values():
        for undone in facts.reverts[:1]:
            before = FileVersion(f"{undone}^", origin.version.path)
            lines = repository.content_at(before.commit, repository.from_root(before.path))
            same = [at for at, one in enumerate(lines.split(b"\n"), 1) if [one] == text]
            if line := min(same, key=lambda at: abs(at - origin.line_then), default=0):
                blame = repository.blame(before, [(line, line)])
                for first in blame.origins if blame else ():
                    links.add(first.version.commit, EARLIER, "first wrote this line", origin.line)
                    links.add_merges([first.version.commit], "it")
