"""The comments, commits and documents that `why` gives beside the records."""

import os
import random
import shutil
from pathlib import Path

import pytest

from ktw_tui.core.features.why.annotation import annotate, open_code
from ktw_tui.core.features.why.entry_code import code_of
from ktw_tui.core.features.why.history import commit_graph
from ktw_tui.core.features.why.history.hunks import line_before, parse_hunks, reformatted
from ktw_tui.core.features.why.links.folders import MAX_BLAMED
from ktw_tui.core.features.why.why import why
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.folders import cache_folder
from tests import clones
from tests.support import entry, topic, uid

PAY = '''"""Payments are kept in whole cents, because floats round badly."""


def charge(order, gateway):
    """Charges the order exactly once, however often it is called."""
    # The gateway drops connections that are idle for a minute.
    receipt = gateway.send(order.identifier, 'euro', timeout_seconds=45)
    return receipt.confirmation_number
'''
OTHER = "def refund(order):\n    return order.gateway.reverse_payment(order.identifier)\n"
LINE = "src/pay.py:7"


def ask(folder, *targets):
    return why(Workspace(str(folder.path)), *targets)


def told(folder, *targets, kind="commit"):
    found = ask(folder, *targets).found
    return [(hit.title, grounds[0].detail) for hit, grounds in found if hit.kind == kind]


def change(folder, old, new, message, path="src/pay.py", **options):
    folder.write(path, (folder / path).read_text().replace(old, new))
    folder.commit(message, **options)
    return folder.git("rev-parse", "HEAD")


def fill(repo):
    repo.write("src/pay.py", PAY)
    repo.write("src/refund.py", OTHER)
    repo.commit("Charge orders")
    return repo


@pytest.fixture
def shop(repo):
    return fill(repo)


def test_the_kinds_come_best_first_and_each_says_how_it_is_linked(shop):
    shop.git("checkout", "-qb", "slow")
    change(shop, "=45", "=50", "Wait longer")
    shop.git("checkout", "-q", "-")
    shop.git("merge", "--no-ff", "slow", "-m", "Merge pull request #1 from a/slow\n\nSlow banks")
    shop.write("docs/guide.md", "# Guide\n\nAll money passes through `src/pay.py`.\n")
    shop.write("docs/other.md", "# Other\n\nWe charge for it, and pay later.\n")
    shop.project({"pay": topic("Pay", entry("Once", "`charge` is idempotent."))}).commit()
    assert [(hit.kind, hit.line, g[0].kind) for hit, g in ask(shop, LINE).found] == [
        ("record", 3, "symbol"),
        ("comment", 6, "covers"),
        ("comment", 5, "covers"),
        ("comment", 1, "covers"),
        ("commit", 0, "wrote"),
        ("commit", 0, "merged"),
        ("commit", 0, "earlier"),
        ("note", 1, "file"),
    ]
    assert [title for title, _ in told(shop, LINE)] == [
        "Wait longer",
        "Slow banks",
        "Charge orders",
    ]
    assert told(shop, "src/pay.py:6", kind="comment")[0] == ("charge", "is on this line")
    assert told(shop, "src/pay.py", kind="comment")[0][1] == "heads this file"


@pytest.mark.parametrize(
    ("new", "line"),
    [
        ("receipt=gateway.send( order.identifier,'euro',timeout_seconds=45 )", 7),
        ('receipt = gateway.send(order.identifier, "euro", timeout_seconds=45)', 7),
        ('receipt = gateway.send(\n  order.identifier,\n  "euro",\n  timeout_seconds=45,\n)', 10),
        ("receipt = (\n  gateway.send(order.identifier, 'euro', timeout_seconds=45)\n    )", 8),
    ],
)
def test_reformatting_wrote_nothing(shop, new, line):
    change(shop, PAY.split("\n")[6].strip(), new, "Tidy")
    for target in (f"src/pay.py:{line}", "charge", "src/pay.py", "src"):
        assert [title for title, _ in told(shop, target)] == ["Charge orders"]


def test_a_reformatting_that_explains_itself_follows_the_writer(shop):
    body = "Single quotes made every merge conflict with the generated client. " * 3
    commit = change(shop, "'euro'", '"euro"', f"Use double quotes\n\n{body}")
    writer = ("Charge orders", "wrote this line")
    assert told(shop, LINE) == [writer, ("Use double quotes", "only reformatted it")]
    shop.write(".git-blame-ignore-revs", f"{commit}\n")
    assert told(shop, LINE) == [writer]


