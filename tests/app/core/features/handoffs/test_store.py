import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.handoffs.brief import make_brief
from ktw_tui.core.features.handoffs.chains import HandoffFilter
from ktw_tui.core.features.handoffs.changes import changed_fields, commits_between
from ktw_tui.core.features.handoffs.writing import write_review
from ktw_tui.core.system.token_count import count_tokens
from tests.support import entry, titles, topic


def test_a_handoff_that_was_edited_is_served_and_named(repo, store, add):
    path = repo / store.named(add(dead_ends=["Polling"])).path
    path.write_text(path.read_text().replace("Polling", "Other"))
    assert [problem.message[:11] for problem in store.problems] == ["was edited "]
    assert len(store.chains.handoffs) == 1


def test_forward_visits_every_fork_and_back_is_the_predecessor(store, add):
    root = add()
    left, left_end = add(), add()
    right = add(after=root)
    chains = store.chains
    assert [chains.step(one, 1) for one in (root, left, left_end, right)] == [
        left,
        left_end,
        right,
        "",
    ]
    assert [chains.step(one, -1) for one in (right, left_end, root)] == [root, left, ""]
    assert [one.id for one in chains.open_ends("orders")] == [right, left_end]


def put(repo, number, **fields):
    stored = {"id": f"{number:08}", "topic": "t", "payload": {}, **fields}
    return repo.write(f".ktw/handoffs/{number}.json", json.dumps(stored))


def test_the_chain_outranks_a_wrong_clock(repo, store):
    put(repo, 1, created_at="2030")
    put(repo, 2, created_at="2020", predecessor="00000001")
    assert [one.id for one in store.chains.open_ends("t")] == ["00000002"]


@given(st.lists(st.integers(0, 6), min_size=1, max_size=6))
def test_whatever_the_predecessors_stepping_forward_ends_and_misses_nothing(repo, store, before):
    for path in repo.path.glob(".ktw/handoffs/*"):
        path.unlink()
    for number, earlier in enumerate(before):
        put(repo, number, predecessor=f"{earlier:08}")
    chains = store.chains
    chain = chains.chain("00000000")
    assert [chains.step(one, 1) for one in chain] == [*chain[1:], ""]
    assert {later for one in chain for later in chains.later.get(one, ())} <= set(chain)
    assert chains.open_ends("t")


def test_changes_and_commits_since_the_previous_handoff(repo, store, add):
    repo.commit("Before")
    first = add(dead_ends=["Polling"], risk="low")
    repo.commit("Add the queue")
    repo.commit("Add retries")
    second = add(dead_ends=["Mail"], status="done")
    before, after = (store.load(store.named(one)) for one in (first, second))
    assert changed_fields(before, after) == [
        ("status", ["partial"], ["done"]),
        ("ruled_out", [], ["Mail — Mail lost orders."]),
        ("risk", ["low"], []),
    ]
    root = str(repo.path)
    assert [one.subject for one in commits_between(root, before, after).listed] == [
        *("Add retries", "Add the queue")
    ]
    for commit, caveat in (("f" * 40, "not in this clone"), ("--output=x", "has no commit")):
        stranger = before._replace(origin={"commit": commit})
        assert caveat in commits_between(root, stranger, after).caveat


def test_a_review_lies_beside_a_handoff_and_holds_for_the_text_that_was_read(repo, store):
    path = repo.write("HANDOFF.md", "# Plan\n")
    for verdict in ("needs-changes", "approved"):
        write_review(str(repo.path), store.named("HANDOFF.md"), verdict, "A note.")
        assert store.chains.review_state(store.named("HANDOFF.md")) == verdict
    assert (path.read_text(), store.chains.select(HandoffFilter(unreviewed=True))) == (
        "# Plan\n",
        [],
    )
    path.write_text("# Another plan\n")
    assert titles(store.chains.select(HandoffFilter(unreviewed=True))) == ["Another plan"]


def test_a_brief_has_the_latest_handoff_every_forks_dead_ends_and_active_records(repo, store, add):
    entries = [entry("Tax"), entry("Old queue", status="superseded"), entry("Retries on the queue")]
    repo.project({"orders": topic("O", *entries), "other": topic("X", entry("Another queue"))})
    root = add(dead_ends=["Polling"])
    add(dead_ends=["Mail", "Polling"])
    latest = add(after=root, dead_ends=["Fax"], next_step="Drain the queue.", risk={"level": 2})
    add("other", dead_ends=["Pigeons"])
    brief = make_brief(store, "orders", 2_000)
    assert (brief.handoff, brief.omitted) == (latest, [])
    assert [one.approach for one in brief.ruled_out] == ["Fax", "Mail", "Polling"]
    assert titles(brief.entries) == ["Retries on the queue", "Tax"]
    for part in (
        "Drain the queue.",
        "level: 2",
        "Mail lost orders.",
        "1 other latest handoff",
        "Tax",
    ):
        assert part in brief.text


@pytest.mark.parametrize(("budget", "all_dead_ends"), [(200, False), (600, True), (1_500, True)])
def test_a_brief_keeps_its_budget_gives_up_dead_ends_last_and_says_so(
    store, add, budget, all_dead_ends
):
    ruled_out = [{"approach": f"Try way {n}", "reason": "It failed. " * 30} for n in range(50)]
    add(current_state="<|endoftext|> 缓存 " * 5_000, ruled_out=ruled_out)
    brief = make_brief(store, "orders", budget)
    assert budget * 0.8 < count_tokens(brief.text) == brief.tokens <= budget
    assert (len(brief.ruled_out) == 50) == all_dead_ends
    assert "Add retries." in brief.text
    assert "Left out to fit the budget: parts of the handoff" in brief.text
