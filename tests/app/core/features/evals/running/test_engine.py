import errno
import json
import os
import shutil
import signal
import stat
import threading
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktw_tui.core.features.evals.running import starting
from ktw_tui.core.features.evals.runs import RunStore
from ktw_tui.core.features.evals.scoring import checkpoint
from ktw_tui.core.features.evals.scoring.results import RunResults
from ktw_tui.core.features.evals.sharing.export import export
from ktw_tui.core.features.evals.storage.folders import EXPORTS
from ktw_tui.core.features.evals.storage.sample_log import SampleWriter
from ktw_tui.core.features.evals.suite import RunPlan
from ktw_tui.core.features.models.choosing import open_model, user_settings
from ktw_tui.core.llm.model import Message
from ktw_tui.core.model.usage import Usage
from ktw_tui.core.system import atomic, processes
from ktw_tui.core.system.errors import BadInput, Refused
from tests.mock_model import MockModel
from tests.sessions import user_config
from tests.stub_eval import Scripted, calls, create, drive, finished, resumed, running, wait_until


def lines(run):
    return [json.loads(line) for line in Path(run.samples).read_bytes().splitlines()]


def test_the_manifest_records_the_run_and_each_repeat_has_a_line(repo):
    commit = repo.commit()
    run = finished(repo, "pass fail", cells=["a", "b"], repeats=3, seed=7)
    manifest = json.loads((run.folder / "manifest.json").read_text())
    assert (manifest["commit"], manifest["config"]["seed"], manifest["total"]) == (commit, 7, 12)
    assert Counter((one["case"], one["cell"], one["repeat"]) for one in lines(run)) == {
        (case, cell, repeat): 1 for case in ("q0", "q1") for cell in "ab" for repeat in range(3)
    }
    assert run.status().passed
    assert repo.git("status", "--porcelain") == ""


def test_errors_are_counted_apart_and_stay_in_the_denominator(repo):
    run = finished(repo, "pass " * 5 + "fail fail error error bug")
    (cell,) = RunResults(run).read().tally.cells()
    assert (cell.passes, cell.failures, cell.errors) == (5, 2, 3)
    assert (cell.rates["pass"].value, cell.rates["recall"].value) == (0.5, 0.5)
    assert cell.amounts["tokens"] == (300, 150, 450)
    summary = (run.folder / "summary.md").read_text()
    for told in (
        "Checks missed",
        "5 passed, 2 failed, 3 errors, of 10",
        "0.50 (0.24–0.76)",
        "KeyError",
    ):
        assert told in summary
    assert "300 (150–450)" in summary


def test_a_run_stops_when_every_call_fails_and_goes_on_once_mended(repo):
    run = finished(repo, ["error"] * 50, concurrency=1, cost=0.01)
    status = run.status()
    assert (status.state, status.counts.errors, len(calls(run))) == ("stopped", 5, 5)
    assert status.reason == "5 samples in a row were errors: the stub refused Question"
    (run.folder / "fixed").touch()
    status = resumed(run, retry_errors=True).status()
    assert (status.passed, status.counts.passes, status.retried) == (True, 50, 5)
    assert (len(lines(run)), status.cost) == (50, pytest.approx(0.55))
    assert "Errors that were run again: 5" in (run.folder / "summary.md").read_text()


def test_an_error_counts_until_its_retry_has_a_result(repo):
    run = finished(repo, "pass error error error", cost=1, concurrency=1)
    (run.folder / "fixed").touch()
    status = resumed(run, retry_errors=True, budget=5).status()
    assert (status.state, status.retried, status.cost) == ("stopped", 1, 5)
    assert Counter(one["result"] for one in lines(run)) == {"pass": 2, "error": 2}


def test_a_budget_holds_at_any_concurrency_and_a_resume_can_raise_it(repo):
    run = finished(repo, ["pass"] * 40, cost=0.1, budget=1, concurrency=32, pause=0.02)
    status = run.status()
    assert (status.state, status.reason) == ("stopped", "the budget of $1 is spent")
    assert (len(calls(run)), status.passed) == (10, False)
    assert " --budget USD`\n" in repo.ktw("eval", "show").stderr
    with pytest.raises(BadInput, match="is spent; give a higher budget"):
        resumed(run)
    assert resumed(run, budget=5).status().passed
    assert len(set(calls(run))) == len(calls(run)) == 40


