import hashlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from ktw_tui.core.features.evals.running.config_file import read_config
from ktw_tui.core.features.evals.runs import RunStore
from ktw_tui.core.features.evals.scoring.results import RunResults
from ktw_tui.core.features.evals.sharing import labels
from ktw_tui.core.features.evals.sharing.export import export
from ktw_tui.core.system.errors import BadInput
from tests.stub_eval import finished, resumed, running, wait_until
from tests.support import BIN, SOURCE_ROOT, Folder, entry, topic, uid

HOSTILE = "[/tmp/x] <img src=x> *a* | _b_ [c](d) \x1b[2J `e` &amp;"


def test_errors_show_with_the_denominator_and_fail_the_run(repo):
    run = finished(repo, "pass " * 5 + "fail fail error error error")
    done = repo.ktw("eval", "show")
    assert (done.returncode, "5 passed, 2 failed, 3 errors, of 10 samples" in done.stdout) == (
        1,
        True,
    )
    assert repo.ktw("eval").stdout == (
        f"{run.manifest.short_id} · Questions · checks missed · 5 passed, 2 failed, 3 errors, of 10"
        " samples · the stub refused Question\n"
    )
    found = repo.json("eval", "samples", run.manifest.short_id, "--only", "fail", "-n", "1")
    assert (found["total"], [one["case"] for one in found["samples"]]) == (5, ["q5"])


def test_flags_win_over_a_config_file_whose_thresholds_set_the_exit_code(project):
    config = 'seed = 1\r\nvariants = ["ktw-bm25"]\r\n\r\n[thresholds.at_least]\r\nktw-bm25 = 1\r\n'
    project.write("eval.toml", f"\ufeff{config}")
    found = project.json("eval", "search", "--config", "eval.toml", "--seed", "5", code=1)
    assert (found["state"], found["manifest"]["config"]["seed"]) == ("finished", 5)
    assert [one["claim"] for one in found["checks"] if not one["holds"]] == [
        "ktw-bm25 is at least 1"
    ]
    project.write("eval.toml", "seeed = 1\n")
    done = project.ktw("eval", "search", "--config", "eval.toml")
    assert (done.returncode, "eval.toml: seeed: unknown key" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("value", "cause"),
    [("[" * 5_000, "nested too deeply"), ("9" * 5_000, "not valid TOML")],
    ids=["deep", "long"],
)
def test_a_config_file_that_python_cannot_take_is_named(tmp_path, value, cause):
    (tmp_path / "eval.toml").write_text(f"seed = {value}")
    with pytest.raises(BadInput, match=rf"eval\.toml: {cause}"):
        read_config("search", tmp_path / "eval.toml")


def test_only_the_flags_that_are_given_override_the_config(project):
    project.write("eval.toml", 'seed = 7\nrepeats = 2\nvariants = ["baseline"]\n')
    done = project.ktw("eval", "search", "--config", "eval.toml", "--seed", "0", "--json")
    config = json.loads(done.stdout)["manifest"]["config"]
    assert (config["seed"], config["repeats"], config["variants"]) == (0, 2, ["baseline"])
    project.write("eval.toml", 'calibration = true\ncells = ["raw"]\n')
    done = project.ktw("eval", "memory", "locomo10.json", "--config", "eval.toml")
    assert (done.returncode, "calibration runs only full-stack" in done.stderr) == (2, True)


def test_too_many_samples_are_refused_before_any_id_is_looked_up(project):
    rows = [{"id": n, "question": "Why?", "expected": ["no such id"]} for n in range(1_001)]
    project.write("questions.json", json.dumps(rows))
    options = ("--questions", "questions.json", "--variants", "ktw-bm25", "--repeats", "1000")
    done = project.ktw("eval", "search", *options)
    assert (done.returncode, "would have 1,001,000 samples" in done.stderr) == (2, True)


def test_a_run_outlives_its_caller_and_is_cancelled_and_resumed_from_elsewhere(project):
    command = [BIN / "ktw", "eval", "search", "--variants", "ktw-bm25", "--repeats", "1000"]
    runs = project / ".git/ktw/runs"

    def size():
        return sum(path.stat().st_size for path in runs.glob("[!.]*/samples.jsonl"))

    with subprocess.Popen(command, cwd=project.path, start_new_session=True) as caller:
        wait_until(size)
        os.killpg(caller.pid, signal.SIGKILL)
    before = size()
    wait_until(lambda: size() > before)
    assert project.json("eval", "cancel")["state"] == "cancelled"
    before = size()
    assert project.json("eval", "resume", "--detach")["state"] == "running"
    wait_until(lambda: size() > before)
    assert project.json("eval", "cancel")["errors"] == 0


def test_a_hung_sample_shows_its_age(repo):
    with running(repo, "pass hang") as (run, _):
        wait_until(lambda: run.status().counts.done)
        (listed,) = repo.json("eval")["runs"]
        assert [(one["case"], one["age"] > 0) for one in listed["running"]] == [("q1", True)]
        assert "still running" in repo.ktw("eval", "export").stderr


