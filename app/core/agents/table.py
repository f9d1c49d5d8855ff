"""The table of agents. An agent's code is imported only when that agent is used."""

import importlib
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from .agent import Agent

# Each id, with its folder and class. The folder is also its short name. The first is the default.
_AGENTS = {
    "claude-code": "claude.ClaudeCode",
    "codex-cli": "codex.Codex",
    "gemini-cli": "gemini.Gemini",
}

ID_BY_NAME = {path.partition(".")[0]: agent_id for agent_id, path in _AGENTS.items()}
AGENT_IDS = tuple(_AGENTS)
AGENT_NAMES = tuple(ID_BY_NAME)

# pydantic takes its choices and its JSON schema from these.
if TYPE_CHECKING:
    AgentId = str
    AgentName = str
else:
    AgentId = Literal[AGENT_IDS]
    AgentName = Literal[AGENT_NAMES]


@cache
def get_agent(name: str) -> "Agent":
    """By its id or its short name."""
    if name in ID_BY_NAME and name not in _AGENTS:
        return get_agent(ID_BY_NAME[name])
    folder, _, kind = _AGENTS[name].partition(".")
    agent: Agent = getattr(importlib.import_module(f".{folder}", __package__), kind)(name, folder)
    return agent


def all_agents() -> list["Agent"]:
    return [get_agent(agent_id) for agent_id in AGENT_IDS]


def agents_used_in(root: str) -> list[str]:
    """The short names of those that `ktw setup` includes in this project by default."""
    return [agent.name for agent in all_agents() if agent.is_used_in(root)]
