"""Which model to ask: from flags, the user's config or what is at hand, never the repository."""

import os
import re
import shutil
from collections.abc import Mapping
from typing import NamedTuple, cast

from pydantic import BaseModel, ConfigDict, Field

from ..agents.headless import Claude, Codex
from ..config_files import user_config_path
from ..config_tables import read_table
from ..errors import BadInput
from .model import Choice, Model, Provider
from .sdk import Anthropic, OpenAI

_MODELS = {"anthropic": Anthropic, "openai": OpenAI, "claude": Claude, "codex": Codex}
_DEFAULT_NAMES = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-6.2-sol"}
_PLAIN_URL = re.compile(r"https?://[^\s/@?]+(?:/[^\s?]*)?", re.I)
_SET_UP = (
    "no model is set up. Set ANTHROPIC_API_KEY or OPENAI_API_KEY; or install and log in to "
    "`claude` or `codex`; or name a local server with --base-url URL --model NAME"
)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    provider: Provider | None = None
    name: str | None = None
    base_url: str | None = None
    key_env: str | None = None
    timeout: float = Field(default=300, gt=0, le=86_400)


class Pinned(NamedTuple):
    """Enough to reach the same model later. It can be stored, as it holds no key."""

    provider: Provider
    name: str
    base_url: str | None
    key_env: str | None
    timeout: float

    def open(self, max_tokens: int | None = None) -> Model:
        choice = choose(Settings(**self._asdict()), os.environ)
        if choice.base_url != self.base_url:
            raise BadInput(f"{self.provider.upper()}_BASE_URL now names another server; unset it")
        return _MODELS[choice.provider](choice._replace(max_tokens=max_tokens))


def pin_model(flags: Mapping[str, object]) -> Pinned:
    settings = _with_flags(_user_settings(), flags)
    provider, name, base_url, *_ = choose(settings, os.environ)
    if base_url and not _PLAIN_URL.fullmatch(base_url):
        raise BadInput(
            "the base URL is recorded, so give it as http(s)://HOST/PATH, with no password or query"
        )
    return Pinned(cast(Provider, provider), name, base_url, settings.key_env, settings.timeout)


def open_model(flags: Mapping[str, object]) -> Model:
    choice = choose(_with_flags(_user_settings(), flags), os.environ)
    return _MODELS[choice.provider](choice)


def configured_model() -> Model | None:
    """For work that nobody asked for just now. An agent that is merely installed is not spent."""
    settings = _user_settings()
    if not (settings.model_fields_set - {"timeout"} or _served(os.environ)):
        return None
    choice = choose(settings, os.environ)
    return _MODELS[choice.provider](choice)


def _user_settings() -> Settings:
    return read_table(user_config_path(), "model", Settings)


def _with_flags(settings: Settings, flags: Mapping[str, object]) -> Settings:
    """Another provider or server inherits nothing, least of all the configured key."""
    given = {name: value for name, value in flags.items() if value is not None}
    elsewhere = any(
        given.get(n, getattr(settings, n)) != getattr(settings, n) for n in ("provider", "base_url")
    )
    return (Settings(timeout=settings.timeout) if elsewhere else settings).model_copy(update=given)


def choose(settings: Settings, environment: Mapping[str, str]) -> Choice:
    provider = settings.provider or (
        "openai" if settings.base_url else _at_hand(settings.name, environment)
    )
    if provider not in _DEFAULT_NAMES:
        if settings.base_url:
            raise BadInput(f"{provider} takes no base URL; use the provider anthropic or openai")
        if not shutil.which(provider, path=environment.get("PATH")):
            raise BadInput(f"`{provider}` is not on PATH; install it, or choose another provider")
        return Choice(provider, settings.name or "", None, "", settings.timeout)
    variable = settings.key_env or f"{provider.upper()}_API_KEY"
    base_url = settings.base_url or environment.get(f"{provider.upper()}_BASE_URL") or None
    key = environment.get(variable, "").strip()
    if not key and (settings.key_env or not base_url):
        raise BadInput(f"{variable} is not set; set it, or choose another provider")
    name = settings.name or _DEFAULT_NAMES[provider]
    # The SDKs insist on a key, although a local server wants none.
    return Choice(provider, name, base_url, key or "none", settings.timeout)


def _served(environment: Mapping[str, str]) -> list[str]:
    keyed = [p for p in _DEFAULT_NAMES if environment.get(f"{p.upper()}_API_KEY")]
    return [*keyed, *(["openai"] if environment.get("OPENAI_BASE_URL") else [])]


def _at_hand(name: str | None, environment: Mapping[str, str]) -> str:
    agents = [p for p in ("claude", "codex") if shutil.which(p, path=environment.get("PATH"))]
    if not (found := [*_served(environment), *agents]):
        raise BadInput(_SET_UP)
    is_claude = (name or "").startswith(("claude", "opus", "sonnet", "haiku", "fable"))
    suited = [p for p in found if not name or is_claude == (p in ("anthropic", "claude"))]
    return (suited or found)[0]
