import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.timeline import record_log
from ktw_tui.core.features.timeline.timeline import timeline
from ktw_tui.core.sources.commits.subjects import split_scope
from tests import clones
from tests.support import entry, topic, uid

BODY = "A lost call loses an order, and nobody notices that until the customer writes."
POLLING = "We ask the shop each minute, since it cannot call us from behind its firewall."


def orders(repo, *entries, name="orders"):
    repo.write(f"context/{name}.md", topic("Orders", *entries))
    return repo


def adr(title, status, more=""):
    return f"# {title}\n\n## Status\n\n{status}\n\n{more}\n\n## Decision\n\n{title}, {POLLING}\n"


def told(folder, *options):
    events = folder.json("timeline", *options)["events"]
    return [(one["event"], one["title"], one["author"]) for one in events]


@pytest.fixture
def shop(repo):
    repo.project({"orders": topic("Orders", entry("Polling", POLLING))}).commit(author="Ann")
    repo.git("tag", "v1")
    repo.write("cache.py", "size = 1\n")
    repo.commit(f"fix(cache): keep one order\n\n{BODY}", author="Anna")
    repo.git("revert", "--no-commit", "HEAD")
    repo.commit((repo / ".git/MERGE_MSG").read_text(), author="Bo")
    repo.commit("Tidy\n\nToo short.\n\nSigned-off-by: A B C D E F G H I J <a@example.org>")
    old = entry("Polling", POLLING, status="superseded", superseded_by=uid("Queue"))
    orders(repo, old, entry("Queue")).commit(f"Use a queue\n\n{BODY}", author="Bo")
    return repo


@pytest.mark.parametrize("was_a_file", [False, True])
def test_a_record_behind_a_symlink_has_its_targets_history(repo, was_a_file):
    link, text = "docs/adr/0001-poll.md", adr("Poll", "Accepted")
    repo.write(link if was_a_file else "shared/poll.md", text)
    repo.write("docs/adr/0002-cents.md", adr("Cents", "Accepted"))
    repo.commit(author="Ann")
    repo.write("shared/poll.md", text)
    repo.write("shared/guide.md", "# Guide\n\nNo record.\n")
    (repo / link).unlink(missing_ok=True)
    (repo / link).symlink_to("../../shared/poll.md")
    repo.commit(author="Cy")
    repo.write("shared/poll.md", adr("Poll", "Deprecated"))
    (repo / "shared/guide.md").unlink()
    repo.commit(author="Bo")
    assert sorted(told(repo)) == [
        ("decided", "Cents", "Ann"),
        ("decided", "Poll", "Ann"),
        ("retired", "Poll", "Bo"),
    ]


def test_it_lists_who_decided_superseded_and_reverted_what(shop):
    assert told(shop) == [
        ("decided", "Queue", "Bo"),
        ("superseded", "Polling", "Bo"),
        ("reverted", "fix(cache): keep one order", "Bo"),
        ("decided", "fix(cache): keep one order", "Anna"),
        ("decided", "Polling", "Ann"),
    ]
    answer = shop.json("timeline", "-n", "3")
    assert answer["events"][1]["by"] == {"id": uid("Queue"), "title": "Queue"}
    assert answer["events"][2]["by"]["id"] == shop.git("rev-parse", "HEAD~2")
    assert [one["source"] for one in answer["events"]] == ["record", "record", "commit"]
    assert [(one["author"], one["total"]) for one in answer["authors"]] == [
        ("Bo", 3),
        ("Ann", 1),
        ("Anna", 1),
    ]
    done = shop.ktw("timeline", "-n", "3")
    assert "2026-01-06  superseded record" in done.stdout
    assert "3  Bo    1 decided, 1 superseded, 1 reverted" in done.stdout
    assert "3 of 5 events" in done.stderr and "`--type record` lists 1 more" in done.stderr


def test_filters_narrow_it_and_name_what_is_unknown(shop):
    assert told(shop, "--author=ann") == [("decided", "Polling", "Ann")]
    assert len(told(shop, "--author=an")) == len(told(shop, "--topic=Cache")) == 2
    assert told(shop, "--topic=orders.md") == told(shop, "--type=record")
    assert told(shop, "--since=v1") == told(shop)[:-1]
    assert told(shop, "--since=2026-01-04") == told(shop)[:3]
    assert told(shop, "--event=reverted") == told(shop)[2:3]
    assert "topic 'order'; try orders" in shop.ktw("timeline", "--topic=order").stderr
    assert "no event has author 'Zed'" in shop.json("timeline", "--author=Zed")["hints"][0]
    bad = shop.ktw("timeline", "--since=--all")
    assert bad.returncode == 2 and "'--all' is not a date or revision" in bad.stderr


def test_a_new_mailmap_or_a_reset_shows_at_once(shop):
    assert len(told(shop)) == 5
    shop.git("reset", "--hard", "v1")
    shop.write(".mailmap", "Ann Lee <test@example.org>\n")
    assert told(shop) == [("decided", "Polling", "Ann Lee")]


@pytest.mark.parametrize("is_asked_often", [False, True])
def test_moving_rewording_and_an_id_are_no_decisions(repo, is_asked_often):
    def changed(author="Bo"):
        assert not is_asked_often or len(told(repo)) == 1
        repo.commit(author=author)

    repo.write("notes/old.md", topic("Old", entry("Polling", POLLING, id="")))
    repo.commit(author="Ann")
    (repo / "notes/old.md").unlink()
    repo.project({"first": topic("First", entry("Polling", POLLING, id=""))})
    changed()
    orders(repo, entry("Ask each minute", f"{POLLING} Still.", id=""), name="first")
    changed()
    orders(repo, entry("Ask each minute", POLLING), name="first")
    changed()
    (repo / "context/first.md").unlink()
    orders(repo, entry("Ask", "Other words.", id=uid("Ask each minute"), status="needs-review"))
    changed()
    orders(repo, entry("Ask", "Other words.", id=uid("Ask each minute")))
    changed()
    assert told(repo) == [("decided", "Ask", "Ann")]


