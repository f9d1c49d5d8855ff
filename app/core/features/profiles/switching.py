"""Stopping and launching agents. Every function here needs the topic's lock to be held.

Each step leaves a record from which the next process can go on: `is_owed_session` is stored
before an agent is stopped, and a session before it is launched.
"""

import contextlib
import os
from typing import Literal

from ...agents.table import get_agent
from ...system.errors import KtwError
from . import lifecycle
from .desk import ProfileController
from .host import launch_name
from .lifecycle import Failure
from .policy import TopicStatus
from .records import Session, TopicRecord
from .settings import ProfileSettings, load_settings
from .store import StoreFailed


def switch(desk: ProfileController, name: str) -> None:
    """Moves the topic's session to its pin if that is due, or finishes a move that was cut off."""
    conclude(desk, name)
    with desk.store.reading() as found:
        topic, mode = found.topic(name), found.mode
    if topic.session and topic.is_owed_session:
        with desk.store.writing() as stored:
            if (status := desk.reassess(stored.topic(name), stored.mode)).is_live:
                stored.put(status.topic.having(is_owed_session=False))
    elif topic.is_owed_session and topic.attempts and mode == "off":
        with desk.store.writing() as stored:
            topic = stored.topic(name).having(is_owed_session=False)
            stored.put(topic.noting("stop", "no further launch is tried, as the mode is off"))
    elif topic.is_owed_session or _stop_for_switch(desk, name):
        launch(desk, name)


def _stop_for_switch(desk: ProfileController, name: str) -> bool:
    with desk.store.writing() as stored:
        status = desk.reassess(stored.topic(name), stored.mode)
        if status.step != "switch":
            stored.put(status.topic)
            return False
        # A working agent is not given up for one that cannot start.
        settings = status.settings
        if missing := desk.host.missing_agent(status.resolved.target.framework, settings):
            stored.put(
                lifecycle.failed(status.topic, Failure(missing, True), settings, desk.clock())
            )
            return False
        stored.put(status.topic.having(is_owed_session=True, attempts=0))
    # No pin, protection or mode can be written between this look and the stop.
    with desk.store.writing() as stored:
        status = desk.reassess(stored.topic(name), stored.mode)
        if status.step != "switch" or (session := status.topic.session) is None:
            stored.put(status.topic.having(is_owed_session=False))
            return False
        pid = desk.host.stop(session)
        stored.put(_switched(status, session, desk.clock()))
    desk.host.clear_away(session, pid)
    return True


def _switched(status: TopicStatus, session: Session, now: float) -> TopicRecord:
    detail = f"{session.target} → {status.resolved.target} by {status.verdict}"
    return lifecycle.ended(status.topic, "stopped", "", now).noting("switch", detail)


def conclude(desk: ProfileController, name: str) -> None:
    """Records the end of a session that is over, and removes its dead pane."""
    session = desk.store.topic(name).session
    if session and (seen := desk.host.look_at(session)).is_over:
        with desk.store.writing() as stored:
            topic = stored.topic(name)
            stored.put(lifecycle.concluded(topic, seen, desk.settings(topic), desk.clock()))
        desk.host.clear_away(session, desk.host.stop(session))


def launch(desk: ProfileController, name: str, *, fresh: bool = False, here: bool = False) -> str:
    """For a topic without a session. Returns why it failed, or nothing if the agent runs."""
    topic = desk.store.topic(name)
    workplace = desk.root if here else desk.carryover.workplace(topic)
    settings = load_settings(workplace).usable()
    target = settings.resolve(name, topic.pin).target
    if missing := desk.host.missing_agent(target.framework, settings):
        return _fail(desk, name, Failure(missing, True), settings)
    resumed = None if fresh else (topic.parked and topic.parked.way_back) or topic.resumable
    size = desk.host.transcript_size(resumed)
    if resumed is None or size is None or resumed.framework != target.framework:
        resumed = size = None
        desk.carryover.extract(name, settings.user.extraction_limit)
    # Config that came with a clone sends no conversation to another vendor.
    only = target.framework if settings.is_teams_choice(name, topic.pin) else ""
    brief, fault = ("", "") if resumed else desk.carryover.brief(topic, workplace, only=only)
    method: Literal["fresh", "resume", "continuation"] = "continuation" if brief else "fresh"
    session = Session(
        pin=topic.pin,
        target=target,
        launch=launch_name(name),
        user=os.getuid(),
        agent_home=get_agent(target.framework).home_in(os.environ),
        started_at=desk.clock(),
        method="resume" if resumed else method,
        conversation=resumed,
        transcript_start=size or 0,
    )
    with desk.store.writing() as stored:
        topic = stored.topic(name).having(workplace=workplace, session=session)
        topic = topic.having(parked=topic.parked and topic.parked.having(way_back=None))
        # A resumed conversation goes on, so its handoff can wait for its end.
        if resumed:
            topic = topic.having(is_owed_handoff=False, unsent=None, resumable=resumed)
        stored.put(
            topic.noting("launch", ", ".join(filter(None, [f"{target}, {session.method}", fault])))
        )
    try:
        desk.host.launch(topic, session, brief, settings)
    except (KtwError, OSError) as error:
        # tmux may have started it and failed only to answer.
        if desk.host.look_at(session).presence == "gone":
            desk.host.clear_away(session, None)
            return _fail(desk, name, Failure(str(error), False), settings)
    return _confirm(desk, name, session, settings, fresh=fresh)


def _confirm(
    desk: ProfileController, name: str, session: Session, settings: ProfileSettings, *, fresh: bool
) -> str:
    seen = desk.host.watch_start(session, settings.user.launch_check)
    if not seen.is_over:
        # The agent runs and is on record. To call that a failure would invite a second one.
        with contextlib.suppress(StoreFailed), desk.store.writing() as stored:
            topic = stored.topic(name).having(ending=None, attempts=0, retry_at=0)
            topic = topic.having(is_owed_session=topic.is_owed_session and seen.presence != "live")
            topic = topic if topic.parked else topic.having(notice=None)
            topic = topic.having(resumable=None) if fresh else topic
            stored.put(lifecycle.absorbed(topic, seen, settings, desk.clock()))
        return ""
    with desk.store.writing() as stored:
        topic = stored.put(
            lifecycle.concluded(
                stored.topic(name), seen, settings, desk.clock(), just_launched=True
            )
        )
    desk.host.clear_away(session, desk.host.stop(session))
    return topic.notice.text if topic.notice else seen.last_output


def _fail(desk: ProfileController, name: str, failure: Failure, settings: ProfileSettings) -> str:
    with desk.store.writing() as stored:
        now = desk.clock()
        topic = lifecycle.ended(stored.topic(name), "failed", failure.text, now)
        topic = stored.put(lifecycle.failed(topic, failure, settings, now))
    return topic.notice.text if topic.notice else failure.text
