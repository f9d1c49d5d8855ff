"""`ktw find` and `ktw index`: searching, and listing records."""

from collections.abc import Iterable, Iterator

from ...core.features.overview import completion
from ...core.features.search import hit_lines
from ...core.index.query import FILTER_FIELDS, Filter, parse_query
from ...core.index.search.finder import EMBEDDING_RANKS, RANKS, Rank, SearchResults
from .. import formats
from ..arguments import FILES, option, words
from ..command import Command, Tool
from ..reply import Line, Reply

_DEFAULT_HITS = 10


def _filter(field: str) -> list[str]:
    values = completion.topics if field == "topic" else completion.of_field(field)
    declared: list[str] = option(f"only this {field}; may be repeated", complete=values)
    return declared


def _filters(field: str, flags: list[str]) -> list[Filter]:
    """Each flag counts whole as well as split at commas, since a file name may hold one."""
    values = (value.strip() for flag in flags for value in (flag, *flag.split(",")))
    return [Filter(field, value) for value in dict.fromkeys(values) if value]


class _Search(Command[SearchResults]):
    long = False

    def reply(self, results: SearchResults) -> Reply:
        context = self.context
        if results.caution and not context.as_json:
            context.note(results.caution)
        return Reply(
            self._lines(results),
            lambda: formats.index_json(
                context,
                total=results.total,
                hits=map(formats.hit_json, results.hits),
                suggestion=results.suggestion or None,
                hints=[*filter(None, [results.caution]), *results.hints],
            ),
            notes=[*results.hints, *formats.index_warnings(context)],
            text_notes=self._notes(results),
        )

    def _lines(self, results: SearchResults) -> Iterable[Line]:
        if self.context.width:
            hits = ((hit, ()) for hit in results.hits)
            return formats.hit_blocks(self.context, hits, results.marks)
        if results.is_ranked and not self.long:
            return hit_lines.ranked_lines(results.hits, self.context.local_path)
        return (hit_lines.line(hit, self.context.local_path(hit.path)) for hit in results.hits)

    def _notes(self, results: SearchResults) -> Iterator[str]:
        guess = f"; did you mean: {results.suggestion.strip()}" if results.suggestion else ""
        if not results.total:
            is_whole = not any(one.hides_entries for one in self.context.workspace.problems)
            yield f"no hits{'' if is_whole else ' in what could be read'}{guess}"
        elif results.is_semantic_only:
            yield f"no keyword matches, so these hits come from semantic search alone{guess}"
        yield from formats.more_note(len(results.hits), results.total, "hits")


class Find(_Search):
    """Searches every source, best hits first."""

    USAGE = "ktw find [TEXT ...] [options]"
    DETAILS = """\
TEXT may be a whole question, an id, or - for standard input. It may contain:
  "exact phrase"   -unwanted   prefix*   needs:person (records that need review)
  type:  status:  evidence:  topic:  member:   (a,b means either; -status:x negates)
  path:src/net   author:NAME   since:2026-01-31|30d|REV   (the last two find commits)
  has:revisit (records that say when to revisit them)
Types include record, note, comment and commit."""
    TOOL = Tool(
        "Find reasons in records, docs, comments and commits. A question, or "
        '"phrase", -word, type: status: topic: path: author: since:',
        ("query", "n"),
        required=["query"],
    )

    query: str = words(stdin=str)
    type: list[str] = _filter("type")
    status: list[str] = _filter("status")
    evidence: list[str] = _filter("evidence")
    topic: list[str] = _filter("topic")
    member: list[str] = option(
        "only this sub-project; may be repeated", complete=completion.of_field("member")
    )
    path: list[str] = option("only this file or folder; may be repeated", complete=FILES)
    author: list[str] = _filter("author")
    since: list[str] = option("only commits since this date or revision")
    n: int | None = option(f"at most N hits (default: {_DEFAULT_HITS}; all for filters alone)")
    long: bool = option(
        f"in a pipe, print every hit's place and gist (default: the first {hit_lines.FULL_HITS})"
    )
    rank: Rank | None = option(
        "bm25 orders by keywords, and rescored also by their meaning; embed is semantic search, "
        "and hybrid adds it (default: rescored, or hybrid after `ktw cache --embed`)",
        choices=RANKS,
    )

    def run(self) -> SearchResults:
        where = [one for field in FILTER_FIELDS for one in _filters(field, getattr(self, field))]
        parsed = parse_query(self.query)
        # Only the command line lists all: an agent pays for each line.
        lists_all = self.context.is_shell and (where or parsed.filters) and not parsed.has_text
        limit = self.n if self.n is not None or lists_all else _DEFAULT_HITS
        if self.rank in EMBEDDING_RANKS:
            from ...core.index.vectors import model

            with self.context.progress() as tell:
                model.ensure(tell)
        workspace = self.context.workspace
        rank = self.rank or workspace.default_rank
        return workspace.find(self.query, where=where, limit=limit, rank=rank)


class ListRecords(_Search):
    """Lists the records in the order of their files."""

    topic: list[str] = _filter("topic")
    n: int | None = option("at most N records")

    def run(self) -> SearchResults:
        return self.context.workspace.find("", where=_filters("topic", self.topic), limit=self.n)
