import pytest

from ktw_tui.core.features.handoffs.brief import make_brief
from ktw_tui.core.features.handoffs.check import check_step
from ktw_tui.core.features.handoffs.retracting import retract
from ktw_tui.core.features.search import hit_lines
from ktw_tui.core.system.errors import BadInput


def live(store):
    return [(one.topic, one.approach) for one in store.dead_ends.live]


def test_a_retraction_is_honoured_everywhere_and_leaves_the_handoff(repo, store, add):
    handoff = store.named(add(dead_ends=["Poll the supplier", "Use a bigger disk"]))
    before = (repo / handoff.path).read_bytes()
    done = retract(store, handoff, 1, "They lifted the limit. API_KEY=abcd1234")
    assert done.retraction.reason == "They lifted the limit. API_KEY=[masked]"
    assert (repo / handoff.path).read_bytes() == before
    assert live(store) == [("orders", "Use a bigger disk")]
    assert not check_step(store, "poll the supplier").ruled_out
    assert "- Poll the supplier" not in make_brief(store, "orders", 500).text
    (hit,) = store.workspace.find("supplier").hits
    assert "(no longer ruled out: Poll the supplier)" in hit_lines.line(hit, "")
    assert "They lifted the limit" in hit_lines.whole(store.workspace.entry(hit.id), "")

    assert not retract(store, handoff, 1, "Again").is_new
    (path,) = (repo / ".ktw/retractions").rglob("*.json")
    path.write_text("{")
    assert ("orders", "Poll the supplier") in live(store)
    assert not check_step(store, "buy a pony").ruled_out
    assert [one.path.split("/")[1] for one in store.problems] == ["retractions"]


def test_copies_go_with_it_but_another_reason_or_topic_stays(store, add):
    add(dead_ends=["Polling"])
    second = store.named(add(dead_ends=["Mail", "Polling"]))
    other = store.named(add("prices", dead_ends=["Polling"]))
    (note,) = retract(store, second, 2, "It works now.").notes
    assert f"retract {other.short_id} 1 " in note
    add(dead_ends=["Polling"])
    assert live(store) == [("orders", "Mail"), ("prices", "Polling")]
    add(ruled_out=[{"approach": "Polling", "reason": "It broke again."}])
    assert live(store)[-1] == ("orders", "Polling")


def test_it_follows_its_dead_end_when_markdown_is_edited(repo, store):
    text = "# Sync\n## Ruled out\n{}- Polling — slow\n- Export API_KEY=abcd1234 — leaks\n"
    repo.write("HANDOFF.md", text.format(""))
    retract(store, store.named("HANDOFF.md"), 2, "It is a test key.")
    assert live(store) == [("", "Polling")]
    (path,) = (repo / ".ktw/retractions").rglob("*.json")
    assert "abcd1234" not in path.read_text()
    path.unlink()
    retract(store, store.named("HANDOFF.md"), 1, "It is fast now.")
    repo.write("HANDOFF.md", text.format("- Mail — lost\n"))
    assert [approach[:4] for _, approach in live(store)] == ["Mail", "Expo"]


def test_retractions_of_two_branches_merge(repo, store, add):
    handoff = store.named(add(dead_ends=["Polling", "Mail", "Fax"]))
    base = repo.commit()
    retract(store, handoff, 1, "Ours")
    ours = repo.commit()
    repo.git("checkout", "-q", base)
    retract(store, handoff, 1, "Theirs")
    retract(store, handoff, 2, "Theirs")
    repo.commit()
    repo.git("merge", "-q", "--no-edit", ours)
    assert live(store) == [("orders", "Fax")]
    assert store.retractions(handoff)[1].reason == "Ours"


def test_bad_input_writes_nothing(repo, store, add):
    handoff, empty = store.named(add(dead_ends=["Polling"])), store.named(add(dead_ends=[]))
    for named, number, reason, error in [
        (handoff, 0, "Why", "1 Polling"),
        (handoff, 2, "Why", "has 1 dead end"),
        (handoff, 1, " \n", "give a reason"),
        (handoff, 1, "x" * 100_001, "over 100,000"),
        (empty, 1, "Why", "rules nothing out"),
    ]:
        with pytest.raises(BadInput, match=error):
            retract(store, named, number, reason)
    assert not (repo / ".ktw/retractions").exists()