def test_a_budget_is_refused_or_ends_the_run_where_cost_cannot_be_known(repo, monkeypatch):
    plan = RunPlan("t", ["only"], 9, {}, unpriced=["local"])
    monkeypatch.setattr(Scripted, "plan", lambda *_: plan)
    with pytest.raises(BadInput, match="a budget needs the price of local"):
        create(repo, ["pass"] * 9, budget=1)
    assert os.listdir(RunStore(str(repo.path)).folder) == []

    priced = {"budget": 1, "prices": {"*": {"input": 2, "output": 10, "cache_read": 1}}}
    usage = Usage(input=1000, cache_read=1000, cache_write=1000, output=100)
    monkeypatch.setattr(Scripted, "run", lambda _, case, attempt: attempt.spend("local", usage))
    assert finished(repo, ["pass"] * 9, **priced).status().cost == pytest.approx(9 * 0.006)
    user_config("[prices]\nlocal = { input = 10, output = 0 }\n")
    assert finished(repo, ["pass"] * 9, budget=1).status().cost == pytest.approx(9 * 0.03)
    usage = None
    status = finished(repo, ["pass"] * 9, **priced).status()
    assert (status.counts.done, status.counts.partial_costs) == (1, 1)
    assert "reports no usage" in status.reason


def test_concurrency_is_used_and_bounded(repo, monkeypatch):
    together, inside, most = threading.Barrier(3, timeout=20), set(), []

    def run(_, case, attempt):
        inside.add(case.id)
        together.wait()
        most.append(len(inside))
        together.wait()
        inside.remove(case.id)
        return True

    monkeypatch.setattr(Scripted, "run", run)
    assert finished(repo, ["pass"] * 12, concurrency=3).status().passed
    assert max(most) == 3


def test_a_time_out_is_an_error_and_ends_the_program_that_hung(repo, monkeypatch):
    def run(_, case, attempt):
        return processes.run(
            ["sh", "-c", f"echo $$ > {repo / 'pid'}; exec sleep 60"], 60, os.environ
        )

    monkeypatch.setattr(Scripted, "run", run)
    (line,) = lines(finished(repo, "pass", timeout=1))
    assert (line["error"], line["cost_is_partial"]) == ("no result within 1 seconds", True)
    with pytest.raises(ProcessLookupError):
        os.kill(int((repo / "pid").read_text()), 0)


def test_a_request_that_timed_out_is_not_sent_again(repo, monkeypatch):
    ended = threading.Event()

    def run(_, case, attempt):
        try:
            return attempt.ask(model, "", [Message("user", "Hello")])
        finally:
            ended.set()

    with MockModel([500]) as server:
        model = open_model(user_settings({"base_url": f"{server.url}/v1", "name": "m"}))
        server.may_answer.clear()
        monkeypatch.setattr(Scripted, "run", run)
        run, lock = create(repo, "pass")
        watcher = threading.Thread(
            target=lambda: (wait_until(lambda: server.requests), run.cancel())
        )
        watcher.start()
        monkeypatch.setattr("ktw_tui.core.features.evals.running.engine._CLEAN_UP_SECONDS", 0)
        assert drive(run, lock).status().state == "cancelled"
        server.may_answer.set()
        assert ended.wait(20)
        assert len(server.requests) == 1


@pytest.mark.parametrize("how", ["cancel", "terminate"])
def test_a_cancel_keeps_what_is_done_and_a_resume_does_the_rest(repo, how):
    with running(repo, "pass fail hang pass", cost=1) as (run, process):
        wait_until(lambda: run.status().counts.done == 3)
        assert [flight.case for flight in run.status().flights] == ["q2"]
        with pytest.raises(BadInput, match="already running"):
            resumed(run)
        (run.cancel if how == "cancel" else process.terminate)()
        process.wait(20)
    assert run.status().state == "cancelled"
    assert "at least \\$4.00" in (run.folder / "summary.md").read_text()
    (run.folder / "fixed").touch()
    assert resumed(run).status().passed
    assert sorted(calls(run)) == ["q0", "q1", "q2", "q2", "q3"]
    with pytest.raises(BadInput, match="has finished"):
        resumed(run)
    with pytest.raises(BadInput, match="has finished"):
        starting.remaining(run, {}, retry_errors=False)


def test_a_runner_killed_mid_line_shows_as_interrupted_and_loses_nothing(repo):
    with running(repo, ["pass"] * 199 + ["hang"]) as (run, process):
        wait_until(lambda: Path(run.samples).read_bytes().count(b"\n") > 20)
        process.send_signal(signal.SIGKILL)
        process.wait()
    whole = Path(run.samples).read_bytes().split(b"\n")[:-1]
    Path(run.samples).write_bytes(b"\n".join(whole)[:-30])
    (info,) = RunStore(str(repo.path)).listing().runs
    assert (info.status.state, info.status.counts.done) == ("interrupted", len(whole) - 1)
    (run.folder / "calls").unlink()
    (run.folder / "fixed").touch()
    assert resumed(run).status().passed
    assert Counter(one["case"] for one in lines(run)) == {f"q{n}": 1 for n in range(200)}
    assert len(calls(run)) == 200 - (len(whole) - 1)


