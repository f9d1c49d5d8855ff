"""The real orchestrator, store and locks, over a simulated tmux and clock."""

import contextlib
import os
import shutil
import tempfile
from types import SimpleNamespace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from ktw_tui.core.agents import reports
from ktw_tui.core.agents.reports import AgentReport, Conversation, Observation
from ktw_tui.core.features.profiles import controls, going_live, lifecycle, pins
from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.core.features.profiles.orchestrator import Orchestrator
from ktw_tui.core.system.errors import KtwError, NeedsConfirmation, Refused
from ktw_tui.core.system.tmux import TmuxFailed
from tests.sessions import OPERATOR, FakeHost, pin

TOPICS = ("a", "b", "c", "d")
OPUS, SONNET = {"framework": "claude", "model": "opus"}, {"framework": "claude", "model": "sonnet"}
CODEX = {"framework": "codex", "tier": "default"}
BUSY = (reports.WORKING, reports.ASKING, reports.DRAFTING, reports.IN_BACKGROUND)


class Crash(BaseException):
    pass


class Machine(FakeHost):
    """`before` maps a call to what happens just ahead of the next one."""

    def __init__(self):
        self.agents, self.stopped, self.launched, self.before = {}, [], [], {}

    def _pass(self, point):
        self.before.pop(point, lambda: None)()

    def of(self, topic):
        return [agent for agent in self.agents.values() if agent.topic == topic]

    def launch(self, topic, session, *_):
        self._pass("launch")
        conversation = Conversation(session.target.framework, session.launch, "transcript")
        agent = SimpleNamespace(topic=topic.name, target=session.target, activity=reports.IDLE)
        agent.conversation, agent.is_agreed = session.conversation or conversation, False
        agent.is_asked = False
        self.agents[session.launch] = agent
        self.launched.append(agent)

    def watch_start(self, session, _):
        self._pass("watch_start")
        return self.observe(session)

    def stop(self, session):
        self._pass("stop")
        if agent := self.agents.pop(session.launch, None):
            self.stopped.append(agent)
        self._pass("stopped")

    def alert_others(self, _):
        pass

    def clean_up(self, *_):
        self._pass("clean_up")

    def observe(self, session):
        self._pass("observe")
        return self.observe_all([session])[session.launch]

    def observe_all(self, sessions):
        return {session.launch: self._observation(session.launch) for session in sessions}

    def _observation(self, launch):
        if agent := self.agents.get(launch):
            report = AgentReport(agent.activity, agent.conversation, has_completed=True)
            return Observation(launch, "live", report)
        return Observation(launch, "gone", AgentReport(reports.UNRECOGNISED))


class World:
    def __init__(self, root):
        self.controller, self.machine, self.now, self.jobs = (
            ProfileController(str(root)),
            Machine(),
            1e9,
            [],
        )
        self.controller.host, self.controller.clock = self.machine, lambda: self.now
        self.controller.handoffs.brief = lambda *_, **__: ("a brief", "")
        self.lock = self.controller.locations.orchestrator_lock()
        self.restart()
        controls.set_mode(self.controller, OPERATOR, "live")

    def restart(self):
        self.jobs.clear()
        self.lock.release()
        self.orchestrator = Orchestrator(self.controller, self.lock, self.jobs.append)

    def start(self, *topics):
        for topic in topics:
            pin(self.controller, topic, **SONNET)
            controls.start(self.controller, OPERATOR, topic, where="here")

    def run(self, seconds=0):
        self.orchestrator.tick()
        self.now += seconds
        for _ in range(2):
            assert self.orchestrator.tick().faults == []
            while self.jobs:
                self.jobs.pop(0)()

    def agent(self, topic="a"):
        (agent,) = self.machine.of(topic)
        return agent

    def step(self, topic="a"):
        return self.controller.status(topic).step


def crash():
    raise Crash


