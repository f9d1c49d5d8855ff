"""`ktw init`"""

from ..core.features.records.init import plan_init
from . import consent
from .arguments import Parser
from .formats import open_workspace

_NEXT = "add an entry with `ktw entry new`, and tell agents with `ktw setup`"


def run(arguments: list[str]) -> int:
    parser = Parser("init", "Start recording reasons in this repository.", consent.EPILOG)
    parser.add_argument(
        "--context", default="", metavar="DIR", help="the folder for topic files, from the root"
    )
    consent.add_options(parser)
    options = parser.parse_args(arguments)
    return consent.carry_out(
        options, lambda: plan_init(open_workspace(options.folder), options.context), _NEXT
    )
