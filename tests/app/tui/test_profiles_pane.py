"""The Profiles pane and the switch-now prompt, with the stand-in agent on a real tmux server."""

import shutil

import pytest

from ktw_tui.core.features.profiles import pins
from ktw_tui.core.features.profiles.profile import PinChange, Profile
from ktw_tui.core.system.text import counted
from ktw_tui.tui.monitors import profiles
from tests.driver import workbench
from tests.mock_model import MockModel
from tests.sessions import OPERATOR, user_config
from tests.support import payload

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(profiles, "_TICK_SECONDS", 0.1)


@pytest.fixture
def busy(shop, agents):
    agents.start(model="sonnet")
    agents.say("hello")
    agents.say("hang")
    return agents


async def open_pane(ui):
    await ui.press("escape", "4")
    await ui.sees("switching: ", "thinking ")


async def test_pin_start_watch_switch_and_stop(shop, agents):
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.press("m", "down", "down", "enter")
        await ui.sees("switching: live")
        await ui.press("s")
        await ui.sees("▷ orders", "Stand-in agent on claude-sonnet-5-6")
        agents.say("hello")
        await ui.sees("Done: hello")

        await ui.press("A", "down", "right", "right")
        await ui.sees("Claude Code (claude-opus-5-6", "to claude-opus-5-6 now, in the same")
        await ui.press("up", "left", "left")
        await ui.sees("Switches to Codex now, in a new conversation", "older history")
        assert agents.topic().pin.named == {}
        await ui.press("enter")
        await ui.sees(
            "runs gpt-6.3-astra, thinking medium", "Stand-in agent on gpt-6.3-astra", "idle"
        )
        assert shop.json("profile", "show", "orders")["state"] == ui.app.pane.status.state

        await ui.run("protect")
        await ui.sees("protected · idle")
        await ui.press("x")
        await ui.is_told("unprotect it first")
        await ui.run("protect")
        await ui.sees("idle", but_not="protected · ")
        await ui.press("x")
        await ui.sees("0 agents running")
        await ui.press("u")
        await ui.sees("orders", but_not="pinned")
        await ui.press("H")
        await ui.sees("History of orders", "stop refused", "undo")


async def test_the_editor_saves_nothing_that_is_refused(shop, agents):
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.press("A", "down", "right", "down", *"gpt-5.5", "enter")
        await ui.sees("claude-code cannot run gpt-5.5")
        assert agents.topic().pin.named == {}
        await ui.press("up", "up", "left", "left", "enter")
        await ui.sees("pinned Codex, gpt-5.5")


async def test_the_prompt_shows_in_any_pane_and_takes_no_key(shop, busy):
    async with workbench(shop) as ui:
        await ui.press(*"eve")
        busy.pin(model="opus")
        await ui.sees("Switch orders now?", "Would switch to opus, in the same conversation")
        await ui.sees("Switching now loses its running turn", "4 Profiles ▲")
        await ui.press(*"nt y", "enter")
        assert (ui.app.pane.box.value, busy.topic().request.answer) == ("event y", None)
        await ui.press("ctrl+g")
        await ui.sees("Not now; keep the new pin", "Switch now", "go back to the old pin")
        await ui.press("down", "enter")
        await ui.until(lambda: busy.models == ["sonnet", "opus"])
        await ui.sees("1 Search", but_not="Switch orders now?")


async def test_wait_for_idle_and_cancel(shop, busy):
    busy.mode("live")
    busy.pin(model="opus")
    async with workbench(shop) as ui:
        await ui.sees("Switch orders now?")
        await ui.press("ctrl+g", "down", "down", "enter")
        await ui.sees("1 Search", but_not="Switch orders now?")
        assert busy.topic().pin.model == "sonnet"
        busy.pin(model="haiku")
        await ui.sees("Switch orders now?")
        await ui.press("ctrl+g", "enter")
        await ui.sees("will switch when idle: orders", but_not="Switch orders now?")
        assert busy.models == ["sonnet"]
        busy.press("Escape")
        await ui.until(lambda: busy.models == ["sonnet", "haiku"])