class Operators(RuleBasedStateMachine):
    topics = st.sampled_from(TOPICS)
    activities = st.sampled_from([reports.IDLE, reports.UNRECOGNISED, reports.IDLE, *BUSY])

    @initialize(activities=st.tuples(*[activities] * len(TOPICS)), protected=topics)
    def begin_with_a_switch_due_on_every_topic(self, activities, protected):
        self.root = tempfile.mkdtemp(dir=os.environ["KTW_RUNTIME_DIR"])
        self.world = World(self.root)
        self.controller, self.machine = self.world.controller, self.world.machine
        self.world.start(*TOPICS)
        self.protected, self.exited, self.mode = set(), set(), "live"
        for name, activity in zip(TOPICS, activities, strict=True):
            self.work(name, activity)
        self.protect(protected, is_protected=True)
        self.write_pins(TOPICS, OPUS)

    @rule(names=st.sets(topics, min_size=1), values=st.sampled_from([OPUS, SONNET, CODEX]))
    def write_pins(self, names, values):
        for name in sorted(names):
            revision = self.controller.store.topic(name).revision
            pin(self.controller, name, **values)
            for agent in self.machine.of(name):
                agent.is_agreed &= self.controller.store.topic(name).revision == revision
        self.tick(0)

    @rule(name=topics, activity=activities)
    def work(self, name, activity):
        for agent in self.machine.of(name):
            agent.activity = activity

    @rule(name=topics, is_protected=st.booleans())
    def protect(self, name, is_protected):
        controls.protect(self.controller, OPERATOR, name, is_protected=is_protected)
        (self.protected.add if is_protected else self.protected.discard)(name)

    @rule(mode=st.sampled_from(["dry-run", "live", "off"]))
    def set_mode(self, mode):
        controls.set_mode(self.controller, OPERATOR, mode)
        self.mode = mode

    @rule(name=topics, reply=st.sampled_from(["now", "wait", "cancel"]))
    def answer(self, name, reply):
        with contextlib.suppress(KtwError):
            if reply == "cancel":
                controls.cancel(self.controller, OPERATOR, name)
            else:
                controls.answer(self.controller, OPERATOR, name, reply)
            agent = self.world.agent(name)
            agent.is_asked = reply == "now"
            agent.is_agreed = reply == "now" and agent.activity != reports.IDLE

    @rule(name=topics)
    def start_again(self, name):
        controls.start(self.controller, OPERATOR, name, where="here")
        self.exited.discard(name)

    @rule(name=topics)
    def exit(self, name):
        self.machine.agents = {n: a for n, a in self.machine.agents.items() if a.topic != name}
        self.exited.add(name)

    @rule(seconds=st.sampled_from([1, 50, 400]))
    def tick(self, seconds):
        self.world.now += seconds
        assert self.world.orchestrator.tick().faults == []

    @rule(point=st.sampled_from(["", "stop", "stopped", "clean_up", "launch", "watch_start"]))
    def do_the_jobs_or_crash_in_one(self, point):
        self.tick(0 if self.world.jobs else 50)
        self.machine.before = {point: crash}
        try:
            while self.world.jobs:
                self.world.jobs.pop(0)()
        except Crash:
            self.world.restart()
        self.machine.before = {}

    @invariant()
    def only_what_may_be_stopped_was(self):
        while self.machine.stopped:
            agent = self.machine.stopped.pop()
            assert agent.topic not in self.protected
            assert agent.activity == reports.IDLE or agent.is_agreed
            assert self.mode == "live" or (self.mode == "dry-run" and agent.is_asked)

    @invariant()
    def the_cap_holds(self):
        assert len(self.world.orchestrator._switching) <= 2

    @invariant()
    def a_topic_has_one_session_and_it_is_on_record(self):
        for launch, agent in self.machine.agents.items():
            assert self.controller.store.topic(agent.topic).session.launch == launch

    def teardown(self):
        try:
            self._everything_converges()
        finally:
            self.world.lock.release()
            shutil.rmtree(self.root)

    def _everything_converges(self):
        self.set_mode("live")
        for name in TOPICS:
            self.protect(name, is_protected=False)
            self.work(name, reports.IDLE)
        for _ in range(3):
            self.tick(400)
            self.the_cap_holds()
            self.world.run(400)
        for name in set(TOPICS) - self.exited:
            assert self.world.agent(name).target == self.controller.status(name).resolved.target


