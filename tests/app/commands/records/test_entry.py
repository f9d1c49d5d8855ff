import os
import pty
import subprocess

import pytest

from ktw_tui.core.features.records import resolve
from ktw_tui.core.features.records.new_entry import plan_new
from ktw_tui.core.features.records.record_draft import Draft
from ktw_tui.core.project.edits import Stale
from ktw_tui.core.system.errors import KtwError
from tests.support import BIN, entry, titles, topic, uid

ORDERS = "context/orders.md"
CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"
URL = "https://example.org/shop"


@pytest.fixture
def shop(folder):
    orders = topic("Orders", entry("Polling"), entry("Queue", status="open", evidence="unknown"))
    return folder.project({"orders": orders, "other-things": topic("Other", entry("Other"))})


def write(folder, *arguments, **options):
    return folder.json(*arguments, "--yes", **options)


def is_clean(folder):
    return folder.json("lint", "--strict")["findings"] == []


def changed_lines(answer):
    lines = (line for change in answer["changes"] for line in change["diff"].split("\n"))
    return [line for line in lines if line[0] in "+-"]


def test_a_repository_of_notes_and_code_starts_and_loses_nothing(folder):
    folder.write("docs/guide.md", "# Guide\n\nDeploy on Fridays.\n")
    folder.write("context/theme.tsx", "export {}\n")
    folder.write(".ktw/config.toml", "[index]\r\nexclude = []")
    assert "other documents" in folder.ktw("init", "--context", "docs").stderr
    shown = folder.ktw("init")
    assert "+- context: `why/`" in shown.stdout
    assert "add --yes" in shown.stderr
    assert not (folder / "why").exists()
    write(folder, "init")
    assert (folder / ".ktw/config.toml").read_bytes() == b"[index]\r\nexclude = []"
    made = write(folder, "entry", "new", "Fridays", "--topic=Ship", "--reason=-", stdin="Calm.\r\n")
    assert sorted(titles(folder.json("find", "Fridays")["hits"])) == ["Fridays", "Guide"]
    assert (folder / "why/ship.md").read_text() == topic(
        "Ship", entry("Fridays", "**Reason:** Calm.", id=made["entry"])
    ).removesuffix("\n")
    assert is_clean(folder)
    assert write(folder, "init")["changes"] == []


def test_init_adopts_topics_at_the_newest_schema_that_they_pass(folder):
    folder.write("docs/context/orders.md", topic("Orders", entry("Polling", id="")))
    assert write(folder, "init")["notes"] == ["1 topic file adopted, at context-schema 0.17.0"]
    assert "- [orders.md](orders.md) — Orders\n" in (folder / "docs/context/index.md").read_text()
    assert is_clean(folder)


def test_a_new_topic_takes_its_place_in_the_index(shop, workspace):
    index = shop / "context/index.md"
    before = index.read_bytes().replace(b"\n", b"\r\n")
    index.write_bytes(before)
    rows = []
    for name in ("orders-b", "ox", "os", "a", "zz", "7"):
        plan_new(workspace(shop), Draft(name, "Été", reason="Why.")).write()
        rows.append(f"- [{name}.md]({name}.md) — Été\r\n".encode())
    after = index.read_bytes().splitlines(keepends=True)
    assert {*after} - {*before.splitlines(keepends=True)} == {*rows}
    assert is_clean(shop)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(({"topic": name}, "cannot name a topic") for name in ("../x", "/x", ".x", "a b")),
        ({"topic": " "}, "needs a topic"),
        *(({"topic": name}, "cannot name a topic") for name in ("index", "readme", "été")),
        ({"title": "A\n## B"}, "title must be one line"),
        ({"title": "A\u2028**Status:** open"}, "title must be one line"),
        ({"title": "polling"}, "orders.md:3 has this title"),
        ({"source": "a\n**See:** b"}, "Source must be one line"),
        ({"reason": "a\r## B"}, "control character"),
        ({"reason": "a" * 20_001}, "over 20,000"),
        ({"reason": "hid\u200bden"}, "would then report E301 in context/orders.md"),
        ({"reason": ""}, "needs a reason"),
    ],
)
def test_a_draft_that_would_do_harm_is_refused(shop, workspace, change, cause):
    with pytest.raises(KtwError, match=cause):
        plan_new(workspace(shop), Draft("orders", "New", reason="Why.")._replace(**change))


@pytest.mark.parametrize(
    ("ending", "cause"), [("```\n", "inside a code fence"), (CONFLICT, ":21: unresolved")]
)
def test_a_damaged_topic_is_left_alone(shop, workspace, ending, cause):
    shop.write(ORDERS, (shop / ORDERS).read_text() + ending)
    with pytest.raises(KtwError, match=cause):
        plan_new(workspace(shop), Draft("orders", "New", reason="Why."))


def test_markers_in_a_code_fence_do_not_stop_a_change(folder):
    folder.project({"git": topic("Git", entry("Markers", f"```\n{CONFLICT}```"))})
    assert "+**Status:** open" in changed_lines(
        write(folder, "entry", "status", uid("Markers"), "open")
    )


def test_a_remark_without_punctuation_stays(folder):
    folder.project({"git": topic("Git", entry("Tags", evidence="inferred from the log"))})
    changed = changed_lines(write(folder, "entry", "confirm", uid("Tags")))
    assert changed[-1] == "+**Evidence:** confirmed — from the log"


def test_an_open_question_claims_no_evidence(shop):
    asked = write(shop, "entry", "new", "Which queue?", "--topic=orders", "--status=open")
    assert "+**Evidence:** unknown" in changed_lines(asked)


