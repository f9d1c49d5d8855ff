"""`ktw init`"""

from ..core.records.init import plan_init
from ..core.workspace import Workspace
from . import consent
from .arguments import Parser

_NEXT = "add an entry with `ktw entry new`, and tell agents with `ktw setup`"


def run(arguments: list[str]) -> int:
    parser = Parser("init", "Start recording reasons in this repository.", consent.EPILOG)
    parser.add_argument(
        "--context", default="", metavar="DIR", help="the folder for topic files, from the root"
    )
    consent.add_options(parser)
    options = parser.parse_args(arguments)
    return consent.carry_out(
        options, lambda: plan_init(Workspace(options.folder), options.context), _NEXT
    )
