"""`ktw stale`, the marks on hits, and the ways to resolve them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.stale import check, removals
from ktw_tui.core.features.stale.claims import names_relied_on
from ktw_tui.core.features.stale.marks import MarkedWorkspace
from ktw_tui.core.system import processes
from tests import clones
from tests.driver import workbench
from tests.support import entry, titles, topic, uid

CART = """\
MAX_ITEMS = 50


class Cart:
    def total(self, items):
        return sum(item.price * item.count for item in items)


def apply_coupon(cart, coupon):
    cart.discount = coupon.percent
    return cart
"""
TITLE = "Prices"


def shop(repo, prose, *others):
    repo.write("src/cart.py", CART)
    repo.write("src/pay/card.py", "def charge_card(card):\n    return card.bank.debit()\n")
    repo.project({"shop": topic("Shop", entry(TITLE, prose), *others)}).commit("Start")
    return repo


def reasons(repo):
    done = repo.ktw("stale")
    found = repo.json("stale", code=done.returncode)
    assert done.returncode == bool(found["total"]), done.stderr
    return [
        (one["kind"], one["name"], one["renamed_to"], one["commit"])
        for hit in found["hits"]
        for one in hit["reasons"]
    ]


def edit(repo, path, old, new):
    repo.write(path, (repo / path).read_text().replace(old, new))


def test_a_deleted_file_is_marked_everywhere_without_asking(repo):
    shop(repo, "Totals are in `src/cart.py`.", entry("Other", see=[uid(TITLE)]))
    assert "stale" not in repo.ktw("find", "totals").stdout
    repo.git("rm", "-q", "src/cart.py")
    commit = repo.commit()
    remark = f"(stale: src/cart.py was removed in {commit[:8]})"
    for arguments in (
        ["find", "totals"],
        ["find", "needs:person"],
        ["show", uid(TITLE)],
        ["graph", uid("Other")],
        ["handoff", "brief", "shop"],
    ):
        assert remark in repo.ktw(*arguments).stdout, arguments
    assert "Prices (stale)" in repo.ktw("timeline").stdout
    (hit,) = repo.json("find", "totals")["hits"]
    assert (hit["status"], hit["stale"][0]["commit"]) == ("active", commit)
    assert reasons(repo) == [("file", "src/cart.py", None, commit)]
    assert "1 record may no longer hold" in repo.ktw("doctor").stdout
    repo.git("revert", "--no-edit", commit)
    assert reasons(repo) == []


@pytest.mark.parametrize(
    ("prose", "old", "new", "expected"),
    [
        ("See `apply_coupon()`.", "apply_coupon", "redeem", ("apply_coupon", "redeem")),
        ("See `Cart.total`.", "def total", "def amount", ("Cart.total", "Cart.amount")),
        ("See `Cart.total`. Cart is a word.", "Cart", "Basket", ("Cart", "Basket")),
        ("See MAX_ITEMS.", "MAX_ITEMS = 50", "# MAX_ITEMS is history", ("MAX_ITEMS", None)),
        ("See MAX_ITEMS.", "MAX_ITEMS = 50", "from limits import MAX_ITEMS", None),
        ("See `apply_coupon`.", "(cart, coupon)", "(cart, coupon, day)", None),
    ],
)
def test_a_symbol(repo, prose, old, new, expected):
    edit(shop(repo, prose), "src/cart.py", old, new)
    assert reasons(repo) == [("symbol", *expected, None)] if expected else reasons(repo) == []
    commit = repo.commit()
    assert reasons(repo) == [("symbol", *expected, commit)] if expected else reasons(repo) == []
    if expected and expected[1]:
        assert repo.ktw("entry", "fix", uid(TITLE), "--yes").returncode == 0
        assert prose.replace(*expected, 1) in (repo / "context/shop.md").read_text()
        assert reasons(repo) == []


def test_a_symbol_that_moved_is_not_gone(repo):
    shop(repo, "See `apply_coupon`.").write("src/cart.py", "")
    repo.write("src/coupons.py", "def apply_coupon(): ...\n")
    repo.commit()
    assert reasons(repo) == []


@pytest.mark.parametrize(
    ("written", "now"),
    [
        ("src/pay/card.py", "src/billing/visa.py"),
        ("card.py", "visa.py"),
        ("../src/pay/card.py", "../src/billing/visa.py"),
    ],
)
def test_renames_are_followed_and_fixed_after_a_diff(repo, written, now):
    shop(repo, f"See [the code]({written}).", entry("Old", f"`{written}`", status="open"))
    repo.git("mv", "src/pay", "src/billing")
    repo.commit()
    (repo / "src/billing/card.py").rename(repo / "src/billing/visa.py")
    assert [one[:3] for one in reasons(repo)] == [("file", written, now)]
    assert f"+See [the code]({now})." in repo.ktw("entry", "fix", uid(TITLE)).stdout
    assert reasons(repo)
    repo.ktw("entry", "fix", uid(TITLE), "--yes")
    assert reasons(repo) == []
    assert f"`{written}`" in (repo / "context/shop.md").read_text()


@pytest.mark.parametrize(("namesake", "is_stale"), [("lib", False), ("tests/fixtures", True)])
def test_a_bare_name_may_mean_another_file_but_no_fixture(repo, namesake, is_stale):
    repo.write(f"{namesake}/cart.py", "")
    shop(repo, "`cart.py`").git("rm", "-q", "src/cart.py")
    assert bool(reasons(repo)) == is_stale


def test_a_folder_in_an_adr_that_moved_itself(repo):
    repo.write("src/pay/card.py", CART)
    repo.write(
        "adr/0001-pay.md", "# 1. Pay\n\n## Status\n\nAccepted\n\n## Decision\n\n`src/pay/`\n"
    )
    repo.commit()
    repo.git("mv", "src/pay", "src/billing")
    commit = repo.commit()
    (repo / "docs").mkdir()
    repo.git("mv", "adr", "docs/adr")
    repo.commit()
    assert reasons(repo) == [("folder", "src/pay/", "src/billing/", commit)]
    repo.ktw("entry", "confirm", "docs/adr/0001-pay.md", "--yes")
    assert reasons(repo) == []


@pytest.mark.parametrize(
    ("prose", "options", "is_stale"),
    [
        ("Totals are in `src/cart.py`.", ["--date=2001-01-01T00:00:00Z"], True),
        ("Totals are in `src/cart.py`.", ["--date=2090-01-01T00:00:00Z"], False),
        ("Totals.\n\n**Code:** `src/cart.py`", ["--date=2090-01-01T00:00:00Z"], True),
        ("Totals.\n\n**Code:** `src/cart.py`", None, True),
    ],
)
def test_a_record_that_was_rebased_or_squashed_onto_the_removal(repo, prose, options, is_stale):
    shop(repo, "Nothing yet.")
    repo.git("rm", "-q", "src/cart.py")
    commit = repo.commit()
    edit(repo, "context/shop.md", "Nothing yet.", prose)
    if options:
        repo.git("commit", "-qam", "Record", *options)
    assert reasons(repo) == [("file", "src/cart.py", None, commit)] * is_stale


def test_why_and_similar_records_show_a_record_whose_symbol_was_renamed(repo):
    shop(repo, "Discounts go through `apply_coupon`.")
    edit(repo, "src/cart.py", "apply_coupon", "use_coupon")
    repo.commit()
    for target in ("use_coupon", "src/cart.py"):
        assert "(stale: apply_coupon was renamed to use_coupon" in repo.ktw("why", target).stdout
    done = repo.ktw("entry", "new", TITLE, "--topic", "tax", "--reason", "Law.", "--dry-run")
    assert f"“{TITLE}” (stale)" in done.stdout + done.stderr


def test_a_record_that_is_written_afterwards_tells_history(repo):
    shop(repo, "`src/cart.py` has it, and `never/there.py` and `never_there()` do not.")
    repo.git("rm", "-q", "src/cart.py")
    repo.commit()
    with open(repo / "context/shop.md", "a") as file:
        file.write(entry("Later", "`src/cart.py` was slow."))
    edit(repo, "context/shop.md", "has it", "holds it")
    repo.commit()
    assert titles(repo.json("stale", code=1)["hits"]) == [TITLE]
    assert len(reasons(repo)) == 1


@pytest.mark.parametrize(
    ("text", "relies"),
    [
        ("**Rejected alternative:** keep `a_b`.", False),
        ("**Rejected alternative:** none.\n\n**Reason:** `a_b` is quick.", True),
        ("# T\n\n## Considered Options\n\n### One\n\n`a_b`\n\n## Outcome\n\nNone.", False),
        ("# T\n\n## Alternatives\n\nNone.\n\n## Decision\n\n`a_b`", True),
        ("We will remove `a_b`.", False),
        ("Replace `a_b` with a queue.", False),
        ("Replace the queue with `a_b`.", True),
        ("`a_b` and `c_d` were removed.", False),
        ("We removed `c_d`, `e_f` and `a_b`.", False),
        ("A queue instead of `a_b`.", False),
        ("Never remove `a_b`.", True),
        ("`a_b` removes old rows.", True),
        ("Old rows are purged by `a_b`.", True),
        ("`a_b` is used to sign requests.", True),
        ("Duplicates are dropped before `a_b` runs.", True),
        ("We keep `a_b` because the cache was removed.", True),
        ("```\na_b()\n```", False),
    ],
)
def test_what_a_record_relies_on(text, relies):
    assert ("a_b" in [one.written for one in names_relied_on(text)]) == relies


@given(st.lists(st.sampled_from([*"`\n .#*-=:", "a_b", "x/y.py", "removed", "```", "**See:**"])))
def test_every_name_is_in_the_text(parts):
    assert all(one.name in "".join(parts) for one in names_relied_on("".join(parts)))


def test_confirming_holds_until_something_else_goes(repo):
    shop(repo, "`src/cart.py` calls `charge_card`.").git("rm", "-q", "src/cart.py")
    repo.commit()
    repo.ktw("entry", "confirm", uid(TITLE), "--yes")
    assert (reasons(repo), repo.json("find", "needs:person")["total"]) == ([], 0)
    repo.commit()
    repo.write("src/pay/card.py", "pass\n")
    assert reasons(repo) == [("symbol", "charge_card", None, None)]


def test_reverted_contradicted_and_revisit(repo):
    shop(repo, "A reason.").write("src/new.py", "x = 1\n")
    source = repo.commit("Add it")
    fields = f"**Source:** commit {source[:8]}\n**Revisit when:** prices change\n"
    edit(repo, "context/shop.md", "confirmed\n", f"confirmed\n{fields}")
    repo.commit()
    assert reasons(repo) == []
    assert "Revisit when: prices change" in repo.ktw("stale", "--revisit").stdout
    repo.git("revert", "--no-edit", source)
    revert = repo.git("rev-parse", "HEAD")
    edit(
        repo, "context/shop.md", "**Revisit", "**Verification:** contradicted — by tests\n**Revisit"
    )
    commit = repo.commit()
    assert reasons(repo) == [
        ("contradicted", "by tests", None, commit),
        ("reverted", source[:8], None, revert),
    ]
    repo.ktw("entry", "confirm", uid(TITLE), "--yes")
    assert (reasons(repo), repo.ktw("lint", "--strict").returncode) == ([], 0)


@pytest.mark.parametrize("verdict", ["contradicted", "Contradicted"])
def test_a_contradiction_has_the_commit_of_its_field_and_marks_a_rejection(repo, verdict):
    shop(repo, "Nothing contradicted it.\n\n**Rejected alternative:** A thread pool.")
    edit(repo, "context/shop.md", "confirmed\n", f"confirmed\n**Verification:** {verdict}: slow\n")
    commit = repo.commit()
    assert reasons(repo) == [("contradicted", "slow", None, commit)]
    assert ", contradicted)" in repo.ktw("handoff", "check", "Use a thread pool").stdout


def test_missing_history_is_no_all_clear(repo, tmp_path):
    edit(shop(repo, "`apply_coupon` does it."), "src/cart.py", "apply_coupon", "redeem")
    repo.commit()
    plain = clones.clone(repo, tmp_path / "plain")
    (plain / ".git").rename(tmp_path / "elsewhere")
    for copy, cause in (
        (clones.shallow(repo, tmp_path / "shallow"), "--unshallow"),
        (clones.partial(repo, tmp_path / "partial"), "--refetch"),
        (clones.treeless(repo, tmp_path / "treeless"), "--refetch"),
        (plain, "no git history"),
    ):
        assert cause in copy.json("stale", code=2)["gaps"][0]
        assert cause in copy.ktw("find", "needs:person").stderr


def test_a_partial_clone_still_knows_deleted_files_and_a_sparse_one_loses_none(repo, tmp_path):
    shop(repo, "`src/cart.py` and `src/pay/card.py`, with `charge_card`.")
    assert reasons(clones.shallow(repo, tmp_path / "shallow")) == []
    assert reasons(clones.sparse(repo, tmp_path / "sparse", "context")) == []
    repo.git("rm", "-q", "src/cart.py")
    commit = repo.commit()
    partial = clones.partial(repo, tmp_path / "partial")
    assert reasons(partial) == [("file", "src/cart.py", None, commit)]


def test_a_long_history_is_left_to_the_background(repo, monkeypatch):
    shop(repo, "`src/cart.py`").git("rm", "-q", "src/cart.py")
    for _ in range(3):
        repo.commit()
    started = []
    monkeypatch.setattr(removals, "_COMMITS_A_CALL", 1)
    monkeypatch.setattr(check, "_SECONDS_FOR_COMMITS", -0.01)
    monkeypatch.setattr(processes, "detach", lambda module, *_: started.append(module))
    workspace = MarkedWorkspace(str(repo.path))
    assert "still being read" in workspace.find("needs:person").hints[0]
    assert started == ["ktw_tui.core.features.stale.background"]
    assert check.stale_records(workspace) == (workspace.find("needs:person").hits, [])
    assert workspace.index.stale_hits()
    workspace.close()


@pytest.mark.anyio
async def test_the_queue_says_why_and_resolves_with_a_key(repo):
    shop(repo, "`apply_coupon`", entry("Cards", "`src/pay/card.py`"))
    edit(repo, "src/cart.py", "apply_coupon", "redeem")
    repo.git("rm", "-q", "src/pay/card.py")
    repo.commit()
    async with workbench(repo) as ui:
        await ui.search("needs:person")
        await ui.sees("2 records to review", "apply_coupon was renamed to redeem", "update names")
        await ui.press("~")
        await ui.sees("`redeem`")
        await ui.press("enter")
        await ui.sees("1 record to review")
        await ui.press("Y")
        await ui.sees("this still holds without")
        await ui.press("enter")
        await ui.sees("0 records to review")
