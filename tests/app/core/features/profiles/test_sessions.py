"""The stand-in agent on a real tmux server."""

import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from ktw_tui.core.features.profiles import controls, pins
from ktw_tui.core.features.profiles.store.tables import StoreFailed
from ktw_tui.core.system.errors import NeedsConfirmation, Refused
from tests.mock_model import MockModel
from tests.sessions import OPERATOR, eventually
from tests.support import BIN, payload, require

both = pytest.mark.parametrize("framework", ["claude-code", "codex-cli"])


def is_alive(pid):
    require("ps")
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state[:1] not in (b"", b"Z")


@both
def test_an_idle_session_resumes_with_the_new_flags(agents, framework):
    agents.mode("live")
    agents.start(framework=framework)
    agents.say("hello")
    agents.pin(tier="escalated", thinking="high")
    agents.orchestrate()
    old, new = agents.launches
    assert (new["resumed"], new["effort"], new["brief"]) == (old["id"], "high", "")
    assert new["model"] == agents.status().topic.session.target.model != old["model"]
    assert (is_alive(old["pid"]), agents.names) == (False, [agents.topic().session.launch])


def test_the_screen_last_seen_follows_each_survey(agents):
    agents.start()
    host, session = agents.controller.host, agents.topic().session
    agents.say("hello")
    agents.shows("Done: hello")
    agents.controller.overview()
    assert "Done: hello" in host.screen_last_seen(session)
    agents.press("a draft")
    agents.shows("a draft")
    agents.controller.overview()
    assert "a draft" in host.screen_last_seen(session)
    agents.tmux("kill-server")
    assert host.screen(session) == ""
    assert "a draft" in host.screen_last_seen(session)


@both
def test_the_conversation_is_followed_when_the_user_starts_another(agents, framework):
    agents.mode("live")
    agents.start(framework=framework)
    agents.say("hello")
    agents.orchestrate()
    agents.say("clear")
    agents.say("again")
    current = agents.status().seen.report.conversation.id
    agents.pin(thinking="high")
    agents.orchestrate()
    old, new = agents.launches
    assert new["resumed"] == current != old["id"]


@both
def test_only_a_recognised_idle_is_switched(agents, framework):
    agents.mode("live")
    agents.start(framework=framework)
    agents.pin(thinking="high")
    for keys, state, reason in [
        ("hang\r", "busy", "a turn is running"),
        ("ask\r", "busy", "permission"),
        ("half a thou", "busy", "half typed"),
        ("garble\r", "unknown", "attach to see"),
        ("background\r", "busy", "background"),
    ]:
        agents.press("-l", "\x1b" + keys)
        eventually(lambda reason=reason: reason in agents.status().state_detail, agents.screen)
        agents.shows(keys.strip())
        agents.orchestrate()
        assert (agents.status().state, agents.status().step) == (state, "asking")
    assert len(agents.launches) == 1


def test_the_default_mode_shows_what_would_happen_and_stops_nothing(agents):
    agents.start()
    agents.pin(framework="codex")
    agents.orchestrate()
    assert len(agents.launches) == 1
    logged = agents.audit()[-1][1]
    assert logged.startswith("Would switch to Codex, in a new conversation, but the mode is dry")
    assert logged.endswith("; loses older history")


def test_another_framework_gets_the_brief_and_the_recent_turns(agents):
    secret = "sk-ant-api03-" + "aB3" * 20
    agents.project.hand_off(dead_ends=["Polling"])
    agents.mode("live")
    agents.start()
    agents.say(f"the blue queue {secret}")
    agents.pin(framework="codex")
    agents.orchestrate()
    new = agents.launches[-1]
    assert (new["agent"], new["resumed"], secret in new["brief"]) == ("codex", None, False)
    assert "Polling lost orders." in new["brief"]
    assert "Done: the blue queue" in new["brief"]
    assert "not extracted" not in agents.project.ktw("profile", "show", "orders").stdout


