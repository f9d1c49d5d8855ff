"""A pin, a change to one, and what is launched for it."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    model_validator,
)

from ...agents.models import Thinking, Tier, agent_for_model, can_run, is_known
from ...agents.table import ID_BY_NAME, AgentId
from ...system.errors import BadInput
from ...system.validation import validate

FIELDS = ("framework", "model", "tier", "thinking")

_MODEL = re.compile(r"[A-Za-z0-9][\w.:/@\[\]-]{0,199}", re.ASCII)


def _word(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return ID_BY_NAME.get(word, word)


def _model_name(value: str) -> str:
    name = value.strip()
    if not _MODEL.fullmatch(name):
        raise ValueError("give a model's name, of up to 200 letters, digits and . - _ : / @ [ ]")
    # The vendors' names are in lower case, although Codex displays them with capitals.
    return name.lower() if agent_for_model(name) and not {"/", ":"} & set(name) else name


ModelName = Annotated[str, AfterValidator(_model_name)]


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def having(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Profile(FrozenModel):
    framework: Annotated[AgentId | None, BeforeValidator(_word)] = None
    model: ModelName | None = None
    tier: Annotated[Tier | None, BeforeValidator(_word)] = None
    thinking: Annotated[Thinking | None, BeforeValidator(_word)] = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model and self.tier:
            raise ValueError("name a model or a tier, not both")
        if self.model and self.framework and not can_run(self.framework, self.model):
            raise ValueError(f"{self.framework} cannot run {self.model}")
        return self

    @property
    def named(self) -> dict[str, str]:
        return self.model_dump(exclude_none=True)

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.named.items()) or "no pin"


class Target(FrozenModel):
    """A profile with nothing left open: what an agent is launched with."""

    framework: AgentId
    model: str
    tier: Tier | None
    thinking: Thinking
    effort: str

    @property
    def effect(self) -> tuple[str, str, str]:
        return self.framework, self.model, self.effort

    @property
    def profile(self) -> Profile:
        model = None if self.tier else self.model
        return Profile.model_construct(
            framework=self.framework, model=model, tier=self.tier, thinking=self.thinking
        )

    def __str__(self) -> str:
        return " ".join(filter(None, self.effect))


class PinChange(FrozenModel):
    values: Profile = Profile()
    cleared: tuple[str, ...] = ()

    def __str__(self) -> str:
        cleared = [f"no {name}" for name in self.cleared]
        return ", ".join([*([str(self.values)] if self.values.named else []), *cleared])


class Changed(NamedTuple):
    pin: Profile
    notes: list[str]


def parse_profile(values: Mapping[str, object]) -> Profile:
    return validate(Profile, values, unknown_key=f"unknown key; a profile has {', '.join(FIELDS)}")


def apply_change(pin: Profile, change: PinChange, default_framework: AgentId) -> Changed:
    given, notes = change.values, []
    new = pin.having(**dict.fromkeys(change.cleared) | given.named)
    for field, other in (("model", "tier"), ("tier", "model")):
        if getattr(given, field) and (value := getattr(new, other)):
            notes.append(f"the {other} {value} is cleared, since a {field} is named")
            new = new.having(**{other: None})
    framework = new.framework or default_framework
    if given.model and not can_run(framework, given.model):
        needed = agent_for_model(given.model)
        raise BadInput(f"{framework} cannot run {given.model}; name the framework {needed} too")
    is_moved = framework != (pin.framework or default_framework)
    if is_moved and new.model and not given.model and agent_for_model(new.model) != framework:
        notes.append(f"the model {new.model} is dropped, since {framework} cannot run it")
        new = new.having(model=None)
    if given.model and not is_known(given.model):
        notes.append(f"{given.model} is not a known model, and is passed to {framework} as it is")
    return Changed(new, notes)


def change_between(old: Profile, new: Profile) -> PinChange:
    cleared = tuple(name for name in old.named if name not in new.named)
    given = {name: value for name, value in new.named.items() if old.named.get(name) != value}
    # Naming the model again keeps it across a change of framework.
    kept = {"model": new.model} if old.framework != new.framework else {}
    return PinChange(values=parse_profile(given | kept), cleared=cleared)
