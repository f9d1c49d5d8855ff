"""The environment variables that agents set for their own commands."""

import os
import re

from ..system import git
from .table import all_agents


def inherited_environment() -> dict[str, str]:
    """This process's, without the variables that would make an agent act as another's child."""
    patterns = (
        p for agent in all_agents() for p in (agent.session_variable, agent.child_variables)
    )
    outer = re.compile("|".join(patterns))
    return {name: value for name, value in git.environment().items() if not outer.fullmatch(name)}


def calling_session() -> str | None:
    """The conversation id of the agent that started this process, if one did."""
    return next(filter(None, (os.getenv(agent.session_variable) for agent in all_agents())), None)
