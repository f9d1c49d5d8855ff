"""The agent eval, with a script in the agent's place."""

import fcntl
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.evals.agent.prompt import names_in
from ktw_tui.core.features.evals.agent.suite import AgentSettings, AgentSuite
from ktw_tui.core.features.evals.suite import Attempt
from ktw_tui.core.system.cancellation import Cancellation
from ktw_tui.core.system.errors import BadInput, ModelFailed
from ktw_tui.core.system.lock import Lock
from tests.stub_eval import wait_until
from tests.support import BIN, SOURCE_ROOT, Folder, entry, topic, uid

STREAMS = SOURCE_ROOT / "tests/fixtures/streams"
QUEUE, RETRY, POLL = "Use a queue", "Retry twice", "Poll the table"
ONE = {"id": "one", "question": "Why no direct calls?", "expected": [uid(QUEUE)]}
BOTH = {"id": "both", "question": "All?", "expected": [uid(QUEUE), uid(RETRY)], "is_list": True}


class Bench:
    def __init__(self, repo, folder, opened):
        self.repo, self.folder, self._opened = repo, folder, opened

    def script(self, text, name="claude"):
        self.folder.write(f"bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o700)

    def reply(self, text, before=""):
        stream = (STREAMS / "claude-tool-call.jsonl").read_text()
        path = self.folder.write("stream", stream.replace('"Mock reply 22."', json.dumps(text)))
        self.script(f"{before}\ncat {path}")

    def plan(self, questions=(ONE,), **given):
        path = self.repo.write("questions.json", json.dumps(questions))
        self.settings = AgentSettings(questions=path, **given)
        inputs = self.folder / "inputs"
        shutil.rmtree(inputs, ignore_errors=True)
        inputs.mkdir()
        plan = AgentSuite.plan(self.settings, self._opened(self.repo), inputs)
        self.suite = AgentSuite(self.settings, inputs)
        return plan

    def run(self, cell="without-ktw"):
        case = next(one for one in self.suite.cases() if one.cell == cell)
        self.attempt = Attempt(case, self.settings)
        self.suite.prepare(cell)
        return self.suite.run(case, self.attempt)


@pytest.fixture
def bench(repo, tmp_path, monkeypatch, workspace):
    repo.project({"orders": topic("Orders", entry(QUEUE), entry(RETRY), entry(POLL, id=""))})
    folder = Folder(tmp_path / "bench")
    for name in ("bin", "tmp"):
        (folder / name).mkdir()
    # As in ~/.local/bin, `ktw` lies beside what the agent needs.
    for program in (BIN / "ktw", *map(shutil.which, ("git", "cat", "find", "touch"))):
        (folder / "bin" / os.path.basename(program)).symlink_to(program)
    monkeypatch.setenv("PATH", str(folder / "bin"))
    monkeypatch.setenv("HOME", str(folder.path))
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "tmp"))
    made = Bench(repo, folder, workspace)
    made.reply("ANSWER: none")
    return made


def test_with_hooks_every_variant_has_the_code_but_no_settings_or_questions(bench):
    for path in ("src/queue.py", ".claude/settings.json", ".env", "CLAUDE.md"):
        bench.repo.write(path, "{}\n")
    before, plan = bench.plan(), bench.plan(hooks=True)
    assert (before.cells, plan.cases) == (("without-ktw", "with-ktw"), 3)
    assert plan.prompts["with-hooks"] == plan.prompts["with-ktw"] != before.prompts["with-ktw"]
    bench.reply("ANSWER: none", f"find . -type f -not -path './.git/*' > {bench.folder.path}/found")
    bench.run()
    found = set((bench.folder / "found").read_text().split())
    assert {one for one in found if "context" not in one} == {"./.keep-the-why", "./src/queue.py"}


