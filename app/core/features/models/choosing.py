"""Which model to ask, and with which key: from flags and the user's config, never a repository."""

import os
import re
import shutil
from collections.abc import Mapping
from typing import NamedTuple, cast

from pydantic import BaseModel, ConfigDict, Field

from ...agents.headless import Claude, Codex
from ...llm.model import Model, ModelChoice
from ...llm.sdk import Anthropic, OpenAI
from ...llm.vendors import OPENAI, VENDORS, Provider, Vendor, is_same_url, maker_of, vendor_of
from ...project.config_files import user_config_path
from ...project.config_tables import read_table
from ...system.errors import BadInput
from ...system.masking import Masker

_MODELS: dict[str, type[Model]] = {
    "anthropic": Anthropic,
    "openai": OpenAI,
    "claude": Claude,
    "codex": Codex,
}
_PLAIN_URL = re.compile(r"https?://[^\s/@?]+(?:/[^\s?]*)?", re.I)
_VARIABLE = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_SET_UP = (
    "no model is set up. Set ANTHROPIC_API_KEY or OPENAI_API_KEY; or install and log in to "
    "`claude` or `codex`; or name a local server with --base-url URL --model NAME"
)
_CHOOSE = (
    "choose a model with --provider anthropic|openai|claude|codex, with --base-url URL "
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


class Pinned(NamedTuple):
    """Enough to reach the same model later. It can be stored, as it holds no key."""

    provider: Provider
    name: str
    base_url: str | None
    key_env: str | None
    timeout: float

    def open(self, max_tokens: int | None = None) -> Model:
        model = open_model(ModelSettings(**self._asdict()), max_tokens)
        if model.choice.base_url != self.base_url:
            variable = vendor_of(self.provider).url_variable
            raise BadInput(f"{variable} now names another server; unset it")
        return model


def pin_model(flags: Mapping[str, object]) -> Pinned:
    settings = user_settings(flags)
    provider, name, base_url, *_ = choose(settings, os.environ)
    if base_url and not _PLAIN_URL.fullmatch(base_url):
        raise BadInput(
            "the base URL is recorded, so give it as http(s)://HOST/PATH, with no password or query"
        )
    return Pinned(cast(Provider, provider), name, base_url, settings.key_env, settings.timeout)


def open_model(settings: ModelSettings, max_tokens: int | None = None) -> Model:
    choice = choose(settings, os.environ)._replace(max_tokens=max_tokens)
    return _MODELS[choice.provider](choice)


def user_settings(flags: Mapping[str, object] | None = None) -> ModelSettings:
    """Flags that name another vendor or server inherit nothing, least of all the key."""
    settings = read_table(user_config_path(), "model", ModelSettings)
    given = {name: value for name, value in (flags or {}).items() if value is not None}
    if empty := [name for name, value in given.items() if value == ""]:
        raise BadInput(f"the model's {empty[0]} is given, but empty; fill it in or leave it out")
    wanted = settings.model_copy(update=given)
    is_elsewhere = (wanted.provider, wanted.base_url) != (settings.provider, settings.base_url)
    # Without a provider or a server, the model's name alone says where the key goes.
    if not (wanted.provider or wanted.base_url):
        is_elsewhere = maker_of(wanted.name or "") not in (None, maker_of(settings.name or ""))
    return (
        ModelSettings(timeout=settings.timeout).model_copy(update=given) if is_elsewhere else wanted
    )


def for_transcript(
    settings: ModelSettings, own: Vendor | None, environment: Mapping[str, str]
) -> ModelSettings:
    """With a provider. A key that happens to be set never draws a transcript to another vendor."""
    if settings.provider or settings.base_url or settings.key_env:
        return settings
    served = [one for one in VENDORS if settings.name and environment.get(one.url_variable)]
    vendor = maker_of(settings.name or "") or own or (served[0] if len(served) == 1 else None)
    if vendor is None:
        raise BadInput(f"nothing was sent, as this log does not tell its vendor; {_CHOOSE}")
    if not (found := at_hand(vendor, environment)):
        raise BadInput(
            f"nothing was sent, as {vendor.name} is not set up. Set {vendor.key_variables[0]}; or "
            f"install and log in to `{vendor.agent}`; or {_CHOOSE}"
        )
    return settings.model_copy(update={"provider": found[0]})


def at_hand(vendor: Vendor, environment: Mapping[str, str]) -> list[Provider]:
    """Its API if a key or server is set, then its agent if that is installed."""
    variables = (*vendor.key_variables, *[vendor.url_variable] * (vendor is OPENAI))
    has_api = any(environment.get(name, "").strip() for name in variables)
    has_agent = bool(shutil.which(vendor.agent, path=environment.get("PATH")))
    return [vendor.api] * has_api + [vendor.agent] * has_agent


def choose(settings: ModelSettings, environment: Mapping[str, str]) -> ModelChoice:
    provider = settings.provider or _implied_provider(settings, environment)
    vendor = vendor_of(provider)
    if provider == vendor.agent:
        if settings.base_url:
            raise BadInput(f"{provider} takes no base URL; use the provider anthropic or openai")
        if not shutil.which(provider, path=environment.get("PATH")):
            raise BadInput(f"`{provider}` is not on PATH; install it, or choose another provider")
        return ModelChoice(provider, settings.name or "", None, "", settings.timeout)
    base_url = settings.base_url or environment.get(vendor.url_variable) or None
    is_foreign = base_url is not None and not (
        is_same_url(base_url, environment.get(vendor.url_variable))
        or f"{base_url}/".startswith(f"https://{vendor.host}/")
    )
    usual = () if is_foreign else vendor.key_variables
    variables = (_variable_name(settings.key_env),) if settings.key_env else usual
    variable = next((name for name in variables if environment.get(name, "").strip()), "")
    if not variable and (settings.key_env or not base_url):
        raise BadInput(f"{variables[0]} is not set; set it, or choose another provider")
    key = environment[variable].strip() if variable else ""
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} has a line break or another character that no key has")
    name = settings.name or vendor.default_model
    return ModelChoice(provider, name, base_url, key, settings.timeout, None, variable, is_foreign)


def _variable_name(text: str) -> str:
    """A key that was given in its place is neither printed nor stored."""
    if not _VARIABLE.fullmatch(text) or Masker().text(text) != text:
        raise BadInput("--key-env and key_env take the name of an environment variable, not a key")
    return text


def _implied_provider(settings: ModelSettings, environment: Mapping[str, str]) -> Provider:
    maker = maker_of(settings.name or "")
    if settings.base_url:
        return OPENAI.api
    if settings.key_env:
        if maker is None:
            raise BadInput("a key is named, but not its server; add a provider or a base URL")
        return maker.api
    found = [provider for vendor in VENDORS for provider in at_hand(vendor, environment)]
    if not found:
        raise BadInput(_SET_UP)
    suited = [p for p in found if not settings.name or vendor_of(p) is (maker or OPENAI)]
    return min(suited or found, key=lambda provider: provider == vendor_of(provider).agent)
