"""The model APIs that ktw can call, with the host and environment variables of each."""

from typing import NamedTuple
from urllib.parse import urlsplit


class Vendor(NamedTuple):
    """A maker of models with an API."""

    name: str
    api: str
    host: str
    key_variables: tuple[str, ...]
    url_variable: str
    default_model: str
    model_prefixes: tuple[str, ...]


ANTHROPIC = Vendor(
    name="Anthropic",
    api="anthropic",
    host="api.anthropic.com",
    key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    url_variable="ANTHROPIC_BASE_URL",
    default_model="claude-sonnet-5-6",
    model_prefixes=("claude", "opus", "sonnet", "haiku", "fable"),
)
OPENAI = Vendor(
    name="OpenAI",
    api="openai",
    host="api.openai.com",
    key_variables=("OPENAI_API_KEY",),
    url_variable="OPENAI_BASE_URL",
    default_model="gpt-6.2-sol",
    model_prefixes=("gpt-", "codex-", "o3", "o4-"),
)
APIS = {vendor.api: vendor for vendor in (ANTHROPIC, OPENAI)}


def host_of(url: str | None) -> str:
    """Empty if it has none. The rest of a URL may hold a key."""
    try:
        return urlsplit(url or "").hostname or ""
    except ValueError:
        return ""


def is_same_url(one: str | None, other: str | None) -> bool:
    """With the path, as a gateway may serve several parties under one host."""
    return bool(one and other and one.rstrip("/") == other.rstrip("/"))
