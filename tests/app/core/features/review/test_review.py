import contextlib

import pytest

from ktw_tui.core.features.review.findings import Change
from ktw_tui.core.features.review.review import review_change
from ktw_tui.core.features.why.why import why
from ktw_tui.core.index.workspace import Workspace
from tests.support import entry, topic, uid

PAY = """LIMIT = 3


def charge(order):
    # The bank counts a second request as a second payment.
    retries = 0
    return send(order, retries)


def main():
    return 0
"""
ONCE = entry("Once", "`charge` never retries.\n\n**Reason:** the bank would charge twice.")
BRANCH = entry("Branch", "Releases are cut from `main`.")
OLD = entry("Old", "`charge` used to retry.", status="superseded")
LOG = entry("Log", "CHANGELOG.md is written by hand.", types=["constraint"])
RULES = entry("Rules", "rules.toml is read once, and has `limit = 10`.")
ENTRIES = [ONCE, BRANCH, OLD, LOG, RULES]


def record(folder, *entries):
    folder.write("context/pay.md", topic("Pay", *entries))


def edit(folder, old, new, path="pay.py"):
    folder.write(path, (folder / path).read_text().replace(old, new))


def review(folder, rev=None, **options):
    with contextlib.closing(Workspace(str(folder.path))) as workspace:
        return review_change(workspace, Change(rev, **options))


def titles(findings):
    return [one.hit.title for one in findings]


def changes(found):
    return {one.hit.title: one.change for one in found.records}


@pytest.fixture
def shop(repo):
    repo.project({"pay": topic("Pay", *ENTRIES)}).commit()
    repo.write("pay.py", PAY)
    repo.write("rules.toml", "a = 1\nlimit = 10\n")
    repo.commit("Take payments\n\nThe shop needs money before it ships, so we charge at once.")
    return repo


def test_what_is_listed_and_what_is_counted(shop):
    for number in range(4):
        shop.write("CHANGELOG.md", f"{number}\n")
        shop.commit()
    shop.write("CHANGELOG.md", "4\n")
    shop.write("rules.toml", "a = 2\nlimit = 10\n")
    edit(shop, "retries = 0", "retries = 3")
    edit(shop, "return 0", "return 1")
    found = review(shop)
    assert (titles(found.linked), titles(found.others)) == (["Once", "Rules"], ["Log", "Old"])
    assert titles(found.blocking) == ["Once"]
    assert found.linked[0].text.endswith("the bank would charge twice.")
    assert [(spot.first, spot.last) for spot in found.linked[0].spots] == [(6, 6)]
    comment, commit = found.behind_removed
    assert "second payment" in comment.text and "needs money" in commit.text
    edit(shop, "10", "100", "rules.toml")
    assert titles(review(shop).blocking) == ["Rules", "Once"]


def test_a_removed_comment_is_shown_and_added_lines_have_nothing_behind_them(shop):
    edit(shop, "LIMIT = 3\n", "LIMIT = 3\nMORE = 4\n")
    assert review(shop).is_clean
    edit(shop, "    # The bank counts a second request as a second payment.\n", "")
    comment = review(shop).behind_removed[0]
    assert ("second payment" in comment.text, comment.hit.line) == (True, 5)


def test_the_code_is_checked_against_the_records_as_they_were(shop):
    edit(shop, "retries = 0", "retries = 3")
    rest = ENTRIES[1:]
    for entries, expected in [
        (rest, {"Once": "removed"}),
        ([ONCE.replace("active", "superseded"), *rest], {"Once": "changed"}),
        ([entry("Thrice", "Nothing is named.", id=uid("Once")), *rest], {"Thrice": "changed"}),
        ([entry("Once", "Anew.", id=uid("2")), *rest], {"Once": "added"}),
    ]:
        record(shop, *entries)
        found = review(shop)
        assert changes(found) == expected
        assert (titles(found.linked), found.blocking) == (["Once"], [])
        assert "charge twice" in found.linked[0].text
    shop.git("add", "pay.py")
    staged = review(shop, staged=True)
    assert (titles(staged.blocking), staged.records) == (["Once"], [])
    shop.git("rm", "-rqf", "context")
    shop.commit()
    found = review(shop, "HEAD^!")
    assert (titles(found.linked), set(changes(found).values())) == (["Once"], {"removed"})


