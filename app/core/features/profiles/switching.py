"""Stopping and launching agents. The caller must hold the topic's lock.

Each step is stored first, so that the next process can go on after a crash:
`is_owed_session` is stored before an agent is stopped, and a session before it is launched.
"""

import contextlib
import os
from typing import Literal

from ...agents.table import get_agent
from ...system.errors import KtwError
from . import lifecycle
from .checkouts import FolderGone, folder_of, relink
from .controller import ProfileController
from .host import launch_name
from .lifecycle import LaunchFailure
from .policy import TopicStatus
from .settings import ProfileSettings, load_settings
from .store.tables import StoreFailed
from .stored_topic import Session

_METHOD_TEXTS = {
    "fresh": "a new conversation",
    "resume": "resumed the conversation",
    "continuation": "a new conversation, with notes on the earlier work",
}


def switch(controller: ProfileController, name: str) -> None:
    """Moves the topic's session to its pin if that is due, or finishes a move that was cut off."""
    record_exit(controller, name)
    with controller.store.reading() as found:
        topic, mode = found.topic(name), found.mode
    relink(controller.root, topic)
    if topic.session and topic.is_owed_session:
        with controller.store.writing() as stored:
            if (status := controller.reassess(stored.topic(name), stored.mode)).is_live:
                stored.put(status.topic.replace(is_owed_session=False))
    elif topic.is_owed_session and topic.attempts and mode == "off":
        with controller.store.writing() as stored:
            topic = stored.topic(name).replace(is_owed_session=False)
            stored.put(topic.logged("stop", "the agent will not be started, as the mode is off"))
    elif topic.is_owed_session or _stop_for_switch(controller, name):
        launch(controller, name)


def _stop_for_switch(controller: ProfileController, name: str) -> bool:
    with controller.store.writing() as stored:
        status = controller.reassess(stored.topic(name), stored.mode)
        if status.step != "switch":
            stored.put(status.topic)
            return False
        # A working agent is not given up for one that cannot start.
        if failure := _obstacle(controller, status):
            now = controller.clock()
            stored.put(lifecycle.after_failure(status.topic, failure, status.settings, now))
            return False
        stored.put(status.topic.replace(is_owed_session=True, attempts=0))
    # No pin, protection or mode can be written between this check and the stop.
    with controller.store.writing() as stored:
        status = controller.reassess(stored.topic(name), stored.mode)
        if status.step != "switch" or (session := status.topic.session) is None:
            stored.put(status.topic.replace(is_owed_session=False))
            return False
        pid = controller.host.stop(session)
        topic = lifecycle.without_session(status.topic, "stopped", "", controller.clock())
        ending = topic.ending and topic.ending.replace(has_unseen_turn=status.is_unseen)
        stored.put(topic.replace(ending=ending).logged("switch", f"{status.move}; {status.plan}"))
    controller.clean_up(name, session, pid)
    return True


def _obstacle(controller: ProfileController, status: TopicStatus) -> LaunchFailure | None:
    try:
        folder_of(controller.root, status.topic)
    except FolderGone as error:
        return LaunchFailure(str(error), False)
    missing = controller.host.missing_agent(status.resolved.target.framework, status.settings)
    return LaunchFailure(missing, True) if missing else None


def record_exit(controller: ProfileController, name: str) -> None:
    """Records the end of a session that is over, and removes its dead pane."""
    session = controller.store.topic(name).session
    if session and (seen := controller.host.observe(session)).is_over:
        with controller.store.writing() as stored:
            topic, now = stored.topic(name), controller.clock()
            stored.put(lifecycle.after_exit(topic, seen, controller.settings(topic), now))
        controller.clean_up(name, session, controller.host.stop(session))