@both
def test_a_64_kb_handoff_arrives_byte_for_byte(agents, framework):
    line = 'It\'s "quoted", `$(true)` \\n #{pane_id} é 字;\n'
    state = line * (64 * 1024 // len(line)) + "the end;"
    agents.project.hand_off(current_state=state)
    agents.start(framework=framework)
    brief = agents.launches[0]["brief"]
    assert brief == agents.controller.opening_brief(agents.topic(), str(agents.project.path))[0]
    assert state in brief


@pytest.mark.parametrize(("reply", "is_extracted"), [(payload(goal="Go blue"), True), (400, False)])
def test_a_handoff_is_extracted_before_a_continuation(agents, reply, is_extracted):
    with MockModel([reply]) as model:
        agents.configure(f'[model]\nbase_url = "{model.url}/v1"')
        agents.mode("live")
        agents.start()
        agents.say("the blue queue")
        agents.pin(framework="codex")
        agents.orchestrate()
    assert "the blue queue" in json.dumps(model.requests[0])
    brief = agents.launches[-1]["brief"]
    assert ("Go blue" in brief, "the blue queue" in brief) == (is_extracted, True)
    assert len(agents.project.json("handoff", "list")["handoffs"]) == is_extracted
    shown = agents.project.ktw("profile", "show", "orders").stdout
    assert ("could not be written (openai" in shown) != is_extracted


def test_an_exit_is_extracted_once_even_by_a_model_too_slow_to_wait_for(agents):
    with MockModel([payload()]) as model:
        for prompt, limit in (("first", 90), ("second", 0.2)):
            agents.configure(f'extraction_limit = {limit}\n[model]\nbase_url = "{model.url}/v1"')
            agents.start()
            agents.say(prompt)
            agents.say("exit")
            agents.reaches("exited")
            agents.orchestrate()
            model.may_answer.clear()
        assert agents.status().is_extracting
        model.may_answer.set()
        assert agents.controller.handoffs.wait("orders", 90)
    assert len(agents.project.json("handoff", "list")["handoffs"]) == len(model.requests) == 2


def test_an_agent_that_exits_after_a_second_is_a_failure_with_its_words(agents):
    agents.configure(launch_check=2)
    agents.pin(model="dies-late")
    with pytest.raises(Refused, match="No conversation found"):
        controls.start(agents.controller, OPERATOR, "orders")
    assert (agents.status().state, agents.names) == ("failed", [])
    agents.configure()
    agents.start(model="opus")


@pytest.mark.parametrize("command", ["kill-session", "kill-server"])
def test_a_session_that_vanishes_is_one_event(agents, command):
    agents.start(model="opus")
    agents.tmux(command)
    agents.reaches("exited")
    agents.orchestrate()
    assert [action for action, _ in agents.audit()] == ["bind", "set", "launch", "exit"]
    assert agents.project.json("profile", "clear", "orders", "--yes")["pin"]["model"] is None


def test_a_rejected_flag_parks_the_pin_and_returns_to_what_worked(agents):
    agents.mode("live")
    agents.start(model="opus")
    agents.say("hello")
    agents.pin(model="bad-flag")
    agents.orchestrate(lambda: agents.topic().parked and agents.status().state == "idle")
    assert agents.models == ["opus", *["bad-flag"] * 3, "opus"]
    assert agents.launches[-1]["resumed"] == agents.launches[0]["id"]
    topic = agents.topic()
    assert (topic.pin.model, "unknown option" in topic.parked.reason) == ("opus", True)
    assert "was set aside; back to Claude Code (opus" in topic.notice.text

    for again in (
        lambda: pins.reapply(agents.controller, OPERATOR, "orders"),
        lambda: agents.pin(model="bad-flag"),
    ):
        with pytest.raises(NeedsConfirmation, match="set aside"):
            again()
    pins.reapply(agents.controller, OPERATOR, "orders", confirmed=True)
    assert (agents.topic().pin.model, agents.topic().parked) == ("bad-flag", None)


@both
def test_a_model_rejected_three_times_parks_the_pin(agents, framework):
    agents.mode("live")
    agents.start(framework=framework)
    agents.say("hello")
    agents.pin(model="bogus")
    agents.orchestrate()
    for number in range(3):
        assert agents.topic().parked is None
        agents.say(f"try {number}")
        agents.orchestrate()
    agents.orchestrate(lambda: len(agents.launches) == 3)
    assert (agents.models[2], agents.topic().parked.pin.model) == (agents.models[0], "bogus")
    agents.pin(thinking="max")
    assert agents.topic().parked is None


def test_a_missing_program_parks_the_pin_and_spares_the_session(agents):
    agents.configure(codex=["no-such-codex"])
    agents.mode("live")
    agents.start()
    agents.pin(framework="codex")
    agents.orchestrate(lambda: agents.topic().parked)
    assert "npm install -g @openai/codex" in agents.topic().parked.reason
    assert is_alive(agents.launches[0]["pid"])


def test_a_quota_does_not_count(agents):
    agents.pin(model="no-quota")
    for _ in range(4):
        with pytest.raises(Refused, match="usage limit"):
            controls.start(agents.controller, OPERATOR, "orders")
    assert (agents.topic().failures, agents.topic().parked) == (0, None)


def test_two_processes_at_once_leave_one_session(agents):
    def together(*arguments):
        with ThreadPoolExecutor(2) as pool:
            runs = [pool.submit(agents.project.ktw, "profile", *arguments, "orders") for _ in "ab"]
        return sorted(run.result().returncode for run in runs)

    agents.mode("live")
    agents.pin(model="sonnet")
    assert together("start") == [0, 0]
    assert together("set", "--yes", "--model=opus") == [0, 0]
    assert together("switch-now")[0] == 0
    assert (agents.models, agents.names) == (["sonnet", "opus"], [agents.topic().session.launch])


def test_every_call_names_the_socket_and_spares_other_sessions(agents, tmp_path, monkeypatch):
    shim, log = tmp_path / "bin/tmux", tmp_path / "calls"
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\necho "$*" >> {log}\nexec {shutil.which("tmux")} "$@"\n')
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}:{os.environ['PATH']}")
    agents.mode("live")
    agents.start()
    bystander = agents.topic().session.launch + "-notes"
    agents.tmux("new-session", "-d", "-s", bystander, "cat")
    agents.pin(model="opus")
    agents.orchestrate()
    assert "Stand-in agent on opus" in agents.project.ktw("profile", "screen", "orders").stdout
    assert agents.project.json("profile", "stop", "orders")["state"] == "stopped"
    assert agents.names == [bystander]
    socket = agents.controller.locations.socket(os.getuid())
    calls = log.read_text().splitlines()
    assert [call for call in calls if f"-S {socket} " not in call] == []
    assert any("kill-session" in call for call in calls)


