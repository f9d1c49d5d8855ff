"""`ktw why`: the reasons behind a piece of code or a change."""

from collections.abc import Iterable, Iterator

from ..core.features.why.link_text import describe_links, reason_line
from ..core.features.why.reasons import Reason, Reasons
from ..core.features.why.why import why
from ..core.index.excerpt import Highlights
from ..core.system.errors import KtwError
from . import formats
from .arguments import FILES, option, without_flag, words
from .command import Command, Tool, UsageError
from .reply import Line, Reply

_DEFAULT_HITS = 10
# No shell can pass this. An empty REV, as in `--diff=$UNSET`, must stay an error.
_NO_REVISION = "\0"


class Why(Command[Reasons | None]):
    """Lists the entries that explain code. The result is None if a commit hook could not look."""

    USAGE = (
        "ktw why TARGET [TARGET ...] [options]\n"
        "       ktw why --diff [REV] [--staged] [--all] [options]"
    )
    DETAILS = """\
TARGET is PATH, PATH:LINE, PATH:LINE-LINE, SYMBOL, PATH:SYMBOL or a folder.
The order is: records linked to it, the comment above it, the commit that wrote
it, that commit's merge, earlier commits, and documents that name it.

--diff alone reads your uncommitted changes, or in a commit hook the staged
ones. REV is a commit to compare with, A..B, A...B, or COMMIT^! for one commit."""
    TOOL = Tool(
        "Reasons for a target, or targets: PATH, PATH:LINE or a symbol. Or give diff, a revision "
        "such as HEAD, for the constraints that changes since then touch.",
        ("target", "targets", "diff", "n"),
    )

    target: str | list[str] | None = without_flag()
    targets: list[str] = words(complete=FILES)
    diff: str | None = option(
        "list the constraints and rejected alternatives that a change touches",
        bare=_NO_REVISION,
        metavar="REV",
    )
    staged: bool = option("with --diff: only what is staged")
    all: bool = option("with --diff: also the other records that it touches")
    n: int | None = option(f"at most N hits (default: {_DEFAULT_HITS}; all for --diff)")

    def run(self) -> Reasons | None:
        more = [self.target] if isinstance(self.target, str) else self.target or []
        given = [*more, *self.targets]
        if self.diff is not None:
            revisions = given if self.diff == _NO_REVISION else [self.diff, *given]
            if len(revisions) > 1:
                raise UsageError("give either targets or a diff, which takes one REV at most")
            return self._behind_change(next(iter(revisions), None))
        if not given:
            raise UsageError("give a target (PATH, PATH:LINE or SYMBOL), or a diff")
        if self.staged or self.all:
            raise UsageError("--staged and --all go with --diff")
        return why(self.context.workspace, *given)

    def _behind_change(self, revision: str | None) -> Reasons | None:
        from ..core.features.why.changes import why_diff
        from ..core.features.why.history.diffs import in_commit_hook

        staged = self.staged or (in_commit_hook() and revision is None)
        try:
            return why_diff(self.context.workspace, revision, staged=staged, every=self.all)
        except (KtwError, OSError) as error:
            if not in_commit_hook():
                raise
            # There, any exit code but 0 refuses the commit.
            self.context.note(f"the commit was not checked: {error}")
            return None

    def reply(self, reasons: Reasons | None) -> Reply:
        if reasons is None:
            return Reply()
        is_whole = self.n is not None or self.diff is not None
        shown = reasons.found[: self.n if is_whole else _DEFAULT_HITS]
        return Reply(
            self._lines(reasons, shown),
            lambda: formats.index_json(self.context, total=reasons.total, hits=map(_json, shown)),
            notes=[*reasons.hints, *formats.index_warnings(self.context)],
            text_notes=self._notes(reasons, len(shown)),
            code=0 if reasons.is_whole else 1,
        )

    def _lines(self, reasons: Reasons, shown: list[Reason]) -> Iterable[Line]:
        local_path = self.context.local_path
        if self.context.width:
            hits = ((one.hit, describe_links(one, reasons, local_path)) for one in shown)
            return formats.hit_blocks(self.context, hits, Highlights())
        return (reason_line(one, reasons, local_path) for one in shown)

    def _notes(self, reasons: Reasons, shown: int) -> Iterator[str]:
        if reasons.total:
            yield from formats.more_note(shown, reasons.total, "hits")
        elif self.diff is None:
            yield "no entry is linked to this code; try `ktw find` with some keywords"
            if self.context.width:
                import shlex  # Programs, which call most often, never need it.

                code = shlex.join(f"--code={one}" for one in self.targets)
                yield f"to record the reason, run `ktw entry new --edit {code}`"
        elif not reasons.hints:
            yield "the change touches no recorded constraint or rejected alternative"


def _json(reason: Reason) -> dict[str, object]:
    links = [
        {"kind": kind, "path": path or None, "line": line or None, "detail": detail}
        for kind, path, line, detail in reason.links
    ]
    return formats.hit_json(reason.hit) | {"grounds": links}