def test_a_sample_records_every_figure(bench):
    bench.reply(f"It is this one.\nANSWER: {uid(QUEUE)[:8]}\nANSWER: nowhere.md:3")
    plan = bench.plan()
    assert (plan.cells, plan.cases, plan.unpriced) == (("without-ktw", "with-ktw"), 2, [])
    assert bench.run()
    attempt = bench.attempt
    assert attempt.amounts.pop("seconds") > 0
    assert attempt.amounts == {
        "context": 2230,
        "tool calls": 1,
        "turns": 2,
        "input tokens": 300,
        "cache read tokens": 3000,
        "cache write tokens": 60,
        "output tokens": 70,
    }
    assert (attempt.rates, attempt.costs) == ({"exact@1": 1}, [0.00175])
    assert attempt.detail.calls == ["echo hello"]
    hits = [(hit.text, hit.is_right) for hit in attempt.detail.hits]
    assert hits == [(QUEUE, True), ("nowhere.md:3 (no such entry)", False)]
    assert attempt.transcript.endswith((bench.folder / "stream").read_text())


@pytest.mark.parametrize(
    ("question", "names", "passed", "rates"),
    [
        (ONE, [uid(RETRY), uid(QUEUE)], False, [0]),
        (ONE, ["none"], False, [0]),
        (ONE | {"expected": ["context/orders.md:22"]}, ["context/orders.md:25"], True, [1]),
        (BOTH, [uid(RETRY), "context/orders.md#retry-twice"], False, [1, 0.5]),
        (BOTH, ["x", uid(RETRY), uid(QUEUE)], True, [0, 1]),
        (BOTH, [*range(9), uid(RETRY), uid(QUEUE)], False, [0, 0.5]),
    ],
)
def test_scoring(bench, question, names, passed, rates):
    bench.reply("".join(f"ANSWER: {name}\n" for name in names))
    bench.plan([question])
    assert (bench.run(), [*bench.attempt.rates.values()]) == (passed, rates)


def test_each_sample_has_a_fresh_copy_and_only_one_cell_has_ktw(bench, private_home):
    seen = bench.folder / "seen"
    look = 'echo "$@" "$PWD" "$OLDPWD"; cat; find ..; ktw find queue; touch left-behind'
    bench.reply("", f"{{ {look}; }} > {seen} 2>&1")
    bench.plan()
    caches = sorted(private_home.rglob("*"))
    for cell in ("without-ktw", "with-ktw"):
        bench.run(cell)
        text = seen.read_text()
        assert (uid(QUEUE)[:8] in text, "ktw find" in text) == (cell == "with-ktw",) * 2
        assert ("not found" in text) == (cell == "without-ktw")
        assert ONE["question"] in text
        assert "context/orders.md" in text
        assert not any(
            one in text for one in ("left-behind", "questions.json", f"{bench.repo.path}")
        )
        assert not list((bench.folder / "tmp").iterdir())
    assert sorted(private_home.rglob("*")) == caches


def test_running_out_of_turns_is_a_failure_that_is_paid_for(bench):
    bench.script(f'case "$*" in *--max-turns=1*) cat {STREAMS}/claude-max-turns.jsonl;; esac')
    bench.plan(max_turns=1)
    assert (bench.run(), bench.attempt.costs) == (False, [0.00175])
    assert "context" not in bench.attempt.amounts


@pytest.mark.parametrize(
    ("before", "stop", "cause"),
    [
        ("", "max_tokens", "its reply was cut off"),
        ("", "refusal", "it refused to answer"),
        ('{"type":"system","fallback_model":"older"}', "end_turn", "older answered in place of"),
    ],
)
def test_only_a_whole_answer_of_the_chosen_model_is_graded(bench, before, stop, cause):
    bench.reply(f"ANSWER: {uid(QUEUE)}", f"echo '{before}'")
    stream = bench.folder / "stream"
    *events, result = stream.read_text().splitlines(True)
    stream.write_text("".join(events) + json.dumps(json.loads(result) | {"stop_reason": stop}))
    bench.plan()
    with pytest.raises(ModelFailed, match=cause):
        bench.run()
    assert (bench.attempt.rates, bench.attempt.costs) == ({"exact@1": 0}, [0.00175])


