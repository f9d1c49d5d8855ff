import re

import pytest

from ktw_tui.core.features.records.linking import may_supersede
from ktw_tui.core.features.records.similar import near_topics
from tests.support import entry, titles, topic, uid

ORDERS = "context/orders.md"
ADR = "docs/adr/0001-cron.md"
PAY = "class Till:\n    def charge(self):\n        return RATE\n\n\ndef refund():\n    pass\n"


@pytest.fixture
def shop(repo):
    orders = topic("Orders", entry("Poll the broker each minute"), entry("Queue"))
    repo.write("src/pay.py", PAY)
    repo.write("src/other.py", "def refund():\n    pass\n")
    repo.write(ADR, "# 1. Cron\n\n## Status\n\nAccepted\n\n## Context\n\nIt is there.\n")
    return repo.project({"orders": orders, "release-and-tags": topic("Release", entry("Tags"))})


def write(folder, *arguments):
    answer = folder.json("entry", *arguments, "--yes")
    assert folder.json("lint", "--strict")["findings"] == []
    return answer


def new(folder, *options, command="new"):
    return write(folder, command, "Push", "--topic=push", "--reason=Faster.", *options)["entry"]


def added(answer):
    lines = (line for change in answer["changes"] for line in change["diff"].split("\n"))
    return [line[1:] for line in lines if line[0] == "+"]


def test_a_link_is_written_once_and_resolves(shop, workspace):
    link = ("link", uid("Queue"), "--see", uid("Tags"), "--see", ADR)
    see, related = filter(None, added(write(shop, *link)))
    assert re.fullmatch(rf"\*\*See:\*\* release-and-tags.md#tags — {uid('Tags')} — as of .*", see)
    assert related == "**Related:** [1. Cron](../docs/adr/0001-cron.md)"
    assert (uid("Queue"), uid("Tags"), "see") in [one[:3] for one in workspace(shop).index.links()]
    assert write(shop, *link)["changes"] == []
    assert "itself" in shop.ktw("entry", "link", uid("Queue"), "--see", uid("Queue")).stderr


def test_a_new_entry_supersedes_in_the_same_write(shop, workspace):
    made = new(shop, "--supersedes", uid("Queue"), "--supersedes", ADR, "--revisit-when=It lags")
    opened = workspace(shop)
    assert opened.entry(uid("Queue")).hit.successor.id == made
    assert opened.entry(ADR).hit.status == "superseded"
    assert ("Revisit when", "It lags") in opened.entry(made).facts


@pytest.mark.parametrize("agreeing", [("confirm",), ("status", "active")])
def test_a_proposal_supersedes_only_once_it_is_confirmed(shop, workspace, agreeing):
    before = (shop / ORDERS).read_bytes(), (shop / ADR).read_bytes()
    made = new(shop, "--supersedes", uid("Queue"), "--supersedes", ADR, command="propose")
    assert ((shop / ORDERS).read_bytes(), (shop / ADR).read_bytes()) == before
    assert titles(shop.json("find", "needs:person")["hits"]) == ["Push"]
    write(shop, agreeing[0], made, *agreeing[1:])
    assert workspace(shop).entry(uid("Queue")).hit.successor.id == made
    assert workspace(shop).entry(ADR).hit.status == "superseded"
    assert (shop / "context/push.md").read_text().endswith("**Reason:** Faster.\n")


def test_prose_cannot_propose_a_supersession(shop, workspace):
    line = f"**To retire once confirmed:** Queue — `{uid('Queue')}`"
    write(shop, "confirm", new(shop, f"--text={line}\n\n```\n{line}\n```", command="propose"))
    assert workspace(shop).entry(uid("Queue")).hit.status == "active"


def test_a_proposed_adr_cannot_supersede_by_its_prose_or_when_declined(repo, workspace):
    repo.write(ADR, "# 1. Cron\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use it.\n")
    done = repo.ktw("entry", "propose", "Push", "--reason=Faster.\n\nSupersedes ADR-0001", "--yes")
    assert (done.returncode, "name that one in supersedes" in done.stderr) == (2, True)
    made = repo.json("entry", "propose", "Push", "--reason=Fast.", "--supersedes", ADR, "--yes")
    repo.json("entry", "status", made["entry"], "superseded", "--yes")
    assert workspace(repo).entry(ADR).hit.status == "active"


