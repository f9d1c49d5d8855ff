"""Planning the edits that tell a repository's agents about ktw, or take that back; making them."""

import contextlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...agents import blocks, instructions, mcp_server
from ...project import edits as file_edits
from ...project import project_file
from ...system.errors import BadInput
from . import claude_config, codex_config, originals
from .originals import OriginalFile

AGENTS = ("claude", "codex")


class _Format(NamedTuple):
    added: Callable[[str | None], str]
    removed: Callable[[str], str | None]
    has_other_entry: Callable[[str], bool] = lambda _: False


_MARKDOWN = _Format(partial(blocks.added, block=instructions.BLOCK), blocks.removed)
_CONFIGS = {"claude": claude_config.PATH, "codex": codex_config.PATH}
_FORMATS = {
    one.PATH: _Format(one.added, one.removed, one.has_other_entry)
    for one in (claude_config, codex_config)
}


@dataclass(frozen=True)
class SetupEdit(file_edits.Edit):
    original: OriginalFile | None = None


class SetupPlan(NamedTuple):
    edits: list[SetupEdit]
    notes: list[str]


def plan_setup(root: str, agents: Sequence[str]) -> SetupPlan:
    """A file that cannot be edited stops the whole of it."""
    if "claude" in agents:
        project_file.check_spelling(root, instructions.CLAUDES[0])
    guides = {agent: instructions.file_for(agent, root) for agent in agents}
    edits: dict[str, SetupEdit] = {}
    notes: list[str] = []
    for name in dict.fromkeys([*guides.values(), *(_CONFIGS[agent] for agent in agents)]):
        project_file.check_spelling(root, name)
        file, form = project_file.read(root, name), _FORMATS.get(name, _MARKDOWN)
        file.check_merged()
        with _naming(name):
            if name == guides.get("codex"):
                text = _within_codex_limit(root, file.text, notes)
            else:
                text = form.added(file.text)
            if form.has_other_entry(text):
                notes.append(
                    f"{name} has a server named {mcp_server.NAME} of its own, which is kept"
                )
            if text != file.text:
                is_first = file.text is not None and form.removed(file.text) == file.text
                is_lossy = is_first and form.removed(text) != file.text
                original = OriginalFile(before=file.text or "", after=text) if is_lossy else None
                edits[file.path] = SetupEdit(
                    file.path, file.holding(file.text), file.holding(text), original
                )
    for agent, name in guides.items():
        if name not in instructions.files_read_by(agent, root):
            other = instructions.replacement(agent, root)
            notes.append(f"here {agent} reads {other} instead of {name}; point to {name} there")
    if not shutil.which(mcp_server.SHARED_COMMAND[0]):
        notes.append("ktw is not on PATH, where agents will look for it; add its folder")
    return SetupPlan(list(edits.values()), notes)


def _within_codex_limit(root: str, old: str | None, notes: list[str]) -> str:
    limit = instructions.codex_limit(root)
    text = blocks.added_within(old, instructions.BLOCK, limit)
    if blocks.end_in_bytes(text) > limit:
        raise blocks.Unusable(
            "Codex would not read the block, as the AGENTS.md files above this folder fill its "
            "32 KiB; shorten them, or give --agent claude"
        )
    if text != old and len(text.encode()) > limit:
        notes.append(
            f"Codex reads only the first 32 KiB of {instructions.SHARED}: the block is within "
            "them, but the end of your own text is not"
        )
    return text


def plan_undo(root: str, agents: Sequence[str]) -> SetupPlan:
    """AGENTS.md keeps its block for an agent that is not undone."""
    names = [*(instructions.CLAUDES if "claude" in agents else ()), instructions.SHARED]
    needed = {
        project_file.real_path(root, instructions.file_for(other, root))
        for other in AGENTS
        if other not in agents and _has_entry(root, _CONFIGS[other])
    }
    edits: dict[str, SetupEdit] = {}
    for name in (*names, *(_CONFIGS[agent] for agent in agents)):
        try:
            file = project_file.read(root, name)
        except project_file.Outside:
            continue  # Setup never wrote there.
        if file.text is None or file.path in needed:
            continue
        file.check_merged()
        with _naming(name):
            text = _FORMATS.get(name, _MARKDOWN).removed(file.text)
        if text != file.text:
            original = originals.recall(root, file.path)
            text = original.before if original and original.after == file.text else text
            edits[file.path] = SetupEdit(file.path, file.holding(file.text), file.holding(text))
    return SetupPlan(list(edits.values()), [])


def apply(root: str, edits: Sequence[SetupEdit]) -> None:
    # The originals come first, so that a kill cannot leave a change without its way back.
    for edit in edits:
        if edit.original:
            originals.keep(root, edit.path, edit.original)
    file_edits.apply(root, edits)
    for edit in edits:
        if edit.after is None and "/" in edit.path:
            file_edits.remove_if_empty(Path(root, edit.path).parent)
        if not edit.original:
            originals.keep(root, edit.path, None)


def _has_entry(root: str, name: str) -> bool:
    text = project_file.read(root, name).text or ""
    with _naming(name):
        return _FORMATS[name].added(text) == text


@contextlib.contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except blocks.Unusable as error:
        raise BadInput(f"{name}: {error}") from None
