import json
import queue
import shutil
import threading

import pytest

from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from ktw_tui.core.project.loading import load_project
from ktw_tui.core.sources import watch
from tests.support import Folder, config, entry, titles, topic, uid

HUB, WEB, API = (f"https://example.org/team/{name}" for name in ("hub", "web", "api"))


def see(url, title):
    return [f"{url} — {uid(title)} — as of 2026-01-01"]


def make_hub(path, title="Hub rule", **settings):
    rules = topic("Rules", entry(title, "Keep `app.py` small.", see=see(WEB, "Web rule")))
    settings = {"canonical": HUB, "children": {"web": WEB, "api": API}} | settings
    return Folder(path).init().project({"rules": rules}, **settings)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return Folder(tmp_path / "home")


@pytest.fixture
def web(tmp_path):
    pages = topic("Pages", entry("Web rule"), entry("Web follower", see=see(HUB, "Hub rule")))
    made = Folder(tmp_path / "code/web").init().project({"p": pages}, canonical=WEB, parent=HUB)
    made.write("app.py", "print()\n")
    made.commit()
    return made


@pytest.fixture
def hub(tmp_path):
    return make_hub(tmp_path / "code/hub")


def test_a_parent_and_its_other_children_are_searched(tmp_path, web, hub, workspace):
    api = Folder(tmp_path / "code/more/backend").init()
    api.project({"a": topic("A", entry("Api rule"))}, canonical=f"{API}.git", parent=HUB)
    opened = workspace(web)
    assert sorted((hit.member, hit.topic, hit.path) for hit in opened.find("rule").hits) == [
        ("api", "api/a", "../more/backend/context/a.md"),
        ("hub", "hub/rules", "../hub/context/rules.md"),
        ("web", "p", "context/p.md"),
    ]
    assert (opened.project.root, opened.problems) == (str(web.path), [])


def test_links_cross_repositories_both_ways(web, hub, workspace):
    for start in (web, hub):
        (chain,) = neighbourhood_of(workspace(start), uid("Hub rule")).chains.longest
        assert chain.ids == [uid("Web rule"), uid("Hub rule"), uid("Web follower")]


def test_a_clone_that_comes_changes_and_goes_is_followed(tmp_path, web, workspace):
    def found():
        return titles(workspace(web).find("member:hub").hits)

    assert found() == []
    hub = make_hub(tmp_path / "code/hub")
    assert found() == ["Hub rule"]
    hub.write("context/rules.md", topic("Rules", entry("Changed")))
    hub.write("context/then.md", topic("Then", entry("Added")))
    assert found() == ["Changed", "Added"]
    shutil.rmtree(hub.path)
    assert found() == []


def test_the_users_list_of_projects_comes_first_and_its_copies_last(tmp_path, home, web, workspace):
    for name in ("copy", "older", "newer"):
        make_hub(tmp_path / "far" / name, name)

    def found(*visits):
        paths = [{"path": str(tmp_path / "far" / name), "last_seen": day} for name, day in visits]
        known = {"id": "hub", "paths": paths, "cache": str(tmp_path / "far/copy")}
        home.write(".keep-the-why/projects.json", json.dumps({"projects": [known]}))
        return titles(workspace(web).find("small").hits)

    assert found() == ["copy"]
    make_hub(tmp_path / "code/hub", "near")
    assert found() == ["near"]
    assert found(("older", "2026-01"), ("gone", "2026-03"), ("newer", "2026-02")) == ["newer"]


def test_a_worktree_finds_the_clones_beside_its_main_checkout(tmp_path, web, hub, workspace):
    web.git("worktree", "add", "-q", str(tmp_path / "trees/one"))
    assert titles(workspace(tmp_path / "trees/one").find("small").hits) == ["Hub rule"]


@pytest.mark.parametrize("way", ["context", "child", "link"])
def test_a_clone_cannot_lead_out_of_its_repository(tmp_path, web, hub, workspace, way):
    Folder(tmp_path / "private").project({"s": topic("S", entry("Secret"))})
    if way == "link":
        (hub / "context/s.md").symlink_to(tmp_path / "private/context/s.md")
    elif way == "child":
        hub.write(".keep-the-why", config(canonical=HUB, children={"x": "../../private"}))
    else:
        hub.write(".keep-the-why", config(canonical=HUB, context="../../private/context"))
    assert workspace(web).find("secret").hits == []


def test_an_absent_member_is_named_only_when_asked(web, home):
    home.write(".keep-the-why/projects.json", "{")
    assert web.ktw("find", "rule").stderr == ""
    assert f"hub ({HUB}): no clone was found, and ~/.keep" in web.ktw("cache").stdout


def test_a_clones_entry_is_shown_but_is_not_this_repositorys(web, hub):
    hub.commit()
    shown = web.ktw("show", uid("Hub rule"), "--history").stdout
    assert "../hub/context/rules.md:3" in shown
    assert "Added" in shown
    assert "Hub rule" not in web.ktw("why", "app.py").stdout
    assert "git history" not in web.ktw("stale").stderr
    assert "Web rule" in (timeline := web.ktw("timeline").stdout)
    assert "Hub rule" not in timeline
    assert "another repository" in web.ktw("entry", "status", uid("Hub rule"), "open").stderr


def test_a_link_to_a_clones_entry_is_written_with_its_url(web, hub):
    web.json("entry", "link", uid("Web rule"), "--see", uid("Hub rule"), "--yes")
    assert (web / "context/p.md").read_text().count(f"**See:** {HUB} — {uid('Hub rule')}") == 2


def test_an_edit_in_a_clone_brings_a_refresh(web, hub):
    stop, rounds = threading.Event(), queue.SimpleQueue()
    changes = watch.changes(load_project(str(web.path)), stop)
    thread = threading.Thread(target=lambda: [rounds.put(one) for one in changes])
    thread.start()
    try:
        rounds.get(timeout=20)
        hub.write("context/new.md", "# New\n")
        assert rounds.get(timeout=20) is None
    finally:
        stop.set()
        thread.join()


def test_a_local_project_that_does_not_name_this_one_is_not_read(tmp_path, web, workspace):
    make_hub(tmp_path / "code/hub", children={"api": API})
    opened = workspace(web)
    assert titles(opened.find("rule").hits) == ["Web rule"]
    assert ["does not name this project" in one.reason for one in opened.project.absent] == [True]
