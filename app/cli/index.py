"""`ktw index`"""

from .arguments import Parser, count
from .find import filters, report
from .formats import open_workspace


def run(arguments: list[str]) -> int:
    parser = Parser("index", "List every entry, one line each, in the order of the files.")
    parser.add_argument(
        "--topic", action="append", default=[], help="only this topic; may be repeated"
    )
    parser.add_argument("-n", type=count, help="at most N entries")
    options = parser.parse_args(arguments)
    workspace = open_workspace(options.folder)
    results = workspace.find("", where=filters("topic", options.topic), limit=options.n)
    report(workspace, results, as_json=options.json)
    return 0
