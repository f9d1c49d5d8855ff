import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.records import lint_check, prose
from ktw_tui.core.features.records.entry_text import first_sentence, one_line, reason_of, title_of
from tests.support import config, entry, titles, topic, uid

BODY = "A lost call loses an order, and nobody notices until the customer writes."
CODE = (
    "class Queue:\n    def push(self):\n"
    "        # NOTE: we write twice, because the disk lies. It did so in May.\n        return 1\n"
)
DEEP = "packages/storefront/layouts/checkout/components/payment/summary/Total.py"


def drafted(repo, origin, *options):
    answer = repo.json("entry", "new", "--from", origin, *options, "--yes")
    assert answer["written"] and repo.json("lint", "--strict")["findings"] == []
    return repo.json("show", answer["entry"])["entries"][0] | {"notes": answer["notes"]}


def explains(repo, code, made):
    return made["id"] in [hit["id"] for hit in repo.json("why", code, "-n", "50")["hits"]]


@pytest.fixture
def shop(repo):
    repo.write("src/orders/queue.py", CODE)
    repo.project({"orders": topic("Orders", entry("Polling"))}).commit("Start")
    return repo


def test_a_commit_starts_the_project_and_explains_its_files(repo):
    for name in ("a.lock", "gone.py", DEEP, "configure", *(f"a/test_{n}.py" for n in range(6))):
        repo.write(name, "a = 1\n")
    commit = repo.commit(f"fix(Pay): charge once (#12)\n\n{BODY}\n\nSigned-off-by: A <a@b.c>")
    (repo / "gone.py").unlink()
    shown = repo.ktw("entry", "new", "--from", commit[:8])
    assert "start keeping records in context/, and add “Charge once” to pay" in shown.stdout
    assert not (repo / "context").exists()
    made = drafted(repo, commit[:8])
    assert (made["title"], made["topic"], made["evidence"]) == ("Charge once", "pay", "inferred")
    assert f"**Source:** commit {commit}\n\n**Reason:** {BODY}\n\n**Code:** " in made["text"]
    assert made["text"].index("Total.py") < made["text"].index("test_0.py")
    assert "gone.py" not in made["text"] and "a.lock" not in made["text"]
    assert explains(repo, DEEP, made) and explains(repo, "configure", made)


def test_a_commits_record_comes_first_for_the_lines_that_the_commit_wrote(shop):
    commits = []
    for line in ("low = 1", "high = 9"):
        shop.write("a.py", "".join(f"{one}\n" for one, _ in [*commits, (line, "")]))
        commits.append((line, shop.commit(f"Set {line}\n\n{BODY}")))
    made = [drafted(shop, commit)["id"] for _, commit in commits]
    for line, order in ((1, made), (2, made[::-1])):
        hits = shop.json("why", f"a.py:{line}")["hits"][:2]
        assert [hit["id"] for hit in hits] == order
        assert [hit["grounds"][0]["kind"] for hit in hits] == ["source", "file"]
    assert f"← cites {commits[1][1][:7]}, which wrote a.py:2" in shop.ktw("why", "a.py:2").stdout


def test_a_settings_key_is_not_named_as_a_symbol(shop):
    shop.write("ci.yml", f"on: 1\n# {BODY}\npush:\n  a: 1\n")
    made = drafted(shop, "ci.yml:2")
    assert explains(shop, "ci.yml:3", made) and not explains(shop, "src/orders/queue.py:4", made)


def test_a_note_in_another_markup_becomes_markdown(shop):
    shop.write("docs/a.rst", f"Disks\n=====\n\nSee :meth:`Queue.push` and ``sync``. {BODY}\n")
    assert "**Reason:** See `Queue.push` and `sync`." in drafted(shop, "docs/a.rst:4")["text"]


def test_a_comment_names_its_symbol_and_joins_the_topic_of_its_folder(shop):
    made = drafted(shop, "src/orders/queue.py:3")
    assert (made["title"], made["topic"]) == ("We write twice, because the disk lies", "orders")
    assert "**Source:** comment src/orders/queue.py#" in made["text"]
    assert made["text"].endswith("in May.\n\n**Code:** `src/orders/queue.py`, `Queue.push`")
    assert explains(shop, "src/orders/queue.py:4", made) and explains(shop, "push", made)


