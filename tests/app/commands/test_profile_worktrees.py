"""Two topics side by side on the command line, with stand-in agents."""

from concurrent.futures import ThreadPoolExecutor

from tests.support import Folder, entry, topic, uid

REASON = "`refund_cents` rounds down. The bank rejects a refund above the charge."


def test_two_topics_start_at_once_and_one_is_reviewed_and_finished(agents):
    agents.configure(start_in="auto")
    repo = agents.project
    repo.write("billing.py", "def refund_cents(x):\n    return int(x)\n")
    repo.project({"billing": topic("Billing", entry("Round down", REASON))}).commit()

    refused = repo.ktw("profile", "start", "biling")
    assert (refused.returncode, agents.launches) == (1, [])
    assert "did you mean billing?" in refused.stderr

    with ThreadPoolExecutor(2) as pool:
        started = [*pool.map(lambda n: repo.json("profile", "start", n), ["task-1", "task-2"])]
    here, apart = sorted(started, key=lambda one: one["worktree"] is not None)
    name, tree = apart["topic"], Folder(repo / f".ktw-worktrees/{apart['topic']}")
    assert here["worktree"] is None
    assert apart["worktree"] == {"path": str(tree.path), "branch": f"ktw/{name}"}
    for one in started:
        agents.reaches("idle", one["topic"])
    assert {one["cwd"] for one in agents.launches} == {str(repo.path), str(tree.path)}
    assert f"worktree ktw/{name}" in repo.ktw("profile", "list").stdout

    def thinking():
        return agents.controller.overview().status_of(name, 0).resolved.target.thinking

    assert thinking() == "medium"
    config = tree.write(".ktw/config.toml", '[profiles.default]\nthinking = "high"\n')
    assert thinking() == "high"
    config.unlink()

    tree.write("billing.py", "def refund_cents(x):\n    return round(x)  # \x1b[2J\n")
    shown = repo.ktw("profile", "diff", name).stdout
    assert all(one in shown for one in ("billing.py · +1", "The bank rejects", "+    return round"))
    assert "\x1b" not in shown

    repo.json("profile", "stop", name)
    assert "--commit" in repo.ktw("profile", "finish", name).stderr
    done = repo.json("profile", "finish", name, "-m", "Round", cwd=tree.path)
    assert [hit["id"] for hit in done["review"]["hits"]] == [uid("Round down")]
    assert done["merged"] == {"into": "main", "commit": repo.git("rev-parse", "HEAD")}
    assert "round" in (repo / "billing.py").read_text() and not tree.path.exists()

    repo.json("profile", "start", "biling", "--new", "--worktree")
    assert repo.ktw("profile", "remove", "biling").returncode == 1
    agents.reaches("idle", "biling")
    repo.json("profile", "stop", "biling")
    assert "git worktree add -b biling." in repo.ktw("profile", "discard", "biling").stdout
    repo.json("profile", "remove", "biling")
    assert [one["topic"] for one in repo.json("profile", "list")["topics"]] == ["task-1", "task-2"]
