"""A real agent in a worktree, with only the main checkout trusted. `run_offline` runs it."""

import json
import os
import sys

from tests.live_agents import RealAgents, _trusted_project

if __name__ == "__main__":
    os.environ.update(GIT_AUTHOR_EMAIL="a@example.org", GIT_COMMITTER_EMAIL="a@example.org")
    os.environ.update(GIT_COMMITTER_NAME="Test Author")
    agents = RealAgents(project := _trusted_project(has_server=False))
    project.commit()
    agents.pin(framework=sys.argv[1])
    try:
        project.json("profile", "start", "orders", "--worktree")
        agents.converse("Remember the blue queue")
        project.json("profile", "stop", "orders", "--yes")
        resumed = project.json("profile", "start", "orders")
        agents.converse("Second question")
        folder = agents.tmux("list-panes", "-a", "-F", "#{pane_current_path}").strip()
        print(json.dumps([resumed["running"]["method"], resumed["worktree"]["path"], folder]))
    finally:
        agents.tmux("kill-server")