def test_asking_leaves_gits_index_alone(shop):
    os.utime(shop / "src/pay.py", (1, 1))
    before = (shop / ".git/index").read_bytes()
    assert told(shop, "src/pay.py:6-7") == [("Charge orders", "wrote these lines")]
    assert (shop / ".git/index").read_bytes() == before


def test_a_comment_and_its_code_may_be_rewrapped_together(shop):
    change(shop, "that are idle", "that\n    # are idle", "Tidy")
    shop.git("reset", "-q", "HEAD^")
    change(
        shop, "send(order.identifier, 'euro', ", 'send(\n  order.identifier,\n  "euro", ', "Tidy"
    )
    for target in ("src/pay.py:7", "src/pay.py:9", "charge"):
        assert [title for title, _ in told(shop, target)] == ["Charge orders"]


def test_a_statement_is_only_rewrapped_although_its_neighbour_changes():
    old = ["const on = x => x.all.map(i => i.on)", "send(a, 0x1F)", "wait(a, 1)"]
    new = ["const on = (x) =>", "  x.all", "    .map((i) => i.on);"]
    new += ["send(", "  a,", "  0x1f,", ");", "wait(", "  a,", "  -1,", ");"]
    rows = "".join([*(f"-{one}\n" for one in old), *(f"+{one}\n" for one in new)])
    found = reformatted(parse_hunks(f"@@ -1,3 +1,11 @@\n{rows}"), range(1, 12))
    assert found == {1: [1], 2: [1], 3: [1], 4: [2], 5: [2], 6: [2], 7: [2]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/* We retry twice. */", "/*\n * We retry\n * twice.\n */"),
        ('"""We retry twice."""', '"""\nWe retry\ntwice.\n"""'),
        ("int f(int a)\n{", "int f(int a) {"),
        ("if a and b: return 1", "if (\n  a\n  and b\n):\n  return 1"),
        ("match k { A => 1, B => 2 }", "match k {\n  A => 1,\n  B => 2,\n}"),
    ],
)
def test_what_a_formatter_splits_or_joins_beside_a_real_change_is_not_new(old, new):
    old, new = ["limit = 1", *old.split("\n")], ["limit = 2", *new.split("\n")]
    rows = "".join([*(f"-{one}\n" for one in old), *(f"+{one}\n" for one in new)])
    hunks = parse_hunks(f"@@ -1,{len(old)} +1,{len(new)} @@\n{rows}")
    assert list(reformatted(hunks, range(1, len(new) + 1))) == list(range(2, len(new) + 1))


def test_a_cited_record_stands_beside_the_code_before_one_that_names_it(shop):
    shop.write("src/pay.py", PAY.replace("# The", f"# {uid('Idle')[:8]}: the"))
    shop.project({"pay": topic("Pay", entry("Idle"), entry("Once", "`charge` is idempotent."))})
    workspace = Workspace(str(shop.path))
    runs = annotate(workspace, open_code(workspace, "src/pay.py"))
    assert [run.reason.title for run in runs if run.first <= 7 <= run.last] == ["Idle"]


def test_a_restored_line_keeps_the_merge_that_first_brought_it(shop):
    shop.git("checkout", "-qb", "slow")
    change(shop, "=45", "=50", "wip")
    shop.git("checkout", "-q", "-")
    shop.git("merge", "--no-ff", "slow", "-m", "Merge pull request #1 from a/slow\n\nSlow banks")
    change(shop, "=50", "=5", "Hurry")
    shop.git("revert", "--no-edit", "HEAD")
    assert ("Slow banks", "merged it") in told(shop, LINE)


@pytest.mark.parametrize("target", ["paid?", "Order#paid?", "a.rb:paid?", "a.rb:Order#paid?"])
def test_a_ruby_method_is_named_as_it_is_written(repo, target):
    repo.write("a.rb", "class Order\n  def paid?\n    true\n  end\nend\n")
    repo.project({"pay": topic("Pay", entry("Trust", "`paid?` asks nobody."))}).commit()
    assert told(repo, target, kind="record") == [("Trust", "paid")]