Operators.TestCase.settings = settings(max_examples=25, stateful_step_count=25)
TestOperators = Operators.TestCase


@pytest.fixture
def world(repo):
    world = World(repo.path)
    world.start("a")
    yield world
    world.lock.release()


@pytest.mark.parametrize(("values", "seconds"), [(OPUS, 7), (CODEX, 45)])
def test_a_switch_waits_for_the_debounce(world, values, seconds):
    pin(world.controller, "a", **values)
    world.run(seconds - 0.5)
    assert (world.step(), world.machine.stopped) == ("debounce", [])
    world.run(0.5)
    assert (world.step(), len(world.machine.launched)) == ("none", 2)


def test_a_pending_switch_says_what_will_happen_and_when(world):
    pin(world.controller, "a", **CODEX)
    world.run(10)
    told = world.controller.status("a").step_text
    assert told == "Switches to Codex in 35 s, in a new conversation"


def test_there_and_back_restarts_nothing(world):
    pin(world.controller, "a", **OPUS)
    world.run(5)
    pin(world.controller, "a", **SONNET)
    world.run(500)
    assert len(world.machine.launched) == 1


def test_two_switch_at_once_and_the_first_to_ask_go_first(world):
    world.start("b", "c", "d")
    for name in "dbca":
        world.now += 0.1
        pin(world.controller, name, **OPUS)
    for _ in range(3):
        world.orchestrator.tick()
        world.now += 10
    assert len(world.jobs) == 2
    world.run()
    assert [agent.topic for agent in world.machine.stopped] == list("dbca")


@pytest.mark.parametrize("activity", [*BUSY, reports.UNRECOGNISED])
def test_an_unanswered_prompt_means_wait_for_idle(world, activity):
    world.agent().activity = activity
    pin(world.controller, "a", **OPUS)
    world.run(299)
    assert world.step() == "asking"
    world.run(1)
    assert (world.step(), world.machine.stopped) == ("waiting", [])
    world.agent().activity = reports.IDLE
    world.run()
    assert world.agent().target.model == "opus"


def test_waiting_promises_no_switch_in_dry_run(world):
    world.agent().activity = reports.WORKING
    pin(world.controller, "a", **OPUS)
    world.run(300)
    promise = "Switches to opus when the agent is idle, in the same conversation"
    assert world.controller.status("a").step_text == promise
    controls.set_mode(world.controller, OPERATOR, "dry-run")
    assert world.step() == "waiting"
    assert world.controller.status("a").step_text.endswith("but the mode is dry-run")


def test_idle_is_read_again_just_before_the_stop(world):
    pin(world.controller, "a", **OPUS)
    world.run(6)

    def begin_typing_after_this_look():
        world.machine.before["observe"] = lambda: setattr(world.agent(), "activity", BUSY[2])

    world.machine.before["observe"] = begin_typing_after_this_look
    world.run(1)
    assert (world.step(), world.machine.stopped) == ("asking", [])


def test_a_new_pin_voids_the_prompt_and_its_answer(world):
    world.agent().activity = reports.WORKING
    pin(world.controller, "a", **OPUS)
    shown = controls.answer(world.controller, OPERATOR, "a", "now")
    pin(world.controller, "a", **CODEX)
    world.run(100)
    assert (world.step(), world.machine.stopped) == ("asking", [])
    with pytest.raises(Refused, match="out of date"):
        controls.answer(world.controller, OPERATOR, "a", "now", shown=shown)


def test_cancel_returns_to_the_pin_that_runs(world):
    world.agent().activity = reports.WORKING
    pin(world.controller, "a", **OPUS)
    pin(world.controller, "a", **CODEX)
    controls.cancel(world.controller, OPERATOR, "a")
    assert (world.controller.store.topic("a").pin.model, world.step()) == ("sonnet", "none")


def test_protection_beats_switch_now_and_stop(world):
    pin(world.controller, "a", **OPUS)
    controls.answer(world.controller, OPERATOR, "a", "now")
    controls.protect(world.controller, OPERATOR, "a", is_protected=True)
    world.run(100)
    with pytest.raises(Refused, match="protected"):
        controls.answer(world.controller, OPERATOR, "a", "now")
    with pytest.raises(Refused, match="protected"):
        controls.stop(world.controller, OPERATOR, "a", confirmed=True)
    assert world.machine.stopped == []


