"""The providers of models: each vendor's API, and each agent serving as a plain model."""

import shutil
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from ...agents.table import AGENT_NAMES, all_agents, get_agent
from ...llm.vendors import APIS, OPENAI

PROVIDERS = (*APIS, *AGENT_NAMES)

if TYPE_CHECKING:
    Provider = str
else:
    Provider = Literal[PROVIDERS]


def is_agent(provider: str) -> bool:
    return provider in AGENT_NAMES


def vendor_of(provider: str) -> str:
    return get_agent(provider).vendor if is_agent(provider) else APIS[provider].name


def providers_of(vendor: str) -> list[str]:
    """Its API comes first, if it has one."""
    return [provider for provider in PROVIDERS if vendor_of(provider) == vendor]


def maker_of(model: str | None) -> str | None:
    """The vendor. None for a name that does not tell, such as a local model's."""
    name = (model or "").lower()
    makers = [api.name for api in APIS.values() if name.startswith(api.model_prefixes)]
    with_api = {api.name for api in APIS.values()}
    agents = [a for a in all_agents() if a.vendor not in with_api and not a.shares_models]
    makers += [agent.vendor for agent in agents if agent.owns_model(name)]
    return next(iter(makers), None)


def is_available(provider: str, environment: Mapping[str, str]) -> bool:
    """Whether the agent is installed, or the API has a key or a server set."""
    if is_agent(provider):
        return bool(shutil.which(provider, path=environment.get("PATH")))
    api = APIS[provider]
    variables = (*api.key_variables, *[api.url_variable] * (api is OPENAI))
    return any(environment.get(name, "").strip() for name in variables)


def reports_cost(provider: str) -> bool:
    return is_agent(provider) and get_agent(provider).reports_cost