def test_a_record_that_is_only_moved_or_rewrapped_still_blocks(shop):
    edit(shop, "retries = 0", "retries = 3")
    shop.git("mv", "context/pay.md", "context/bank.md")
    shop.git("add", "-A")
    for text in (
        None,
        topic("Pay", *ENTRIES[::-1]).replace("never ", "never\n").replace("\n", "\r\n"),
    ):
        if text:
            shop.write("context/bank.md", text.encode())
        found = review(shop, staged=not text)
        assert (titles(found.blocking), found.records) == (["Once"], [])
        assert found.linked[0].hit.path == "context/bank.md"


def test_a_deleted_decision_record_is_still_found_by_its_number(repo):
    adr = "# 2. Push\n\n## Status\n\nAccepted\n\n## Decision\n\nPolling costs too much.\n"
    repo.write("docs/adr/0002-push.md", adr)
    repo.commit()
    repo.write("a.py", "# See ADR-0002\nMODE = 'push'\n")
    repo.commit()
    edit(repo, "push", "poll", "a.py")
    assert len(review(repo).blocking) == 1
    assert review(repo, message="Poll\n\nKtw-Ack: ADR-0002").blocking == []
    repo.git("rm", "-rq", "docs")
    found = review(repo)
    assert ("Polling costs" in found.linked[0].text, found.records[0].change) == (True, "removed")


def test_only_a_trailer_in_the_change_acknowledges(shop):
    short = uid("Once")[:8]
    shop.write("other", "")
    base = shop.commit(f"Earlier\n\nKtw-Ack: {short}")
    edit(shop, "retries = 0", "retries = 3")
    shop.commit(f"Retry\n\nIt has no Ktw-Ack: {short} yet.\n\nKtw-Ack: 00000000")
    found = review(shop, f"{base}...HEAD")
    assert (titles(found.blocking), "names no record" in found.hints[0]) == (["Once"], True)
    shop.write("other", "1")
    shop.commit(f"Agree\n\nktw-ack: {uid('Log')}, {short.upper()} as the bank changed")
    for rev in (base, f"{base}..HEAD"):
        found = review(shop, rev)
        assert (found.blocking, found.linked[0].is_acknowledged) == ([], True)


def test_a_change_that_repeats_a_reverted_one(shop):
    edit(shop, "LIMIT = 3", "LIMIT = pool_size('db', 50)")
    tried = shop.commit("Raise the limit")
    shop.git("revert", "-n", "HEAD")
    revert = shop.commit(f"Undo it\n\nThis reverts commit {tried}.\n\nThe database ran out.")
    for new, is_repeat in [
        ('LIMIT = pool_size(\n    "db",\n    50,\n)  # Faster.', True),
        ("LIMIT = 4", False),
        ("LIMIT = pool_size('cache', 5)", False),
    ]:
        shop.write("pay.py", PAY.replace("LIMIT = 3", new))
        found = review(shop).repeats
        assert titles(found) == ["Raise the limit"] * is_repeat
        assert all("The database ran out." in one.text for one in found)
    assert review(shop, f"{tried}^!").repeats == review(shop, f"{revert}^!").repeats == []
    shop.git("checkout", "pay.py")
    shop.git("revert", "-n", "HEAD")
    shop.commit(f"Again\n\nThis reverts commit {revert}.")
    assert titles(review(shop, "HEAD^!").repeats) == ["Raise the limit"]


def test_an_uncommitted_line_has_the_records_that_its_review_finds(shop):
    record(shop, *ENTRIES, entry("Five"))
    edit(shop, "LIMIT = 3", "LIMIT = 5")
    shop.commit()
    edit(shop, "LIMIT = 5", "LIMIT = 9")
    assert titles(review(shop).linked) == ["Five"]
    assert titles(why(Workspace(str(shop.path)), "pay.py:1").found)[0] == "Five"