async def test_an_open_prompt_is_void_once_the_pin_changes(shop, busy):
    busy.mode("live")
    busy.pin(model="opus")
    async with workbench(shop) as ui:
        await ui.sees("Switch orders now?")
        await ui.press("ctrl+g", "down")
        busy.pin(framework="codex")
        await ui.sees("This question is out of date")
        await ui.press("enter")
        await ui.sees("loses older history and its running turn", but_not="out of date")
        assert (busy.topic().request.answer, busy.models) == (None, ["sonnet"])


async def test_an_open_prompt_follows_the_loss_and_its_cursor_goes_back(shop, agents):
    agents.start(model="sonnet")
    agents.say("hello")
    agents.pin(model="opus")
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.press("ctrl+g", "down")
        await ui.sees("Switch orders now?", "in the same conversation", but_not="loses")
        question = ui.app.screen
        assert question.body.key == "now"
        agents.say("hang")
        # The pane behind the prompt shows the new loss a moment earlier.
        await ui.until(lambda: question.body.key == "wait")
        await ui.sees("loses      its running turn")
        await ui.press("enter")
        await ui.until(lambda: agents.topic().request.answer == "wait")


async def test_phrases_and_proposals_wait_for_a_confirmation(shop, agents):
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.press("slash", *"[b]is codex good?", "enter")
        await ui.is_told("That was not understood")
        await ui.press("ctrl+u", *"use codex here", "enter")
        await ui.sees("proposed   Codex")
        assert agents.audit() == []
        await ui.press("enter")
        await ui.sees("pinned Codex")

        agent = OPERATOR._replace(is_managed=True)
        pins.propose(agents.controller, agent, "orders", PinChange(values=Profile(thinking="max")))
        await ui.is_told("An agent proposes for orders: thinking max")
        await ui.press("Y", "enter")
        await ui.sees("pinned Codex, thinking max", but_not="proposal: orders")


async def test_stopping_a_busy_session_asks_first(shop, busy):
    async with workbench(shop) as ui:
        await open_pane(ui)
        for keys, sessions in ((["enter"], 1), (["down", "enter"], 0)):
            await ui.press("x")
            await ui.sees("loses its running turn")
            await ui.press(*keys)
            await ui.sees(f"{counted(sessions, 'agent')} running", but_not="Are you sure?")
            assert len(busy.names) == sessions


async def test_a_lost_server_is_one_state_and_the_pin_can_be_removed(shop, busy):
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.sees("Done: hello")
        busy.tmux("kill-server")
        await ui.sees("exited (its tmux session is gone", but_not="The agent's screen")
        await ui.press("delete", "enter")
        await ui.sees("orders", but_not="pinned")
        assert (ui.toasts, [action for action, _ in busy.audit()].count("exit")) == ("", 1)


async def test_a_parked_pin_is_told_and_asks_before_it_is_applied_again(shop, agents):
    name = "[b]x[/] :key:"
    agents.pin(name, model="bad-flag")
    async with workbench(shop) as ui:
        await open_pane(ui)
        for told in ("(1 of 3)", "(2 of 3)", "was set aside"):
            await ui.press("s")
            await ui.is_told(told)
            await ui.until(lambda: not agents.controller.locations.lock(name).is_taken)
        assert ui.toasts.count("failed") == 3 and "now runs" not in ui.toasts
        ui.app.clear_notifications()
        await ui.sees(f"pin set aside: {name}")
        await ui.press("ctrl+r")
        await ui.sees("just set aside")
        await ui.press("down", "enter")
        await ui.sees("pinned bad-flag", but_not="set aside")


async def test_without_tmux_or_an_agent_it_says_what_to_install(shop, tmp_path, monkeypatch):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.press("plus", *"hub/auth", "enter")
        await ui.sees("─ hub/auth ─")
        await ui.press("A", "left", "left", "enter")
        await ui.sees("pinned Codex")
        await ui.reads("apt install tmux")
        await ui.reads("npm install -g @openai/codex")