@settings(max_examples=15)
@given(st.floats(0, 1))
def test_a_file_cut_at_any_byte_resumes_to_the_same_samples(folder, share):
    run = finished(folder, "pass fail error pass", text='"detail":\n\u2028', repeats=2)
    before = Path(run.samples).read_bytes()
    Path(run.samples).write_bytes(before[: round(share * len(before))])
    run.save(run.status().model_copy(update={"state": "running"}))
    outcomes = [(one["case"], one["repeat"], one["result"]) for one in lines(resumed(run))]
    expected = [json.loads(line) for line in before.splitlines()]
    assert sorted(outcomes) == sorted((e["case"], e["repeat"], e["result"]) for e in expected)


def test_a_suite_that_cannot_start_leaves_a_run_that_says_why(repo, monkeypatch):
    monkeypatch.setattr(Scripted, "prepare", lambda *_: 1 / 0)
    status = finished(repo, "pass").status()
    assert (status.state, status.reason) == ("crashed", "ZeroDivisionError: division by zero")


def test_a_fixed_set_of_questions_gets_three_attempts_and_then_needs_a_reason(repo):
    finished(repo, "error", locked="a")
    assert [finished(repo, "pass", locked="a").manifest.attempt for _ in range(3)] == [1, 2, 3]
    with pytest.raises(Refused, match="have been run 3 times"):
        create(repo, "pass", locked="a", reason=" ")
    assert finished(repo, "pass", locked="b").manifest.attempt == 1
    run = finished(repo, "pass", locked="a", reason="New judge")
    summary = (run.folder / "summary.md").read_text()
    assert "Attempt 4 with this set of questions.\n- Reason: New judge" in summary


def test_too_many_samples_and_an_unknown_cell_are_refused_before_any_work(repo):
    with pytest.raises(BadInput, match="1 to 1,000,000"):
        create(repo, ["pass"] * 1001, repeats=1000)
    with pytest.raises(BadInput, match="a threshold names 'other'; the variants are only"):
        create(repo, "pass", thresholds={"beats": {"only": ["other"]}})


def test_a_checkpoint_gives_the_same_figures_and_never_outlives_its_samples(repo, monkeypatch):
    monkeypatch.setattr("ktw_tui.core.features.evals.running.engine.CHECKPOINT_EVERY", 3)
    run = finished(
        repo, ["F1 F2", "error", "correct F1", "F3 F3"], judges=["a", "b"], concurrency=1
    )

    def figures():
        results = RunResults(run).read()
        return results.refs, results.tally.cells(), results.tally.groups(), results.tally.kappa(2)

    assert len(checkpoint.load(run).refs) == 3
    aided, saved = figures(), run.folder / checkpoint.CHECKPOINT
    whole = saved.read_bytes()
    saved.write_bytes(whole[:-9])
    assert figures() == aided
    saved.write_bytes(whole)
    Path(run.samples).write_bytes(Path(run.samples).read_bytes().replace(b'"fail"', b'"pass"'))
    assert figures()[1][0].passes == 3


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_is_named_and_a_resume_loses_nothing(repo, monkeypatch):
    run, lock = create(repo, "pass fail pass pass", concurrency=1)
    runs, add = RunStore(str(repo.path)), SampleWriter.add
    with monkeypatch.context() as full:

        def add_the_last_that_fits(log, sample):
            add(log, sample)
            full.setattr(SampleWriter, "add", no_space)
            full.setattr(atomic, "write", no_space)
            full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))

        full.setattr(SampleWriter, "add", add_the_last_that_fits)
        with pytest.raises(OSError, match="No space"):
            drive(run, lock)
        lock.release()
        status = (info := runs.named("last")).status
        assert (status.state, status.reason) == ("interrupted", "the disk is full")
        with pytest.raises(BadInput, match=r"could not be saved in .*: No space left"):
            starting.resume(info.run, {}, retry_errors=False)
    (kept,) = lines(run)
    assert resumed(run).status().counts.done == 4
    assert (lines(run)[0], calls(run).count(kept["case"])) == (kept, 1)


@pytest.mark.parametrize("fitting", range(4))
def test_an_export_that_does_not_fit_leaves_no_half(repo, monkeypatch, fitting):
    run = finished(repo, "pass error")
    runs, sync, exports = RunStore(str(repo.path)), os.fsync, repo / EXPORTS

    def held():
        return {path: path.is_dir() or path.read_bytes() for path in exports.rglob("*")}

    def export_until_full():
        before, room = held(), iter(range(fitting))

        def sync_what_fits(descriptor):
            is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
            (no_space if is_file and next(room, None) is None else sync)(descriptor)

        with monkeypatch.context() as full:
            full.setattr(os, "fsync", sync_what_fits)
            with pytest.raises(BadInput, match="could not be written: No space left"):
                export(runs.root, runs.named("last"))
        assert held() == before

    export_until_full()
    export(runs.root, runs.named("last"))
    (run.folder / "fixed").touch()
    resumed(run, retry_errors=True)
    export_until_full()
    export(runs.root, runs.named("last"))
    assert runs.named("last").export == "exported"
