import json
import os
import signal
import sqlite3
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from ktw_tui.core.features.evals.memory import retrieval
from ktw_tui.core.features.evals.memory.judge import JudgeParseError
from ktw_tui.core.features.evals.memory.settings import MemorySettings
from ktw_tui.core.features.evals.memory.suite import MemorySuite
from ktw_tui.core.features.evals.running.config_file import read_config
from ktw_tui.core.features.evals.running.starting import create
from ktw_tui.core.features.evals.scoring.compare import compare
from ktw_tui.core.features.evals.scoring.results import RunResults
from ktw_tui.core.features.evals.suite import Attempt, digest
from ktw_tui.core.index.database import IndexDatabase
from ktw_tui.core.system.errors import BadInput, ModelFailed
from ktw_tui.core.system.lock import Lock
from ktw_tui.core.system.token_count import count_tokens
from tests.app.core.features.evals.memory import stand_in
from tests.app.core.features.evals.memory.stand_in import CORRECT, incorrect
from tests.mock_model import MockModel
from tests.sessions import user_config
from tests.stub_eval import wait_until


class MemoryEval:
    def __init__(self, folder, workspace, server):
        self.server, self._workspace = server, workspace(folder)
        self.inputs = folder / "inputs"
        self.inputs.mkdir()
        self._usual = {
            "locomo": stand_in.write_zip(folder),
            "base_url": f"{server.url}/v1",
            "model": "small",
        }

    def plan(self, **settings):
        self.settings = MemorySettings(**self._usual | settings)
        return MemorySuite.plan(self.settings, self._workspace, self.inputs)

    def run(self, cell, *replies):
        """Its first case."""
        self.server.replies[:], self.server.requests[:] = replies or ["10 kg", CORRECT], []
        suite = MemorySuite(self.settings, self.inputs)
        self.case = next(case for case in suite.cases() if case.cell == cell)
        self.attempt = Attempt(self.case, self.settings)
        suite.prepare(cell)
        return suite.run(self.case, self.attempt)

    def prompt(self, at=0):
        return self.server.requests[at]["messages"][-1]["content"]


@pytest.fixture
def memory(folder, workspace):
    with MockModel() as server:
        yield MemoryEval(folder, workspace, server)


def calls_of(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or real(*a, **k))
    return calls


def test_the_plan(memory, folder):
    plan = memory.plan()
    assert plan.cases == len(MemorySuite(memory.settings, memory.inputs).cases()) == 300
    assert plan.beats == {cell: ["raw", "verbose-fixed"] for cell in ("memory-only", "full-stack")}
    for note in ("category 5 (adversarial): 18.", "is missing or invalid: 4.", "Maharana"):
        assert note in " ".join(plan.notes)
    fewer = memory.plan(locomo=stand_in.write_single(folder), cells=["full-stack", "raw"])
    assert (fewer.locked, fewer.data) == (plan.locked, plan.data) and plan.locked
    assert (fewer.cells, fewer.beats) == (["raw", "full-stack"], {"full-stack": ["raw"]})
    ten = memory.plan(calibration=True)
    assert (ten.cells, ten.cases, ten.locked, ten.is_calibration) == (["full-stack"], 10, "", True)


def test_what_each_cell_shows_the_model(memory, folder, private_home):
    template = folder.write("mine.md", '\ufeffMINE {"a": 1}\r\n{memory}|{question}\r\n')
    plan = memory.plan(template=template)
    assert plan.prompts["tuned (mine.md)"] == digest('MINE {"a": 1}\n{memory}|{question}')
    template.unlink()
    shown = {}
    for cell in ("raw", "memory-only", "prompt-only", "full-stack", "oracle"):
        assert memory.run(cell)
        shown[cell] = memory.prompt(), memory.attempt.rates
    question, (turn,) = memory.case.question, memory.case.evidence
    recalled = {"evidence recall@10": 1.0}
    assert shown == {
        "raw": (question, {}),
        "memory-only": (f"{turn}\n\n{question}", recalled),
        "prompt-only": (f'MINE {{"a": 1}}\n|{question}', {}),
        "full-stack": (f'MINE {{"a": 1}}\n{turn}|{question}', recalled),
        "oracle": (f'MINE {{"a": 1}}\n{turn}|{question}', {}),
    }
    assert not (private_home / "cache").exists()


def test_verbose_fixed_makes_no_search_call(memory, monkeypatch):
    memory.plan()
    searches = calls_of(monkeypatch, IndexDatabase, "search")
    assert memory.run("verbose-fixed") and not searches
    assert memory.run("memory-only") and searches


def test_verbose_fixed_builds_no_index(memory, monkeypatch):
    databases = calls_of(monkeypatch, sqlite3, "connect")
    memory.plan()
    assert memory.run("verbose-fixed") and not databases
    assert memory.run("memory-only") and databases


