"""Which agent can run a model."""

from .table import all_agents


def agent_for_model(model: str) -> str | None:
    """The agent's id. None for a name that could be any agent's, such as a gateway's own."""
    return next((agent.id for agent in all_agents() if agent.owns_model(model.lower())), None)


def is_known(model: str) -> bool:
    return any(agent.knows_model(model) for agent in all_agents())


def can_run(agent_id: str, model: str) -> bool:
    owners = [agent for agent in all_agents() if agent.owns_model(model.lower())]
    return agent_id in [one.id for one in owners] or all(one.shares_models for one in owners)
