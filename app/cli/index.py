"""`ktw index`"""

from ..core.workspace import Workspace
from .arguments import Parser, count
from .find import filters, report


def run(arguments: list[str]) -> int:
    parser = Parser("index", "List every entry, one line each, in the order of the files.")
    parser.add_argument(
        "--topic", action="append", default=[], help="only this topic; may be repeated"
    )
    parser.add_argument("-n", type=count, help="at most N entries")
    options = parser.parse_args(arguments)
    workspace = Workspace(options.folder)
    results = workspace.find("", where=filters("topic", options.topic), limit=options.n)
    report(workspace, results, as_json=options.json)
    return 0