def test_what_is_shown_is_what_was_launched(agents):
    agents.start(thinking="off")
    agents.configure('tiers.claude-code.default = "claude-fable-5"')
    shown, (launch,) = agents.project.json("profile", "show", "orders"), agents.launches
    assert (shown["running"]["model"], shown["running"]["effort"]) == (launch["model"], "low")
    assert (launch["effort"], shown["launch"]["model"]) == ("low", "claude-fable-5")


def test_a_failed_write_after_the_launch_still_reports_one_live_session(agents, monkeypatch):
    writing = agents.controller.store.writing

    def full_disk():
        if agents.launches:
            raise StoreFailed("database or disk is full")
        return writing()

    monkeypatch.setattr(agents.controller.store, "writing", full_disk)
    agents.start()
    shown = agents.project.json("profile", "start", "orders")
    assert (shown["state"], len(agents.launches)) == ("idle", 1)


def test_a_watcher_killed_in_mid_swap_leaves_one_session_after_a_restart(agents):
    command = [BIN / "ktw", "-C", agents.project.path, "profile", "watch"]
    agents.mode("live")
    agents.start()
    agents.say("hello")
    agents.configure(launch_check=20)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as watcher:
        try:
            eventually(lambda: agents.controller.is_orchestrated)
            told = agents.project.ktw("profile", "set", "orders", "--model=opus", "--yes")
            eventually(lambda: len(agents.launches) == 2)
        finally:
            watcher.send_signal(signal.SIGKILL)
    assert (told.stderr, agents.topic().is_owed_session) == ("", True)
    agents.orchestrate()
    assert (len(agents.launches), agents.topic().is_owed_session) == (2, False)
    assert agents.names == [agents.topic().session.launch]


