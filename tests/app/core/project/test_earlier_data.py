"""Data that an earlier release stored, or that was stored for another root, stays in view."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest

from ktw_tui.core.features.evals.runs import RunStore
from ktw_tui.core.features.evals.scoring.results import RunResults
from ktw_tui.core.features.evals.sharing import labels
from ktw_tui.core.features.gate.cases import load_suite, save_verdict
from ktw_tui.core.features.gate.loader import RuleLoader
from ktw_tui.core.features.profiles import controls
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.project.private import name_for
from tests import clones
from tests.sessions import OPERATOR, Sessions, StandIns, pin
from tests.stub_eval import finished
from tests.support import SOURCE_ROOT, Folder, config, require, topic


@pytest.fixture
def release(tmp_path):
    """A repository with every format as release aacb412 wrote it, and that release's answers."""
    with tarfile.open(SOURCE_ROOT / "tests/fixtures/stored-aacb412.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "stored-aacb412"


@pytest.fixture
def stored(release):
    return Folder(release / "stored")


def differences(old, new, at=""):
    """New keys are none."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [d for key in old for d in differences(old[key], new.get(key, ...), f"{at}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [d for pair in zip(old, new, strict=True) for d in differences(*pair, f"{at}[]")]
    return [] if old == new else [(at, old, new)]


def in_view(folder):
    handoffs, runs = folder.json("handoff", "list")["handoffs"], folder.json("eval", "list")["runs"]
    pins = folder.json("profile", "list")["topics"]
    return {
        "handoffs": [(one["topic"], one["review"]) for one in handoffs],
        "rows": [one["key"] for one in folder.json("contract")["rows"][5:]],
        "cases": folder.json("gate", "--cases")["total"],
        "pins": {one["topic"]: one["pin"]["thinking"] for one in pins},
        "runs": [(one["id"], one["exported"]) for one in runs],
    }


def prefixed(view, member):
    return view | {
        "handoffs": [(f"{member}/{name}", review) for name, review in view["handoffs"]],
        "pins": {f"{member}/{name}": level for name, level in view["pins"].items()},
    }


def pins_of(folder):
    with ProfileController(str(folder.path)).store.reading() as stored:
        return {one.name: one.pin.thinking for one in stored.topics()[0]}


def checked(folder, name="earlier data"):
    checks = json.loads(folder.ktw("doctor", "--json").stdout)["checks"]
    return next(one for one in checks if one["name"] == name)


def state_folder(root):
    return Path(os.environ["XDG_STATE_HOME"], "ktw/projects", name_for(str(root)))


def test_the_answers_of_the_release_still_hold(release, stored):
    for command, answer in json.loads((release / "answers.json").read_text()).items():
        assert differences(answer, stored.json(*command.split())) == []
    states = {one["name"]: one["state"] for one in stored.json("doctor")["checks"]}
    assert {states[one] for one in ("contract", "handoffs", "pins", "evals", "team config")} == {
        "ok"
    }
    assert stored.git("status", "--porcelain") == ""


@pytest.fixture
def top(stored, tmp_path):
    """The release's project as `svc/`, below the top of a repository."""
    top = Folder(tmp_path / "top").init()
    (top / ".git/ktw/projects").mkdir(parents=True)
    shutil.move(stored / ".git/ktw", top / ".git/ktw/projects" / name_for("svc/"))
    shutil.rmtree(stored / ".git")
    shutil.move(stored.path, top / "svc")
    top.commit()
    return top


def join(top):
    top.project({"hub": topic("Hub")}, children={"svc": "svc"})
    top.write("svc/.keep-the-why", config(parent=".."))
    top.commit()


def test_a_project_joins_a_family_and_leaves_it(top):
    svc = Folder(top / "svc")
    alone = in_view(svc)
    assert all(alone.values())
    join(top)
    assert in_view(svc) == in_view(top) == prefixed(alone, "svc")
    assert (top.git("status", "--porcelain"), checked(top)["state"]) == ("", "ok")
    assert top.json("profile", "audit", "svc/sync")["total"] == 4
    assert top.json("profile", "show", "svc/other")["profile"]["thinking"] == "high"
    assert top.json("profile", "show", "hub")["profile"]["thinking"] == "medium"

    latest = svc.json("handoff", "list", "--topic", "sync")["handoffs"][0]["id"]
    written = svc.hand_off("sync", dead_ends=["Poll"], risk=1)
    assert (written["topic"], written["predecessor"]) == ("svc/sync", latest)
    assert svc.json("profile", "show", "sync")["pin"]["thinking"] == "low"
    top.hand_off("hub", risk=1)
    pin(ProfileController(str(top.path)), "svc/new", thinking="high")
    pin(ProfileController(str(top.path)), "hub", thinking="high")
    assert top.json("profile", "audit", "svc/sync")["total"] == 4

    (top / ".keep-the-why").unlink()
    assert in_view(svc) == alone | {
        "handoffs": [("sync", "unreviewed"), *alone["handoffs"]],
        "pins": alone["pins"] | {"new": "high"},
    }
    assert svc.json("handoff", "check", "Poll", code=1)["ruled_out"]
    assert [one["topic"] for one in top.json("handoff", "list")["handoffs"]] == ["hub", "svc/sync"]


def test_the_config_moves_to_the_top_of_the_repository(top):
    alone = in_view(Folder(top / "svc"))
    assert top.json("handoff", "list")["total"] == top.json("profile", "audit")["total"] == 0
    (top / "svc/.keep-the-why").unlink()
    top.write(".keep-the-why", config(context="svc/context/"))
    assert in_view(top) == alone
    assert [one["path"] for one in checked(top)["problems"]] == ["svc/.ktw/config.toml"]


def test_a_renamed_project_below_the_top_keeps_its_private_data(top):
    alone = in_view(Folder(top / "svc"))
    top.git("mv", "svc", "api")
    assert in_view(Folder(top / "api")) == alone


def test_a_members_config_and_cases_go_on_holding(top):
    top.write("svc/.ktw/config.toml", '[index]\nexclude = ["private"]\ncomments = false\n')
    for folder in ("private", "svc/private"):
        top.write(
            f"{folder}/notes.md", f"# Walrus\n\nThe walrus of {folder} sleeps because of ice.\n"
        )
    join(top)
    assert [hit["path"] for hit in top.json("find", "walrus")["hits"]] == ["private/notes.md"]
    assert "comments" in checked(top)["problems"][0]["message"]
    (case,) = load_suite(str(top.path)).cases
    saved, before, *_ = save_verdict(RuleLoader(str(top.path)), case.input, expect="PASS")
    assert (before, load_suite(str(top.path)).cases) == (case, [saved])


def test_a_members_labels_are_read(repo):
    svc = Folder(repo / "svc").project({"a": topic("A")})
    run = finished(svc, ["correct"], judges=["a"], calibration=True)
    (sample,) = labels.answers(RunResults(run).read()).values()
    labels.write_label(str(svc.path), run.manifest, sample, "correct", "")
    join(repo)
    results = RunResults(RunStore(str(repo.path)).named("last").run).read()
    assert list(labels.read_labels(str(repo.path), results).by_reviewer) == ["Test Author"]


@pytest.fixture
def before_git(stored):
    """The release's project without git, and so with its private data in the state folder."""
    state_folder(stored.path).parent.mkdir(parents=True)
    shutil.move(stored / ".git/ktw", state_folder(stored.path))
    shutil.rmtree(stored / ".git")
    return stored


def test_data_from_before_git_follows_the_folder_and_no_clone(before_git, tmp_path):
    path, whole = before_git.path, in_view(before_git)
    before_git.init().commit()
    before_git.git("worktree", "add", "-q", str(tmp_path / "other"))
    pin(ProfileController(str(tmp_path / "other")), "new", thinking="high")
    whole["pins"]["new"] = "high"
    assert in_view(before_git) == in_view(Folder(tmp_path / "other")) == whole
    renamed = Folder(path.rename(tmp_path / "renamed"))
    clone = clones.clone(renamed, path)
    assert in_view(renamed) == whole
    assert (pins_of(clone), RunStore(str(path)).named("last").run.is_private) == ({}, False)
    copied = Folder(shutil.copytree(renamed.path, tmp_path / "on another disk"))
    assert in_view(copied) == whole


def test_a_clone_does_not_take_what_the_release_left_at_its_path(before_git, tmp_path):
    path = before_git.path
    before_git.init().commit()
    clone = clones.clone(Folder(path.rename(tmp_path / "renamed")), path)
    assert pins_of(clone) == {}
    assert "an earlier folder" in checked(clone)["problems"][0]["message"]


@pytest.mark.parametrize("gets_git", [False, True])
def test_pins_follow_a_folder_that_is_renamed_at_once(folder, tmp_path, gets_git):
    pin(ProfileController(str(folder.path)), "orders", thinking="high")
    if gets_git:
        folder.init()
    renamed, other = Folder(folder.path.rename(tmp_path / "renamed")), Folder(folder.path)
    pin(ProfileController(str(other.path)), "prices", thinking="low")
    assert (pins_of(renamed), pins_of(other)) == ({"orders": "high"}, {"prices": "low"})


def test_pins_outlive_a_restore_from_a_backup(folder, private_home, tmp_path):
    pin(ProfileController(str(folder.path)), "orders", thinking="high")
    for number, place in enumerate((folder.path, private_home / "state")):
        shutil.copytree(place.rename(place.with_name(f"backup{number}")), place)
    assert pins_of(folder) == {"orders": "high"}


def test_of_two_stores_the_later_pin_wins_and_a_members_mode_stays_its_own(repo):
    svc = Folder(repo / "svc").project({"a": topic("A")})
    inner, outer = ProfileController(str(svc.path)), ProfileController(str(repo.path))
    pin(inner, "a", thinking="low")
    pin(outer, "svc/a", thinking="high")
    pin(outer, "svc/b", thinking="high")
    pin(outer, "hub", thinking="high")
    pin(inner, "b", thinking="low")
    controls.set_mode(inner, OPERATOR, "live")
    join(repo)
    assert pins_of(repo) == {"svc/a": "high", "svc/b": "low", "hub": "high"}
    assert repo.json("profile")["mode"] == "dry-run"


def test_a_session_from_before_git_stays_reachable(folder, tmp_path, monkeypatch):
    require("tmux")
    agents = StandIns(folder, tmp_path / "agents")
    for name, value in agents.environment.items():
        monkeypatch.setenv(name, value)
    agents.start()
    after = Sessions(folder.init())
    after.start("prices")
    assert {one.topic.name: one.state for one in after.controller.overview().statuses} == {
        "orders": "idle",
        "prices": "idle",
    }
    controls.stop(after.controller, OPERATOR, "orders")
    assert (agents.names, after.topic().session, len(after.names)) == ([], None, 1)


def test_a_run_from_before_git_is_followed_and_cancelled(folder):
    run = finished(folder, "pass error")
    run.save(run.stored_status().model_copy(update={"state": "running"}))
    with run.lock().held(wait=False):
        seen = RunStore(str(folder.init().path)).named("last")
        assert seen.is_running
        seen.run.cancel()
    assert run.is_cancelled
