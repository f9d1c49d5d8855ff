import subprocess

import pytest

from ktw_tui import __version__
from tests.support import BIN, entry, titles, topic, uid

OLD, NEW, HASHES = map(uid, ("Old lock", "New lock", "Hashes"))


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ([], 2, "no command given"),
        (["fnid"], 2, "unknown command 'fnid'"),
        (["find", "--tpye", "x"], 2, "--tpye"),
        (["find", "-n", "-1"], 2, "not a whole number"),
        (["-C", "nowhere", "find", "x"], 2, "nowhere is not a folder"),
        (["graph", NEW, "--up", "--down"], 2, "not allowed with"),
        (["show"], 2, "give at least one id"),
        (["show", "ffffffff"], 1, "no entry has the id 'ffffffff'"),
        (["graph", "ffffffff"], 1, "no entry has the id 'ffffffff'"),
        (["lint", "nowhere"], 2, "nowhere is not a folder"),
    ],
)
def test_an_expected_failure_is_one_line(project, arguments, code, cause):
    done = project.ktw(*arguments)
    assert (done.returncode, done.stdout) == (code, "")
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_version_and_help(folder):
    assert folder.ktw("--version").stdout == f"ktw {__version__}\n"
    for command in (
        "find",
        "show",
        "graph",
        "index",
        "lint",
        "gate",
        "handoff",
        "contract",
        "cache",
    ):
        assert f"\n  {command} " in folder.ktw("--help").stdout
        assert folder.ktw(command, "-h").stdout.startswith(f"usage: ktw {command}")


def test_show_prints_the_entry_as_written(project):
    written = entry("New lock", "One file for each platform.", evidence="inferred").strip()
    assert project.ktw("show", NEW[:8]).stdout == f"{NEW[:8]} · context/locks.md:13-21\n{written}\n"
    assert project.json("show", NEW)["entries"][0]["text"] == written
    assert project.ktw("show", NEW, "--where", cwd="context").stdout == "locks.md:13-21\n"


def test_show_takes_the_lines_of_find(project):
    found = project.ktw("find", "--topic", "locks").stdout
    shown = project.json("show", "-", stdin=found)["entries"]
    assert titles(shown) == ["Old lock", "New lock", "Hashes"]


def test_show_serves_what_exists_and_fails_for_the_rest(project):
    assert titles(project.json("show", "ffffffff", OLD, code=1)["entries"]) == ["Old lock"]


def test_show_adds_history_on_demand(project):
    assert "history" not in project.json("show", OLD)["entries"][0]
    added = project.json("show", OLD, "--history")["entries"][0]["history"]["added"]
    assert (added["author"], added["date"][:10]) == ("Test Author", "2026-01-02")
    assert list(added) == ["commit", "author", "date", "subject"]
    assert "Added: 2026-01-02 by Test Author" in project.ktw("show", OLD, "--history").stdout


REPLACES = {"from": OLD, "to": NEW, "kind": "superseded_by"}
CITES = {"from": HASHES, "to": NEW, "kind": "see"}


@pytest.mark.parametrize(
    ("arguments", "edges", "thought"),
    [
        ([NEW], [REPLACES, CITES], [OLD, NEW, HASHES]),
        ([NEW, "--up"], [REPLACES], [OLD, NEW]),
        ([NEW, "--down"], [CITES], [NEW, HASHES]),
        ([OLD, "--depth", "1"], [REPLACES], [OLD, NEW]),
    ],
)
def test_graph_in_json(project, arguments, edges, thought):
    answer = project.json("graph", *arguments)
    assert (answer["edges"], answer["thoughts"]) == (edges, [thought])
    ends = {edge[end] for edge in edges for end in ("from", "to")}
    assert {node["id"] for node in answer["nodes"]} == ends


def test_graph_in_text(project):
    lines = project.ktw("graph", OLD[:8]).stdout.splitlines()
    assert [line.split(" · ")[0] for line in lines] == [
        OLD[:8],
        "what it cites or replaces: nothing",
        "what cites or replaces it:",
        f"  superseded by {NEW[:8]}",
        f"    cited by {HASHES[:8]}",
        f"current decision: {NEW[:8]}",
        "chains of decisions, oldest first:",
        f"  {OLD[:8]} → {NEW[:8]} [rests on inferred evidence] → {HASHES[:8]}",
    ]


def test_cache_reports_and_rebuilds(project):
    project.ktw("index")
    status, rebuilt = project.json("cache", "--status"), project.json("cache", "--rebuild")
    assert (status["entries"], status["files"], status["keyed_on"]) == (16, 2, "git")
    assert status["kinds"] == {"record": 15, "handoff": 0, "note": 0, "comment": 0, "commit": 1}
    assert (status["files_parsed"], rebuilt["files_parsed"]) == (0, 2)
    assert status["key"] == rebuilt["key"]
    assert f"cache     {status['path']}" in project.ktw("cache").stdout


@pytest.mark.parametrize("options", [[], ["--strict"], ["--github"]])
@pytest.mark.parametrize(
    "text",
    [entry("Clean"), entry("Error", status="done"), entry("Warning", types=[])],
    ids=["clean", "error", "warning"],
)
def test_lint_prints_and_exits_as_the_linter_does(repo, text, options):
    repo.project({"one": topic("One", text)})
    ours = repo.ktw("lint", *options)
    theirs = subprocess.run(
        [BIN / "ktw-lint", *options], cwd=repo.path, capture_output=True, text=True
    )
    assert ours.returncode == theirs.returncode
    assert ours.stdout.partition("(context-schema")[0] in theirs.stdout
    assert ours.stdout.count("\n") == theirs.stdout.count("\n")


def test_lint_covers_the_members_below(repo):
    repo.project({}, children={"hub": "hub"})
    repo.project({"auth": topic("Auth", entry("Bad", status="done"))}, at="hub", parent="..")
    findings = repo.json("lint", code=1)["findings"]
    assert "hub/context/auth.md" in [finding["path"] for finding in findings]
    assert "hub/context/auth.md" not in repo.ktw("lint", ".").stdout
