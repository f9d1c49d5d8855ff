"""What topics have used: costs, totals, and when they are measured."""

import json
from datetime import date
from pathlib import Path

import pytest

from ktw_tui.core.agents.spending import DayAndModel, SessionUsage
from ktw_tui.core.features.profiles import controls
from ktw_tui.core.features.profiles.usage import costs, meter, wording
from ktw_tui.core.features.profiles.worktrees import removal
from ktw_tui.core.llm.calls import log_paths
from ktw_tui.core.model.usage import Usage
from ktw_tui.core.project.prices import Price, price_in, user_prices
from ktw_tui.core.system.clock import now
from ktw_tui.core.system.errors import BadInput
from tests.sessions import OPERATOR, user_config

ONE, TWO = Price(input=1, output=1), Price(input=2, output=2)
TWO_DAYS = {
    DayAndModel(date(2026, 1, 1), "a"): Usage(input=1_000_000),
    DayAndModel(date(2026, 1, 2), "b"): Usage(output=3_000_000),
}


@pytest.mark.parametrize(
    ("prices", "stated", "is_behind", "days", "in_all"),
    [
        ({}, None, False, [None, None], "cost unknown"),
        ({"a": ONE}, None, False, [1, None], "at least $1.00"),
        ({"a": Price(input=0, output=0)}, None, False, [0, None], "cost unknown"),
        ({"*": Price(input=0, output=0)}, None, False, [0, 0], "$0.00"),
        ({"a": TWO, "*": ONE}, None, False, [2, 3], "$5.00"),
        ({}, 8, False, [2, 6], "$8.00"),
        ({"a": TWO, "*": ONE}, 10, False, [4, 6], "$10.00"),
        ({}, 8, True, [2, 6], "at least $8.00"),
        ({"*": ONE}, 2, True, [1, 3], "$4.00"),
        ({"*": ONE}, 8, True, [2, 6], "at least $8.00"),
    ],
)
def test_a_cost_is_the_agents_or_from_prices_or_unknown(prices, stated, is_behind, days, in_all):
    charges = costs.of_conversation("t", SessionUsage(TWO_DAYS, stated, is_behind), prices)
    assert [one.spent.cost for one in charges] == days
    assert wording.cost_text(costs.total(charges)) == in_all


def test_prices_are_read_from_the_users_config():
    assert user_prices() == {}
    user_config('[prices]\n"a*" = { input = 1, output = 1 }\n"ab*" = { input = 2, output = 2 }\n')
    assert [price_in(user_prices(), one) for one in ("ax", "abx", "b")] == [ONE, TWO, None]
    for bad in ("input = -1, output = 1", "input = 1", "input = nan, output = 1"):
        user_config(f"[prices]\nx = {{ {bad} }}\n")
        with pytest.raises(BadInput, match=r"prices\.x"):
            user_prices()


def test_counts_are_short():
    counts = (0, 999, 1_000, 12_345, 999_400, 999_600, 2_500_000_000)
    assert [*map(wording.short_count, counts)] == ["0", "999", "1k", "12.3k", "999k", "1M", "2.5B"]


def log_call(repo, **fields):
    call = {"at": now(), "topic": "Orders", "consent": "command", "vendor": "v", "recipient": "v"}
    call |= {"model": "anthropic:claude-x", "characters": 1, "outcome": "answered"}
    with Path(log_paths(str(repo.path))[0]).open("a") as file:
        file.write("\n" + json.dumps(call | fields))


def test_every_conversation_counts_once_and_outlives_its_transcript_and_topic(agents):
    repo, subject = agents.project, (agents.controller, OPERATOR, "orders")
    agents.start()
    agents.say("hello")
    transcripts = {agents.spend(1_000, at="2026-01-01T12:00:00Z")}
    agents.orchestrate()
    controls.stop(*subject)
    agents.start()
    assert agents.launches[-1]["resumed"]
    transcripts.add(agents.spend(2_000, at="2026-01-03T12:00:00Z"))
    for _ in range(4):
        agents.say("clear")
        agents.say(f"hello {len(transcripts)}")
        transcripts.add(agents.spend(10_000))
        agents.orchestrate()
    assert len(transcripts) == 5
    log_call(repo, id="1", tokens={"input": 400, "output": 100})

    (row,) = repo.json("profile", "list")["topics"]
    assert (sum(row["tokens"].values()), row["cost"]) == (43_500, None)
    assert row["context"] == {"tokens": 9_000, "window": None}
    assert "43.5k tokens · cost unknown · context 9k" in repo.ktw("profile", "list").stdout

    agents.configure('[prices]\n"claude-*" = { input = 1000, output = 1000 }\n')
    agents.mode("live")
    agents.pin(framework="codex")
    agents.orchestrate(until=lambda: agents.launches[-1]["agent"] == "codex")
    controls.stop(*subject, confirmed=True)
    before = repo.json("profile", "usage")
    assert [(one["day"], one["cost"]) for one in before["days"][1:]] == [
        ("2026-01-03", 2),
        ("2026-01-01", 1),
    ]
    assert (before["cost"], before["own_calls"]["cost"], len(before["topics"])) == (43.5, 0.5, 1)

    for path in transcripts:
        path.unlink()
    removal.remove(*subject, confirmed=True)
    assert repo.json("profile", "usage", "orders")["days"] == before["days"]
    log_call(repo, id="2", outcome="unanswered")
    assert "at least $40.50" in repo.ktw("profile", "usage", "--days", "1").stdout


def test_a_topic_is_measured_again_only_after_its_session_did_something(agents, monkeypatch):
    agents.project.write("a.txt", "one\n")
    agents.project.commit()
    agents.start()
    agents.say("hello")
    agents.reaches("idle")
    counts, count = [], meter.lines_changed
    monkeypatch.setattr(meter, "lines_changed", lambda *a: counts.append(a) or count(*a))
    measuring = meter.UsageMeter(agents.controller)

    def figures(again=""):
        return measuring.figures(agents.controller.overview().statuses, again)["orders"]

    assert figures() == ("main", (0, 0), costs.Spent(), None, None)
    agents.project.write("a.txt", "two\nthree\n")
    assert (figures().lines, len(counts)) == ((0, 0), 1)
    agents.spend(100, cost=0.25)
    assert (figures().lines, figures().spent.cost, len(counts)) == ((2, 1), 0.25, 2)
    agents.project.write("a.txt", "one\n")
    assert figures(again="orders").lines == (0, 0)
