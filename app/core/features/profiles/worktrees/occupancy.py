"""Which topics have an agent in a checkout, or are about to."""

import glob
import os

from ..checkouts import FolderGone, folder_of, repository_at, top_of
from ..controller import ProfileController
from ..host import SessionHost
from ..locations import FILE, ProfileLocations
from ..store.database import ProfileStore
from ..stored_topic import StoredTopic

STARTING = "checkout"
"""The purpose of a topic's lock that is held from choosing a checkout until the agent runs."""


def occupant(controller: ProfileController, top: str, besides: str = "") -> str:
    """The name of one such topic, or empty. An agent that tmux cannot be asked about counts."""
    projects = [(controller.locations, controller.host, controller.store, besides)]
    for one in _other_projects(controller):
        projects.append((one, SessionHost(one), ProfileStore(one.database), ""))
    for locations, host, store, skipped in projects:
        for name in (one.name for one in topics_in(controller.root, store, top)):
            if name == skipped:
                continue
            # A start stores its session before it frees this lock, so the topic is read after it.
            if locations.lock(name, STARTING).is_taken:
                return name
            topic = store.topic(name)
            if topic.session and not host.observe(topic.session).is_over:
                return name
            # A switch may have stopped that session since it was read.
            later = store.topic(name)
            if later.is_owed_session or later.session not in (None, topic.session):
                return name
    return ""


def topics_in(root: str, store: ProfileStore, top: str) -> list[StoredTopic]:
    with store.reading() as stored:
        topics, _ = stored.topics()
    return [one for one in topics if _is_in(root, one, top)]


def _is_in(root: str, topic: StoredTopic, top: str) -> bool:
    try:
        return bool(folder := folder_of(root, topic)) and top_of(folder) == top
    except FolderGone:
        return False


def _other_projects(controller: ProfileController) -> list[ProfileLocations]:
    """Projects in other folders of the repository have their own stores, and the same files."""
    if (repository := repository_at(controller.root)) is None:
        return []
    private = os.path.join(repository.common, "ktw")
    own = {controller.locations.folder, *(one.folder for one in controller.locations.earlier)}
    folders = [private, *glob.glob(os.path.join(glob.escape(private), "projects", "*"))]
    return [
        ProfileLocations(one)
        for one in folders
        if one not in own and os.path.exists(os.path.join(one, FILE))
    ]
