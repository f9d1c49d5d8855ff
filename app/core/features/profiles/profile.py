"""Profiles: a pin, a change to a pin, and what an agent is started with."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from ...agents.levels import Thinking, Tier
from ...agents.models import agent_for_model, can_run, is_known
from ...agents.table import ID_BY_NAME, AgentId, get_agent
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
    owner = agent_for_model(name)
    is_vendors = owner and (is_known(name.lower()) or not get_agent(owner).shares_models)
    return name.lower() if is_vendors and not {"/", ":"} & set(name) else name


ModelName = Annotated[str, AfterValidator(_model_name)]


class FrozenModel(BaseModel):
    """An immutable value that rejects unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Profile(FrozenModel):
    """An agent, a model or tier, and a thinking level. What is left out takes its default."""

    framework: Annotated[AgentId | None, BeforeValidator(_word)] = None
    model: ModelName | None = None
    tier: Annotated[Tier | None, BeforeValidator(_word)] = None
    thinking: Annotated[Thinking | None, BeforeValidator(_word)] = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model and self.tier:
            raise ValueError("give a model or a tier, not both")
        if self.model and self.framework and not can_run(self.framework, self.model):
            raise ValueError(f"{self.framework} cannot run {self.model}")
        return self

    @property
    def named(self) -> dict[str, str]:
        return self.model_dump(exclude_none=True)

    @property
    def text(self) -> str:
        """For people. JSON has `str()`, which names the fields."""
        parts = [
            self.framework and get_agent(self.framework).title,
            self.model or (self.tier and f"the {self.tier} model"),
            self.thinking and f"thinking {self.thinking}",
        ]
        return ", ".join(filter(None, parts)) or "the defaults"

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.named.items()) or "no pin"


class Target(FrozenModel):
    """A profile with every default filled in: what an agent is started with."""

    framework: AgentId
    model: str
    tier: Tier | None
    thinking: Thinking
    effort: str

    @property
    def effect(self) -> tuple[str, str, str]:
        """Two targets that are equal in this run the same way."""
        return self.framework, self.model, self.effort

    @property
    def profile(self) -> Profile:
        model = None if self.tier else self.model
        return Profile.model_construct(
            framework=self.framework, model=model, tier=self.tier, thinking=self.thinking
        )

    @property
    def model_text(self) -> str:
        return f"{self.model}, thinking {self.effort}" if self.effort else self.model

    @property
    def text(self) -> str:
        return f"{get_agent(self.framework).title} ({self.model_text})"

    def difference_from(self, old: "Target") -> str:
        """The most notable thing that differs from `old`, in a word or two."""
        if self.framework != old.framework:
            return get_agent(self.framework).title
        return self.model if self.model != old.model else f"thinking {self.effort}"

    def __str__(self) -> str:
        """Stored as a part of a pending switch's id."""
        return " ".join(filter(None, self.effect))


class PinChange(FrozenModel):
    """The fields to set in a pin, and those to remove."""

    values: Profile = Profile()
    cleared: tuple[str, ...] = ()


class ChangedPin(NamedTuple):
    """A pin after a change, with notes on side effects of the change."""

    pin: Profile
    notes: list[str]


def parse_profile(values: Mapping[str, object]) -> Profile:
    return validate(Profile, values, unknown_key=f"unknown key; a profile has {', '.join(FIELDS)}")


def apply_change(pin: Profile, change: PinChange, default_framework: AgentId) -> ChangedPin:
    given, notes = change.values, []
    new = pin.replace(**dict.fromkeys(change.cleared) | given.named)
    for field, other in (("model", "tier"), ("tier", "model")):
        if getattr(given, field) and (value := getattr(new, other)):
            notes.append(f"the {other} {value} is no longer pinned, since you chose a {field}")
            new = new.replace(**{other: None})
    framework = new.framework or default_framework
    if given.model and not can_run(framework, given.model):
        needed = agent_for_model(given.model)
        raise BadInput(f"{framework} cannot run {given.model}; choose the agent {needed} too")
    is_moved = framework != (pin.framework or default_framework)
    if is_moved and new.model and not given.model and agent_for_model(new.model) != framework:
        notes.append(f"the model {new.model} is dropped, since {framework} cannot run it")
        new = new.replace(model=None)
    if given.model and (owner := agent_for_model(given.model)) not in (None, framework):
        notes.append(
            f"{given.model} is passed to {framework} as it is; to run it in its own agent, "
            f"choose the agent {owner} too"
        )
    elif given.model and not is_known(given.model):
        notes.append(f"{given.model} is not a known model, and is passed to {framework} as it is")
    return ChangedPin(new, notes)


def change_between(old: Profile, new: Profile) -> PinChange:
    cleared = tuple(name for name in old.named if name not in new.named)
    given = {name: value for name, value in new.named.items() if old.named.get(name) != value}
    # Naming the model again keeps it across a change of agent.
    kept = {"model": new.model} if old.framework != new.framework else {}
    return PinChange(values=parse_profile(given | kept), cleared=cleared)
