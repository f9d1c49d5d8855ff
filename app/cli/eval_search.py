"""`ktw eval`: the offline search eval, and making its questions and larger datasets."""

from collections import Counter
from collections.abc import Callable
from typing import get_args

from ..core.features.evals.ignored_inputs import ignored_entry_files
from ..core.features.evals.search.dataset import MAX_TIMES, grow
from ..core.features.evals.search.generating import KINDS, PER_KIND, generate
from ..core.features.evals.search.growth import Mode
from ..core.features.evals.search.questions import as_text, write_questions
from ..core.features.evals.search.variants import VARIANTS
from ..core.features.evals.settings import RunSettings
from ..core.system.git.gitignored import may_be_committed
from ..core.system.text import counted
from . import eval_options, formats, output
from .arguments import Parser, count
from .formats import open_workspace


def _search(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("--questions", metavar="FILE", help="default: made from this repository")
    parser.add_argument(
        "--variants", metavar="A,B", help=f"of {', '.join(VARIANTS)} (default: all)"
    )
    eval_options.add_run_options(parser)
    options = parser.parse_args(arguments)
    variants = None if options.variants is None else options.variants.replace(",", " ").split()
    given = {"questions": eval_options.path(options, options.questions), "variants": variants}
    return eval_options.launch("search", options, given)


def _add_seed(parser: Parser) -> None:
    seed = RunSettings().seed
    parser.add_argument("--seed", type=count, default=seed, metavar="N", help=f"default: {seed}")


def _questions(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("--out", metavar="FILE", help="a new file (default: standard output)")
    parser.add_argument(
        "--per-kind", type=count, default=PER_KIND, metavar="N", help=f"default: {PER_KIND}"
    )
    _add_seed(parser)
    options = parser.parse_args(arguments)
    if not options.per_kind:
        parser.error("--per-kind must be 1 or more")
    workspace = open_workspace(options.folder)
    out = eval_options.path(options, options.out)
    # Standard output may be sent to any file.
    is_shared = not out or may_be_committed(workspace.project.root, str(out))
    ignored = ignored_entry_files(workspace) if is_shared else set()
    questions = generate(workspace, options.seed, options.per_kind, output.note, ignored)
    if ignored:
        output.note(f"no question is made from {counted(len(ignored), 'file')} that git ignores")
    if out:
        write_questions(out, questions)
    kinds = dict.fromkeys(KINDS, 0) | Counter(one.kind for one in questions)
    if options.json:
        rows = [one.as_row() for one in questions]
        formats.answer_json(workspace, total=len(rows), kinds=kinds, questions=rows)
    else:
        output.lines([str(out) if out else as_text(questions).rstrip()])
        each = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
        output.note(f"{counted(len(questions), 'question')}: {each}")
    formats.warn(workspace)
    return 0


def _dataset(parser: Parser, arguments: list[str]) -> int:
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="a new or empty folder")
    add("--times", type=count, default=5, metavar="N", help=f"2 to {MAX_TIMES} (default: 5)")
    add(
        "--mode",
        choices=get_args(Mode),
        default="vocab",
        help="vocab shuffles common title words in the copies (default); identical is the control",
    )
    _add_seed(parser)
    options = parser.parse_args(arguments)
    workspace = open_workspace(options.folder)
    out = eval_options.path(options, options.out)
    assert out
    grown = grow(workspace, out, times=options.times, mode=options.mode, seed=options.seed)
    if options.json:
        asked = {"mode": options.mode, "times": options.times, "seed": options.seed}
        output.document(grown._asdict() | asked | {"root": str(grown.root)})
    else:
        output.lines([str(grown.root)])
        shuffled = counted(grown.shuffled_words, "word")
        output.note(f"{grown.entries:,} entries from {grown.originals:,}, {shuffled} shuffled")
    formats.warn(workspace)
    return 0


COMMANDS: dict[str, Callable[[Parser, list[str]], int]] = {
    "search": _search,
    "questions": _questions,
    "dataset": _dataset,
}