def test_a_proposal_needs_review_where_the_schema_has_no_pending_status(folder):
    new(folder.project({}, schema="0.12.0"), command="propose")
    assert "**Status:** needs-review" in (folder / "context/push.md").read_text()


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("pay.py", "`src/pay.py`"),
        ("src", "`src/`"),
        ("Till.charge()", "`Till.charge`"),
        ("RATE", "`RATE`"),
        ("src/pay.py:3", "`src/pay.py`, `Till.charge`"),
        ("src/pay.py:refund", "`src/pay.py`, `refund`"),
    ],
)
def test_named_code_leads_back_to_the_entry(shop, code, written):
    new(shop, "--code", code)
    assert f"**Code:** {written}\n" in (shop / "context/push.md").read_text()
    assert "Push" in titles(shop.json("why", code)["hits"])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("src/pey.py", "did you mean src/pay.py"),
        ("refund", "one of src/other.py:refund, src/pay.py:refund"),
        ("src/pay.py:gone", "does not define gone"),
        ("src/pay.py:99", "has 7 lines"),
        ("..", "no file or symbol"),
    ],
)
def test_code_that_is_not_there_is_refused(shop, code, cause):
    done = shop.ktw("entry", "new", "A", "--topic=a", "--reason=B", "--code", code, "--yes")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("name", "status"), [(uid("Queue"), "open"), (uid("Queue"), "superseded"), (ADR, "superseded")]
)
def test_any_status_keeps_the_paragraphs_of_its_reason(shop, workspace, name, status):
    write(shop, "status", name, status, "--reason=It lags.", "--reason=We measured.")
    detail = workspace(shop).entry(name)
    assert detail.hit.status == status
    assert detail.text.rstrip().endswith(":** It lags.\n\nWe measured.")


def test_a_reason_for_superseding_keeps_the_successor(shop, workspace):
    write(shop, "supersede", uid("Queue"), "--by", uid("Tags"))
    write(shop, "status", uid("Queue"), "superseded", "--reason=It lags.")
    detail = workspace(shop).entry(uid("Queue"))
    assert detail.hit.successor.id == uid("Tags")
    assert detail.text.rstrip().endswith(":** It lags.")


def test_entries_that_get_ids_keep_their_short_ids_and_links(folder, workspace):
    entries = [entry("Old", id=""), entry("New", id="", see=["orders.md#old"]), "## Prose\n\nHi.\n"]
    folder.project({"orders": topic("Orders", *entries)}, schema="0.17.0")
    (folder / ORDERS).write_bytes((folder / ORDERS).read_bytes().replace(b"\n", b"\r\n"))
    short = workspace(folder).entry(f"{ORDERS}#old").hit.short_id
    old, new = (line.split()[1] for line in added(folder.json("entry", "ids", "--yes")))
    opened = workspace(folder)
    assert opened.entry(short).hit.id == opened.entry(f"{ORDERS}#old").hit.id == old
    assert (new, old, "see") in [one[:3] for one in opened.index.links()]
    assert f"{old}\r\n".encode() in (folder / ORDERS).read_bytes()
    assert folder.json("entry", "ids", "--yes")["changes"] == []


def test_a_copied_id_is_replaced(folder):
    folder.project({"orders": topic("Orders", entry("Old"), entry("Copy", id=uid("Old")))})
    assert len(added(write(folder, "ids"))) == 1


def test_what_exists_already_is_named_before_a_write(shop):
    asked = ("entry", "new", "Polling the broker", "--topic=relase", "--reason=It is simple.")
    answer = shop.json(*asked)
    assert titles(answer["similar"]) == ["Poll the broker each minute"]
    assert answer["similar_topics"] == ["release-and-tags"]
    assert "did you mean release-and-tags?" in shop.ktw(*asked).stderr


@pytest.mark.parametrize(
    ("typed", "near"),
    [("order", ("orders",)), ("auth", ("hub/authentication",)), ("Orders", ()), ("and", ())],
)
def test_a_topic_is_near_those_that_it_misspells_or_shortens(typed, near):
    assert near_topics(typed, ["orders", "hub/authentication", "build-and-test"]) == near


def test_only_a_record_that_would_be_accepted_may_supersede(shop, workspace):
    write(shop, "supersede", uid("Tags"), "--by", uid("Queue"))
    opened = workspace(shop)
    accepts = may_supersede(opened, opened.entry(uid("Queue")).hit)
    offered = filter(accepts, opened.find("type:record").hits)
    assert [hit.title for hit in offered] == ["Poll the broker each minute"]
