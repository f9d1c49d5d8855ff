"""The `[profiles]` tables of the user's and the team's config, and applying their defaults."""

import os
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ...agents.levels import Tier
from ...agents.models import can_run
from ...agents.table import AGENT_IDS, AgentId, get_agent
from ...model.labels import folded
from ...project import data_roots
from ...project.config_files import user_config_path
from ...project.config_tables import read_table
from ...project.layout import TEAM_CONFIG
from ...project.loading import load_project
from ...project.project import Project
from ...system.errors import BadInput
from .profile import FrozenModel, ModelName, Profile, Target

_BUILT_IN = Profile(framework=AGENT_IDS[0], tier="default", thinking="medium")

StartIn = Literal["auto", "worktree", "here"]
_Seconds = Annotated[float, Field(ge=0, le=3_600)]


class TeamTable(FrozenModel):
    """The `[profiles]` table that a repository may have."""

    default: Profile = Profile()
    topics: dict[str, Profile] = {}  # noqa: RUF012
    tiers: dict[AgentId, dict[Tier, ModelName]] = {}  # noqa: RUF012


class UserTable(TeamTable):
    """The user's own `[profiles]` table. Only it may name a command."""

    commands: dict[AgentId, Annotated[list[str], Field(min_length=1)]] = {}  # noqa: RUF012
    debounce: _Seconds = 7
    debounce_across_frameworks: _Seconds = 45
    extraction_limit: _Seconds = 90
    launch_check: _Seconds = 2
    start_in: StartIn = "auto"
    worktree_setup: list[str] = []  # noqa: RUF012


class ResolvedProfile(NamedTuple):
    """A pin with its defaults filled in, and where each value comes from."""

    target: Target
    origins: dict[str, str]
    notes: list[str]


class ProfileSettings(NamedTuple):
    """All `[profiles]` config that applies to a project."""

    user: UserTable = UserTable()
    team: TeamTable = TeamTable()
    fault: str = ""
    """Why the config cannot be read. Sessions can then be seen and stopped, and no more."""
    members: Sequence[tuple[str, TeamTable]] = ()
    """A sub-project's table applies to the topics that start with its name."""

    def usable(self) -> "ProfileSettings":
        if self.fault:
            raise BadInput(self.fault)
        return self

    def asks_for(self, target: Target, topic: str, pin: Profile) -> bool:
        return not self.fault and self.resolve(topic, pin).target.effect == target.effect

    def command(self, framework: AgentId) -> list[str]:
        program, *arguments = self.user.commands.get(framework, [get_agent(framework).name])
        return [os.path.expanduser(program), *arguments]

    def default_framework(self, topic: str) -> AgentId:
        return self.resolve(topic, Profile()).target.framework

    def is_teams_choice(self, topic: str, pin: Profile) -> bool:
        """Whether only the repository's config makes it this agent."""
        both = (
            one.resolve(topic, pin).target.framework for one in (self, ProfileSettings(self.user))
        )
        return len(set(both)) > 1

    def resolve(self, topic: str, pin: Profile) -> ResolvedProfile:
        inner = [t for name, t in self.members if folded(topic).startswith(folded(f"{name}/"))]
        tables = (self.user, *inner, self.team)
        own = [p for t in tables for n, p in t.topics.items() if folded(n) == folded(topic)]
        layers = [
            ("pin", pin),
            *(("topic default", profile) for profile in own),
            *(("global default", profile) for profile in (*(t.default for t in tables), _BUILT_IN)),
        ]
        framework_from, framework = next((o, p.framework) for o, p in layers if p.framework)
        thinking_from, thinking = next((o, p.thinking) for o, p in layers if p.thinking)
        notes = ["the config cannot be read, so its defaults are ignored"] * bool(self.fault)
        for model_from, layer in layers:
            is_own = layer.framework in (framework, None)
            if layer.tier or (layer.model and is_own and can_run(framework, layer.model)):
                break
            if layer.model:
                notes.append(f"{framework} cannot run the {model_from}'s model {layer.model}")
        model = layer.model or _model_of(tables, framework, layer.tier or "default")
        effort = get_agent(framework).effort(model, thinking)
        if not effort:
            notes.append(f"{model} has no thinking levels, so {thinking} has no effect")
        elif effort != thinking:
            notes.append(f"{model} has no thinking level {thinking}; it uses {effort}")
        origins = {"framework": framework_from, "tier" if layer.tier else "model": model_from}
        target = Target(
            framework=framework, model=model, tier=layer.tier, thinking=thinking, effort=effort
        )
        return ResolvedProfile(target, origins | {"thinking": thinking_from}, notes)


def _model_of(tables: Sequence[TeamTable], framework: AgentId, tier: Tier) -> str:
    chosen = (table.tiers.get(framework, {}).get(tier) for table in tables)
    return next(filter(None, chosen), get_agent(framework).tiers[tier])


def load_settings(folder: str) -> ProfileSettings:
    try:
        user = read_table(user_config_path(), "profiles", UserTable)
        (_, team), *members = team_tables(load_project(folder))
        return ProfileSettings(user, team, members=members[::-1])
    except BadInput as error:
        return ProfileSettings(fault=str(error))


def team_tables(project: Project) -> list[tuple[str, TeamTable]]:
    """The root's table, and then each sub-project's, with its name."""
    found = []
    for home in data_roots.of_members(project):
        folder = project.absolute(home.folder)
        table = read_table(os.path.join(folder, TEAM_CONFIG), "profiles", TeamTable, within=folder)
        topics = {home.topic(name) or name: profile for name, profile in table.topics.items()}
        found.append((home.member, table.replace(topics=topics)))
    return found
