"""The comments and commits behind the lines that a change removes or rewrites."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...index.excerpt import Highlights, gist
from ...index.lookup.identity import SHORT_ID_LENGTH, ref_hash
from ...model.entry import COMMENT, Hit, Record, prose_of
from ...project import layout
from ...sources.comments.languages import has_comments
from ...sources.readers import parse
from ...system.text import counted
from ..why.history.tracing import LineTrace
from ..why.links.commits import writers
from ..why.links.linker import Linker
from ..why.reasons import COVERS, WROTE, CodeLink
from .findings import Finding, Spot
from .hunks import EditedFile
from .relevance import gives_a_cause

_NEAR = 30
"""A comment over fewer lines than this is taken to be about each of them."""


def comments_behind(linker: Linker, file: EditedFile) -> Iterator[Finding]:
    """Those that go with the lines, and for each edit the innermost one over it.

    One that heads the file, or is over much code or a version and gives no cause, is weak.
    """
    old = file.old
    if not (old.data and linker.tree.project.config.comments and has_comments(old.path)):
        return
    text = old.data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    parsed = parse(layout.COMMENTS, text, old.path)
    comments = [one for one in (parsed.records if parsed else ()) if one.is_reason]
    explained: set[Spot] = set()
    for comment in sorted(comments, key=lambda one: one.covers[1] - one.covers[0]):
        first, last = comment.covers
        is_header = first == 1 and last >= old.line_count
        own = file.spots_in_old(comment.line, comment.end_line)
        below = [] if is_header else file.spots_in_old(first, last)
        if spots := own or [one for one in below if one not in explained]:
            explained.update(own, below)
            words = "is removed or rewritten" if own else "is over removed lines"
            link = CodeLink(COVERS, old.path, comment.line, words)
            prose = prose_of(comment.text, comment.metadata_lines)
            hit = _comment_hit(linker, file, comment, prose)
            is_near = last - first < _NEAR and not all(map(file.is_routine, spots))
            is_real = not (is_header or file.layout.issuperset(spots))
            is_rewritten = not all(map(file.is_routine, own))
            is_strong = is_real and (is_rewritten or is_near or gives_a_cause(prose))
            yield Finding(hit, (link,), prose.strip(), tuple(spots), is_strong)


def _comment_hit(linker: Linker, file: EditedFile, comment: Record, prose: str) -> Hit:
    """The index has only the comments of the working tree."""
    ref = f"{file.path}#{comment.anchor}"
    for hit in linker.index.named([ref]).values():
        if linker.index.get(hit.id).text == comment.text:
            return hit
    path = file.old.path
    ref = f"{file.old.commit[:SHORT_ID_LENGTH]}:{path}#{comment.anchor}"
    return Hit(
        *(ref, ref_hash(ref)[:SHORT_ID_LENGTH], comment.title, tuple(comment.types), "", ""),
        *("", "", path, comment.line, comment.end_line, gist(prose, Highlights())),
        kind=COMMENT,
    )


def commits_behind(linker: Linker, traces: Sequence[tuple[EditedFile, LineTrace]]) -> list[Finding]:
    """Those that wrote most come first. A strong one says why, and wrote code or config."""
    links: dict[str, list[CodeLink]] = defaultdict(list)
    spots: dict[str, list[Spot]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    wrote_code = set()
    for file, trace in traces:
        for commit, lines in writers(trace).items():
            words = f"wrote {counted(len(set(lines)), 'removed line')}"
            links[commit].append(CodeLink(WROTE, file.old.path, lines[0], words))
            spots[commit] += (own := file.spots_of_old_lines(lines))
            if not (file.is_document or all(map(file.is_routine, own))):
                wrote_code.add(commit)
            sizes[commit] += len(set(lines))
    facts = linker.index.commit_facts(links)
    found = []
    for commit, _ in sizes.most_common():
        if commit in facts and facts[commit].is_reason:
            detail = linker.index.get(commit)
            body = detail.prose.strip() * bool(facts[commit].words)
            is_strong = commit in wrote_code and bool(body or gives_a_cause(detail.hit.title))
            found.append(
                Finding(detail.hit, tuple(links[commit]), body, tuple(spots[commit]), is_strong)
            )
    return found
