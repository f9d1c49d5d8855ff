"""One call of `ktw hook AGENT`: from a payload to the agent's answer, or to nothing."""

from __future__ import annotations

import json
import os
import sys
import time

from ...agents.hook_events import EDIT, READ, RESTART, protocol_of
from . import answering
from .refreshing import is_off, refresh_if_due, table_to_answer_from
from .said import Said
from .table import LOG, HookTable, nearest_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypeVar

    from ...agents.hook_events import FileEdit, FileRead, HookEvent
    from .answering import HookMessage

    _File = TypeVar("_File", FileRead, FileEdit)

BRIEFED_VARIABLE = "KTW_BRIEFED"
"""Set for a session whose system text already has its topic's brief."""
MAX_PAYLOAD = 20_000_000
_MAX_LOG_BYTES = 2_000_000
_MAX_FILES = 200
_START_IS_OWED = "start is owed"


def run(agent: str) -> str:
    """Reads standard input. It never raises, since no fault of ktw's may get in an agent's way."""
    try:
        return answer(agent, sys.stdin.buffer.read(MAX_PAYLOAD))
    except Exception:
        return ""


def answer(agent: str, payload: bytes) -> str:
    """The line to print, or empty."""
    if is_off() or not (protocol := protocol_of(agent)):
        return ""
    event = protocol.event(json.loads(payload.decode(errors="replace").removeprefix("\ufeff")))
    if not (event and event.session and (place := nearest_with(os.path.realpath(event.folder)))):
        return ""
    said = Said(agent, event.session, event.subagent)
    is_asked = event.kind != READ or event.reads or said.has(_START_IS_OWED)
    tables = {place: table_to_answer_from(place) if is_asked else HookTable(place)}
    try:
        messages = _messages(event, said, place, tables)
    finally:
        for table in tables.values():
            refresh_if_due(table)
    for table, message in messages:
        _log(table, agent, event, message)
    if not messages:
        return ""
    respond = protocol.refusal if event.kind == EDIT else protocol.context
    return json.dumps(respond(event, "\n\n".join(one.text for _, one in messages))) + "\n"


def _messages(
    event: HookEvent, said: Said, place: str, tables: dict[str, HookTable]
) -> list[tuple[HookTable, HookMessage]]:
    found: list[tuple[HookTable, HookMessage | None]] = []
    if event.kind == EDIT:
        for table, edits in _by_table(event, event.edits, place, tables).items():
            found.append((table, answering.before_edit(table, said, edits)))
        return [(table, one) for table, one in found if one]
    if event.kind == RESTART:
        said.forget()
    is_briefed = os.environ.get(BRIEFED_VARIABLE) and not event.subagent and event.kind != RESTART
    if said.has(_START_IS_OWED) if event.kind == READ else not is_briefed:
        table = tables[place]
        # In a cold repository, or after a new handoff or record, it waits for the next call.
        if not table.lacks_reasons:
            said.take_back(_START_IS_OWED)
            found.append((table, answering.at_start(table, said, _branch(place))))
        else:
            said.claim(_START_IS_OWED)
    for table, reads in _by_table(event, event.reads, place, tables).items():
        if message := answering.on_read(table, said, reads):
            found.append((table, message))
            break
    return [(table, one) for table, one in found if one]


def _by_table(
    event: HookEvent, files: Sequence[_File], place: str, tables: dict[str, HookTable]
) -> dict[HookTable, list[tuple[str, _File]]]:
    """Each with its path from the root. What lies in another repository is left out."""
    top = nearest_with(place, (".git",)) or place
    found: dict[HookTable, list[tuple[str, _File]]] = {}
    for one in files[:_MAX_FILES]:
        path = os.path.realpath(os.path.join(event.folder, one.path))
        if not (os.path.isfile(path) and (own := nearest_with(os.path.dirname(path)))):
            continue
        if path.startswith(os.path.join(top, "")) or _is_a_worktree_of(top, own):
            table = tables[own] = tables.get(own) or HookTable(own)
            found.setdefault(table, []).append((os.path.relpath(path, table.root), one))
    return found


def _is_a_worktree_of(top: str, place: str) -> bool:
    from ...system.git.folders import git_folders

    other = nearest_with(place, (".git",))
    return bool(other) and git_folders(other).common == git_folders(top).common


def _branch(place: str) -> str:
    """Empty if HEAD is detached. Only a reftable repository needs git to be run."""
    if not (top := nearest_with(place, (".git",))):
        return ""
    if os.path.isfile(folder := os.path.join(top, ".git")):
        folder = os.path.join(top, _line_in(folder).removeprefix("gitdir: "))
    name = _line_in(os.path.join(folder, "HEAD")).partition("ref: refs/heads/")[2]
    if name == ".invalid":
        from ...system import git

        return git.ask(top, "symbolic-ref", "-q", "--short", "HEAD") or ""
    return name


def _line_in(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline()).rstrip("\r\n")


def _log(table: HookTable, agent: str, event: HookEvent, message: HookMessage) -> None:
    entry = {
        "at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "agent": agent,
        "session": event.session[:200],
        "subagent": event.subagent[:200],
        "event": message.event,
        "links": [{"id": key, "file": path} for key, path in message.links],
        "text": message.text,
    }
    path = os.path.join(table.head["private"], LOG)
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(path, "ab", buffering=0) as file:
            file.write(f"{json.dumps(entry)}\n".encode())
            if file.tell() > _MAX_LOG_BYTES:
                os.replace(path, f"{path}.1")
    except OSError:
        return  # The agent is told all the same.
