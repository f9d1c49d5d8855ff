"""Planning and making the edits that tell a repository's agents about ktw, or undo that."""

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...agents import blocks, instructions, mcp_server
from ...agents.agent import Agent
from ...agents.hook_config import HookConfig
from ...agents.mcp_config import McpConfig
from ...agents.table import all_agents, get_agent
from ...project import edits as file_edits
from ...project import project_file
from ...system.errors import BadInput
from . import originals
from .originals import OriginalFile


@dataclass(frozen=True)
class SetupEdit(file_edits.Edit):
    """A change to one file, with its original text if undo could not otherwise restore it."""

    original: OriginalFile | None = None


class SetupPlan(NamedTuple):
    """The edits that setup or undo would make, and notes for the user."""

    edits: list[SetupEdit]
    notes: list[str]


def plan_setup(root: str, names: Sequence[str], *, with_hooks: bool = True) -> SetupPlan:
    """Raises BadInput, and so plans nothing, if one of the files cannot be edited."""
    agents = [get_agent(name) for name in names]
    for agent in agents:
        for name in agent.instructions.own[:1]:
            project_file.check_spelling(root, name)
    guides = {agent: agent.instructions.file_for(root) for agent in agents}
    configs = _configs(agents, with_hooks)
    edits: dict[str, SetupEdit] = {}
    notes: list[str] = []
    for name in dict.fromkeys([*guides.values(), *configs]):
        project_file.check_spelling(root, name)
        file, config = project_file.read(root, name), configs.get(name)
        file.check_merged()
        with _reporting_path(name):
            if config is None:
                readers = [agent for agent in agents if guides[agent] == name]
                text = _with_block(root, name, file.text, readers, notes)
            elif config.has_other_server(text := config.added(file.text)):
                notes.append(
                    f"{name} already has a different server named {mcp_server.NAME}, which is kept"
                )
            if text != file.text:
                removed = config.removed if config else blocks.removed
                is_first = file.text is not None and removed(file.text) == file.text
                is_lossy = is_first and removed(text) != file.text
                original = OriginalFile(before=file.text or "", after=text) if is_lossy else None
                edits[file.path] = SetupEdit(
                    file.path, file.holding(file.text), file.holding(text), original
                )
    for agent, name in guides.items():
        if name not in agent.instructions.files_read(root):
            other = agent.instructions.replacement(root)
            notes.append(
                f"here {agent.name} reads {other} instead of {name}; refer to {name} in that file"
            )
    if not shutil.which(mcp_server.SHARED_COMMAND[0]):
        notes.append("ktw is not on PATH, so agents cannot start it; add its folder to PATH")
    return SetupPlan(list(edits.values()), notes)


def _with_block(
    root: str, name: str, old: str | None, readers: Sequence[Agent], notes: list[str]
) -> str:
    """The block goes where each agent that reads this file still sees it."""
    agent = min(readers, key=lambda one: one.instructions.byte_limit(root))
    limit, size = agent.instructions.byte_limit(root), agent.instructions.size_limit
    text = blocks.added_within(old, instructions.BLOCK, limit)
    if blocks.end_in_bytes(text) > limit:
        others = "|".join(one.name for one in all_agents() if one is not agent)
        raise blocks.CannotEdit(
            f"{agent.title} would not read the block, as the {name} files above this folder fill "
            f"its {size}; shorten them, or give --agent {others}"
        )
    if text != old and len(text.encode()) > limit:
        notes.append(
            f"{agent.title} reads only the first {size} of {name}: the block is within them, but "
            "the end of your own text is not"
        )
    return text


def plan_undo(root: str, names: Sequence[str]) -> SetupPlan:
    """A file keeps its block if another agent that is set up reads it."""
    agents = [get_agent(name) for name in names]
    guides = [*(name for agent in agents for name in agent.instructions.own), instructions.SHARED]
    configs = _configs(agents)
    needed = {
        project_file.real_path(root, other.instructions.file_for(root))
        for other in all_agents()
        if other not in agents and other.mcp_config and _has_entry(root, other.mcp_config)
    }
    edits: dict[str, SetupEdit] = {}
    for name in (*guides, *configs):
        try:
            file = project_file.read(root, name)
        except project_file.Outside:
            continue  # Setup never wrote there.
        if file.text is None or file.path in needed:
            continue
        file.check_merged()
        with _reporting_path(name):
            text = (
                configs[name].removed(file.text) if name in configs else blocks.removed(file.text)
            )
        if text != file.text:
            original = originals.load(root, file.path)
            text = original.before if original and original.after == file.text else text
            edits[file.path] = SetupEdit(file.path, file.holding(file.text), file.holding(text))
    return SetupPlan(list(edits.values()), [])


def next_steps(names: Sequence[str]) -> list[str]:
    """What to expect of each agent after it has been set up."""
    return [step for name in names if (step := get_agent(name).after_setup)]


def apply(root: str, edits: Sequence[SetupEdit]) -> None:
    # The originals come first, so that a kill cannot leave a change that cannot be undone.
    for edit in edits:
        if edit.original:
            originals.save(root, edit.path, edit.original)
    file_edits.apply(root, edits)
    for edit in edits:
        if edit.after is None and "/" in edit.path:
            file_edits.remove_if_empty(Path(root, edit.path).parent)
        if not edit.original:
            originals.save(root, edit.path, None)


class _ConfigFile(NamedTuple):
    """What ktw adds to one file. An agent may keep its servers and its hooks in the same."""

    parts: list[McpConfig | HookConfig]

    def added(self, text: str | None) -> str:
        for part in self.parts:
            text = part.added(text)
        return text or ""

    def removed(self, text: str) -> str | None:
        rest: str | None = text
        for part in reversed(self.parts):
            rest = rest and part.removed(rest)
        return rest

    def has_other_server(self, text: str) -> bool:
        return any(isinstance(one, McpConfig) and one.has_other_entry(text) for one in self.parts)


def _configs(agents: Sequence[Agent], with_hooks: bool = True) -> dict[str, _ConfigFile]:
    found: dict[str, _ConfigFile] = {}
    for agent in agents:
        for part in (agent.mcp_config, agent.hook_config if with_hooks else None):
            if part:
                found.setdefault(part.path, _ConfigFile([])).parts.append(part)
    return found


def _has_entry(root: str, config: McpConfig) -> bool:
    text = project_file.read(root, config.path).text or ""
    with _reporting_path(config.path):
        return config.added(text) == text


@contextlib.contextmanager
def _reporting_path(name: str) -> Iterator[None]:
    try:
        yield
    except blocks.CannotEdit as error:
        raise BadInput(f"{name}: {error}") from None
