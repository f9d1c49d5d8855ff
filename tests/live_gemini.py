"""A day's work with the real Gemini CLI. It starts slowly, so one run goes through all of it."""

import json
import os
from pathlib import Path

from ktw_tui.core.agents import reports
from ktw_tui.core.agents.table import get_agent
from ktw_tui.core.features.profiles import controls, prompts
from tests.hooked import shop
from tests.live_agents import RealAgents, _trusted_project
from tests.sessions import OPERATOR, eventually


def work(agents):
    """The mock looks up a record, and then edits the code that the record is about, twice."""
    project, seen = agents.project, {}
    before = project.git("status", "--porcelain")
    agents.start(framework="gemini-cli", thinking="low")
    # Just after its start it may paint its screen again, and is then not ready for a moment.
    prompts.send(agents.controller, OPERATOR, "orders", "/clear the blue queue", wait=True)
    eventually(lambda: agents.status().seen.report.activity == reports.ASKING, agents.screen)
    shown = project.json("profile", "show", "orders")
    seen["asking"] = [shown["state"], shown["needs_you"]]
    seen["is_untouched"] = project.git("status", "--porcelain") == before
    agents.press("Enter")
    eventually(lambda: agents.status().seen.report.turn_ended_at, agents.screen)
    agents.reaches("idle")
    transcript = agents.status().seen.report.conversation.transcript
    reader = get_agent("gemini").usage_reader(transcript)
    first = reader.read()

    project.json("profile", "stop", "orders", "--yes")
    agents.pin(tier="escalated", thinking="high")
    controls.start(agents.controller, OPERATOR, "orders", prompt="--second question")
    eventually(lambda: agents.status().seen.report.turn_ended_at, agents.screen)
    last = reader.read()
    return seen | {
        "method": agents.topic().session.method,
        "responses": [first.responses, last.responses],
        "tokens": {key.model: usage[:4] for key, usage in last.tokens.items()},
        "context": [last.context, last.window],
        "code": (project / "src/orders.py").read_text(),
        "changed": project.git("diff", "--name-only", "HEAD").split(),
    }


if __name__ == "__main__":
    os.environ.update(GIT_AUTHOR_EMAIL="a@example.org", GIT_COMMITTER_EMAIL="a@example.org")
    os.environ.update(GIT_COMMITTER_NAME="Test Author")
    agents = RealAgents(shop(_trusted_project(has_server=True)))
    agents.project.json("hooks", "refresh")
    settings = Path.home() / ".gemini/settings.json"
    own = settings.read_text()
    try:
        result = work(agents)
    finally:
        agents.tmux("kill-server")
    print(json.dumps(result | {"keeps_settings": settings.read_text() == own}))