def test_a_note_names_its_code_and_options_override_the_draft(shop):
    text = f"# Disks\n\n## Rationale\n\nSee [the queue](../src/orders/queue.py). {BODY}\n"
    shop.write("docs/é.md", text)
    options = ("--topic=disks", "--type=constraint", "--evidence=confirmed", "--reason=Slow.")
    made = drafted(shop, "docs/é.md#rationale", *options)
    assert (made["title"], made["topic"]) == ("Disks: Rationale", "disks")
    assert (made["type"], made["evidence"]) == (["constraint"], "confirmed")
    assert "note docs/é.md#rationale\n\n**Reason:** Slow.\n" in made["text"]
    assert explains(shop, "src/orders/queue.py", made)
    again = shop.json("entry", "new", "--from", "docs/é.md#rationale", "--yes")
    assert (again["written"], again["entry"]) == (False, made["id"])
    assert "has the same source" in drafted(shop, "docs/é.md#rationale", "Another")["notes"][0]


def test_a_reverted_commit_and_its_revert_are_one_dead_end(shop):
    shop.write("src/orders/queue.py", CODE + "cache = {}\n")
    tried = shop.commit("Cache the orders\n\nIt saves a call.")
    shop.write("src/orders/queue.py", CODE)
    revert = shop.commit(f'Revert "Cache the orders"\n\nThis reverts commit {tried}.\n\n{BODY}')
    made = drafted(shop, tried)
    assert made["title"] == "Ruled out: Cache the orders"
    assert f"**Reason:** {BODY}\n\n**Rejected alternative:** Cache the orders." in made["text"]
    assert "already recorded" in shop.ktw("entry", "new", "--from", revert).stdout


def test_text_that_would_break_the_file_stays_prose(shop):
    hostile = "## Fake\n**Status:** open\n```sh\n# run\n\x1b[31m\u200b\n" + "QUJD" * 40 + "\n"
    shop.write("message", f"Odd\n\n{hostile}" + "word " * 9_000)
    shop.git("commit", "--allow-empty", "--cleanup=verbatim", "-qF", "message")
    made = drafted(shop, shop.git("rev-parse", "HEAD"), "--topic=orders")
    assert made["status"] == "active" and "was cut at 5,000" in made["notes"][0]
    assert titles(shop.json("index", "--topic=orders")["hits"]) == ["Polling", "Odd"]


def test_a_commit_without_a_body_says_so(shop):
    made = drafted(shop, shop.git("rev-parse", "HEAD"))
    assert "**Reason:** Start" in made["text"] and "has only a title" in made["notes"][0]
    assert "context/" not in made["text"]


def test_what_cannot_be_drafted_is_named(shop):
    handoff = shop.hand_off()["id"]
    for arguments, code, said in [
        (["--from", uid("Polling")], 2, "is a record already"),
        (["--from", handoff], 2, "ktw entry dead-end"),
        (["--from", "0123456789"], 1, "0123456789"),
        (["Title"], 2, "--topic is required"),
        (["--topic=orders"], 2, "a title is required"),
    ]:
        done = shop.ktw("entry", "new", *arguments, "--yes")
        assert (done.returncode, said in done.stderr) == (code, True), done.stderr


PIECES = [
    "## ",
    "```",
    "~~~",
    "\n",
    "**Id:** ",
    "<!--",
    "\u202e",
    "\0",
    "a/" * 31,
    "[a](b.md)",
    ". ",
]


@given(st.lists(st.sampled_from([*PIECES, "word "]), max_size=12).map("".join))
def test_any_text_gives_a_title_and_a_reason_that_add_no_lint_finding(text):
    def codes(title, reason):
        lines = "\n".join(prose.paragraphs("reason", reason, "Reason"))
        files = {".keep-the-why": config(), "context/a.md": topic("A", entry(title, lines))}
        return [one.code for one in lint_check.findings(files)]

    title = one_line("title", title_of(first_sentence(text)) or "Title")
    assert codes(title, reason_of(text)) == codes("Title", "Plain.")