def test_a_crash_is_an_error_with_no_figure_made_up(bench):
    bench.script("echo out of memory >&2; exit 3")
    bench.plan()
    with pytest.raises(ModelFailed, match="claude failed: exit code 3: out of memory"):
        bench.run()
    assert ([*bench.attempt.amounts], bench.attempt.costs) == (["seconds"], [None])


def test_a_failed_codex_is_priced_from_its_transcript_and_shares_the_login(bench):
    login = bench.folder.write(".codex/auth.json", "old")
    (bench.folder / "bin/mkdir").symlink_to(shutil.which("mkdir", path=os.defpath))
    bench.script(
        f'cd "$CODEX_HOME"; echo renewed > auth.json; mkdir -p sessions/1/2/3\n'
        f"cat {STREAMS}/codex-transcript.jsonl > sessions/1/2/3/rollout-1.jsonl\n"
        f"cat {STREAMS}/codex-bad-model.jsonl",
        "codex",
    )
    plan = bench.plan(model="gpt-5.5", prices={"*": {"input": 1, "output": 10, "cache_read": 0}})
    with pytest.raises(ModelFailed, match="codex failed: model: bogus-1"):
        bench.run()
    assert (plan.unpriced, bench.attempt.costs) == (["gpt-5.5"], [0.001])
    assert (login.read_text(), [*login.parent.iterdir()]) == ("renewed\n", [login])


@pytest.mark.parametrize("ending", ["time-out", "cancel"])
def test_a_command_in_a_session_of_its_own_ends_with_the_agent(bench, ending):
    lock, ready = bench.folder.write("lock", ""), bench.folder / "ready"
    command = bench.folder.write(
        "command.py",
        f"import fcntl, os, time\nos.setsid()\nfcntl.flock(os.open('{lock}', 0), fcntl.LOCK_EX)\n"
        f"open('{ready}', 'w').close()\ntime.sleep(600)",
    )
    start = "".join((STREAMS / "claude-tool-call.jsonl").read_text().splitlines(True)[:3])
    bench.script(f"cat {bench.folder.write('start', start)}; {sys.executable} -S {command}; :")
    bench.plan(timeout=2 if ending == "time-out" else 60)
    leash = Cancellation()
    with ThreadPoolExecutor(1, initializer=leash.attach) as pool:
        running = pool.submit(bench.run)
        while not (ready.exists() or running.done()):
            wait([running], timeout=0.02)
        assert ready.exists()
        if ending == "cancel":
            leash.cancel()
        assert isinstance(running.exception(), ModelFailed)
    with lock.open() as file:
        waiting = threading.Thread(target=fcntl.flock, args=[file, fcntl.LOCK_EX], daemon=True)
        waiting.start()
        waiting.join(30)
        assert not waiting.is_alive()
    assert (bench.attempt.detail.calls, bench.attempt.costs) == (["echo hello"], [None])
    assert not list((bench.folder / "tmp").iterdir())


@pytest.mark.parametrize("start", ["exec {}", "{} setsid; :", "({} setsid &); {} wait"])
def test_an_agent_and_its_copy_do_not_outlive_a_runner_that_is_killed(bench, start):
    lock, runner = Lock(str(bench.folder / "lock")), bench.folder / "runner"
    stubborn = bench.folder.write(
        "stubborn.py",
        "import fcntl, os, signal, sys, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        "'setsid' in sys.argv and os.setsid()\n'wait' in sys.argv and time.sleep(600)\n"
        f"fcntl.flock(os.open('{bench.folder / 'lock'}', os.O_CREAT), fcntl.LOCK_EX)\n"
        "time.sleep(600)",
    )
    bench.script(
        f"echo $PPID > {runner}; " + start.replace("{}", f"{sys.executable} -S {stubborn}")
    )
    bench.repo.write("questions.json", json.dumps([ONE]))
    options = ("--questions", "questions.json", "--concurrency", "1", "--detach")
    bench.repo.ktw("eval", "agent", *options, TMPDIR=str(bench.folder / "tmp"))
    wait_until(lambda: lock.is_taken)
    os.kill(int(runner.read_text()), signal.SIGKILL)
    wait_until(lambda: not (lock.is_taken or os.listdir(bench.folder / "tmp")))


