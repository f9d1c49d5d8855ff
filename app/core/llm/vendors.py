"""The two vendors: the API, the agent and the environment variables of each."""

from typing import Literal, NamedTuple
from urllib.parse import urlsplit

Provider = Literal["anthropic", "openai", "claude", "codex"]
PROVIDERS = ("anthropic", "openai", "claude", "codex")


class Vendor(NamedTuple):
    """A maker of models, reached through its API or through its agent."""

    name: str
    api: Provider
    agent: Provider
    host: str
    key_variables: tuple[str, ...]
    url_variable: str
    default_model: str
    model_prefixes: tuple[str, ...]


ANTHROPIC = Vendor(
    name="Anthropic",
    api="anthropic",
    agent="claude",
    host="api.anthropic.com",
    key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    url_variable="ANTHROPIC_BASE_URL",
    default_model="claude-sonnet-5-6",
    model_prefixes=("claude", "opus", "sonnet", "haiku", "fable"),
)
OPENAI = Vendor(
    name="OpenAI",
    api="openai",
    agent="codex",
    host="api.openai.com",
    key_variables=("OPENAI_API_KEY",),
    url_variable="OPENAI_BASE_URL",
    default_model="gpt-6.2-sol",
    model_prefixes=("gpt-", "codex-", "o3", "o4-"),
)
VENDORS = (ANTHROPIC, OPENAI)


def vendor_of(provider: str) -> Vendor:
    return next(vendor for vendor in VENDORS if provider in (vendor.api, vendor.agent))


def maker_of(model: str) -> Vendor | None:
    """None for a name that does not tell, such as a local model's."""
    return next((v for v in VENDORS if model.lower().startswith(v.model_prefixes)), None)


def host_of(url: str | None) -> str:
    """Empty if it has none. The rest of a URL may hold a key."""
    try:
        return urlsplit(url or "").hostname or ""
    except ValueError:
        return ""


def is_same_url(one: str | None, other: str | None) -> bool:
    """With the path, as a gateway may serve several parties under one host."""
    return bool(one and other and one.rstrip("/") == other.rstrip("/"))
