"""`ktw why`"""

from ..core.features.why.reasons import Reason
from ..core.features.why.why import why
from ..core.system.errors import KtwError
from . import formats, output
from .arguments import Parser, count
from .formats import open_workspace
from .why_formats import report

_DEFAULT_HITS = 10
_DETAILS = """\
TARGET is PATH, PATH:LINE, PATH:LINE-LINE, SYMBOL, PATH:SYMBOL or a folder.
Best first come the records that are linked to it, the comment over it, the
commit that wrote it, its merge, earlier commits, and documents that name it.

--diff alone reads the working tree's changes, or in a commit hook the staged
ones. REV is a commit to compare with, A..B, A...B, or COMMIT^! for one commit."""


def run(arguments: list[str]) -> int:
    parser = Parser("why", "List the reasons behind a piece of code.", _DETAILS)
    parser.usage = (
        "ktw why TARGET [TARGET ...] [options]\n"
        "       ktw why --diff [REV] [--staged] [--all] [options]"
    )
    parser.add_argument(
        "--diff",
        action="store_true",
        help="list the constraints and rejected alternatives that a change touches",
    )
    parser.add_argument("--staged", action="store_true", help="with --diff: only what is staged")
    parser.add_argument("--all", action="store_true", help="with --diff: entries of every kind")
    parser.add_argument(
        "-n", type=count, help=f"at most N hits (default: {_DEFAULT_HITS}; all for --diff)"
    )
    options, words = parser.parse_with_words(
        [part for one in arguments for part in (one.split("=", 1) if "--diff=" in one else [one])]
    )
    if not (words or options.diff):
        parser.error("give one PATH, PATH:LINE or SYMBOL, or several, or --diff [REV]")
    if options.diff and len(words) > 1:
        parser.error("--diff takes one REV at most, and no paths")
    if (options.staged or options.all) and not options.diff:
        parser.error("--staged and --all go with --diff")

    workspace = open_workspace(options.folder)
    if options.diff:
        from ..core.features.why.changes import why_diff
        from ..core.features.why.diffs import in_commit_hook

        staged = options.staged or (in_commit_hook() and not words)
        try:
            reasons = why_diff(workspace, next(iter(words), None), staged=staged, every=options.all)
        except (KtwError, OSError) as error:
            if not in_commit_hook():
                raise
            # There, any exit code but 0 refuses the commit.
            output.note(f"the commit was not checked: {error}")
            return 0
    else:
        reasons = why(workspace, *words)
    limit = options.n if options.n is not None or options.diff else _DEFAULT_HITS
    if options.json:
        hits = [_json(reason) for reason in reasons.found[:limit]]
        formats.answer_json(workspace, total=reasons.total, hits=hits)
        for hint in reasons.hints:
            output.note(hint)
        formats.warn(workspace)
    else:
        report(workspace, reasons, limit, is_diff=options.diff)
    return 0 if reasons.is_whole else 1


def _json(reason: Reason) -> dict[str, object]:
    grounds = [
        {"kind": kind, "path": path or None, "line": line or None, "detail": detail}
        for kind, path, line, detail in reason.grounds
    ]
    return formats.hit_json(reason.hit) | {"grounds": grounds}