def test_a_managed_agent_can_only_propose(agents):
    agents.start()
    for verb in ("set orders --yes --model=opus", "bind prices", "mode live", "stop orders"):
        agents.say(f"run {BIN}/ktw profile {verb}")
    assert agents.screen().count("may only propose") == 4
    agents.say(f"run {BIN}/ktw profile propose orders use codex here")
    assert (agents.topic().pin.named, agents.topic().proposal.is_from_agent) == ({}, True)
    shown = agents.project.json("profile", "confirm", "orders", "--yes")
    assert shown["pin"]["framework"] == "codex-cli"


def test_a_topics_name_is_only_text(agents):
    name = "-t $(touch x); #{host} [b] 字/ü;"
    agents.start(name)
    assert (agents.status(name).state, len(agents.names)) == ("idle", 1)
    assert [path.name for path in agents.project.path.iterdir()] == [".git"]


def test_a_worktree_shares_the_pin_and_a_switch_stays_in_it(agents, tmp_path):
    agents.project.commit()
    agents.project.git("worktree", "add", "-q", str(tmp_path / "tree"))
    agents.mode("live")
    agents.pin(model="sonnet")
    agents.project.json("profile", "start", "orders", cwd=tmp_path / "tree")
    agents.reaches("idle")
    agents.pin(model="opus")
    agents.orchestrate()
    assert agents.models == ["sonnet", "opus"]
    assert {launch["cwd"] for launch in agents.launches} == {str((tmp_path / "tree").resolve())}


def test_a_session_in_a_worktree_follows_the_config_there(agents, tmp_path):
    agents.project.commit()
    agents.project.git("worktree", "add", "-q", str(tree := tmp_path / "tree"))
    (tree / ".ktw").mkdir()
    (tree / ".ktw/config.toml").write_text('[profiles.default]\nmodel = "opus"\n')
    agents.mode("live")
    agents.project.json("profile", "start", "orders", cwd=tree)
    agents.reaches("idle")
    agents.orchestrate()
    assert (agents.models, agents.status().step) == (["opus"], "none")


def test_parking_across_frameworks_resumes_the_conversation_that_worked(agents):
    agents.mode("live")
    agents.start(model="opus")
    agents.say("hello")
    agents.pin(framework="codex", model="bogus")
    agents.orchestrate()
    for number in range(3):
        agents.reaches("idle")
        agents.say(f"try {number}")
    agents.orchestrate(lambda: len(agents.launches) == 3)
    assert (agents.models[2], agents.launches[2]["resumed"]) == ("opus", agents.launches[0]["id"])
    switches = [detail for action, detail in agents.audit() if action == "switch"]
    assert switches[-1].endswith("in the same conversation")


def test_with_no_completed_turn_parking_returns_to_the_model_before_and_only_once(agents):
    agents.configure(codex=["no-such-codex"])
    for values in ({"framework": "codex"}, {"model": "gpt-5.5"}, {"thinking": "high"}):
        agents.pin(**values)
    for _ in range(6):
        with pytest.raises(Refused) as refusal:
            controls.start(agents.controller, OPERATOR, "orders")
    assert "no other pin to go back to" in str(refusal.value)
    topic = agents.topic()
    assert (topic.pin.named, topic.parked.pin.model) == ({"framework": "codex-cli"}, "gpt-5.5")


def test_a_proposal_to_switch_now_outlasts_a_refused_confirmation(agents):
    agents.start()
    agents.pin(model="opus")
    agents.mode("off")
    agents.project.json("profile", "propose", "orders", "switch now")
    for flags, cause in (([], "needs --yes"), (["--yes"], "the mode is off")):
        assert cause in agents.project.ktw("profile", "confirm", "orders", *flags).stderr
    assert "confirm" not in [action for action, _ in agents.audit()]
    shown = agents.project.json("profile", "confirm", "orders", "--yes", "--go-live")
    assert (shown["running"]["model"], shown["proposal"]) == ("opus", None)
