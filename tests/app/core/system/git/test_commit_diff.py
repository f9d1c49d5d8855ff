import pytest

from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.system.git.commit_diff import MAX_LINES, MAX_LINES_A_FILE, commit_diff
from tests import clones


def diff_of(repo, commit):
    return commit_diff(str(repo.path), commit)


def test_each_file_has_its_name_what_befell_it_and_its_lines(repo):
    repo.write("old name.txt", "same\n" * 20)
    repo.write("gone.txt", "diff --git a b\n")
    repo.write("café b.py", "one\r\n")
    first = repo.commit()
    assert [one.notes for one in diff_of(repo, first).files] == [["new"]] * 3
    repo.git("mv", "old name.txt", "new name.txt")
    repo.git("rm", "-q", "gone.txt")
    repo.write("café b.py", b"caf\xe9\r\n")
    repo.write("logo.png", b"\0\1")
    assert [one[:3] for one in diff_of(repo, repo.commit()).files] == [
        ("café b.py", [], ["@@ -1 +1 @@", "-one", "+caf\ufffd"]),
        ("gone.txt", ["deleted"], ["@@ -1 +0,0 @@", "-diff --git a b"]),
        ("logo.png", ["new", "binary or very large"], []),
        ("new name.txt", ["renamed from old name.txt"], []),
    ]
    assert diff_of(repo, repo.commit()) == ([], False, False)


def test_a_merge_is_compared_with_its_first_parent(repo):
    repo.commit()
    repo.git("checkout", "-qb", "side")
    repo.write("side.txt", "side\n")
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.write("main.txt", "main\n")
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "side")
    diff = diff_of(repo, repo.git("rev-parse", "HEAD"))
    assert ([one.path for one in diff.files], diff.is_merge) == (["side.txt"], True)


@pytest.mark.parametrize("width", [1, 2_000])
def test_a_huge_commit_is_cut_and_says_so(repo, width):
    for number in range(8):
        repo.write(f"{number}.txt", f"{str(number) * width}\n" * 450)
    diff = diff_of(repo, repo.commit())
    assert diff.is_cut and sum(len(one.lines) for one in diff.files) <= MAX_LINES
    assert (len(diff.files[0].lines), diff.files[0].unshown) == (MAX_LINES_A_FILE, 51)


def test_no_configured_program_is_run(repo, tmp_path):
    program = f"touch {tmp_path}/ran; cat"
    for setting in ("diff.external", "diff.own.command", "diff.own.textconv"):
        repo.git("config", setting, program)
    repo.write(".gitattributes", "*.txt diff=own\n")
    repo.write("a.txt", "text\n")
    assert diff_of(repo, repo.commit()).files[1].lines[1:] == ["+text"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("clone", "cure"), [(clones.partial, "--refetch"), (clones.shallow, "--unshallow")]
)
def test_a_clone_that_lacks_the_past_names_the_cure(repo, tmp_path, clone, cure):
    for text in ("one\n", "two\n"):
        repo.write("a.txt", text)
        last = repo.commit()
    with pytest.raises(BadInput, match=cure):
        diff_of(clone(repo, tmp_path / "clone"), last)


def test_a_changed_mode_is_noted_and_a_cut_in_a_header_is_harmless(repo, monkeypatch):
    script = repo.write("run b.sh", "one\n")
    repo.commit()
    script.chmod(0o755)
    repo.write("z.txt", "new\n")
    commit = repo.commit()
    assert [one[:2] for one in diff_of(repo, commit).files] == [
        ("run b.sh", ["mode changed"]),
        ("z.txt", ["new"]),
    ]
    for limit in range(160, 212, 2):
        monkeypatch.setattr("ktw_tui.core.system.git.commit_diff._MAX_BYTES", limit)
        assert diff_of(repo, commit).is_cut