def test_an_export_opens_in_a_clone_without_transcripts_secrets_or_paths(repo, tmp_path):
    text = f"{repo.path}/notes sk-Abcdefghijklmnopqrstuvwxyz1"
    run = finished(repo, "pass fail error", text=text)
    folder = repo / repo.json("eval", "export")["path"]
    names = ["manifest.json", "samples.jsonl", "status.json", "summary.md"]
    assert sorted(os.listdir(folder)) == names
    exported = "".join((folder / name).read_text() for name in names)
    assert not [part for part in (str(repo.path), "sk-A", "transcript") if part in exported]
    assert [one["exported"] for one in repo.json("eval")["runs"]] == [True]
    repo.commit()

    repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone")
    shown = [one.json("eval", "show", run.manifest.short_id, code=1) for one in (repo, clone)]
    assert shown[0]["cells"] == shown[1]["cells"]
    assert "is an export" in clone.ktw("eval", "resume").stderr
    assert clone.json("index")["total"] == 0
    resumed(run, retry_errors=True)
    assert "export out of date" in repo.ktw("eval").stdout


def test_two_clones_see_what_a_failure_should_have_found_and_their_labels_merge(repo, tmp_path):
    repo.project({"pay": topic("Pay", entry("Cents"))})
    given = {"judges": ["a"], "calibration": True, "entry": uid("Cents")}
    run = finished(repo, ["correct", "F3"], text=f"{repo.path}/pay.py", **given)
    repo.json("eval", "export")
    repo.commit()
    for name, label in (("first", "F3"), ("second", "correct")):
        repo.git("clone", "-q", "-c", f"user.name={name}", ".", str(tmp_path / name))
        clone = Folder(tmp_path / name)
        (line,) = clone.ktw("eval", "samples", "--only", "fail").stdout.splitlines()
        assert line.endswith(f"pay.py 1? · expected {uid('Cents')} (Right pay.py)")
        assert clone.json("show", uid("Cents"))["entries"][0]["title"] == "Cents"
        exported = RunStore(str(clone.path)).named("last").run
        _, failed = labels.answers(RunResults(exported).read()).values()
        labels.write_label(str(clone.path), run.manifest, failed, label, "")
        clone.commit()
    for name in ("first", "second"):
        repo.git("pull", "-q", "--no-rebase", "--no-edit", str(tmp_path / name), "main")
    assert repo.ktw("eval", "labels").stdout.splitlines() == [
        "first and a: same verdict 1 of 1, same label 1, kappa undefined",
        "second and a: same verdict 0 of 1, same label 0, kappa -1.00",
    ]


def test_a_damaged_or_newer_run_is_named_and_the_others_still_open(repo):
    good, newer, damaged = (finished(repo, "pass fail pass") for _ in range(3))
    path = newer.folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    first, _, third = Path(damaged.samples).read_text().splitlines(keepends=True)
    Path(damaged.samples).write_text(f"{first}<<<<<<< ours\n\n{third}{first}")
    listed = repo.json("eval")
    assert [one["id"] for one in listed["runs"]] == [damaged.manifest.id, good.manifest.id]
    assert listed["warnings"] == [f"{path}: it was saved by a newer ktw; upgrade"]
    shown = repo.json("eval", "show", code=1)
    assert shown["warnings"] == ["2 lines of samples.jsonl skipped, as damaged or duplicate"]


@pytest.mark.parametrize("is_export", [False, True])
def test_a_run_that_has_lost_samples_has_not_passed(repo, tmp_path, is_export):
    run = finished(repo, "pass pass pass")
    path, runs = Path(run.samples), RunStore(str(repo.path))
    if is_export:
        path = repo / export(runs.root, runs.named("last")).path / path.name
        run.folder.rename(tmp_path / "gone")
    whole = path.read_bytes()
    for content, lost in [
        (whole[: whole.rindex(b"\n{") + 20], "1 sample"),
        (b"x" * len(whole), "3 samples"),
    ]:
        path.write_bytes(content)
        status = runs.named("last").status
        assert (status.passed, status.reason) == (False, f"samples.jsonl has lost {lost}")
    assert " · checks missed · 0 passed, 0 failed, 0 errors, of 3 " in repo.ktw("eval").stdout
    assert "Checks missed: samples.jsonl has lost 3 samples" in repo.ktw("eval", "show").stdout
    path.unlink()
    assert not runs.named("last").status.passed
    path.write_bytes(whole)
    assert runs.named("last").status.passed


def test_an_export_may_not_lead_out_of_the_repository(repo, tmp_path):
    run = finished(repo, "pass")
    exported = repo / repo.json("eval", "export")["path"] / "samples.jsonl"
    exported.unlink()
    exported.symlink_to(run.folder.rename(tmp_path / "outside") / "samples.jsonl")
    done = repo.ktw("eval", "samples")
    assert (done.returncode, "not a file of this project" in done.stderr) == (2, True)


