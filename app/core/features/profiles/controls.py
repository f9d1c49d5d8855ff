"""What a user does to a session: start, stop, protect, and answer the question about a switch."""

from typing import Literal

from ...system.errors import BadInput, NeedsConfirmation, NotFound, Refused
from . import checkouts, lifecycle, permissions, pins, prompts, switching
from .controller import ProfileController
from .permissions import Caller
from .policy import TopicStatus
from .settings import StartIn
from .stored_topic import MODES, Mode, PendingSwitch, Session
from .worktrees import placement


class LaunchFailed(Refused):
    """The agent did not start. The topic's notice says the same."""


def start(
    controller: ProfileController,
    caller: Caller,
    name: str,
    *,
    fresh: bool = False,
    where: StartIn | None = None,
    prompt: str | None = None,
) -> bool:
    """Returns False if it was already running. The prompt is then left for `prompts.send`."""
    with controller.auditing(name, "start"):
        permissions.check_operator(controller.store.topic(name), caller)
        if missing := controller.host.missing_tmux():
            raise BadInput(missing)
        first = "" if prompt is None else prompts.as_prompt(prompt)
    with controller.locations.lock(name).held(wait=True):
        switching.record_exit(controller, name)
        if (topic := controller.store.topic(name)).session:
            checkouts.relink(controller.root, topic)
            return False
        with (
            controller.auditing(name, "start"),
            placement.reserved(controller, name, where, fresh=fresh),
        ):
            failure = switching.launch(controller, name, fresh=fresh, prompt=first)
        if failure:
            raise LaunchFailed(failure)
    with controller.auditing(name, "send"):
        prompts.send_first(controller, name, first)
    return True


def stop(
    controller: ProfileController, caller: Caller, name: str, *, confirmed: bool = False
) -> None:
    """It leaves the conversation's handoff to `HandoffWriter.extract`."""
    with controller.auditing(name, "stop"):
        permissions.check_operator(controller.store.topic(name), caller)
        with controller.locations.lock(name).held(wait=True):
            switching.record_exit(controller, name)
            with controller.store.writing() as stored:
                status = controller.reassess(stored.topic(name), stored.mode)
                topic = status.topic.replace(is_owed_session=False)
                if status.topic.is_owed_session and topic.session is None:
                    stored.put(topic.logged("stop", "the agent will not be started again"))
                    return
                session = _stoppable(status, confirmed=confirmed)
                pid = controller.host.stop(session)
                topic = lifecycle.without_session(topic, "stopped", "", controller.clock())
                stored.put(topic.logged("stop", session.target.text))
            controller.clean_up(name, session, pid)


def stop_and_hand_off(
    controller: ProfileController, caller: Caller, name: str, *, confirmed: bool = False
) -> str:
    """Returns what becomes of the handoff, which is written in the background if at all."""
    stop(controller, caller, name, confirmed=confirmed)
    is_usable = not controller.settings(controller.store.topic(name)).fault
    return controller.handoffs.begin(name) if is_usable else ""


def _stoppable(status: TopicStatus, *, confirmed: bool) -> Session:
    name = status.topic.name
    if status.topic.session is None or status.seen is None:
        raise NotFound(f"{name} has no session")
    if status.topic.is_protected:
        raise Refused(f"{name} is protected; unprotect it first")
    if (activity := status.seen.report.activity).at_stake and not confirmed:
        raise NeedsConfirmation(f"stopping {name} loses {activity.at_stake}: {activity.reason}")
    return status.topic.session


def attach_command(controller: ProfileController, caller: Caller, name: str) -> list[str]:
    status = controller.status(name)
    permissions.check_operator(status.topic, caller)
    if status.topic.session is None or not status.is_live:
        raise NotFound(f"{name} has no running session; start one first")
    return controller.host.attach_command(status.topic.session)


def protect(
    controller: ProfileController, caller: Caller, name: str, *, is_protected: bool
) -> None:
    action = "protect" if is_protected else "unprotect"
    with controller.editing(caller, name, action) as (stored, topic):
        stored.put(topic.replace(is_protected=is_protected, request=None).logged(action))


def set_mode(controller: ProfileController, caller: Caller, mode: Mode) -> None:
    with controller.user_only(caller, "", "mode"), controller.store.writing() as stored:
        is_lowered = MODES.index(mode) < MODES.index(stored.mode)
        # Someone who turns switching down also means a switch that was agreed a moment ago.
        for topic in stored.topics()[0] if is_lowered else []:
            if topic.request and topic.request.answer == "now":
                stored.put(topic.replace(request=None))
        stored.set_mode(mode)


def answer(
    controller: ProfileController,
    caller: Caller,
    name: str,
    reply: Literal["now", "wait"],
    *,
    shown: TopicStatus | None = None,
) -> TopicStatus:
    """With `shown`, it is refused if the question has changed since the user saw it."""
    action = "switch-now" if reply == "now" else "wait"
    with controller.editing(caller, name, action) as (stored, topic):
        status = controller.reassess(topic, stored.mode)
        request = _pending_switch(status, shown)
        if reply == "now":
            check_switchable(status, caller, shown)
        if reply == "now" and stored.mode == "off":
            raise Refused("nothing is switched while the mode is off; set it to dry-run first")
        request = request.replace(
            answer=reply,
            answered_at=controller.clock(),
            agreed_method=status.plan.method,
            agreed_to_interrupt=status.interrupts,
        )
        detail = f"{status.move}; {status.plan}"
        topic = status.topic.replace(request=request, retry_at=0).logged(action, detail)
        return status._replace(topic=stored.put(topic.without_switch_proposal()))


def check_switchable(status: TopicStatus, caller: Caller, shown: TopicStatus | None) -> None:
    """Everything that forbids switching now, but for the mode."""
    permissions.check_operator(status.topic, caller)
    _pending_switch(status, shown)
    if status.topic.is_protected:
        raise Refused(f"{status.topic.name} is protected; unprotect it first")
    if shown and status.costs_more_than(shown):
        raise Refused(f"the switch would now be {status.plan}; answer again")


def cancel(
    controller: ProfileController, caller: Caller, name: str, *, shown: TopicStatus | None = None
) -> None:
    """Goes back to the pin that the session runs on, however many changes ago that was."""
    with pins.writing(controller, caller, name, "cancel") as (stored, topic):
        status = controller.reassess(topic, stored.mode)
        _pending_switch(status, shown)
        if session := status.topic.session:
            pin = lifecycle.pin_for(session, name, status.settings)
            undone = pins.with_pin(status.topic, pin, "cancel", controller.clock(), confirmed=True)
            stored.put(undone.replace(request=None))


def _pending_switch(status: TopicStatus, shown: TopicStatus | None) -> PendingSwitch:
    request, name = status.topic.request, status.topic.name
    status.settings.usable()
    if request is None and status.state == "switching":
        raise NotFound(
            f"the old session of {name} is already stopped; `undo` returns to the previous pin, "
            "and `stop` ends the attempts to start the new one"
        )
    if request is None:
        raise NotFound(f"{name} has no pending switch: {status.plan.reason}")
    if shown and request.id != (shown.topic.request and shown.topic.request.id):
        raise Refused(f"that question is out of date: the pin or the session of {name} changed")
    return request
