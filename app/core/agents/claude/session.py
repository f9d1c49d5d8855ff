"""Launching interactive Claude Code, and reading its state.

Its hooks tell the conversation, the model and background tasks, but miss an interrupted turn. Its
status file does not, and only the screen shows a draft. It is idle only if all three agree.
"""

import glob
import json
import os
import re
import uuid
from pathlib import Path
from typing import Any

from ...model.entry import UUID_PATTERN
from .. import mcp_server, reports
from ..json_lines import Tail, json_object, part_of
from ..reports import Activity, AgentReport, Conversation, PaneSnapshot, StateReader
from ..runs import Invocation, LaunchRequest
from ..screen import input_box, shows_dialog
from .hook_config import HOOK_CONFIG

_HOOKS = ("SessionStart", "Stop", "StopFailure", "PostModelSwitch")
_RECORD = '{ cat; echo; } >> "$KTW_EVENTS"'
_EVENTS = "events.jsonl"
_BACKGROUND = re.compile(r"\b\d+ (\w+ )?(shell|agent|task|monitor|workflow)s?\b")
_SERVERS = {"mcpServers": {mcp_server.NAME: mcp_server.entry(mcp_server.OWN_COMMAND)}}
_SERVER_SETTINGS = {
    # The entry that `ktw setup` wrote is not needed, and would stop the launch at a question.
    "disabledMcpjsonServers": [mcp_server.NAME],
    "permissions": {
        "allow": [f"mcp__{mcp_server.NAME}__{tool}" for tool in mcp_server.READING_TOOLS]
    },
}


def launch(request: LaunchRequest) -> Invocation:
    variables = model_variables(request.effort)
    level = variables["CLAUDE_CODE_EFFORT_LEVEL"]
    hook = [{"hooks": [{"type": "command", "command": _RECORD}]}]
    settings, brief = Path(request.folder, "settings.json"), Path(request.folder, "brief.md")
    hooks = HOOK_CONFIG.at_launch(request.workplace, request.home)
    hooks |= {event: [*hook, *hooks.get(event, ())] for event in _HOOKS}
    settings.write_text(json.dumps({"env": variables, "hooks": hooks, **_SERVER_SETTINGS}))
    arguments = ["--model", request.model, *(["--effort", level] if level else [])]
    arguments += ["--mcp-config", json.dumps(_SERVERS), "--settings", str(settings)]
    if request.resume:
        arguments += ["--resume", request.resume.id]
    else:
        arguments += ["--session-id", str(uuid.uuid4())]
    if request.system_text:
        brief.write_bytes(request.system_text.encode())
        arguments += ["--append-system-prompt-file", str(brief)]
    # Without the space, a prompt such as "update" runs that subcommand, even after `--`.
    arguments += ["--", f"{request.prompt} "] * bool(request.prompt)
    return Invocation(arguments, {"KTW_EVENTS": os.path.join(request.folder, _EVENTS)})


class ClaudeState(StateReader):
    """Reads a session's state from its hook events, its status file and its screen."""

    def __init__(self, agent_id: str, folder: str, home: str, transcript_start: int) -> None:
        super().__init__(agent_id, folder, home, transcript_start)
        self._events = Tail(os.path.join(folder, _EVENTS))
        self._report = AgentReport(reports.UNRECOGNISED)
        self._id = self._transcript = self._status_file = ""
        self._has_tasks = False

    def report(self, pane: PaneSnapshot, known: Conversation | None) -> AgentReport:
        for event in self._events.new_events():
            self._apply(event)
        if not self._id:
            # No hook fires before the dialogs about the folder and the key are answered.
            is_asking = not input_box(pane.screen, "❯") and shows_dialog(pane.screen)
            return AgentReport(reports.IN_DIALOG) if is_asking else self._report
        transcript = self._transcript if os.path.isfile(self._transcript) else ""
        conversation = Conversation(self.agent_id, self._id, transcript)
        return self._report._replace(activity=self._activity(pane), conversation=conversation)

    def _apply(self, event: dict[str, Any]) -> None:
        kind, report = event.get("hook_event_name"), self._report
        if kind == "SessionStart" and _is_uuid(event.get("session_id")):
            self._id, self._transcript = event["session_id"], str(event.get("transcript_path"))
        if event.get("session_id") != self._id or event.get("agent_id"):
            return
        report = report._replace(
            model=str(event.get("to_model") or event.get("model") or report.model),
            effort=str(part_of(event, "effort").get("level") or report.effort),
        )
        if kind in ("Stop", "StopFailure"):
            # An event has no time of its own.
            report = report._replace(turn_ended_at=os.path.getmtime(self._events.path))
        elif kind == "SessionStart" and event.get("source") == "clear":
            report = report._replace(turn_ended_at=0)
        if kind == "Stop":
            self._has_tasks = bool(event.get("background_tasks") or event.get("session_crons"))
            report = report._replace(has_completed=True)
        elif kind == "StopFailure" and event.get("error") == "model_not_found":
            message = str(event.get("last_assistant_message") or "the model was not found")
            report = report._replace(rejections=report.rejections + 1, rejection=message)
        self._report = report

    def _activity(self, pane: PaneSnapshot) -> Activity:
        if not pane.pid:
            return reports.UNRECOGNISED
        status, box = self._status(pane.pid), input_box(pane.screen, "❯")
        if status == "waiting":
            return reports.ASKING
        if not box and shows_dialog(pane.screen):
            return reports.ASKING if status == "busy" else reports.IN_DIALOG
        if status == "busy" or (box and "esc to interrupt" in box.below):
            return reports.WORKING_AND_DRAFTING if box and box.has_draft else reports.WORKING
        if box and box.has_draft:
            return reports.DRAFTING
        if self._has_tasks or status == "shell" or (box and _BACKGROUND.search(box.below)):
            return reports.IN_BACKGROUND
        return reports.IDLE if box and status == "idle" else reports.UNRECOGNISED

    def _status(self, pid: int) -> str:
        """The file is named after Claude's process, which under a wrapper is not the pane's."""
        folder = os.path.join(self.home, "sessions")
        if status := self._status_in(self._status_file or f"{folder}/{pid}.json", pid):
            return status
        paths = glob.glob(f"{glob.escape(folder)}/*.json")
        self._status_file = next((path for path in paths if self._status_in(path, pid)), "")
        return self._status_in(self._status_file, pid)

    def _status_in(self, path: str, pane_pid: int) -> str:
        try:
            found = json_object(Path(path).read_bytes()) or {}
            is_ours = found.get("sessionId") == self._id and os.getsid(found["pid"]) == pane_pid
        except (OSError, KeyError, TypeError, OverflowError):
            return ""
        return str(found.get("status")) if is_ours else ""


def model_variables(effort: str) -> dict[str, str]:
    """Give these in `--settings`: they override `--effort`, and settings override the shell's."""
    level = "low" if effort == "off" else effort
    variables = {"CLAUDE_CODE_NO_MODEL_FALLBACK": "1", "CLAUDE_CODE_EFFORT_LEVEL": level}
    return variables | ({"MAX_THINKING_TOKENS": "0"} if effort == "off" else {})


def _is_uuid(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(UUID_PATTERN, value))
