"""Launching interactive Codex, and reading its state.

Its hooks miss a failed turn, so none is used for that. The terminal title tells the state and the
start of the conversation's id, and the transcript tells the rest.
"""

import contextlib
import glob
import json
import os
import re
import tomllib
from datetime import datetime
from typing import Any

from ...system import files
from .. import mcp_server, reports
from ..json_lines import Tail, part_of
from ..reports import Activity, AgentReport, Conversation, PaneSnapshot, StateReader
from ..runs import Invocation, LaunchRequest
from ..screen import input_box, shows_dialog
from .hook_config import HOOK_CONFIG

_ID_START = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}[0-9a-f-]*")
_ID_LENGTH = 36
_SERVER_START_SECONDS = 60
_TURN_LINES = (b'"task_started"', b'"task_complete"', b'"turn_aborted"', b'"turn_context"')
_MODEL_REJECTED = re.compile(
    r"model_not_found|\bmodel\b.*\b(not (found|exist|supported)|unsupported)|"
    r"(unknown|invalid|unsupported) (model|value.*effort)|\b404\b.*\bmodel\b",
    re.I,
)
# Unless it is told that its offer was seen, Codex stops at a dialog that proposes the newer one.
UPGRADES = {"gpt-5.6-luna": "gpt-6-luna"} | dict.fromkeys(
    ("gpt-5.5", "gpt-5.6-sol", "gpt-5.6-terra"), "gpt-6-sol"
)
_BACKGROUND = re.compile(r"\b\d+ (background|(\w+ )?agents? (running|working))")


def launch(request: LaunchRequest) -> Invocation:
    settings: dict[str, object] = {
        "tui.terminal_title": ["run-state", "session-id"],
        **{f"shell_environment_policy.set.{n}": value for n, value in request.markers.items()},
        f"mcp_servers.{mcp_server.NAME}": {
            **mcp_server.entry(mcp_server.OWN_COMMAND),
            "env_vars": [*mcp_server.VARIABLES, "PYTHONPATH"],
            "startup_timeout_sec": _SERVER_START_SECONDS,
        },
        **HOOK_CONFIG.at_launch(request.workplace, request.home),
    }
    if request.system_text:
        texts = (_users_instructions(request.home), request.system_text)
        settings["developer_instructions"] = "\n\n".join(filter(None, texts))
    # Without --no-daemon a shared server outlives the pane, and finishes its turn.
    arguments = [*(["resume", request.resume.id] if request.resume else []), "--no-daemon"]
    arguments += ["-m", request.model, "-c", f"model_reasoning_effort={request.effort}"]
    if newer := UPGRADES.get(request.model):
        settings["notice.model_migrations"] = {request.model: newer}
    for name, value in settings.items():
        arguments += ["-c", f"{name}={as_toml(value)}"]
    return Invocation(arguments + ["--", request.prompt] * bool(request.prompt))


class CodexState(StateReader):
    """Reads a session's state from its title, its transcript and its screen."""

    def __init__(self, agent_id: str, folder: str, home: str, transcript_start: int) -> None:
        super().__init__(agent_id, folder, home, transcript_start)
        self._turns = Tail("")
        self._report = AgentReport(reports.UNRECOGNISED)
        self._is_in_turn = False
        self._searched: tuple[str, PaneSnapshot] | None = None

    def report(self, pane: PaneSnapshot, known: Conversation | None) -> AgentReport:
        conversation = self._conversation(pane, known)
        if conversation and conversation.transcript != self._turns.path:
            is_first = not self._turns.path and conversation == known
            self._turns = Tail(conversation.transcript, self.transcript_start * is_first)
            self._is_in_turn = False
        for event in self._turns.new_events(containing=_TURN_LINES):
            self._apply(event)
        return self._report._replace(activity=self._activity(pane), conversation=conversation)

    def _conversation(self, pane: PaneSnapshot, known: Conversation | None) -> Conversation | None:
        titled = _ID_START.search(pane.title)
        if not (start := titled[0] if titled else known and known.id):
            return None
        for path in (self._turns.path, known.transcript if known else ""):
            if _id_in(path).startswith(start) and os.path.isfile(path):
                return Conversation(self.agent_id, _id_in(path), path)
        # The transcript appears with the first prompt, which also changes the screen.
        if self._searched != (start, pane):
            self._searched = start, pane
            pattern = f"{glob.escape(self.home)}/sessions/*/*/*/rollout-*-{start}*.jsonl"
            if len(paths := glob.glob(pattern)) == 1:
                return Conversation(self.agent_id, _id_in(paths[0]), paths[0])
        return Conversation(self.agent_id, start)

    def _apply(self, event: dict[str, Any]) -> None:
        body, report = part_of(event, "payload"), self._report
        kind = body.get("type") if event.get("type") == "event_msg" else None
        if event.get("type") == "turn_context":
            report = report._replace(
                model=str(body.get("model")), effort=str(body.get("effort") or "")
            )
        elif kind in ("task_started", "task_complete", "turn_aborted"):
            self._is_in_turn = kind == "task_started"
        if kind == "task_complete":
            with contextlib.suppress(ValueError):
                ended = datetime.fromisoformat(str(event.get("timestamp")))
                report = report._replace(turn_ended_at=ended.timestamp())
        if kind == "task_complete" and not body.get("error"):
            report = report._replace(has_completed=True)
        elif kind == "task_complete":
            error = part_of(body, "error")
            message = str(error.get("message"))
            if _MODEL_REJECTED.search(f"{error.get('codex_error_info')} {message}"):
                report = report._replace(rejections=report.rejections + 1, rejection=message)
        self._report = report

    def _activity(self, pane: PaneSnapshot) -> Activity:
        box = input_box(pane.screen, "›")
        is_ready = pane.title.startswith("Ready")
        is_titled_busy = pane.title.startswith(("Working", "Thinking", "Waiting"))
        # At a permission prompt the title still says "Working".
        if not box and shows_dialog(pane.screen):
            return reports.ASKING if self._is_in_turn or is_titled_busy else reports.IN_DIALOG
        if self._is_in_turn or is_titled_busy or (box and "esc to interrupt" in box.below):
            return reports.WORKING_AND_DRAFTING if box and box.has_draft else reports.WORKING
        if box and box.has_draft:
            return reports.DRAFTING
        if box and _BACKGROUND.search(f"{box.above}\n{box.below}"):
            return reports.IN_BACKGROUND
        return reports.IDLE if box and is_ready else reports.UNRECOGNISED


def _id_in(transcript: str) -> str:
    return transcript.removesuffix(".jsonl")[-_ID_LENGTH:]


def as_toml(value: object) -> str:
    """JSON's strings and lists are TOML's too, as long as no surrogate pair is escaped."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_toml(key)} = {as_toml(one)}' for key, one in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _users_instructions(home: str) -> str:
    """The user's own `developer_instructions`, which our flag would otherwise replace."""
    try:
        config = tomllib.loads(files.read_text(os.path.join(home, "config.toml"), [os.sep]))
    except (files.Unreadable, ValueError, RecursionError):
        return ""
    return str(config.get("developer_instructions", ""))
