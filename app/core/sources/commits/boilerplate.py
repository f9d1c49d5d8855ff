"""The lines of a commit's message that tools wrote: trailers, templates and lists. Pure."""

import re
from collections.abc import Iterator, Sequence

_MAX_TRAILER_WORDS = 4
_MAX_LINE = 2_000

_TICKETS = r"(?:(?:[\w./-]*[#!]\d+|[A-Z]+-\d+|https?://\S+|and)[,. ]*+)++"
_TRAILER_KEYS = (
    "[\\w-]+-by|change-id|cc|reviewed-on|git-svn-id|pr-url|differential revision|reviewers"
    "|subscribers|(?:reviewed|approved|tested) by|pull request resolved|related work items"
)
_KNOWN_TRAILER = re.compile(
    rf"(?:{_TRAILER_KEYS}):.*|[\w-]+: (?:[^\s<>]+ ){{0,5}}<[^\s<>@]+@[^\s<>]+>"
    r"""|[\w-]+-id: \S+|link: \S+|fixes: [0-9a-f]{7,64} \(".*""",
    re.I,
)
_STOCK_LINE = re.compile(
    rf"(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|reverts|see merge request):? +{_TICKETS}"
    r"|\(cherry picked from commit \w+\)|this reverts commit \w{7,64}(?:\.?|, reversing)"
    r"|this reverts (?:merge|pull) request [#!]\d+\.?|reverted commit `\w+`\.?"
    r"|changes made to \w{40,64}\.|\[ upstream commit \w+ \]|merge in \S+ from \S+ to \S+"
    r"|\W*generated (?:with|by) \[[^\]]*\]\(\S*\)|[-=_*]{3,}",
    re.I,
)
_TRAILER = re.compile(r"([A-Za-z][\w-]*): +(\S.*)")
_CONFLICTS = re.compile(r"(?:# ?)?Conflicts:")
_MERGE_LOG = re.compile(r"\* (?:(?:commit |tag )?'[^']+'(?: of \S+)?|(\S+)):(?: \(\d+ commits\))?")


def boilerplate(lines: Sequence[str], *, is_merge: bool) -> set[int]:
    """Their offsets. A squash leaves trailers between its parts too."""
    found = {*_lists(lines, is_merge), *_template_comments(lines)}
    is_in_trailer = False
    for at, line in enumerate(lines):
        bare = line[:_MAX_LINE].strip()
        is_folded = is_in_trailer and line[:1].isspace() and bool(bare)
        # A subject such as `cc: use the host's compiler` only looks like a trailer.
        is_known = bool(_KNOWN_TRAILER.fullmatch(bare)) and (at > 0 or bare.endswith(">"))
        is_in_trailer = is_folded or is_known
        if is_in_trailer or (at and _STOCK_LINE.fullmatch(bare)):
            found.add(at)
    for at in range(len(lines) - 1, 0, -1):
        trailer = _TRAILER.fullmatch(lines[at])
        if not (trailer or at in found):
            break
        # `Reason: it was slow` has the shape of a trailer, and is what we are looking for.
        most = _MAX_TRAILER_WORDS if trailer and "-" in trailer[1] else 1
        if trailer and len(trailer[2].split()) <= most:
            found.add(at)
    return found


def _lists(lines: Sequence[str], is_merge: bool) -> Iterator[int]:
    """Of conflicts, and of the subjects that `git merge --log` repeats."""
    is_in_list = False
    for at, line in enumerate(lines[1:], start=1):
        log = _MERGE_LOG.fullmatch(line) if is_merge else None
        is_in_list = (
            (is_in_list and line[:1] in ("", "\t", " ", "#"))
            or bool(_CONFLICTS.fullmatch(line))
            # Further down, `* name:` is an item of the author's own list.
            or bool(log and (is_in_list or at <= 2 or not log[1]))
        )
        if is_in_list:
            yield at


def _template_comments(lines: Sequence[str]) -> Iterator[int]:
    """What a pull request's template says to its author."""
    start = 0
    for at, line in enumerate(lines):
        if not start and line.lstrip().startswith("<!--"):
            start = at
        if start and "-->" in line:
            yield from range(start, at + line.rstrip().endswith("-->"))
            start = 0