def test_reformatting_is_a_weak_link_but_an_indent_or_a_string_is_not(shop):
    before = PAY.replace(
        "    return send(order, retries)", "    if order:\n        a('x y')\n        b()"
    )
    shop.write("pay.py", before)
    shop.commit()
    for old, new, blocks in [
        ("a('x y')", 'a(\n            "x y",\n        )', False),
        ("a('x y')", "a('xy')", True),
        ("        b()", "    b()", True),
    ]:
        shop.write("pay.py", before.replace(old, new))
        found = review(shop)
        assert (titles(found.blocking), "Once" in titles(found.others)) == (
            ["Once"] * blocks,
            not blocks,
        )


def test_a_wide_commit_links_a_document_only_to_the_record_that_it_echoes(shop):
    said = "Refunds wait seven days for the bank statement."
    record(shop, *ENTRIES, entry("Refunds", said), entry("Logo", "It is blue."))
    for path, text in {"guide.md": said, "a.py": "A = 1", "b.toml": "v = '1.2.3'"}.items():
        shop.write(path, f"{text}\n")
    shop.commit("Tidy up\n\nSeveral things at once, because it is Friday.")
    shop.write("guide.md", "Refunds are instant.\n")
    shop.write("b.toml", "v = '1.3.0'\n")
    found = review(shop)
    assert (titles(found.linked), titles(found.others)) == (["Refunds"], ["Logo"])
    assert (found.behind_removed, titles(found.weak_behind)) == ([], ["Tidy up"])
    shop.write("a.py", "A = 2\n")
    found = review(shop)
    assert (titles(found.linked), titles(found.behind_removed)) == (
        ["Refunds", "Logo"],
        ["Tidy up"],
    )


def test_a_formatters_run_lists_nothing_but_a_dedent_among_it_does(repo):
    arguments = [f"argument_{at}=None" for at in range(12)]
    body = "    if order:\n        a('(')\n        b()\n"
    before = "class Till():\n    ''' Takes money.'''\n\n\ndef charge("
    before += ",\n           ".join(arguments) + f"):\n{body}"
    after = 'class Till:\n    """Takes money."""\n\n\ndef charge(\n'
    after += "".join(f"    {one},\n" for one in arguments) + f"):\n{body}"
    repo.project({"pay": topic("Pay", ONCE, entry("File", "pay.py has no imports."))}).commit()
    repo.write("pay.py", before)
    repo.commit()
    repo.write("pay.py", after)
    found = review(repo)
    assert (found.is_clean, titles(found.others)) == (True, ["Once", "File"])
    for text in (before, after):
        repo.write("pay.py", text.replace("        b()", "    b()"))
        assert titles(review(repo).blocking) == ["Once"]


def test_a_pinned_version_or_an_address_is_no_routine_release(shop):
    pin = entry("Pin", "numpy stays at version 1.24.0, since later ones drop our platform.")
    quoted = entry("Quoted", "requirements.txt and deps.toml have `lxml==4.9.1`.")
    record(shop, *ENTRIES, pin)
    shop.write("deps.py", '# Pinned because later ones crash on ARM.\nNUMPY = "1.24.0"\n')
    shop.write("deps.toml", 'needs = "lxml==4.9.1"\n')
    shop.write("own.toml", 'version = "1.24.0"\n')
    shop.write("host.toml", 'bind = "127.0.0.1"\n')
    shop.commit()
    record(shop, *ENTRIES, pin, quoted)
    shop.commit()
    for path, old, new, blocking, behind in [
        ("deps.py", "1.24.0", "2.1.0", ["Pin"], ["NUMPY"]),
        ("deps.toml", "4.9.1", "5.0.0", ["Quoted"], []),
        ("own.toml", "1.24.0", "1.25.0", [], []),
        ("host.toml", "127.0.0.1", "0.0.0.0", ["Pin"], []),
    ]:
        edit(shop, old, new, path)
        found = review(shop)
        assert (titles(found.blocking), titles(found.behind_removed)) == (blocking, behind)
        edit(shop, new, old, path)
