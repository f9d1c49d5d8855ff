"""For each file, the records, dead ends and reverts that are strongly tied to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ....model.entry import Hit
from ....project.layout import ADR, MAYBE_ADR, is_markdown
from ....project.project import CONFIG_FILE, MARKDOWN_SUFFIXES
from ....sources.revisions import MAX_FILES
from ...handoffs.dead_ends import RuledOut
from ...review.history import is_rarely_changed
from ...review.relevance import quotations
from ...why.answers import reasons_from
from ...why.code import Code, ranges_of
from ...why.history.diffs import Diff
from ...why.links.changed_records import edit_of
from ...why.links.citations import spellings
from ...why.links.commits import link_edited, traced, writers
from ...why.links.linker import Linker
from ...why.lookup.cache import CodeMention
from ...why.lookup.mentions import mentions
from ...why.reasons import COMMENT, COMMIT, FILE, QUOTE, SOURCE, SYMBOL, WEIGHTS
from ..table import DEAD_END

_MAX_REACH = 200
"""A comment or symbol that covers more lines says too little about each of them."""
_PROSE = (*MARKDOWN_SUFFIXES, ".txt", ".rst", ".adoc")
_OWN_FILES = {CONFIG_FILE, ".ktw"}
_MAX_DEFINITIONS = 10
_MAX_QUOTED_LINES = 3
_MAX_COMMITS = 100
_MAX_BLAMED_FILES = 300
_MAX_REVERTS = 2
_MAX_LATER_COMMITS = 20
_MAX_REVERTED_FILES = 10
_DEAD_END_WEIGHT, _REVERT_WEIGHT = 3.0, 0.5


class Tie(NamedTuple):
    """One link from something that may be said to a file."""

    key: str
    weight: float
    lines: tuple[int, int] | None = None
    """Those that a record explains. Only an edit of such lines is refused."""
    head: int = 0
    """The line that names the symbol, if they are one."""


Ties = dict[str, list[Tie]]


def dead_end_key(one: RuledOut) -> str:
    return f"{one.handoff}{DEAD_END}{one.number}"


def record_ties(linker: Linker, records: Mapping[str, Hit]) -> Ties:
    """By the links of `ktw why`, for the files that these active records may lead to."""
    ties: Ties = defaultdict(list)
    if not records:
        return ties
    for path in _code_files(linker, _naming_or_named(linker, records)):
        found = list(linker.content_links(linker.code(path)))
        hits = linker.index.named((name for name, _, _ in found), or_places=True)
        for name, link, (first, last) in found:
            if name in hits and hits[name].id in records:
                lines = (first, last) if last - first < _MAX_REACH else (link.line, link.line)
                head = link.line * (link.kind != COMMENT)
                ties[path].append(Tie(hits[name].id, WEIGHTS[link.kind], lines, head))
    for path in _code_files(linker, _written_with(linker, records))[:_MAX_BLAMED_FILES]:
        ties[path] += [one for one in _commit_ties(linker, linker.code(path)) if one.key in records]
    named = linker.cache.all_named(FILE)
    hits = linker.index.named((one.entry for one in named), or_places=True)
    by_path = defaultdict(list)
    for one in named:
        if one.entry in hits and hits[one.entry].id in records:
            by_path[linker.names.file_meant(one)].append(hits[one.entry].id)
    for path in _code_files(linker, by_path):
        ties[path] += _quotation_ties(linker, path, dict.fromkeys(by_path[path]))
        if _is_rarely_changed(linker, path):
            ties[path] += [Tie(key, WEIGHTS[FILE]) for key in dict.fromkeys(by_path[path])]
    return ties


def _quotation_ties(linker: Linker, path: str, naming: Iterable[str]) -> Iterator[Tie]:
    """The lines of a file that the records which name it also quote."""
    text = "" if path.lower().endswith(_PROSE) else linker.tree.read(path).decode(errors="replace")
    lines = [" ".join(line.split()) for line in text.split("\n")]
    for key in naming:
        for quotation in sorted(quotations(linker.index.get(key).prose)):
            whole = re.compile(rf"(?<!\w){re.escape(quotation)}(?!\w)")
            found = [
                at for at, one in enumerate(lines, 1) if quotation in one and whole.search(one)
            ]
            if len(found) <= _MAX_QUOTED_LINES:
                yield from (Tie(key, WEIGHTS[QUOTE], (at, at)) for at in found)


def _is_rarely_changed(linker: Linker, path: str) -> bool:
    """As in a review: the name of a file that often changes says little about its lines."""
    if not ((repository := linker.repository(path)) and (head := repository.head)):
        return True
    ask = partial(is_rarely_changed, linker, Diff(head, [], True, repository.top, ""), path)
    return bool(linker.cache.latest(ascii(("rarely changed", path)), head, ask))


def _code_files(linker: Linker, paths: Iterable[str]) -> list[str]:
    return sorted(linker.tree.paths & set(paths) - linker.record_readers.keys())


def _naming_or_named(linker: Linker, records: Mapping[str, Hit]) -> set[str]:
    """The files that may cite one of the records, or that define a symbol which one names."""
    sources = {hit.path for hit in records.values()}
    citations = sources | {hit.id[:8] for hit in records.values() if hit.path not in hit.id}
    for hit in records.values():
        citations.update(spellings(hit) * (linker.record_readers.get(hit.path) in (ADR, MAYBE_ADR)))
    among = [path for path in linker.tree.paths if not is_markdown(path)]
    paths = set(linker.tree.files_with_any(citations, among))
    symbols = [one for one in linker.cache.all_named(SYMBOL) if one.source in sources]
    linker.names.search({one.name for one in symbols})
    for written in {one.written for one in symbols}:
        paths.update(p for p, _ in islice(linker.names.definitions(written), _MAX_DEFINITIONS))
    named = (one for one in linker.cache.all_named(FILE) if one.source in sources)
    return paths.union(map(linker.names.file_meant, named))


def _written_with(linker: Linker, records: Mapping[str, Hit]) -> set[str]:
    """The files that were changed together with a record, or by a commit that one cites."""
    paths: set[str] = set()
    for source in {hit.path for hit in records.values()}:
        if repository := linker.repository(source):
            with linker.noting_failure(repository):
                for commit in repository.last_commits(source, _MAX_COMMITS):
                    if (edit := edit_of(linker, repository, commit)).entries:
                        paths.update(edit.other_files)
    cited = linker.index.named(one.written for one in linker.cache.all_named(SOURCE))
    for facts in linker.index.commit_facts([hit.id for hit in cited.values()]).values():
        paths.update(facts.files * (len(facts.files) <= MAX_FILES))
    others = (path for path in paths if _OWN_FILES.isdisjoint(path.split("/")))
    return {path for path in others if not path.lower().endswith(_PROSE)}


def _commit_ties(linker: Linker, code: Code) -> list[Tie]:
    if not (code.data and (trace := traced(linker, code, budget=0))):
        return []
    linker.links.clear()
    link_edited(linker, code.path, trace)
    written, text = writers(trace), code.data.split(b"\n")
    blank = {at for at, line in enumerate(text, 1) if not line.strip()}
    return [
        Tie(hit.id, WEIGHTS[COMMIT], (start, min(start + _MAX_REACH - 1, last)))
        for hit, links in reasons_from(linker)
        for commit in {link.detail.partition(" ")[0] for link in links} & written.keys()
        for first, last in ranges_of({*written[commit], *blank})
        if not blank.issuperset(range(first, last + 1))
        for start in range(first, last + 1, _MAX_REACH)
    ]


def dead_end_ties(linker: Linker, dead_ends: Sequence[RuledOut]) -> Ties:
    """To the files that each names, and those that alone define a symbol that it names."""
    ties: Ties = defaultdict(list)
    named = {one: sorted(mentions(f"{one.approach}\n\n{one.reason}")) for one in dead_ends}
    linker.names.search({m.name for found in named.values() for m in found if m.kind == SYMBOL})
    for one in reversed(dead_ends):
        paths = set()
        for mention in named[one]:
            if mention.kind == FILE:
                paths.add(linker.names.file_meant(CodeMention("", one.handoff, *mention)))
            elif mention.kind == SYMBOL:
                defining = [p for p, _ in islice(linker.names.definitions(mention.written), 2)]
                paths.update(defining * (len(defining) == 1))
        for path in paths - {""}:
            ties[path].append(Tie(dead_end_key(one), _DEAD_END_WEIGHT))
    return ties


def revert_ties(linker: Linker) -> Ties:
    """Each file's newest reverted commits, unless they were large or the file has moved on."""
    ties: Ties = defaultdict(list)
    reverted, later = linker.index.commits_at("", reverted=True), Counter[str]()
    for commit, changed in linker.index.commits_at("").items() if reverted else ():
        if commit in reverted and len(changed) <= _MAX_REVERTED_FILES:
            for path in linker.tree.paths & changed:
                if later[path] <= _MAX_LATER_COMMITS and len(ties[path]) < _MAX_REVERTS:
                    ties[path].append(Tie(commit, _REVERT_WEIGHT))
        later.update(changed)
    return ties
