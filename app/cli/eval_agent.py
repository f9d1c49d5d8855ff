"""`ktw eval agent`."""

from collections.abc import Callable

from ..core.agents.models import LEVELS
from ..core.agents.table import AGENT_NAMES
from . import eval_options
from .arguments import Parser, count


def _agent(parser: Parser, arguments: list[str]) -> int:
    add = parser.add_argument
    add("--questions", metavar="FILE", help="default: a set made from this project")
    add("--agent", choices=AGENT_NAMES, help="default: the first of them on PATH")
    add("--model", metavar="NAME", help="default: the model of the agent's default tier")
    add("--thinking", choices=LEVELS, help="default: medium")
    add("--limit", type=count, metavar="N", help="ask at most N questions, chosen by the seed")
    add("--max-turns", type=count, metavar="N", help="fail a sample after N turns (claude only)")
    eval_options.add_run_options(parser)
    options = parser.parse_args(arguments)
    given = {n: getattr(options, n) for n in ("agent", "model", "thinking", "limit", "max_turns")}
    questions = eval_options.path(options, options.questions)
    return eval_options.launch("agent", options, {"questions": questions, **given})


COMMANDS: dict[str, Callable[[Parser, list[str]], int]] = {"agent": _agent}