async def test_a_broken_config_is_named_until_it_is_fixed(shop, agents):
    user_config("[profiles]\ndebounce = 'soon'\n")
    async with workbench(shop) as ui:
        await ui.press("escape", "4")
        await ui.reads("profiles.debounce")
        agents.configure()
        await ui.sees("0 agents running", but_not="problem in Profiles")


async def test_it_asks_before_a_conversation_is_sent_and_can_forget_the_answer(
    shop, agents, monkeypatch
):
    with MockModel([payload()]) as model:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        agents.start()
        agents.say("hello")
        async with workbench(shop) as ui:
            await open_pane(ui)
            agents.say("exit")
            await ui.sees("Write a handoff for orders?", "characters) to Anthropic")
            await ui.press("ctrl+g")
            await ui.sees("Send it to Anthropic, with your claude login", "Never send")
            assert model.requests == []
            await ui.press("down", "down", "down", "enter")
            await ui.is_told("extracted by anthropic")
            await ui.sees("claude-code conversations are sent", but_not="Write a handoff")
            # The notice may come before the pane has seen that the conversation is gone.
            await ui.until(
                lambda: not any(s.topic.unsent for s in ui.app.profiles.snapshot.statuses)
            )
            await ui.press("W")
            await ui.sees("When a session ends", "Forget that")
            await ui.press("enter")
            await ui.sees(but_not="claude-code conversations are sent")
    assert [call["consent"] for call in shop.json("handoff", "calls")["calls"]] == ["answer"]


async def test_a_conversation_that_was_declined_can_still_be_sent(shop, agents):
    agents.start()
    agents.say("hello")
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.sees("idle")
        await ui.press("x")
        await ui.sees("Write a handoff for orders?")
        await ui.press("W")
        await ui.sees("Do not send it")
        await ui.press("down", "down", "enter")
        await ui.sees("Have a model write a handoff", but_not="Write a handoff for orders?")
    assert shop.json("handoff", "calls")["total"] == 0


async def test_an_agent_that_needs_you_is_announced_and_one_key_away(shop, agents, monkeypatch):
    agents.start("billing")
    agents.start()
    async with workbench(shop) as ui:
        written, attached = [], []
        monkeypatch.setattr(ui.app._driver, "write", written.append)
        monkeypatch.setattr(ui.app.desktop, "hand_over", lambda command: attached.append(command()))
        agents.say("hello", "billing")
        await ui.sees("4 Profiles ✦", "1 done")
        agents.say("ask")
        await ui.sees("4 Profiles ⚑", "1 agent needs you", "1 done")
        await ui.press("ctrl+n")
        await ui.sees("⚑ orders", "✦ billing", "1 needs you")
        assert attached[0][-1] == f"={agents.topic().session.launch}"
        assert [one for one in written if "\a" in one] == ["\x1b]9;ktw: orders needs you\x1b\\\a"]

        await ui.press("colon", *"[b]go", "enter")
        await ui.sees("nothing was sent to orders")
        agents.press("Escape")
        agents.reaches("idle")
        await ui.press("enter")
        await ui.sees("Done: [b]go", but_not="needs you")
        await ui.press("ctrl+n")
        await ui.sees("Done: hello", "▷ billing")


async def test_going_live_first_lists_the_restarts_and_the_new_agents_notes_show(shop, agents):
    agents.start()
    agents.say("the [b]lue queue")
    agents.pin(framework="codex")
    async with workbench(shop) as ui:
        await open_pane(ui)
        await ui.press("m", "down", "down", "enter")
        await ui.sees("Going live restarts 1 session", "orders: Claude Code")
        assert agents.status().mode == "dry-run"
        await ui.press("down", "enter")
        await ui.is_told("shows what it was told")
        await ui.press("ctrl+t")
        await ui.reads("Done: the [b]lue queue")
