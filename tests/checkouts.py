"""Topics in real repositories and worktrees, with a file in place of each running agent."""

from pathlib import Path

from ktw_tui.core.agents import reports
from ktw_tui.core.agents.reports import AgentReport, Conversation, Observation
from ktw_tui.core.features.profiles import controls
from ktw_tui.core.features.profiles.checkouts import worktree_of
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.features.profiles.worktrees import finishing, removal
from tests.sessions import OPERATOR, FakeHost
from tests.support import Folder


class FileHost(FakeHost):
    """Its agents outlive a killed process, as real ones do."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def launch(self, topic, session, *_):
        (self.folder / session.launch).write_text(topic.workplace)

    def watch_start(self, session, _):
        return self.observe(session)

    def stop(self, session):
        (self.folder / session.launch).unlink(missing_ok=True)

    def clean_up(self, *_):
        pass

    def observe(self, session):
        if not (self.folder / session.launch).exists():
            return Observation(session.launch, "gone", AgentReport(reports.UNRECOGNISED))
        new = Conversation(session.target.framework, session.launch, "no-such-transcript")
        report = AgentReport(reports.IDLE, session.conversation or new, has_completed=True)
        return Observation(session.launch, "live", report)

    def observe_all(self, sessions):
        return {one.launch: self.observe(one) for one in sessions}


class Topics:
    """What an operator does, from the project in `root`."""

    def __init__(self, root, agents):
        self.host = FileHost(agents)
        self.controller = ProfileController(str(root))
        self.controller.host = self.host
        self.controller.opening_brief = lambda *_, **__: ("", "")

    def at(self, root):
        return Topics(root, self.host.folder)

    @property
    def running(self):
        """The folder of each agent."""
        return sorted(Path(one.read_text()) for one in self.host.folder.iterdir())

    def topic(self, name):
        return self.controller.store.topic(name)

    def start(self, name, where=None, **options):
        controls.start(self.controller, OPERATOR, name, where=where, **options)
        return Path(self.topic(name).workplace)

    def stop(self, name):
        controls.stop(self.controller, OPERATOR, name)

    def stopped_in_worktree(self, name):
        self.start(name, "worktree")
        self.stop(name)
        return Folder(Path(worktree_of(self.topic(name)).path))

    def finish(self, name, **options):
        return finishing.finish(self.controller, OPERATOR, name, **options)

    def discard(self, name):
        return removal.discard(self.controller, OPERATOR, name)

    def remove(self, name, **options):
        return removal.remove(self.controller, OPERATOR, name, **options)


def state_of(repo):
    """All refs, worktrees and files, and every staging area's view of them."""
    found = {
        path: path.read_bytes()
        for path in repo.path.rglob("*")
        if path.is_file() and (".git" not in path.parts or path.name == "index")
    }
    return repo.git("for-each-ref"), repo.git("worktree", "list"), found