def test_protection_that_cannot_be_read_protects(world):
    world.start("b")
    for name in "ab":
        pin(world.controller, name, **OPUS)
        controls.answer(world.controller, OPERATOR, name, "now")
    with world.controller.store.writing() as stored:
        damage = "json_set(record, '$.is_protected', 'perhaps')"
        stored._db.execute(f"UPDATE topics SET record = {damage} WHERE key = 'a'")
    (fault,) = world.orchestrator.tick().faults
    world.jobs.pop()()
    assert "counts as protected" in fault
    assert ([agent.topic for agent in world.machine.stopped], world.jobs) == (["b"], [])


@pytest.mark.parametrize("mode", ["off", "dry-run"])
def test_the_mode_is_read_again_for_a_switch_that_is_under_way(world, mode):
    pin(world.controller, "a", **OPUS)
    controls.answer(world.controller, OPERATOR, "a", "now")
    world.orchestrator.tick()
    controls.set_mode(world.controller, OPERATOR, mode)
    world.run(100)
    assert (world.step(), world.machine.stopped) == (mode, [])


def test_switch_now_in_dry_run_switches_that_session_alone_and_changes_no_mode(world):
    controls.set_mode(world.controller, OPERATOR, "dry-run")
    world.start("b")
    for name in "ab":
        pin(world.controller, name, **CODEX)
    controls.answer(world.controller, OPERATOR, "a", "now")
    world.run(1)
    world.run(400)
    assert [agent.topic for agent in world.machine.stopped] == ["a"]
    assert (world.step("a"), world.step("b")) == ("none", "dry-run")
    controls.set_mode(world.controller, OPERATOR, "off")
    with pytest.raises(Refused, match="the mode is off"):
        controls.answer(world.controller, OPERATOR, "b", "now")


def test_going_live_restarts_only_what_was_listed(world):
    controls.set_mode(world.controller, OPERATOR, "dry-run")
    world.start("b", "c", "d")
    for name in "ab":
        pin(world.controller, name, **CODEX)
    controls.protect(world.controller, OPERATOR, "b", is_protected=True)
    shown = going_live.restarted(world.controller.overview())
    assert [status.topic.name for status in shown] == ["a"]
    pin(world.controller, "c", **OPUS)
    with pytest.raises(Refused, match="the pin of c has just changed"):
        going_live.go_live(world.controller, OPERATOR, shown)
    pin(world.controller, "c", **SONNET)
    going_live.go_live(world.controller, OPERATOR, shown)
    world.run(400)
    assert [agent.topic for agent in world.machine.stopped] == ["a"]


def test_stopping_a_busy_session_asks_first(world):
    world.agent().activity = reports.DRAFTING
    with pytest.raises(NeedsConfirmation, match="loses its draft"):
        controls.stop(world.controller, OPERATOR, "a")
    controls.stop(world.controller, OPERATOR, "a", confirmed=True)
    world.run(100)
    assert world.machine.agents == {}


@pytest.mark.parametrize("point", ["stop", "stopped", "clean_up", "launch", "watch_start"])
def test_a_crash_in_mid_swap_converges_on_one_session(world, point):
    conversation = world.agent().conversation
    pin(world.controller, "a", **OPUS)
    world.machine.before[point] = crash
    with pytest.raises(Crash):
        world.run(7)
    world.restart()
    world.run(1)
    world.run(1)
    assert (world.agent().target.model, world.agent().conversation) == ("opus", conversation)
    assert len(world.machine.launched) == 2


def test_a_late_report_of_the_old_conversation_is_ignored(world):
    late = world.controller.status("a").seen
    pin(world.controller, "a", **CODEX)
    world.run(45)
    topic = world.controller.store.topic("a")
    assert topic.session.conversation.framework == "codex-cli"
    assert lifecycle.with_report(topic, late, world.controller.settings(topic), world.now) == topic


