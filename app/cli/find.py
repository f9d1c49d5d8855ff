"""`ktw find`"""

from ..core.index.query import FILTER_FIELDS, Filter, parse_query
from ..core.index.search.finder import RANKS, SearchResults
from ..core.index.workspace import Workspace
from . import formats, output
from .arguments import Parser, count, read_stdin
from .formats import open_workspace

_DEFAULT_HITS = 10
_FILTER_HELP = {"since": "only commits since this date or revision"}
_SYNTAX = """\
TEXT may be a whole question, an id, or - for standard input. In it:
  "exact phrase"   -unwanted   prefix*   needs:person
  type:  status:  evidence:  topic:  member:   (a,b means either; -status:x negates)
  path:src/net   author:NAME   since:2026-01-31|30d|REV   (the last two find commits)
Types include record, note, comment and commit."""


def run(arguments: list[str]) -> int:
    parser = Parser("find", "Search records, documents, comments and commits, best first.", _SYNTAX)
    parser.usage = "ktw find [TEXT ...] [options]"
    for field in FILTER_FIELDS:
        about = _FILTER_HELP.get(field, f"only this {field}; may be repeated")
        parser.add_argument(f"--{field}", action="append", default=[], help=about)
    parser.add_argument(
        "-n", type=count, help=f"at most N hits (default: {_DEFAULT_HITS}; all for filters alone)"
    )
    parser.add_argument(
        "--rank", choices=RANKS, help="default: hybrid after `ktw cache --embed`, else bm25"
    )
    options, words = parser.parse_with_words(arguments)

    text = read_stdin() if words == ["-"] else " ".join(words)
    where = [one for field in FILTER_FIELDS for one in filters(field, getattr(options, field))]
    query = parse_query(text)
    filters_alone = (where or query.filters) and not query.has_text
    limit = options.n if options.n is not None or filters_alone else _DEFAULT_HITS
    workspace = open_workspace(options.folder)
    if options.rank not in (None, "bm25"):
        from ..core.index.vectors import model

        with output.progress() as tell:
            model.ensure(tell)
    results = workspace.find(
        text, where=where, limit=limit, rank=options.rank or workspace.default_rank
    )
    report(workspace, results, as_json=options.json)
    return 0


def filters(field: str, flags: list[str]) -> list[Filter]:
    """Each flag counts whole as well as split at commas, since a file name may hold one."""
    values = (value.strip() for flag in flags for value in (flag, *flag.split(",")))
    return [Filter(field, value) for value in dict.fromkeys(values) if value]


def report(workspace: Workspace, results: SearchResults, *, as_json: bool) -> None:
    if as_json:
        hits = [formats.hit_json(hit) for hit in results.hits]
        suggestion = results.suggestion or None
        hints = [*filter(None, [results.caution]), *results.hints]
        formats.answer_json(
            workspace, total=results.total, hits=hits, suggestion=suggestion, hints=hints
        )
    else:
        if results.caution:
            output.note(results.caution)
        formats.print_hits(results.hits, workspace.project.root, results.marks)
        guess = f"; did you mean: {results.suggestion.strip()}" if results.suggestion else ""
        if not results.total:
            is_whole = not any(one.hides_entries for one in workspace.problems)
            output.note(f"no hits{'' if is_whole else ' in what could be read'}{guess}")
        elif results.is_semantic_only:
            output.note(f"no word matches, so these hits are by meaning alone{guess}")
        if results.total and len(results.hits) < results.total:
            output.note(f"showing {len(results.hits)} of {results.total} hits; -n N shows more")
    for hint in results.hints:
        output.note(hint)
    formats.warn(workspace)
