"""What an operator does to a session: start, stop, protect, and answer the switch-now prompt."""

from typing import Literal

from ...system.errors import BadInput, NeedsConfirmation, NotFound, Refused
from . import authority, lifecycle, pins, switching
from .authority import Caller
from .desk import ProfileController
from .policy import TopicStatus
from .records import Mode, Request, Session


class LaunchFailed(Refused):
    """It is also the topic's notice."""


def start(desk: ProfileController, caller: Caller, name: str, *, fresh: bool = False) -> bool:
    """False if it was running already."""
    with desk.auditing(name, "start"):
        authority.check_operator(desk.store.topic(name), caller)
        if missing := desk.host.missing_tmux():
            raise BadInput(missing)
    with desk.locations.lock(name).held(wait=True):
        switching.conclude(desk, name)
        if desk.store.topic(name).session:
            return False
        if failure := switching.launch(desk, name, fresh=fresh, here=True):
            raise LaunchFailed(failure)
    return True


def stop(desk: ProfileController, caller: Caller, name: str, *, confirmed: bool = False) -> None:
    """The handoff that it leaves owed is for `Carryover.extract`."""
    with desk.auditing(name, "stop"):
        authority.check_operator(desk.store.topic(name), caller)
        with desk.locations.lock(name).held(wait=True):
            switching.conclude(desk, name)
            with desk.store.writing() as stored:
                status = desk.reassess(stored.topic(name), stored.mode)
                topic = status.topic.having(is_owed_session=False)
                if status.topic.is_owed_session and topic.session is None:
                    stored.put(topic.noting("stop", "no further launch is tried"))
                    return
                session = _stoppable(status, confirmed=confirmed)
                pid = desk.host.stop(session)
                topic = lifecycle.ended(topic, "stopped", "", desk.clock())
                stored.put(topic.noting("stop", str(session.target)))
            desk.host.clear_away(session, pid)


def _stoppable(status: TopicStatus, *, confirmed: bool) -> Session:
    name = status.topic.name
    if status.topic.session is None or status.seen is None:
        raise NotFound(f"{name} has no session")
    if status.topic.is_protected:
        raise Refused(f"{name} is protected; unprotect it first")
    if (activity := status.seen.report.activity).at_stake and not confirmed:
        raise NeedsConfirmation(f"stopping {name} loses {activity.at_stake}: {activity.reason}")
    return status.topic.session


def attach_command(desk: ProfileController, caller: Caller, name: str) -> list[str]:
    status = desk.status(name)
    authority.check_operator(status.topic, caller)
    if status.topic.session is None or not status.is_live:
        raise NotFound(f"{name} has no live session; start one first")
    return desk.host.attach_command(status.topic.session)


def protect(desk: ProfileController, caller: Caller, name: str, *, is_protected: bool) -> None:
    action = "protect" if is_protected else "unprotect"
    with desk.auditing(name, action):
        authority.check_not_managed(caller)
        with desk.store.writing() as stored:
            authority.check_operator(topic := stored.topic(name), caller)
            stored.put(topic.having(is_protected=is_protected, request=None).noting(action))


def set_mode(desk: ProfileController, caller: Caller, mode: Mode) -> None:
    with desk.auditing("", "mode"):
        authority.check_not_managed(caller)
        with desk.store.writing() as stored:
            stored.set_mode(mode)


def check_may_orchestrate(desk: ProfileController, caller: Caller) -> None:
    with desk.auditing("", "watch"):
        authority.check_not_managed(caller)


def answer(
    desk: ProfileController,
    caller: Caller,
    name: str,
    reply: Literal["now", "wait"],
    *,
    shown: TopicStatus | None = None,
    go_live: bool = False,
) -> TopicStatus:
    """With `shown`, only if that is still the question."""
    action = "switch-now" if reply == "now" else "wait"
    with desk.auditing(name, action):
        authority.check_not_managed(caller)
        with desk.store.writing() as stored:
            authority.check_operator(stored.topic(name), caller)
            mode: Mode = "live" if go_live else stored.mode
            status = desk.reassess(stored.topic(name), mode)
            request = _open_request(status, shown)
            if reply == "now" and status.topic.is_protected:
                raise Refused(f"{name} is protected; unprotect it first")
            if reply == "now" and mode != "live":
                raise Refused(f"the mode is {mode}, which stops nothing; --go-live changes that")
            if reply == "now" and shown and status.costs_more_than(shown):
                raise Refused(f"the switch would now be by {status.verdict}; answer again")
            stored.set_mode(mode)
            request = request.having(
                answer=reply,
                answered_at=desk.clock(),
                agreed_method=status.verdict.method,
                agreed_to_interrupt=status.interrupts,
            )
            detail = f"to {status.resolved.target} by {status.verdict}"
            topic = status.topic.having(request=request, retry_at=0).noting(action, detail)
            return status._replace(topic=stored.put(topic.without_switch_proposal()))


def cancel(
    desk: ProfileController, caller: Caller, name: str, *, shown: TopicStatus | None = None
) -> None:
    """Back to the pin that the session runs on, however many writes ago that was."""
    with pins.writing(desk, caller, name, "cancel") as (stored, topic):
        status = desk.reassess(topic, stored.mode)
        _open_request(status, shown)
        if session := status.topic.session:
            pin = lifecycle.pin_for(session, name, status.settings)
            undone = pins.with_pin(status.topic, pin, "cancel", desk.clock(), confirmed=True)
            stored.put(undone.having(request=None))


def _open_request(status: TopicStatus, shown: TopicStatus | None) -> Request:
    request, name = status.topic.request, status.topic.name
    status.settings.usable()
    if request is None and status.state == "switching":
        raise NotFound(
            f"the old session of {name} has been stopped already; `undo` returns to the pin "
            "before, and `stop` ends the launches"
        )
    if request is None:
        raise NotFound(f"no switch waits on {name}: {status.verdict.reason}")
    if shown and request.id != (shown.topic.request and shown.topic.request.id):
        raise Refused(f"that prompt is void, as the pin or the session of {name} has changed")
    return request