def test_confirming_empties_the_queue(folder, workspace):
    waiting = [entry(status, status=status) for status in ("open", "pending-confirmation")]
    waiting += [
        "## Loose\n\n**status**: `Needs-review`  \n**Evidence:** unknown (no commit says)\n\n",
        entry("Gone", status="superseded", superseded_by="none — gone", evidence="unknown"),
    ]
    opened = workspace(folder.project({"orders": topic("Orders", *waiting)}))
    hits = opened.find("needs:person").hits
    for hit in hits:
        resolve.plan_confirm(opened, hit.id).write()
    assert (len(hits), opened.find("needs:person").hits) == (4, [])
    assert opened.entry(uid("Gone")).hit.status == "superseded"
    loose = "**status**: `active`  \n**Evidence:** confirmed (no commit says)\n"
    assert loose in (folder / ORDERS).read_text()


def test_an_entry_is_superseded_and_revived(shop):
    old, new, before = uid("Polling")[:8], uid("Queue"), (shop / ORDERS).read_bytes()
    assert changed_lines(write(shop, "entry", "supersede", old, "--by", new)) == [
        *("-**Status:** active", "+**Status:** superseded", f"+**Superseded by:** {new}")
    ]
    assert is_clean(shop)
    cycle = shop.ktw("entry", "supersede", new, "--by", old, "--yes")
    assert (cycle.returncode, "itself superseded" in cycle.stderr) == (2, True)
    write(shop, "entry", "status", old, "active")
    assert (shop / ORDERS).read_bytes() == before
    assert "--reason" in shop.ktw("entry", "status", old, "superseded", "--yes").stderr


def test_an_older_schema_gets_an_id_for_a_successor_and_no_newer_status(folder, workspace):
    orders = topic("Orders", entry("New", id=""), entry("Old", id=""))
    opened = workspace(folder.project({"orders": orders}, schema="0.12.0"))
    resolve.plan_supersede(opened, f"{ORDERS}#old", f"{ORDERS}#new").write()
    successor = opened.entry(f"{ORDERS}#old").hit.successor
    assert (successor.label, len(successor.id)) == ("New", 36)
    with pytest.raises(KtwError, match="would then report E113"):
        resolve.plan_status(opened, successor.id, "pending-confirmation")


def test_members_link_by_url_and_take_their_own_topics(repo, workspace):
    repo.project({"orders": topic("O", entry("Old"))}, at="a", children={"hub": "../hub"})
    repo.project({}, at="hub", parent="../a", canonical=URL)
    opened = workspace(repo / "hub")
    made = plan_new(opened, Draft("auth", "New", reason="Why."))
    made.write()
    resolve.plan_supersede(opened, uid("Old"), made.entry).write()
    assert opened.entry(made.entry).hit.topic == "hub/auth"
    assert opened.entry(uid("Old")).hit.successor.id == made.entry
    assert repo.json("lint", cwd="a")["errors"] == 0
    with pytest.raises(KtwError, match="add `- canonical"):
        other = plan_new(opened, Draft("orders", "Newer", reason="Why."))
        other.write()
        resolve.plan_supersede(opened, made.entry, other.entry)


def test_a_successor_that_changed_meanwhile_stops_the_write(shop, workspace):
    change = resolve.plan_supersede(workspace(shop), uid("Polling"), uid("Other"))
    shop.write("context/other-things.md", "# Other\n")
    with pytest.raises(Stale, match=r"other-things\.md changed"):
        change.write()


def test_a_dead_end_becomes_one_entry(shop):
    first = shop.hand_off("orders", dead_ends=["Cron job", "Shared lock"])["id"]
    assert "1 Cron job; 2 Shared lock" in shop.ktw("entry", "dead-end", first).stderr
    made = write(shop, "entry", "dead-end", first[:8], "2", "--title", "No lock")
    assert f"+**Source:** handoff {first}" in changed_lines(made)
    assert "+**Reason:** Shared lock lost orders." in changed_lines(made)
    second = shop.hand_off("orders", dead_ends=["shared locks"])["id"]
    again = write(shop, "entry", "dead-end", second)
    assert (again["entry"], again["written"]) == (made["entry"], False)
    assert is_clean(shop)


def test_a_retracted_dead_end_is_not_recorded_and_the_others_keep_their_numbers(shop):
    handoff = shop.hand_off("orders", dead_ends=["Cron job", "Shared lock"])["id"]
    shop.json("handoff", "retract", handoff, "1", "--reason", "It works now.")
    refused = shop.ktw("entry", "dead-end", handoff, "1", "--yes")
    assert (refused.returncode, refused.stderr.endswith("holds: 2 Shared lock\n")) == (2, True)
    made = write(shop, "entry", "dead-end", handoff, "2")
    assert "+**Reason:** Shared lock lost orders." in changed_lines(made)


def test_writers_at_once_lose_nothing(shop):
    command = [BIN / "ktw", "entry", "new", "--topic=new", "--reason=Why.", "--yes"]
    writers = [
        subprocess.Popen([*command, title], cwd=shop.path, stdout=subprocess.DEVNULL)
        for title in "ABC"
    ]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert sorted(titles(shop.json("index", "--topic", "new")["hits"])) == [*"ABC"]


@pytest.mark.parametrize(("options", "waiting"), [((), 0), (("--dry-run",), 1)])
def test_a_terminal_is_asked_unless_it_is_a_dry_run(shop, options, waiting):
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    command = [BIN / "ktw", "entry", "confirm", uid("Queue"), *options]
    done = subprocess.run(command, cwd=shop.path, stdin=theirs, capture_output=True, text=True)
    os.close(ours)
    os.close(theirs)
    assert "-**Evidence:** unknown\n+**Status:** active\n" in done.stdout
    assert (shop / ORDERS).read_text().count("unknown") == waiting