def launch(
    controller: ProfileController,
    name: str,
    *,
    fresh: bool = False,
    prompt: str = "",
) -> str:
    """For a topic without a session. Returns why it failed, or nothing if the agent runs."""
    topic = controller.store.topic(name)
    try:
        workplace = folder_of(controller.root, topic) or controller.root
    except FolderGone as error:
        return _fail(controller, name, LaunchFailure(str(error), False), controller.settings(topic))
    settings = load_settings(workplace).usable()
    target = settings.resolve(name, topic.pin).target
    if missing := controller.host.missing_agent(target.framework, settings):
        return _fail(controller, name, LaunchFailure(missing, True), settings)
    resumed = None if fresh else (topic.parked and topic.parked.way_back) or topic.resumable
    size = controller.host.transcript_size(resumed)
    if resumed is None or size is None or resumed.framework != target.framework:
        resumed = size = None
        controller.handoffs.extract(name, settings.user.extraction_limit)
    # Config that came with a clone sends no conversation to another vendor.
    only = target.framework if settings.is_teams_choice(name, topic.pin) else ""
    brief, fault = ("", "") if resumed else controller.opening_brief(topic, workplace, only=only)
    method: Literal["fresh", "resume", "continuation"] = "continuation" if brief else "fresh"
    agent = get_agent(target.framework)
    session = Session(
        pin=topic.pin,
        target=target,
        launch=launch_name(name),
        user=os.getuid(),
        agent_home=agent.home_in(os.environ),
        started_at=controller.clock(),
        method="resume" if resumed else method,
        conversation=resumed,
        transcript_start=size or 0,
        has_unseen_turn=bool(topic.ending and topic.ending.has_unseen_turn),
        has_first_prompt=bool(prompt) and (not resumed or agent.takes_prompt_on_resume),
    )
    with controller.store.writing() as stored:
        topic = stored.topic(name).replace(workplace=workplace, session=session)
        topic = topic.replace(parked=topic.parked and topic.parked.replace(way_back=None))
        # A resumed conversation goes on, so its handoff can wait for its end.
        if resumed:
            topic = topic.replace(is_owed_handoff=False, unsent=None, resumable=resumed)
        detail = "; ".join(filter(None, [target.text, _METHOD_TEXTS[session.method], fault]))
        stored.put(topic.logged("launch", detail))
    try:
        controller.host.launch(topic, session, brief, settings, prompt)
    except (KtwError, OSError) as error:
        # tmux may have started it and failed only to answer.
        if controller.host.observe(session).presence == "gone":
            controller.host.clean_up(session, None)
            return _fail(controller, name, LaunchFailure(str(error), False), settings)
    return _check_started(controller, name, session, settings, fresh=fresh)


def _check_started(
    controller: ProfileController,
    name: str,
    session: Session,
    settings: ProfileSettings,
    *,
    fresh: bool,
) -> str:
    seen = controller.host.watch_start(session, settings.user.launch_check)
    if not seen.is_over:
        # The agent runs and is stored. Reporting a failure would cause a second launch.
        with contextlib.suppress(StoreFailed), controller.store.writing() as stored:
            topic = stored.topic(name).replace(ending=None, attempts=0, retry_at=0)
            topic = topic.replace(is_owed_session=topic.is_owed_session and seen.presence != "live")
            topic = topic if topic.parked else topic.replace(notice=None)
            topic = topic.replace(resumable=None) if fresh else topic
            stored.put(lifecycle.with_report(topic, seen, settings, controller.clock()))
        return ""
    with controller.store.writing() as stored:
        topic, now = stored.topic(name), controller.clock()
        topic = stored.put(lifecycle.after_exit(topic, seen, settings, now, just_launched=True))
    controller.host.clean_up(session, controller.host.stop(session))
    return topic.notice.text if topic.notice else seen.last_output


def _fail(
    controller: ProfileController, name: str, failure: LaunchFailure, settings: ProfileSettings
) -> str:
    with controller.store.writing() as stored:
        now = controller.clock()
        topic = lifecycle.without_session(stored.topic(name), "failed", failure.text, now)
        topic = stored.put(lifecycle.after_failure(topic, failure, settings, now))
    return topic.notice.text if topic.notice else failure.text