def test_outside_failures_are_tried_again_and_park_nothing(world):
    def fail():
        raise TmuxFailed("tmux failed: no space left")

    pin(world.controller, "a", **OPUS)
    for _ in range(4):
        world.machine.before["launch"] = fail
        world.run(400)
        topic = world.controller.store.topic("a")
        assert (topic.failures, topic.parked, "no space" in topic.notice.text) == (0, None, True)
    world.run(400)
    assert world.agent().target.model == "opus"


def test_only_one_orchestrator_acts(world):
    world.run()
    jobs = []
    second = Orchestrator(
        world.controller, world.controller.locations.orchestrator_lock(), jobs.append
    )
    pin(world.controller, "a", **OPUS)
    controls.answer(world.controller, OPERATOR, "a", "now")
    second.tick()
    assert (second.is_acting, jobs) == (False, [])
    world.lock.release()
    second.tick()
    jobs.pop()()
    second.close()
    assert world.agent().target.model == "opus"


def test_undo_walks_back_through_every_pin(world):
    pin(world.controller, "a", **OPUS)
    pin(world.controller, "a", thinking="max")
    found = []
    for _ in range(3):
        pins.undo(world.controller, OPERATOR, "a")
        found.append(world.controller.store.topic("a").pin.model)
    assert found == ["opus", "sonnet", None]


def test_agreeing_to_switch_an_idle_session_does_not_agree_to_interrupt_it(world):
    pin(world.controller, "a", **OPUS)
    shown = controls.answer(world.controller, OPERATOR, "a", "now")
    world.agent().activity = reports.WORKING
    world.run(100)
    assert (world.step(), world.machine.stopped) == ("asking", [])
    with pytest.raises(Refused, match="losing its running turn; answer again"):
        controls.answer(world.controller, OPERATOR, "a", "now", shown=shown)


@pytest.mark.parametrize(
    "overtake",
    [
        lambda world: pin(world.controller, "a", **CODEX),
        lambda world: controls.answer(world.controller, OPERATOR, "a", "wait"),
        lambda world: world.run(7),
    ],
)
def test_a_proposal_to_switch_now_is_for_that_switch_alone(world, overtake):
    pin(world.controller, "a", **OPUS)
    pins.propose(world.controller, OPERATOR, "a", None)
    overtake(world)
    assert world.controller.store.topic("a").proposal is None


def fail_every_launch(world):
    def fail(*_):
        raise TmuxFailed("tmux failed: no space left")

    world.machine.launch = fail


def test_launches_that_keep_failing_are_explained_and_end_with_the_mode_off(world):
    fail_every_launch(world)
    pin(world.controller, "a", **OPUS)
    world.run(7)
    assert "start 1 of 6 failed, and ktw will try" in world.controller.status("a").state_detail
    with pytest.raises(KtwError, match="`stop` ends the attempts"):
        controls.cancel(world.controller, OPERATOR, "a")
    controls.set_mode(world.controller, OPERATOR, "off")
    world.run(400)
    assert (world.controller.status("a").state, world.controller.store.topic("a").attempts) == (
        "failed",
        1,
    )


def test_a_fresh_start_that_fails_keeps_the_conversation(world):
    conversation = world.agent().conversation
    controls.stop(world.controller, OPERATOR, "a")
    fail_every_launch(world)
    with pytest.raises(controls.LaunchFailed):
        controls.start(world.controller, OPERATOR, "a", fresh=True)
    del world.machine.launch
    controls.start(world.controller, OPERATOR, "a")
    assert world.agent().conversation == conversation


def test_a_broken_config_switches_nothing_and_still_lets_a_session_be_stopped(world, repo):
    repo.write(".ktw/config.toml", '[profiles.default]\nthinkng = "high"\n')
    world.now += 400
    (fault,) = world.orchestrator.tick().faults
    assert ("thinkng" in fault, world.jobs, world.step()) == (True, [], "none")
    controls.stop(world.controller, OPERATOR, "a")
    for act in (lambda: pin(world.controller, "a", **OPUS), lambda: world.start("a")):
        with pytest.raises(KtwError, match="thinkng"):
            act()
    assert world.machine.agents == {}