def test_a_user_s_text_stays_text_in_the_summary(repo):
    given = {"cells": [HOSTILE], "judges": [HOSTILE], "entry": HOSTILE}
    run = finished(repo, "error", text=HOSTILE, reason="# 1. x\n\n<b>", **given)
    for folder in (run.folder, repo / repo.json("eval", "export")["path"]):
        assert not any(b"\x1b" in path.read_bytes() for path in folder.glob("*.*"))
        summary = (folder / "summary.md").read_text()
        tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(summary)
        parts = [part for token in tokens for part in token.children or ()]
        assert {part.type for part in parts} == {"text"}
        assert f"the stub refused {HOSTILE}".replace("\x1b[2J ", "") in [
            part.content for part in parts
        ]
    assert "\x1b" not in repo.ktw("eval", "show").stdout + repo.ktw("eval", "samples").stdout


def test_two_runs_are_compared_by_their_changed_results(repo):
    before = finished(repo, "pass fail pass fail pass")
    finished(repo, "pass pass error fail", repeats=3)
    found = repo.json("eval", "compare", before.manifest.short_id)
    assert [
        (f["after"]["case"], f["before"]["result"], f["after"]["result"]) for f in found["flips"]
    ] == [
        ("q2", "pass", "error"),
        ("q1", "fail", "pass"),
    ]
    assert (found["shared"], found["unshared"], found["differences"]) == (
        4,
        1,
        ["repeats", "steps"],
    )


@pytest.mark.parametrize(
    ("after", "row"),
    [
        ("pass " * 10, "10 | 0.20 | 1.00 | +0.80 | really better"),
        ("pass " * 7 + "fail " * 3, "10 | 0.20 | 0.70 | +0.50 | may be noise"),
        ("fail " * 8 + "pass " * 2, "10 | 0.20 | 0.20 | +0.00 | no change"),
    ],
)
def test_a_comparison_leads_with_each_variant_and_whether_it_is_noise(repo, after, row):
    before = finished(repo, "pass " * 2 + "fail " * 8)
    finished(repo, after)
    lines = repo.ktw("eval", "compare", before.manifest.short_id, "-n", "1").stdout.splitlines()
    assert lines[0].startswith("| variant") and row in " ".join(lines[2].split())
    assert sum(line.startswith("was ") for line in lines) == 1


def test_each_judge_s_agreement_with_the_latest_labels(repo):
    steps = ["correct correct", "F1 F3", "F4"]
    run = finished(repo, steps, judges=["a", "b"], calibration=True)
    first, second, third = labels.answers(RunResults(run).read()).values()
    for sample, label in ((first, "F2"), (first, "correct"), (second, "F1"), (third, "F4")):
        labels.write_label(str(repo.path), run.manifest, sample, label, "")
    assert repo.ktw("eval", "labels").stdout.splitlines() == [
        "Test Author and a: same verdict 3 of 3, same label 3, kappa 1.00",
        "Test Author and b: same verdict 2 of 3, same label 1, kappa 0.20, no vote on 1",
    ]


def test_a_label_holds_on_an_answer_that_the_first_release_masked(repo):
    run = finished(repo, ["correct"], judges=["a"], calibration=True, text="MAX_TOKEN=4096")
    (sample,) = labels.answers(RunResults(run).read()).values()
    labels.write_label(str(repo.path), run.manifest, sample, "correct", "")
    (path,) = repo.path.glob(".ktw/evals/labels/*/*")
    as_released = hashlib.sha256(b"An answer to MAX_TOKEN=[masked]").hexdigest()[:16]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"answer": as_released}))
    assert "same verdict 1 of 1" in repo.ktw("eval", "labels").stdout


def test_a_run_and_its_label_in_format_1_open_whole(repo):
    stored = SOURCE_ROOT / "tests/fixtures/evals-format-1"
    for path in filter(Path.is_file, stored.rglob("*")):
        repo.write(f".ktw/evals/{path.relative_to(stored)}", path.read_bytes())
    (folder,) = (stored / "runs").iterdir()
    written = [json.loads(line) for line in (folder / "samples.jsonl").read_text().splitlines()]
    assert repo.json("eval", "samples")["samples"] == sorted(written, key=lambda one: one["case"])
    assert "same label 1" in repo.ktw("eval", "labels").stdout
    repo.commit()
    repo.git("sparse-checkout", "set", "src")
    assert not (repo / ".ktw").exists()
    assert "same label 1" in repo.ktw("eval", "labels").stdout


@pytest.mark.parametrize(
    ("arguments", "code", "told"),
    [
        (["show"], 1, "there is no run 'last'"),
        (["search", "--repeats", "0"], 2, "repeats: Input should be greater than or equal to 1"),
        (["search", "--budget", "nan"], 2, "budget: Input should be a finite number"),
        (["search", "--at-least", "whoosh=80"], 2, "less than or equal to 1"),
        (["search", "--at-least", "whoosh.recal=1"], 2, "whoosh has the rates pass, recall@10"),
        (["search", "--price", "3"], 2, "'3' is not a price"),
    ],
)
def test_wrong_use_is_one_line(project, arguments, code, told):
    done = project.ktw("eval", *arguments)
    assert (done.returncode, told in done.stderr, done.stderr.count("\n")) == (code, True, 1)