def test_verbose_fixed_reads_no_stored_memory(memory):
    memory.plan()
    (memory.inputs / "memory.json").unlink()
    assert memory.run("verbose-fixed")
    fixed = Path(retrieval.__file__).with_name("prompts") / "verbose-fixed-v1.md"
    assert memory.prompt() == fixed.read_text().replace("{question}", memory.case.question).strip()
    with pytest.raises(FileNotFoundError):
        memory.run("memory-only")


def test_a_released_prompt_does_not_change_under_its_name(memory):
    assert {name: hashed[:8] for name, hashed in memory.plan().prompts.items()} == {
        "system-v1": "75357d68",
        "plain-v1": "95ac0d6f",
        "tuned-v1": "33b600f5",
        "verbose-fixed-v1": "8eb81a1f",
        "judge-v1": "2f17bfad",
        "reminder-v1": "48edd9e7",
    }


def test_a_miss_shows_the_gold_answer_its_evidence_and_each_vote(memory, folder):
    judges = ["qwen3:8b", f"anthropic:large@{memory.server.url}", "small"]
    own = folder.write("judge.md", "{question} {gold} {answer}")
    plan = memory.plan(judges=judges, judge_prompt=own, max_tokens=70)
    votes = CORRECT, incorrect("F4"), incorrect("F3")
    assert not memory.run("full-stack", "<think>Hm.</think> {gold} \\1", *votes)
    detail = memory.attempt.detail
    assert plan.judges == ["openai:qwen3:8b", "anthropic:large", "openai:small"]
    assert [vote.judge_model for vote in detail.votes] == plan.judges
    assert (memory.attempt.mode, detail.answer) == ("F4", "{gold} \\1")
    assert f"weighs {detail.expected[0].text} kg" in detail.evidence[0]
    assert [(hit.text, hit.is_right) for hit in detail.hits] == [(detail.evidence[0], True)]
    assert memory.prompt(1) == f"{detail.question} {detail.expected[0].text} {{gold}} \\1"
    assert [request["max_tokens"] for request in memory.server.requests] == [70] * 4


def test_no_verdict_and_no_answer_are_errors(memory):
    memory.plan()
    with pytest.raises(JudgeParseError):
        memory.run("raw", "10 kg")
    assert (memory.attempt.detail.answer, memory.attempt.mode) == ("10 kg", "")
    assert len(memory.attempt.costs) == 3
    with pytest.raises(ModelFailed, match="answer is empty"):
        memory.run("raw", "<think>Let me")


def test_a_resume_asks_the_same_model_and_no_key_is_stored(memory, private_home, monkeypatch):
    config = private_home / "config/ktw/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text(f'[model]\nbase_url = "{memory.server.url}/v1"\nname = "x"\nkey_env = "MINE"')
    monkeypatch.setenv("MINE", "dummy-key")
    memory.plan(base_url=None, model=None)
    config.write_text('[model]\nname = "another"')
    assert memory.run("raw")
    assert {(r["model"], r["key"]) for r in memory.server.requests} == {("x", "Bearer dummy-key")}
    assert not any("dummy-key" in path.read_text() for path in memory.inputs.iterdir())


@pytest.mark.parametrize("stop", ["cut", "refused"])
@pytest.mark.parametrize("at", [0, 1])
def test_an_unfinished_answer_or_verdict_is_an_error_that_is_paid_for(memory, stop, at):
    memory.plan(
        provider="anthropic", base_url=memory.server.url, prices={"*": {"input": 1, "output": 1}}
    )
    replies = ["10 kg", json.dumps(CORRECT)]
    replies[at] = [stop, replies[at]]
    with pytest.raises(ModelFailed, match=stop):
        memory.run("raw", *replies)
    assert (len(memory.server.requests), memory.attempt.detail.votes) == (at + 1, [])
    assert memory.attempt.costs == [15e-6] * (at + 1)


def test_each_server_gets_only_the_key_named_for_it(memory, monkeypatch):
    for name in ("OPENAI_API_KEY", "MINE", "THEIRS"):
        monkeypatch.setenv(name, name.lower())
    with MockModel([CORRECT]) as other:
        url = f"{other.url}/v1"
        for named, keys in [
            ([], [None, None]),
            (["MINE"], ["Bearer mine", None]),
            ([f"THEIRS@{url}/"], [None, "Bearer theirs"]),
        ]:
            memory.plan(judges=[f"large@{url}"], key_env=named)
            assert memory.run("raw")
            assert [server.requests[-1]["key"] for server in (memory.server, other)] == keys
        with pytest.raises(BadInput, match="not clear which server"):
            memory.plan(base_url=None, judges=[f"large@{url}"], key_env=["MINE"])


def test_a_config_file_names_no_key(folder):
    with pytest.raises(BadInput, match="key_env is not allowed here"):
        read_config("memory", folder.write("eval.toml", 'key_env = ["OPENAI_API_KEY"]'))


