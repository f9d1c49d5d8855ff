"""Reading the state of interactive Gemini CLI.

The title tells a running turn and a permission prompt, but says "Ready" at a dialog too. So it is
idle only if the screen shows an empty input line. Hooks tell the conversation, and the transcript
tells the model and failed turns.
"""

import os
import re
import time
from datetime import datetime
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from ...model.entry import UUID_PATTERN
from .. import reports
from ..json_lines import Event, Tail, part_of
from ..reports import Activity, AgentReport, Conversation, PaneSnapshot, StateReader
from ..screen import plain
from . import home
from .launch import EVENTS

_TURN_LINES = (b'"gemini"', b'"error"', b'"sessionId"')
_MODEL_REJECTED = re.compile(
    r"\bmodels?\b.*\b(not (found|supported)|is invalid)|\b404\b|\bNOT_FOUND\b|thinking.level", re.I
)
# Past prompts look like the input line, but stand above the rule.
_INPUT = re.compile(
    r"^─{10,}\n(?P<status>(?:(?! [>*!] )[^\n╭│╰✦]*\n){0,5}?)"
    r" (?P<glyph>[>*!]|\(r:\)) ?(?P<text>.*)$",
    re.M,
)
_PLACEHOLDER = re.compile(r"  (Type your message|Press 'i' for INSERT|Press 'Esc' for NORMAL)")
_BACKGROUND = re.compile(r"\b\d+ Background process")
_QUEUE_LINES = 10
_BUSY_TITLES = ("✦", "⏲")
# The title follows the hook of a turn's start a moment later. An interrupted turn has no end hook.
_TITLE_LAG_SECONDS = 5


class GeminiState(StateReader):
    """Reads a session's state from its hook events, its transcript, its title and its screen."""

    def __init__(self, agent_id: str, folder: str, home: str, transcript_start: int) -> None:
        super().__init__(agent_id, folder, home, transcript_start)
        self._events, self._turns = Tail(os.path.join(folder, EVENTS)), Tail("")
        self._report = AgentReport(reports.UNRECOGNISED)
        self._has_started, self._has_history = False, not transcript_start
        self._turn_began_at = 0.0

    def report(self, pane: PaneSnapshot, known: Conversation | None) -> AgentReport:
        for event in self._events.new_events():
            self._apply_hook(event, known)
        conversation = self._report.conversation or known
        if conversation and conversation.transcript != self._turns.path:
            is_first = not self._turns.path and conversation == known
            self._turns = Tail(conversation.transcript, self.transcript_start * is_first)
        for event in self._turns.new_events(containing=_TURN_LINES):
            self._apply_message(event)
        return self._report._replace(activity=self._activity(pane), conversation=conversation)

    def _apply_hook(self, event: Event, known: Conversation | None) -> None:
        kind, name = event.get("hook_event_name"), str(event.get("session_id"))
        self._has_started = True
        if not re.fullmatch(UUID_PATTERN, name):
            return
        # The path leads through the launch's own home, which is removed with the launch.
        tail = PurePath(str(event.get("transcript_path"))).parts[-3:]
        path = os.path.join(self.home, home.FOLDER, "tmp", *tail)
        if kind == "SessionStart":
            # The file that it names here is empty, and on a resume it is not the one in use.
            conversation = (
                known if known and known.id == name else Conversation(self.agent_id, name)
            )
            self._report = self._report._replace(conversation=conversation)
        elif tail[1:2] == ("chats",):
            self._report = self._report._replace(
                conversation=Conversation(self.agent_id, name, path)
            )
        if kind == "BeforeAgent":
            self._turn_began_at = _time_of(event)
        elif kind == "AfterAgent":
            self._end_turn(event)

    def _apply_message(self, event: Event) -> None:
        report, content = self._report, str(event.get("content"))
        if "sessionId" in part_of(event, "$set"):
            self._has_history = True
        elif event.get("type") == "gemini" and event.get("model"):
            self._report = report._replace(model=str(event["model"]), has_completed=True)
        elif event.get("type") == "error" and content.startswith("[API Error"):
            if _MODEL_REJECTED.search(content):
                self._report = report._replace(rejections=report.rejections + 1, rejection=content)
            self._end_turn(event)

    def _end_turn(self, event: Event) -> None:
        ended_at = max(_time_of(event), self._report.turn_ended_at)
        self._report = self._report._replace(turn_ended_at=ended_at)

    def _activity(self, pane: PaneSnapshot) -> Activity:
        if not pane.pid:
            return reports.UNRECOGNISED
        shown, is_working = _shown(pane.screen), pane.title.startswith(_BUSY_TITLES)
        if pane.title.startswith("✋"):
            return reports.ASKING
        if shown.has_dialog:
            return reports.ASKING if is_working else reports.IN_DIALOG
        since = max(self._report.turn_ended_at, time.time() - _TITLE_LAG_SECONDS)
        if is_working or shown.has_queue or self._turn_began_at > since:
            return reports.WORKING_AND_DRAFTING if shown.has_draft else reports.WORKING
        if shown.has_draft:
            return reports.DRAFTING
        # It shows the input line before it has loaded its tools and the conversation.
        is_loaded = self._has_started and self._has_history
        if not (shown.has_input and pane.title.startswith("◇") and is_loaded):
            return reports.UNRECOGNISED
        return reports.IN_BACKGROUND if shown.has_tasks else reports.IDLE


def _time_of(event: Event) -> float:
    try:
        return datetime.fromisoformat(str(event.get("timestamp"))).timestamp()
    except (ValueError, OverflowError):
        return 0


class _Shown(NamedTuple):
    has_input: bool = False
    has_draft: bool = False
    has_tasks: bool = False
    has_queue: bool = False
    """A prompt waits there until the MCP servers have started."""
    has_dialog: bool = False


@lru_cache(maxsize=256)
def _shown(screen: str) -> _Shown:
    text = plain(screen).rstrip()
    # A dialog takes the place of the input line and the footer.
    if text.rpartition("\n")[2].lstrip().startswith("╰"):
        return _Shown(has_dialog=True)
    if not (found := list(_INPUT.finditer(text))):
        return _Shown()
    box = found[-1]
    # In shell mode, what is typed would be run.
    is_empty = box["glyph"] in ">*" and _PLACEHOLDER.match(box["text"])
    above = "\n".join(text[: box.start()].split("\n")[-_QUEUE_LINES:])
    has_tasks = bool(_BACKGROUND.search(box["status"]))
    return _Shown(True, not is_empty, has_tasks, has_queue="Queued (press ↑ to edit)" in above)