@pytest.mark.parametrize(
    ("old", "new"), [("(a + b) * c", "a + b * c"), ("(a,)", "(a)"), ("go()", "# go()")]
)
def test_a_small_change_is_no_reformatting(old, new):
    assert reformatted(parse_hunks(f"@@ -1 +1 @@\n-{old}\n+{new}\n"), [1]) == {}


@pytest.mark.parametrize("keeps_it", [False, True])
def test_moved_and_copied_code_keeps_its_writer(shop, keeps_it):
    shop.write("src/refund.py", f"{OTHER}\n\n{PAY.split(chr(10), 3)[3]}")
    if not keeps_it:
        shop.write("src/pay.py", "")
    shop.commit("Gather")
    shop.git("mv", "src/refund.py", "src/money.py")
    shop.commit("Rename")
    assert told(shop, "src/money.py:8") == [
        ("Charge orders", "wrote this line"),
        ("Gather", "moved or copied it here"),
    ]


def test_listed_commits_are_looked_through_whatever_else_the_list_holds(shop):
    renaming = change(shop, "receipt", "proof", "Rename a variable")
    assert told(shop, LINE)[0][0] == "Rename a variable"
    shop.write(
        ".git-blame-ignore-revs", f"\ufeff# Tidy\r\n{renaming}\r\nnonsense\r\n{'1' * 40}\r\n"
    )
    assert told(shop, LINE) == [("Charge orders", "wrote this line")]
    assert ask(shop, LINE).hints == (
        ".git-blame-ignore-revs:3 is not a commit's hash, and was skipped",
    )


@pytest.mark.parametrize("new", ["    receipt = None\n", ""])
def test_a_revert_comes_with_what_it_undid_and_the_first_writer(shop, new):
    change(shop, PAY.split("\n")[6] + "\n", new, "Skip the gateway")
    shop.git("revert", "--no-edit", "HEAD")
    titles = {title for title, _ in told(shop, LINE)}
    assert titles == {'Revert "Skip the gateway"', "Skip the gateway", "Charge orders"}


def test_a_bots_bump_is_listed_only_for_want_of_anything_else(shop):
    shop.write("versions.txt", "left 1.0\n")
    shop.commit("Bump left to 1.0", author="dependabot[bot]")
    bump = change(shop, "=45", "=46", "Bump the timeout to 4.6", author="dependabot[bot]")
    assert told(shop, "versions.txt:1") == [("Bump left to 1.0", "wrote this line")]
    assert told(shop, LINE) == [("Charge orders", "changed this line earlier")]
    assert ask(shop, LINE).hints == (f"the commit that wrote this gives no reason: {bump[:8]}",)


@pytest.mark.parametrize("records", [8, 20])
def test_no_kind_crowds_the_others_off_the_page(shop, records):
    entries = [entry(f"Rule {at}", "See `src/pay.py`.") for at in range(records)]
    for at in range(20):
        shop.write(f"docs/{at}.md", f"# Page {at}\n\nSee src/pay.py.\n")
    shop.project({"pay": topic("Pay", *entries)}).commit()
    for target in (LINE, "src/pay.py", "src"):
        page = [reason.hit.kind for reason in ask(shop, target).found[:10]]
        assert (page[0], page.count("record"), page.count("commit")) == ("record", 8, 1)
    assert "commit" in [reason.hit.kind for reason in ask(shop, LINE).found[:5]]


@pytest.mark.parametrize(("more", "link"), [(0, "wrote"), (MAX_BLAMED, "changed")])
def test_a_folder_gives_a_mix(shop, more, link):
    for at in range(more):
        shop.write(f"src/deep/{at}.py", f"A = {at}\n")
    shop.write("src/README.md", "# Sources\n\nOne module for each kind of payment.\n")
    entries = [entry("Flat", "`src/` stays flat."), entry("Once", "`charge` once."), entry("No")]
    shop.project({"pay": topic("Pay", *entries)}).commit()
    found = {hit.title: grounds[0].kind for hit, grounds in ask(shop, "src/").found}
    assert (found["Flat"], found["Once"], found["Charge orders"]) == ("folder", "symbol", link)
    assert (found["Sources"], found["pay.py"], "No" in found) == ("inside", "covers", False)