def test_compare_names_a_judge_that_differs_only_by_the_users_config(memory, folder, workspace):
    results = []
    for name, path in (("a", "/v1"), ("b", "/v1"), ("b", "/other/v1")):
        user_config(
            f'[model]\nprovider = "openai"\nname = "{name}"\nbase_url = "{memory.server.url}{path}"'
        )
        memory.plan(provider="anthropic", base_url=memory.server.url, judges=["openai"])
        run, lock = create(workspace(folder), "memory", MemorySuite, memory.settings)
        lock.release()
        results.append(RunResults(run).read())
    assert [compare(*pair).differences for pair in pairwise(results)] == [["judges"]] * 2


def test_a_resume_goes_to_no_other_server(memory, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-key")
    memory.plan(base_url=None)
    monkeypatch.setenv("OPENAI_BASE_URL", memory.server.url)
    with pytest.raises(BadInput, match="now names another server"):
        MemorySuite(memory.settings, memory.inputs)


def test_what_cannot_work_is_refused_before_a_run(memory, folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder.path))
    for settings, cause in [
        ({"base_url": None}, "no model is set up"),
        ({"base_url": memory.server.url.replace("//", "//me:secret@")}, "no password"),
        ({"judges": ["anthropic:large"]}, "ANTHROPIC_API_KEY is not set"),
        ({"judges": ["claude"]}, "not on PATH"),
        ({"judges": ["a", "b", "a"]}, "openai:a is named twice"),
        ({"template": folder.write("a.md", "{question}")}, "has no {memory}"),
        ({"judge_prompt": folder.write("b.md", "{Gold}")}, "{Gold} is not a placeholder"),
        ({"calibration": True, "cells": ["raw"]}, "runs only full-stack"),
    ]:
        with pytest.raises(BadInput, match=cause):
            memory.plan(**settings)
    assert not list(memory.inputs.iterdir())


def test_a_run_through_the_command_counts_failed_judging_as_errors(repo):
    replies = [*["10 kg", CORRECT] * 5, *["1 kg", incorrect("F3")] * 2, "No JSON here."]
    with MockModel(replies) as server:
        told = repo.json(
            *("eval", "memory", str(stand_in.write_zip(repo)), "--calibration"),
            *("--base-url", f"{server.url}/v1", "--model", "small", "--concurrency", "1"),
            code=1,
        )
    assert [told[key] for key in ("total", "passes", "failures", "errors")] == [10, 5, 2, 3]
    last = json.loads(Path(told["folder"], "samples.jsonl").read_text().splitlines()[-1])
    assert last["error"].startswith("JudgeParseError") and last["mode"] == ""
    assert "category 5 (adversarial): 18" in Path(told["folder"], "summary.md").read_text()


def test_a_run_is_forecast_before_any_request_and_a_dry_run_leaves_nothing(repo):
    with MockModel(["10 kg", CORRECT] * 10) as server:
        command = ["eval", "memory", str(stand_in.write_zip(repo)), "--concurrency", "1"]
        command += ["--base-url", f"{server.url}/v1", "--model", "small", "--price", "small=3,15"]
        unpriced = repo.json(*command, "--dry-run", "--judge", "large", "--repeats", "2")
        assert (unpriced["samples"], unpriced["requests"], unpriced["cost"]) == (600, 1200, None)
        assert [(one["model"], bool(one["cost"])) for one in unpriced["models"]] == [
            ("small", True),
            ("large", False),
        ]
        forecast = repo.json(*command, "--calibration", "--dry-run")
        assert (server.requests, repo.json("eval")["runs"]) == ([], [])
        told = repo.ktw(*command, "--calibration").stderr
    assert "small answers: 10 requests" in told and "Rough estimate: $0.0" in told
    assert len(server.requests) == forecast["requests"]
    sent = sum(count_tokens(m["content"]) for one in server.requests for m in one["messages"])
    assert sum(one["input_tokens"] for one in forecast["models"]) == pytest.approx(sent, rel=0.4)


def test_a_headless_model_does_not_outlive_a_runner_that_is_killed(repo):
    lock, runner, scratch = Lock(str(repo / "lock")), repo / "runner", repo / "tmp"
    scratch.mkdir()
    repo.write(
        "bin/claude",
        f"#!{sys.executable} -S\nimport fcntl, os, signal, sys, time\nsys.stdin.read()\n"
        "signal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        f"os.write(os.open('{runner}', os.O_CREAT | os.O_WRONLY), b'%d' % os.getppid())\n"
        f"fcntl.flock(os.open('{repo / 'lock'}', os.O_CREAT), fcntl.LOCK_EX)\ntime.sleep(600)",
    ).chmod(0o755)
    done = repo.ktw(
        *("eval", "memory", str(stand_in.write_zip(repo)), "--cells", "raw", "--detach"),
        *("--provider", "claude", "--concurrency", "1"),
        PATH=f"{repo / 'bin'}:{os.environ['PATH']}",
        TMPDIR=str(scratch),
    )
    assert done.returncode == 0, done.stderr
    wait_until(lambda: lock.is_taken)
    os.kill(int(runner.read_text()), signal.SIGKILL)
    wait_until(lambda: not (lock.is_taken or os.listdir(scratch)))
