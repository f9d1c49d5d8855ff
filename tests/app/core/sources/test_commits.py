"""Commit messages as reasons."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.model.entry import prose_of
from ktw_tui.core.sources.commits import source
from ktw_tui.core.sources.commits.messages import Commit, as_record
from tests import clones
from tests.support import entry, titles, topic

REASON = "Retry twice\n\nThe gateway drops the first call after a deploy."


def said(message, author="A Person", parents="a"):
    record = as_record(Commit("c" * 40, parents, author, "a@example.org", "", message))
    prose = " ".join(prose_of(record.text, record.metadata_lines).split())
    return (record.title, prose) if record.is_reason else None


def commits(opened, query="type:commit"):
    return titles(opened.find(query).hits)


def test_a_commit_is_a_hit_and_is_shown_with_its_files(repo):
    repo.write("net/retry.py", "TRIES = 2\n")
    repo.write(".mailmap", "Right Name <test@example.org>\n")
    commit = repo.commit(f"{REASON}\n\nSigned-off-by: Zebulon <z@example.org>")
    (hit,) = repo.json("find", "why does the gateway drop calls")["hits"]
    assert hit.pop("score") > 0
    assert hit == {
        "id": commit,
        "commit": commit,
        "title": "Retry twice",
        "type": ["commit"],
        "status": "",
        "evidence": "",
        "member": "project",
        "topic": "",
        "path": "",
        "line": 0,
        "end_line": 0,
        "author": "Right Name",
        "date": "2026-01-02T12:00:00+00:00",
        "gist": "The gateway drops the first call after a deploy.",
    }
    assert repo.json("find", "zebulon")["total"] == 0
    for name in (commit, commit[:7], commit[:12].upper()):
        shown = repo.ktw("show", name).stdout
        assert shown.startswith(f"{commit} · 2026-01-02 Right Name\n{REASON}\n")
        assert shown.endswith("Files:\n  .mailmap\n  net/retry.py\n")
    piped = repo.ktw("show", "-", "--where", stdin=repo.ktw("find", "gateway").stdout)
    assert piped.stdout == f"{commit}\n"
    (entry,) = repo.json("show", commit, "--history")["entries"]
    assert entry["history"]["added"]["commit"] == commit
    repo.write(".mailmap", "Newer Name <test@example.org>\n")
    assert repo.json("find", "gateway")["hits"][0]["author"] == "Newer Name"


@pytest.mark.parametrize(
    ("message", "author", "parents", "expected"),
    [
        ("A\r\n\r\nB\r\n\r\nCo-Authored-By: C <c@d>\r\nChange-Id: I12", "P", "a", ("A", "B")),
        (
            "A\n\n* B\n\nReviewed-by: C\n\n* D\n\n---------\n\nFixes #1, #2",
            "P",
            "a",
            ("A", "* B * D"),
        ),
        ("A\n\nB\n\nBuild-Session: https://x/y\nBug: 12", "P", "a", ("A", "B")),
        ("A\n\nReason: it was slow", "P", "a", ("A", "Reason: it was slow")),
        ("A\n\nFixes the crash of #12", "P", "a", ("A", "Fixes the crash of #12")),
        ("Merge branch 'x' into y", "P", "a b", None),
        ("Merge remote-tracking branch 'o/x'\n\n# Conflicts:\n#\ta.py", "P", "a b", None),
        ("Merge branch 'x'\n\nConflicts:\n\ta.py", "P", "a b", None),
        ("Merge pull request #7 from a/b", "P", "a b", None),
        (
            "Merge pull request #7 from a/b\n\nUse a pool\n\nIt was slow.",
            "P",
            "a b",
            ("Use a pool", "It was slow."),
        ),
        (
            "Merge branch 'x' into 'y'\n\nUse a pool\n\nSee merge request a/b!3",
            "P",
            "a b",
            ("Use a pool", ""),
        ),
        ("Merge the two queues", "P", "a b", ("Merge the two queues", "")),
        ("Merge pull request #7 from a/dependabot/npm/x-2\n\nBump x", "P", "a b", None),
        ("Bump x from 1.0 to 1.1\n\nBumps x.", "dependabot[bot]", "a", None),
        ("fix(deps): update module x", "renovate[bot]", "a", None),
        ("chore: release v1.2.3 [skip ci]", "github-actions[bot]", "a", None),
        ("Lock the queue\n\nIt raced.", "coder[bot]", "a", ("Lock the queue", "It raced.")),
        ("Bump x to 2\n\nIt leaked.", "Talbot", "a", ("Bump x to 2", "It leaked.")),
        (
            "Merged PR 12: Use a pool\n\nB\n\nRelated work items: #1, #2",
            "P",
            "a",
            ("Use a pool", "B"),
        ),
        ("Merge pull request 12 from x into main", "P", "a b", None),
        ("Merge pull request 'Use a pool' (#2) from x into y", "P", "a b", ("Use a pool", "")),
        ('Merge "Use a pool" into main', "P", "a b", ("Use a pool", "")),
        ("Merge changes I12,I34 into main\n\n* changes:\n  A\n  B", "P", "a b", None),
        ("Merge branch 'x'\n\n* x: (23 commits)\n  A\n  ...", "P", "a b", None),
        ("Merge branch 'x'\n\nA\n\n* Why:\n  B", "P", "a b", ("A", "* Why: B")),
        ("Merge branch 'x': it was slow", "P", "a b", ("Merge branch 'x': it was slow", "")),
        ("Auto merge of #1 - a:b, r=c\n\nA\n\nB", "P", "a b", ("A", "B")),
        ("merge main", "P", "a b", None),
        ("A\n\n<!-- Say why,\nplease -->\nB", "P", "a", ("A", "B")),
        ("A\n\nB\n\nReviewed By: c\n\nPull Request resolved: https://x/1", "P", "a", ("A", "B")),
        ('A\n\nB\n\nFixes: 54a4f02 ("C d")\nAcked-by: E\n  F <e@f>', "P", "a", ("A", "B")),
        ("cc: use the host's", "P", "a", ("cc: use the host's", "")),
        ("Signed-off-by: A <a@b>", "P", "a", None),
        ("Bump x from 1.0 to 1.1 (#3)\n\nBumps [x](https://x) from 1.0 to 1.1.", "P", "a", None),
        ("Update x to v2\n\nCo-authored-by: renovate[bot] <r@x>", "P", "a", None),
        ("Merge pull request #4 from a/snyk-fix-1\n\nFix x", "P", "a b", None),
        ("Update Node.js to 20", "renovate[bot]", "a", None),
        ("flake.lock: Update\n\nUpdates:", "github-actions[bot]", "a", None),
        ("Release the lock\n\nIt hung.", "coder[bot]", "a", ("Release the lock", "It hung.")),
        ("Update the block list", "coder[bot]", "a", ("Update the block list", "")),
        ("globs-0.4.3", "P", "a", None),
        ("", "P", "a", None),
    ],
)
def test_what_a_message_says(message, author, parents, expected):
    assert said(message, author, parents) == expected


@given(st.lists(st.sampled_from(["Merge branch 'a'", "A-by: b", "", "word", "Conflicts:", "\t\r"])))
def test_any_message_gives_a_title_and_loses_no_text(lines):
    record = as_record(Commit("c", "a b", "", "", "", "\n".join(lines)))
    assert record.title
    assert record.text.split() == " ".join(lines).split()


def test_odd_messages_stop_nothing(repo):
    messages = [b"caf\xe9 \x01\x1b[2J zebra", b"", b"zebra " * 100_000, b"#" * 200_000]
    for message in messages:
        command = ["git", "commit", "-q", "--allow-empty", "--allow-empty-message", "-F", "-"]
        subprocess.run(command, cwd=repo.path, input=message, check=True, capture_output=True)
    done = repo.ktw("find", "zebra")
    assert (done.returncode, done.stderr, len(done.stdout.splitlines())) == (0, "", 2)
    assert "\x1b" not in done.stdout


def test_one_that_is_no_reason_is_still_shown(repo, workspace):
    commit = repo.commit("Bump zebra from 1 to 2", author="dependabot[bot]")
    opened = workspace(repo)
    assert commits(opened) == commits(opened, "zebra") == []
    assert opened.entry(commit).hit.title == "Bump zebra from 1 to 2"


def test_a_reverted_commit_names_its_revert_until_that_is_reverted(repo, workspace):
    repo.write("a.txt", "a\n")
    first, opened = repo.commit(REASON), workspace(repo)
    repo.git("revert", "--no-edit", "HEAD")
    revert = repo.git("rev-parse", "HEAD")
    (hit,) = opened.find("status:reverted").hits
    assert (hit.id, hit.successor.id) == (first, revert)
    assert (
        f"commit/reverted · Retry twice · 2026-01-02 Test Author · (reverted by {revert[:8]}"
        in (repo.ktw("find", "gateway").stdout)
    )
    assert repo.json("graph", first)["edges"] == [
        {"from": first, "to": revert, "kind": "superseded_by"}
    ]
    printed = repo.ktw("graph", first).stdout
    assert "current decision: not known; the commit is reverted" in printed
    assert "  reverted by " in printed
    assert "superseded" not in printed
    repo.git("revert", "--no-edit", "HEAD")
    assert [hit.id for hit in opened.find("status:reverted").hits] == [revert]
    assert opened.entry(first).hit.successor is None
    repo.git("reset", "-q", "--hard", first)
    assert opened.entry(first).hit.status == ""


@pytest.mark.parametrize(
    ("message", "is_reverted"),
    [
        ('Revert "Use a pool (#3)" (#4)\n\nReverts a/b#3', True),
        (f'Revert "Use a pool (#3)"\n\nThis reverts commit {"0" * 40}.', True),
        ("Go back\n\nIt leaked. This reverts commit\nSHORT (Use a pool).", True),
        ('Merged PR 5: Revert "Use a pool"', True),
        ('[1.x] Revert "Use a pool"', True),
        ("Go back\n\nReverted commit `SHORT`.", True),
        ("Go back\n\nThis reverts commits:\n  0000000 (a)\n  SHORT (b)", True),
        ("Warn\n\nIf it leaks, we should\nrevert SHORT later.", False),
        ("Go half back\n\nThis partially reverts commit SHORT.", False),
        ("Explain\n\nNothing reverts SHORT yet.", False),
    ],
)
def test_how_a_revert_is_known(repo, workspace, message, is_reverted):
    first = repo.commit("Use a pool (#3)")
    repo.commit(message.replace("SHORT", first[:9]))
    assert workspace(repo).entry(first).hit.status == "reverted" * is_reverted


def merge(repo, branch, title):
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", branch)
    return repo.commit(f"Merge pull request #1 from a/{branch}\n\n{title}")


def revert(repo, commit, *options):
    repo.git("revert", "--no-commit", *options, commit)
    return repo.commit((repo / ".git/MERGE_MSG").read_text())


@pytest.mark.parametrize("undoes_merge", [True, False])
def test_a_branch_goes_with_its_merge_and_comes_back_with_it(repo, workspace, undoes_merge):
    repo.commit("Base")
    repo.git("checkout", "-qb", "pool")
    repo.write("a.txt", "a\n")
    inner = repo.commit(REASON)
    merged, opened = merge(repo, "pool", "Use a pool"), workspace(repo)
    repo.git("checkout", "-qb", "back")
    undoing = revert(repo, merged, "-m1")
    undoing_merged = merge(repo, "back", 'Revert "Use a pool"')
    assert {hit.id for hit in opened.find("status:reverted").hits} == {inner, merged}
    assert opened.entry(inner).hit.successor.id == undoing
    revert(repo, *([undoing_merged, "-m1"] if undoes_merge else [undoing]))
    assert {hit.id for hit in opened.find("status:reverted").hits} == {undoing, undoing_merged}


def test_rewritten_history_leaves_no_stale_hit(repo, workspace):
    opened = workspace(repo)
    assert commits(opened) == []
    repo.commit("Base")
    repo.git("checkout", "-qb", "side")
    repo.commit("Draft")
    assert commits(opened) == ["Draft", "Base"]
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Final")
    assert commits(opened) == ["Final", "Base"]
    repo.git("checkout", "-q", "main")
    repo.commit("Later")
    assert commits(opened) == ["Later", "Base"]
    repo.git("rebase", "-q", "main", "side")
    assert [hit.id for hit in opened.find("final").hits] == [repo.git("rev-parse", "HEAD")]
    repo.git("reset", "-q", "--hard", "HEAD~2")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert commits(opened) == ["Base"]
    repo.git("checkout", "-q", "--orphan", "empty")
    assert commits(opened) == []


def test_only_the_newest_commits_within_the_limit_are_read(repo, workspace, monkeypatch):
    monkeypatch.setattr(source, "MAX_COMMITS", 2)
    opened = workspace(repo)
    for title in ("One", "Two", "Three"):
        repo.commit(title)
        opened.refresh()
    assert commits(opened) == ["Three", "Two"]
    repo.write("a.md", "A zebra.\n")
    (warning,) = opened.refresh().synced.problems
    assert "set `max_commits`" in warning.message
    repo.write(".ktw/config.toml", "[index]\nmax_commits = 1\n")
    assert (commits(opened), opened.problems) == (["Three"], [])
    repo.commit("Four")
    assert commits(opened) == ["Four"]


@pytest.mark.parametrize("kind", ["partial", "treeless", "shallow", "sparse"])
def test_a_clone_gives_what_it_has_and_fetches_nothing(repo, tmp_path, kind):
    repo.write("docs/a.md", "# A\n\nA zebra.\n")
    repo.commit(REASON)
    repo.write("src/b.py", "# The zebra goes first, because the lion is slow.\nb = 1\n")
    last = repo.commit("Add a zebra")
    clone = getattr(clones, kind)(repo, tmp_path / "clone", *["src"] * (kind == "sparse"))
    before, found = clones.objects(clone), clone.json("find", "zebra gateway")
    expected = {"Add a zebra", "b", "A", "Retry twice"} - {"Retry twice" * (kind == "shallow")}
    assert (set(titles(found["hits"])), found["warnings"]) == (expected, [])
    assert clones.objects(clone) == before
    if kind == "shallow":
        assert "Files: not known" in clone.ktw("show", last).stdout
        assert "git fetch --unshallow" in clone.ktw("find", "gateway").stderr
        clone.git("fetch", "-q", "--unshallow")
        assert clone.json("find", "gateway")["total"] == 1
        assert clone.json("show", last)["entries"][0]["files"] == ["src/b.py"]


@pytest.mark.parametrize("kind", ["sha256", "reftable"])
def test_other_formats_of_repository(tmp_path, monkeypatch, workspace, kind):
    repo = getattr(clones, kind)(tmp_path / "other", *[monkeypatch] * (kind == "reftable"))
    repo.write("a.txt", "a\n")
    first, opened = repo.commit(REASON), workspace(repo)
    assert opened.entry(first[:7]).files == ["a.txt"]
    repo.git("revert", "--no-edit", "HEAD")
    assert [(hit.id, hit.status) for hit in opened.find("gateway").hits] == [(first, "reverted")]


def test_a_history_that_git_cannot_read_is_a_warning_and_is_tried_again(repo):
    first = repo.commit(REASON)
    repo.commit("Second")
    loose = repo / f".git/objects/{first[:2]}/{first[2:]}"
    loose.rename(repo / ".git/aside")
    (warning,) = repo.json("find", "gateway")["warnings"]
    assert "skipped: all commits, as git rev-list failed" in warning["message"]
    (repo / ".git/aside").rename(loose)
    answer = repo.json("find", "gateway")
    assert (answer["total"], answer["warnings"]) == (1, [])


def test_a_project_in_a_folder_has_the_commits_that_touch_it(repo, workspace):
    repo.project({"a": topic("A", entry("Apple"))}, at="svc").commit("Ours")
    repo.write("other/a.txt", "a\n")
    repo.commit("Theirs")
    opened = workspace(repo / "svc")
    (hit,) = opened.find("type:commit").hits
    assert (hit.title, "context/a.md" in opened.entry(hit.id).files) == ("Ours", True)
