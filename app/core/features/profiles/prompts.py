"""Giving an agent a prompt without attaching to it."""

import re
import time

from ...agents import reports
from ...agents.reports import Activity
from ...agents.table import get_agent
from ...system.errors import BadInput, NotFound, Refused
from ...system.text import counted, encodable, printable
from . import permissions
from .controller import ProfileController
from .permissions import Caller
from .stored_topic import AuditEvent, Session

# A first prompt is one argument, which Linux limits to 128 KiB.
MAX_BYTES = 100_000

_COMMAND = re.compile(r"[/!]|(exit|quit|:w?q!?)$", re.I)
_READY = (reports.IDLE, reports.IN_BACKGROUND)
_POLL_SECONDS = 0.1
_ANSWER_SECONDS = 10
_START_SECONDS = 180
# An Enter that follows a paste at once is taken for a part of it.
_PAUSE_SECONDS = 0.4


class NotReady(Refused):
    """The agent is at work, or still starting. Nothing was typed."""


def as_prompt(text: str) -> str:
    """The text in a form that neither the terminal nor the agent takes for a command."""
    lines = re.sub(r"\r\n?", "\n", encodable(text).removeprefix("\ufeff"))
    if not (prompt := printable(lines.strip(), multiline=True)):
        raise BadInput("the prompt is empty")
    if len(prompt.encode()) > MAX_BYTES:
        raise BadInput(f"the prompt is over {MAX_BYTES:,} bytes; put it in a file, and name that")
    # A space would not do, as Claude Code trims it.
    return f"Prompt: {prompt}" if _COMMAND.match(prompt) else prompt


def send(
    controller: ProfileController, caller: Caller, name: str, text: str, *, wait: bool = False
) -> None:
    """With `wait`, a running turn is waited for. It never types into a dialog or over a draft."""
    with controller.auditing(name, "send"):
        permissions.check_operator(controller.store.topic(name), caller)
        prompt = as_prompt(text)
        while True:
            try:
                return _send(controller, name, prompt)
            except NotReady:
                if not wait:
                    raise
            time.sleep(5 * _POLL_SECONDS)


def send_first(controller: ProfileController, name: str, prompt: str) -> None:
    """For a session just started, whose agent could not be given the prompt as an argument."""
    session = controller.store.topic(name).session
    if not (prompt and session and session.method == "resume"):
        return
    if not get_agent(session.target.framework).takes_prompt_on_resume:
        _activity_after(controller, session, reports.UNRECOGNISED, seconds=_START_SECONDS)
        _send(controller, name, prompt)


def _send(controller: ProfileController, name: str, prompt: str) -> None:
    host = controller.host
    with controller.locations.lock(name).held(wait=True):
        status = controller.status(name)
        if (session := status.running) is None or status.seen is None:
            raise NotFound(f"{name} has no running session; start it with a prompt instead")
        _check_ready(name, status.seen.report.activity)
        # The space closes a list of completions, which would take the Enter.
        host.paste(session, f"{prompt} ")
        _activity_after(controller, session, *_READY)
        time.sleep(_PAUSE_SECONDS)
        # Only a draft in an agent at rest is sure to get the Enter; a dialog would take it as yes.
        if (activity := host.observe(session).report.activity) != reports.DRAFTING:
            cause = activity.reason or "it did not show the text"
            raise Refused(f"the prompt was typed into {name} but not sent, as {cause}")
        # On a busy machine, Gemini CLI may take the first one for a line break even so.
        for _ in range(2):
            host.press_enter(session)
            if _activity_after(controller, session, reports.DRAFTING) != reports.DRAFTING:
                break
        else:
            raise Refused(f"the prompt is still in the input box of {name}; attach to send it")
        with controller.store.writing() as stored:
            stored.log(name, AuditEvent("send", counted(len(prompt), "character")))


def _check_ready(name: str, activity: Activity) -> None:
    if activity in _READY:
        return
    if activity.needs_you or activity in (reports.DRAFTING, reports.WORKING_AND_DRAFTING):
        cause = activity.reason if activity.needs_you else reports.DRAFTING.reason
        raise Refused(f"nothing was sent to {name}, as {cause}; attach to it first")
    # A running turn may open a permission prompt at any moment.
    raise NotReady(f"nothing was sent to {name}, as {activity.reason}")


def _activity_after(
    controller: ProfileController,
    session: Session,
    *before: Activity,
    seconds: float = _ANSWER_SECONDS,
) -> Activity:
    deadline = time.monotonic() + seconds
    while (activity := (seen := controller.host.observe(session)).report.activity) in before:
        if seen.is_over or time.monotonic() > deadline:
            break
        time.sleep(_POLL_SECONDS)
    return activity
