"""`ktw why`: the reasons behind a piece of code or a change."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..core.features.why.link_text import describe_links, reason_line
from ..core.features.why.reasons import Reason, Reasons
from ..core.features.why.why import why
from ..core.index.excerpt import Highlights
from ..core.system.errors import KtwError
from . import formats
from .arguments import FILES, option, without_flag, words
from .command import Command, Tool, UsageError
from .reply import Line, Reply

if TYPE_CHECKING:
    from ..core.features.review.findings import ChangeReview

_DEFAULT_HITS = 10
_MAX_MESSAGE = 20_000_000
# No shell can pass this. An empty REV, as in `--diff=$UNSET`, must stay an error.
_NO_REVISION = "\0"


class Why(Command["Reasons | ChangeReview | None"]):
    """Lists the entries that explain code. The result is None if a commit hook could not look."""

    USAGE = (
        "ktw why TARGET [TARGET ...] [options]\n"
        "       ktw why --diff [REV] [--staged] [--all] [--strict] [--format FORM] [options]"
    )
    DETAILS = """\
TARGET is PATH, PATH:LINE, PATH:LINE-LINE, SYMBOL, PATH:SYMBOL or a folder.
The order is: records linked to it, the comment above it, the commit that wrote
it, that commit's merge, earlier commits, and documents that name it.

--diff alone reads your uncommitted changes, or in a commit hook the staged
ones. REV is a commit to compare with, A..B, A...B, or COMMIT^! for one commit.
--strict passes if the change updates each active record that is linked to its
lines or symbols, or one of its commits has the trailer `Ktw-Ack: ID`."""
    TOOL = Tool(
        "Reasons for target(s): PATH, PATH:LINE or a symbol. Or for the changes since diff, "
        "a revision such as HEAD.",
        ("target", "targets", "diff", "all", "n"),
    )

    target: str | list[str] | None = without_flag()
    targets: list[str] = words(complete=FILES)
    diff: str | None = option(
        "review a change: list the reasons that it touches", bare=_NO_REVISION, metavar="REV"
    )
    staged: bool = option("with --diff: only what is staged")
    all: bool = option("with --diff: also list what is otherwise only counted")
    strict: bool = option("with --diff: exit 1 if it touches an active record")
    format: str | None = option(
        "with --diff: text, markdown (a pull-request comment) or github (annotations)",
        choices=("text", "markdown", "github"),
        metavar="FORM",
    )
    message_file: str | None = option(
        "with --diff: read Ktw-Ack trailers from this commit message too",
        metavar="FILE",
        complete=FILES,
    )
    n: int | None = option(f"at most N hits (default: {_DEFAULT_HITS}; all for --diff)")

    def run(self) -> "Reasons | ChangeReview | None":
        more = [self.target] if isinstance(self.target, str) else self.target or []
        given = [*more, *self.targets]
        if self.diff is not None:
            revisions = given if self.diff == _NO_REVISION else [self.diff, *given]
            if len(revisions) > 1:
                raise UsageError("give either targets or a diff, which takes one REV at most")
            if self.context.as_json and self.format:
                raise UsageError("give either --json or --format")
            return self._review(next(iter(revisions), None))
        if not given:
            raise UsageError("give a target (PATH, PATH:LINE or SYMBOL), or a diff")
        of_diff = self.staged or self.all or self.strict or self.format or self.message_file
        if of_diff and self.context.is_shell:
            raise UsageError("--staged, --all, --strict, --format and --message-file need --diff")
        return why(self.context.workspace, *given)

    def _review(self, revision: str | None) -> "ChangeReview | None":
        from ..core.features.review.findings import Change
        from ..core.features.review.review import review_change
        from ..core.features.why.history.diffs import in_commit_hook

        staged = self.staged or (in_commit_hook() and revision is None)
        name = self.message_file
        message = self.context.read_file(name, _MAX_MESSAGE, errors="replace") if name else ""
        try:
            return review_change(self.context.workspace, Change(revision, staged, message))
        except (KtwError, OSError) as error:
            if self.strict or not in_commit_hook():
                raise
            # There, any exit code but 0 refuses the commit.
            self.context.note(f"the commit was not checked: {error}")
            return None

    def reply(self, result: "Reasons | ChangeReview | None") -> Reply:
        if result is None:
            return Reply()
        if not isinstance(result, Reasons):
            from .review_reply import review_reply

            return review_reply(
                self.context, result, self.format, self.n, every=self.all, strict=self.strict
            )
        shown = result.found[: _DEFAULT_HITS if self.n is None else self.n]
        hits = (formats.linked_json(*one) for one in shown)
        return Reply(
            self._lines(result, shown),
            lambda: formats.index_json(self.context, total=result.total, hits=hits),
            notes=[*result.hints, *formats.index_warnings(self.context)],
            text_notes=self._notes(result, len(shown)),
            code=0 if result.is_whole else 1,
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
            return
        yield "no entry is linked to this code; try `ktw find` with some keywords"
        if self.context.width:
            import shlex  # Programs, which call most often, never need it.

            code = shlex.join(f"--code={one}" for one in self.targets)
            yield f"to record the reason, run `ktw entry new --edit {code}`"