def test_decision_records_are_accepted_rejected_and_overruled(repo):
    repo.write("adr/0001-poll.md", adr("Poll", "Proposed"))
    repo.write("adr/0002-fax.md", adr("Fax", "Rejected"))
    repo.commit(author="Ann")
    repo.write("adr/0001-poll.md", adr("Poll", "Accepted"))
    repo.write("adr/0003-queue.md", adr("Queue", "Accepted"))
    repo.commit(author="Bo")
    (repo / "docs").mkdir()
    repo.git("mv", "adr", "docs/decisions")
    repo.commit(author="Cy")
    claim = "Supersedes [Poll](0001-poll.md)"
    repo.write("docs/decisions/0003-queue.md", adr("Queue", "Accepted", claim))
    repo.commit(author="Di")
    repo.write("docs/decisions/0003-queue.md", adr("Queue", "Accepted", claim) + "More.\n")
    repo.write("docs/decisions/0004-mail.md", adr("Mail", "Draft"))
    assert told(repo) == [
        ("proposed", "Mail", None),
        ("superseded", "Poll", "Di"),
        ("decided", "Queue", "Bo"),
        ("decided", "Poll", "Bo"),
        ("rejected", "Fax", "Ann"),
        ("proposed", "Poll", "Ann"),
    ]
    assert repo.ktw("timeline").stdout.startswith("uncommitted proposed")


def test_a_deleted_entry_and_one_without_a_successor_are_retired(repo):
    repo.project({"orders": topic("Orders", entry("Fax"), entry("Mail"))}).commit(author="Ann")
    orders(repo, entry("Mail", status="superseded", superseded_by="none — gone")).commit(
        author="Bo"
    )
    assert sorted(told(repo, "--author=Bo")) == [
        ("retired", "Fax", "Bo"),
        ("retired", "Mail", "Bo"),
    ]


def test_a_merge_is_credited_only_with_what_it_wrote_itself(repo):
    repo.project({"orders": topic("Orders", entry("Base"))}).commit(author="Ann")
    repo.git("checkout", "-qb", "side")
    orders(repo, entry("Base"), entry("Side")).commit(author="Bo")
    repo.git("checkout", "-q", "main")
    orders(repo, entry("Base"), entry("Main")).commit(author="Cy")
    repo.git("merge", "--no-commit", "-s", "ours", "side")
    orders(repo, *map(entry, ("Base", "Main", "Side", "Both"))).commit(author="Di")
    authors = {title: author for _, title, author in told(repo)}
    assert authors == {"Base": "Ann", "Side": "Bo", "Main": "Cy", "Both": "Di"}


@pytest.mark.parametrize(
    ("clone", "cure"),
    [
        (clones.shallow, "--unshallow"),
        (clones.partial, "--refetch"),
        (clones.treeless, "--refetch"),
    ],
)
def test_an_incomplete_clone_credits_nobody_and_says_why(shop, tmp_path, clone, cure):
    made = clone(shop, tmp_path / "clone")
    stored = clones.objects(made)
    answer = made.json("timeline", "--type=record")
    assert len(answer["events"]) == 3 and answer["authors"] == []
    assert cure in answer["hints"][0] and clones.objects(made) == stored


def test_without_git_records_are_undated(folder):
    folder.project({"orders": topic("Orders", entry("Polling"))})
    done = folder.ktw("timeline")
    assert done.stdout.startswith("undated     decided") and "not a git repository" in done.stderr


def test_a_project_in_a_folder_of_a_sha256_repository(tmp_path):
    repo = clones.sha256(tmp_path / "whole")
    repo.project({"orders": topic("Orders", entry("Polling"))}, at="shop").commit(author="Ann")
    repo.write("other.py", "a = 1\n")
    repo.commit(f"Elsewhere\n\n{BODY}")
    assert told(repo, "-C", "shop") == [("decided", "Polling", "Ann")]


def test_each_version_is_read_once_and_then_remembered(shop, workspace, monkeypatch):
    read, real = [], record_log.records_in
    monkeypatch.setattr(record_log, "records_in", lambda *a: read.append(a[0]) or real(*a))
    assert [one.subject.title for one in timeline(workspace(shop)).events[:1]] == ["Queue"]
    assert len(read) == len(set(read)) == 2
    shop.commit("Nothing")
    assert len(timeline(workspace(shop)).events) == 5 and len(read) == 2


@pytest.mark.parametrize(
    ("title", "parts"),
    [
        ("feat(Cache)!: keep", ("cache", "keep")),
        ("fix: keep", ("", "keep")),
        ("ignore/types: add", ("ignore/types", "add")),
        ("[ABC-12] Keep", ("", "Keep")),
        ("Keep this: it helps", ("", "Keep this: it helps")),
    ],
)
def test_a_subject_has_a_scope(title, parts):
    assert split_scope(title) == parts


@given(st.text("fix():![] a/", max_size=30))
def test_a_scope_is_only_ever_taken_from_the_start(title):
    scope, rest = split_scope(title)
    assert title.endswith(rest) and scope in title.removesuffix(rest)
