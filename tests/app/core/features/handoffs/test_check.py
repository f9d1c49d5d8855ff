import pytest

from benchmarks import dead_ends
from ktw_tui.core.features.handoffs.brief import make_brief
from ktw_tui.core.features.handoffs.check import check_step, source_of
from ktw_tui.core.features.handoffs.writing import HandoffLabels, write_handoff, write_review
from ktw_tui.core.system.errors import NotFound
from tests.support import entry, payload, topic


def test_the_verdicts_meet_their_targets_on_the_first_cases_and_on_all_together(tmp_path):
    first, *others = (dead_ends.figures(name, tmp_path) for name in dead_ends.SETS)
    assert [one for one in (*first, *dead_ends.together([first, *others])) if not one.is_met] == []


def test_a_check_separates_the_same_step_from_related_ones(repo, store, add):
    rejected = entry("Delivery", "**Rejected alternative:** polling the supplier is slow.")
    repo.project({"orders": topic("O", rejected, entry("Polling the supplier", "Only a mention."))})
    first = add(dead_ends=["Poll the supplier", "Poll the supplier each hour", "Use a bigger disk"])
    add(dead_ends=["Poll the supplier"])
    other = add("prices", dead_ends=["polling the suppliers"])
    ruled_out, related = check_step(store, "Let's just poll the supplier.")
    assert [one.handoff for one in ruled_out] == [first, other]
    assert {one.approach for one in related} == {
        "Poll the supplier each hour",
        "polling the supplier is slow",
    }
    in_topic = check_step(store, "poll the supplier", "PRICES").ruled_out
    assert [one.handoff for one in in_topic] == [other]


def test_an_approach_is_found_masked_hyphenated_and_by_its_sign(store, add):
    add(dead_ends=["Export API_KEY=abcd1234", "Retry", "Set offset to -1", "Do it again"])
    for step, approach in [
        ("export API_KEY=abcd1234", "Export API_KEY=[masked]"),
        ("let's re-try", "Retry"),
        ("set the offset to -1", "Set offset to -1"),
        ("do it again", "Do it again"),
    ]:
        assert [one.approach for one in check_step(store, step).ruled_out] == [approach]
    assert check_step(store, "Set offset to 1").verdict == "possible"


def test_only_an_active_records_plain_rejection_rules_a_step_out(repo, store):
    body = (
        "**Rejected alternative:** a thread pool. It starves the loop.\n\n"
        "**Rejected alternative:** Write-ahead logging, which needs shared memory.\n"
        "**Rejected alternative (until the upgrade):** vendor the parser\n\n"
        "**Rejected alternatives:**\n- Sharding by region — too uneven\n- Paging (by cursor)\n\n"
        "<!--\n**Rejected alternative:** Paint the fence\n-->\n"
        "```\n**Rejected alternative:** Bake a cake\n```"
    )
    old = entry("Old", "**Rejected alternative:** Mail the invoices.", status="superseded")
    repo.project({"orders": topic("O", entry("Loop", body), old)})
    adr = "# 1. Queue\n\n## Status\n\nAccepted\n\n## Decision\n\nKafka.\n\n## {}\n\n{}\n"
    repo.write("docs/adr/0001-a.md", adr.format("Rejected options", "### Celery\n\n- Too heavy"))
    repo.write(
        "docs/adr/0002-b.md", adr.format("Alternatives considered", "- Kafka\n- Option 2: NATS")
    )
    for verdict, steps in {
        "ruled_out": [
            *("Let's use a thread pool", "write-ahead logging", "shard by region", "paging"),
            *("Write-ahead logging, which needs shared memory.", "use Celery", "NATS"),
            "a thread pool. It starves the loop.",
        ],
        "possible": ["vendor the parser", "mail the invoices", "use Kafka", "no thread pool"],
        "clear": ["too heavy", "Paint the fence", "Bake a cake"],
    }.items():
        assert {step: check_step(store, step).verdict for step in steps} == dict.fromkeys(
            steps, verdict
        )
    assert check_step(store, "a thread pool").ruled_out[0].reason == "It starves the loop."
    assert check_step(store, "a thread pool", "prices").verdict == "possible"


def test_a_reverted_commit_is_possible_until_its_revert_is_reverted(repo, store):
    repo.write("a.py", "a = 1\n")
    repo.commit()
    repo.write("a.py", "a = 2\n")
    tried = repo.commit("perf(orders): Cache the price list (#12)")
    assert check_step(store, "cache the price list").verdict == "clear"
    repo.git("revert", "--no-commit", tried)
    repo.commit(f'Revert "it"\n\nThis reverts commit {tried}.\n\nPrices went stale at midnight.')
    found = check_step(store, "cache the price list")
    assert (found.verdict, source_of(found.related[0])) == (
        "possible",
        f"reverted commit {tried[:8]}",
    )
    assert "Prices went stale" in found.related[0].reason
    repo.git("revert", "--no-edit", "HEAD")
    assert check_step(store, "cache the price list").verdict == "clear"


def test_writing_a_dead_end_as_the_next_step_says_so(store, add):
    add(dead_ends=["Poll the supplier"])
    for next_step, count in [
        ("Let's poll the supplier", 1),
        ("Fix the tests. Then poll the supplier.", 1),
        ("1. Send mail\n2. Poll the supplier", 2),
        ("Do not poll the supplier", 0),
    ]:
        fields = payload(next_step=next_step, dead_ends=["Send mail"])
        warnings = write_handoff(store, fields, HandoffLabels("orders")).warnings
        assert sum("next step is a dead end" in one for one in warnings) == count, next_step


def test_a_brief_has_every_review_note_and_marks_what_is_disputed(repo, store, add):
    first = store.named(add(dead_ends=["Polling"]))
    second = store.named(add(dead_ends=["Polling", "Mail"]))
    add(dead_ends=["Fax"])
    write_review(str(repo.path), first, "approved", "Good start.")
    write_review(str(repo.path), second, "needs-changes", "Polling works.\n## API_KEY=abcd1234")
    firm, _, rest = make_brief(store, "orders", 2000).text.partition("## Disputed")
    assert "- Fax" in firm and "Polling" not in firm and "Mail" not in firm
    assert "- Polling (disputed)" in rest and "- Mail (disputed)" in rest
    assert f"- {second.short_id}, needs-changes: Polling works. ## API_KEY=[masked]\n" in rest
    assert f"- {first.short_id}, approved: Good start." in rest
    assert "Polling works." in make_brief(store, "orders", 200).text
    assert "disputed" in source_of(check_step(store, "polling").ruled_out[0])
    write_review(str(repo.path), second, "approved", "")
    assert "isputed" not in make_brief(store, "orders", 2000).text


def test_a_brief_of_a_near_miss_names_the_topic(store, add):
    add("release-and-distribution"), add("billing")
    for typed, meant in [("biling", "billing"), ("relase", "release-and-distribution")]:
        with pytest.raises(NotFound, match=f"did you mean '{meant}'"):
            make_brief(store, typed, 2000)
    with pytest.raises(NotFound, match=r"record$"):
        make_brief(store, "zebra", 2000)


def test_an_alternative_without_a_reason_is_shown_with_its_entrys(repo, store):
    text = "**Reason:** Payments go out twice.\n\n**Rejected alternative:** Retry payments"
    repo.project({"pay": topic("Pay", entry("Once", text))})
    store.workspace.refresh()
    (match,) = check_step(store, "Let's retry payments").ruled_out
    assert match.reason == "Payments go out twice."