def test_lines_without_a_commit_give_what_is_known(shop):
    assert told(shop, "src/pay.py:2") == [("Charge orders", "wrote this line")]
    shop.write("src/pay.py", PAY.replace("=45", "=5"))
    assert told(shop, LINE) == [("Charge orders", "changed this line earlier")]
    assert ask(shop, LINE).hints == ("this line is not committed yet",)
    shop.write("new.py", PAY)
    assert "no history of new.py" in ask(shop, "new.py:7").hints[0]
    (shop / "src/refund.py").unlink()
    assert told(shop, "src/refund.py:2") == [("Charge orders", "wrote this line")]
    shutil.rmtree(shop / ".git")
    reasons = ask(shop, LINE)
    assert (reasons.total, "not a git repository" in reasons.hints[0]) == (3, True)


@pytest.mark.parametrize("kind", ["sha256", "reftable"])
def test_other_formats_have_the_same_history(tmp_path, monkeypatch, kind):
    path = tmp_path / kind
    repo = fill(clones.sha256(path) if kind == "sha256" else clones.reftable(path, monkeypatch))
    change(repo, "=45", "=50", "Wait longer")
    repo.write(".git-blame-ignore-revs", change(repo, "receipt", "proof", "Tidy"))
    assert [title for title, _ in told(repo, LINE)] == ["Wait longer", "Charge orders"]


def test_a_clone_gives_what_it_has_and_names_what_it_lacks(shop, tmp_path):
    shop.write("docs/a.md", "# A\n")
    change(shop, "=45", "=50", "Wait longer")
    partial = clones.partial(shop, tmp_path / "partial")
    assert told(partial, LINE)[0] == ("Wait longer", "changed this file")
    assert "partial clone" in ask(partial, LINE).hints[0]
    sparse = clones.sparse(shop, tmp_path / "sparse", "docs")
    for target in (LINE, "src"):
        assert "Wait longer" in dict(told(sparse, target))
        assert "sparse checkout" in ask(sparse, target).hints[0]


def test_a_comment_and_a_commit_lead_back_to_their_code(shop):
    workspace = Workspace(str(shop.path))
    comment, *_, commit = (reason.hit for reason in why(workspace, LINE).found)
    (shop / "src/refund.py").unlink()
    assert [one[1:3] for one in code_of(workspace, comment)] == [("src/pay.py", 7)]
    assert [one[1:3] for one in code_of(workspace, commit)] == [("src/pay.py", 0)]


def test_every_kept_line_is_found_again_before_a_random_change(repo):
    chance = random.Random(1)
    old = [f"line {at}" for at in range(300)]
    new = [x for one in old for x in chance.choices([[one], [], [one, "+"]], [8, 1, 1])[0]]
    for lines in (old, new):
        repo.write("a.txt", "\n".join(lines))
        repo.commit()
    hunks = parse_hunks(repo.git("diff", "HEAD^", "HEAD"))
    kept = {at: text for at, text in enumerate(new, 1) if text != "+"}
    assert {at: old[line_before(hunks, at) - 1] for at in kept} == kept


def test_a_long_history_gets_a_commit_graph_that_may_be_damaged(shop, monkeypatch):
    monkeypatch.setattr(commit_graph, "MIN_COMMITS", 1)
    change(shop, "=45", "=50", "Wait longer")
    stored, before = clones.objects(shop), told(shop, LINE)
    graph = Path(cache_folder(str(shop.path)), "history/info/commit-graph")
    with commit_graph.lock(cache_folder(str(shop.path))).held(wait=True):
        sound = graph.read_bytes()
    assert (told(shop, LINE), clones.objects(shop)) == (before, stored)
    for damaged in (b"", sound[:1200] + b"\xff" * (len(sound) - 1200)):
        graph.unlink(missing_ok=True)
        graph.write_bytes(damaged)
        assert told(shop, LINE) == before


def test_another_files_missing_blob_does_not_hide_a_reformatting(shop):
    change(shop, "'euro'", '"euro"', "Tidy")
    blob = shop.git("rev-parse", "HEAD:src/refund.py")
    (shop / f".git/objects/{blob[:2]}/{blob[2:]}").unlink()
    assert told(shop, LINE) == [("Charge orders", "wrote this line")]
