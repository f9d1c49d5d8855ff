"""Which model to ask, and with which key: from flags and the user's config, never a repository."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ...llm.model import Model, ModelChoice
from ...llm.sdk import AnthropicModel, OpenAIModel
from ...llm.vendors import APIS, OPENAI, is_same_url
from ...project.config_files import user_config_path
from ...project.config_tables import read_table
from ...system.errors import BadInput
from ...system.masking import Masker
from .agent_model import AgentModel
from .providers import (
    PROVIDERS,
    Provider,
    is_agent,
    is_available,
    maker_of,
    providers_of,
    vendor_of,
)

_API_MODELS = {"anthropic": AnthropicModel, "openai": OpenAIModel}
_PLAIN_URL = re.compile(r"https?://[^\s/@?]+(?:/[^\s?]*)?", re.I)
_VARIABLE = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_CHOOSE = (
    f"choose a model with --provider {'|'.join(PROVIDERS)}, with --base-url URL "
    "--model NAME, or under [model] in your config"
)


class ModelSettings(BaseModel):
    """The `[model]` table of the user's config."""

    model_config = ConfigDict(extra="forbid")

    provider: Provider | None = None
    name: str | None = None
    base_url: str | None = None
    key_env: str | None = None
    timeout: float = Field(default=300, gt=0, le=86_400)

    @property
    def names_a_model(self) -> bool:
        return bool(self.provider or self.name or self.base_url)


class SavedModel(NamedTuple):
    """A chosen model in a form that can be stored: it holds no key."""

    provider: Provider
    name: str
    base_url: str | None
    key_env: str | None
    timeout: float

    def open(self, max_tokens: int | None = None) -> Model:
        model = open_model(ModelSettings(**self._asdict()), max_tokens)
        if model.choice.base_url != self.base_url:
            variable = APIS[self.provider].url_variable
            raise BadInput(f"{variable} now names another server; unset it")
        return model


def resolve_model(flags: Mapping[str, object]) -> SavedModel:
    settings = user_settings(flags)
    provider, name, base_url, *_ = choose(settings, os.environ)
    if base_url and not _PLAIN_URL.fullmatch(base_url):
        raise BadInput(
            "the base URL is recorded, so give it as http(s)://HOST/PATH, with no password or query"
        )
    return SavedModel(provider, name, base_url, settings.key_env, settings.timeout)


def open_model(settings: ModelSettings, max_tokens: int | None = None) -> Model:
    choice = choose(settings, os.environ)._replace(max_tokens=max_tokens)
    return _API_MODELS.get(choice.provider, AgentModel)(choice)


def user_settings(flags: Mapping[str, object] | None = None) -> ModelSettings:
    """`[model]` with the flags applied. Flags for another vendor or server inherit no key."""
    settings = read_table(user_config_path(), "model", ModelSettings)
    given = {name: value for name, value in (flags or {}).items() if value is not None}
    if empty := [name for name, value in given.items() if value == ""]:
        raise BadInput(f"the model's {empty[0]} is given, but empty; fill it in or leave it out")
    wanted = settings.model_copy(update=given)
    is_elsewhere = (wanted.provider, wanted.base_url) != (settings.provider, settings.base_url)
    # Without a provider or a server, the model's name alone says where the key goes.
    if not (wanted.provider or wanted.base_url):
        is_elsewhere = maker_of(wanted.name) not in (None, maker_of(settings.name))
    return (
        ModelSettings(timeout=settings.timeout).model_copy(update=given) if is_elsewhere else wanted
    )


def for_transcript(
    settings: ModelSettings, own: str | None, environment: Mapping[str, str]
) -> ModelSettings:
    """Fill in the provider. A key that happens to be set never selects another vendor."""
    if settings.provider or settings.base_url or settings.key_env:
        return settings
    served = [a.name for a in APIS.values() if settings.name and environment.get(a.url_variable)]
    vendor = maker_of(settings.name) or own or (served[0] if len(served) == 1 else None)
    if vendor is None:
        raise BadInput(f"nothing was sent, as this log does not tell its vendor; {_CHOOSE}")
    providers = providers_of(vendor)
    if not (found := [one for one in providers if is_available(one, environment)]):
        how = _how_to_set_up(providers)
        raise BadInput(f"nothing was sent, as {vendor} is not set up. {how}; or {_CHOOSE}")
    return settings.model_copy(update={"provider": found[0]})


def _how_to_set_up(providers: Sequence[str]) -> str:
    keys = " or ".join(APIS[one].key_variables[0] for one in providers if one in APIS)
    agents = " or ".join(f"`{one}`" for one in providers if is_agent(one))
    return f"{f'Set {keys}; or install' if keys else 'Install'} and log in to {agents}"


def choose(settings: ModelSettings, environment: Mapping[str, str]) -> ModelChoice:
    provider = settings.provider or _implied_provider(settings, environment)
    if is_agent(provider):
        if settings.base_url:
            raise BadInput(f"{provider} takes no base URL; use the provider {' or '.join(APIS)}")
        if not is_available(provider, environment):
            raise BadInput(f"`{provider}` is not on PATH; install it, or choose another provider")
        return ModelChoice(provider, settings.name or "", None, "", settings.timeout)
    vendor = APIS[provider]
    base_url = settings.base_url or environment.get(vendor.url_variable) or None
    is_third_party = base_url is not None and not (
        is_same_url(base_url, environment.get(vendor.url_variable))
        or f"{base_url}/".startswith(f"https://{vendor.host}/")
    )
    usual = () if is_third_party else vendor.key_variables
    variables = (_variable_name(settings.key_env),) if settings.key_env else usual
    variable = next((name for name in variables if environment.get(name, "").strip()), "")
    if not variable and (settings.key_env or not base_url):
        raise BadInput(f"{variables[0]} is not set; set it, or choose another provider")
    key = environment[variable].strip() if variable else ""
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} has a line break or another character that no key has")
    name = settings.name or vendor.default_model
    return ModelChoice(
        provider, name, base_url, key, settings.timeout, None, variable, is_third_party
    )


def _variable_name(text: str) -> str:
    """A key that was given by mistake is neither printed nor stored."""
    if not _VARIABLE.fullmatch(text) or Masker().text(text) != text:
        raise BadInput("--key-env and key_env take the name of an environment variable, not a key")
    return text


def _implied_provider(settings: ModelSettings, environment: Mapping[str, str]) -> Provider:
    maker = maker_of(settings.name)
    if settings.base_url:
        return OPENAI.api
    if settings.key_env:
        if not (apis := [one for one in providers_of(maker or "") if one in APIS]):
            raise BadInput("a key is named, but not its server; add a provider or a base URL")
        return apis[0]
    found = [provider for provider in PROVIDERS if is_available(provider, environment)]
    if not found:
        raise BadInput(
            f"no model is set up. {_how_to_set_up(PROVIDERS)}; or name a local server with "
            "--base-url URL --model NAME"
        )
    suited = [p for p in found if not settings.name or vendor_of(p) == (maker or OPENAI.name)]
    return (suited or found)[0]