def test_an_agent_that_is_late_is_asked_what_it_spent(bench):
    summary = f"cat {STREAMS}/claude-max-turns.jsonl"
    (bench.folder / "bin/sleep").symlink_to(shutil.which("sleep", path=os.defpath))
    bench.script(f"trap '{summary}; exit' INT; sleep 600")
    bench.plan(timeout=42)
    bench.suite._grace = 20  # It is late after 2 seconds, and a slow machine has time to sum up.
    with pytest.raises(ModelFailed, match="no answer within 42 seconds"):
        bench.run()
    assert bench.attempt.costs == [0.00175]


def test_the_seed_chooses_the_same_questions_for_both_cells(bench):
    questions = [ONE | {"id": f"q{number}"} for number in range(20)]

    def chosen(**given):
        assert bench.plan(questions, limit=3, **given).cases == 6
        return [case.id for case in bench.suite.cases()]

    first = chosen()
    assert first == first[:3] * 2 == chosen() != chosen(seed=1)


def test_another_base_url_is_noted_without_its_key(bench):
    assert "base URL" not in " ".join(bench.plan().notes)
    settings = {"env": {"ANTHROPIC_BASE_URL": "http://me:secret@127.0.0.1:1/?key=secret"}}
    bench.folder.write(".claude/settings.json", "\ufeff" + json.dumps(settings) + "\r\n")
    notes = " ".join(bench.plan().notes)
    assert ("another base URL (127.0.0.1)" in notes, "secret" in notes) == (True, False)


@pytest.mark.parametrize(
    ("config", "settings", "message"),
    [
        (None, {"agent": "codex"}, "codex is not on PATH; install it"),
        (None, {"agent": "claude", "model": "gpt-5.5"}, "claude cannot run gpt-5.5"),
        ("", {"agent": "codex", "max_turns": 3}, "codex has no limit on turns"),
        ("model = ", {"agent": "codex"}, "config.toml cannot be read"),
        ("cli_auth_credentials_store = 'keyring'", {"agent": "codex"}, "set CODEX_API_KEY"),
    ],
)
def test_what_cannot_work_is_refused(bench, config, settings, message):
    if config is not None:
        bench.script("", "codex")
        bench.folder.write(".codex/config.toml", config)
    with pytest.raises(BadInput, match=message):
        bench.plan(**settings)


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("I read 0123abcd, but\n**Answer:** `ABCDEF01` (Use a queue)\r\n", ["abcdef01"]),
        ("1. ANSWER: 0123abcd, 4567abcd\n- ANSWER: 0123abcd.", ["0123abcd", "4567abcd"]),
        ("ANSWER: 0123abcd · decision · Title · a/b.md:3-9", ["0123abcd"]),
        ("ANSWER: docs/My Note.v2.md:L12-20, the second", ["docs/My Note.v2.md:12"]),
        ("ANSWER: 20240101-queue.md#why\nANSWER: `a.md`", ["20240101-queue.md#why", "a.md"]),
        ("ANSWER: None.\nThe answer: 0123abcd", []),
    ],
)
def test_names_are_read_as_models_write_them(reply, names):
    assert names_in(reply) == names


@given(st.lists(st.uuids().map(str), unique=True), st.text(), st.sampled_from(["", "`", "**"]))
def test_ids_survive_any_prose_before_them(ids, prose, mark):
    lines = "".join(f"\nANSWER: {mark}{one}{mark}" for one in ids)
    assert names_in(prose.replace(":", "") + lines) == ids


def test_what_setup_wrote_is_not_in_the_agent_s_copy(bench):
    bench.repo.write("AGENTS.md", "# Guide\n\nBe brief.\n")
    bench.repo.write(".ktw/config.toml", '[index]\nnotes = ["AGENTS.md"]\n')
    bench.repo.json("setup", "--yes", "--agent", "codex")
    assert "ktw" in (bench.repo / "AGENTS.md").read_text()
    bench.plan()
    assert (bench.folder / "inputs/data/AGENTS.md").read_text() == "# Guide\n\nBe brief.\n"
