"""From one framework to another in the middle of a turn, with nothing learnt being lost."""

import json

from tests.mock_model import MockModel
from tests.sessions import eventually
from tests.support import entry, payload, topic


def test_an_operator_switches_a_busy_agent_and_the_next_knows_what_was_ruled_out(
    repo, agents, ktw_tui
):
    repo.project({"orders": topic("Orders", entry("Orders are queued"))}).commit()
    with MockModel([payload(dead_ends=["Polling"])]) as model:
        agents.configure(
            f'[model]\nprovider = "openai"\nname = "mock"\nbase_url = "{model.url}/v1"\n',
            # Only the operator's answer can bring the switch about in the time of a test.
            debounce=3600,
        )
        user = ktw_tui(repo.path, size=(120, 40))
        user.sees("Orders are queued")
        user.press("Enter", "4")
        user.sees("0 agents running")
        user.press("s")
        user.sees("1 agent running", "idle")

        user.press("a")
        user.sees("Stand-in agent on claude", "leaves it running")
        user.press("ask the shop each minute", "Enter")
        user.sees("Done: ask the shop each minute")
        user.press("hang", "Enter")
        user.sees("> hang")
        user.press("C-\\")
        user.sees("1 agent running", "busy")

        user.press("A")
        user.sees("not set")
        user.press("Right", "Right")
        user.sees("in a new conversation", "its running turn")
        user.press("Enter")
        user.sees(but_not="not set")
        user.press("1")
        user.sees("Orders are queued", "Switch orders now?")
        assert (len(agents.launches), agents.status().state, model.requests) == (1, "busy", [])

        user.press("C-g")
        user.sees("Switch now")
        user.press("Down", "Enter")
        user.sees(but_not="Switch orders now?")
        eventually(lambda: agents.launches[1:], user.screen)

        user.press("5")
        user.sees("Deliver each order once", "unreviewed")
        user.press("Enter")
        user.sees("Polling lost orders.")
        user.press("4")
        user.sees("1 agent running", "switching: dry-run", "idle", "Codex", but_not="claude-sonnet")
        user.quit()

    old, new = agents.launches
    assert (old["agent"], new["agent"]) == ("claude", "codex")
    assert "Polling" not in old["brief"]
    assert "Polling — Polling lost orders." in new["brief"].partition("Ruled out")[2]
    (request,) = model.requests
    assert "Done: ask the shop each minute" in json.dumps(request)
    (handoff,) = repo.json("handoff", "list")["handoffs"]
    assert (handoff["session"], handoff["extracted_by"]) == (old["id"], "openai:mock")
    assert (len(agents.names), agents.status().state) == (1, "idle")
