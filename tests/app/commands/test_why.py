import subprocess

import pytest

from tests import clones
from tests.support import BIN, Folder, entry, topic, uid


@pytest.fixture
def shop(repo):
    entries = [
        entry("Whole cents", "`total` in `src/my shop/pay.py` adds cents.", types=["constraint"]),
        entry("No tax", "`tax_of` is a stub.", types=["constraint"]),
    ]
    repo.project({"prices": topic("Prices", *entries)}).commit()
    repo.write("src/my shop/pay.py", "def total():\n    return 1\n")
    repo.write("src/tax.py", "def tax_of():\n    return 0\n")
    repo.commit()
    return repo


def test_a_hit_is_one_line_with_paths_from_the_current_folder(shop):
    record, commit = shop.ktw("why", "my shop/pay.py:2", cwd="src").stdout.splitlines()
    assert record == (
        f"{uid('Whole cents')[:8]} · constraint/active · Whole cents · ../context/prices.md:3-11 · "
        "total in src/my shop/pay.py adds cents. · "
        "← names total (my shop/pay.py:1); names my shop/pay.py"
    )
    assert commit.startswith(shop.git("rev-parse", "HEAD")[:8])
    assert commit.endswith(" · ← wrote this line")
    answer = shop.json("why", "total", cwd="src")
    assert (answer["total"], answer["hits"][0]["id"]) == (2, uid("Whole cents"))
    path = "src/my shop/pay.py"
    assert answer["hits"][0]["grounds"] == [
        {"kind": "symbol", "path": path, "line": 1, "detail": "total"},
        {"kind": "file", "path": path, "line": None, "detail": path},
    ]


def test_what_cannot_be_answered_gets_one_line(shop):
    for arguments, code, cause in [
        (["nowhere.py"], 1, "no file or symbol"),
        (["src/tax.py:total"], 1, "does not define"),
        (["src/tax.py:3"], 2, "has 2 lines"),
        (["src/tax.py:0"], 2, "count from 1"),
        (["src:3"], 2, "is a folder"),
        (["../other.py"], 2, "outside this project"),
        ([], 2, "give a target"),
        (["--diff", "nowhere"], 2, "not a commit"),
        (["--diff", "-R"], 2, "not a commit"),
        (["--diff=--output=made"], 2, "is not a commit here"),
        (["--diff="], 2, "is not a commit here"),
        (["--diff", "--", "--output=made"], 2, "not a commit"),
    ]:
        done = shop.ktw("why", *arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1)
        assert cause in done.stderr
    assert shop.git("status", "--porcelain") == ""


def test_several_targets_say_which_place_each_hit_is_for(shop):
    done = shop.ktw("why", "src/tax.py:2", "total", "nowhere.py")
    assert (done.returncode, "no file or symbol is named 'nowhere.py'" in done.stderr) == (1, True)
    assert "No tax" in done.stdout and "Whole cents" in done.stdout
    assert "wrote this line (src/tax.py:2)" in done.stdout
    assert "wrote these lines (src/my shop/pay.py:1)" in done.stdout


def test_a_commit_hook_sees_only_what_is_being_committed(shop):
    hook = shop.write(".git/hooks/pre-commit", f"#!/bin/sh\ncd src && '{BIN}/ktw' why --diff\n")
    hook.chmod(0o755)
    shop.write("src/my shop/pay.py", "def total():\n    return 1.0\n")
    shop.write("src/tax.py", "def tax_of():\n    return 19\n")
    shop.git("add", "src/tax.py")
    for paths, shown, hidden in [(["src/my shop"], "cents", "No tax"), ([], "No tax", "cents")]:
        command = ["git", "commit", "-qm", "Change", *paths]
        done = subprocess.run(command, cwd=shop.path, capture_output=True, text=True, check=True)
        assert (shown in done.stderr, hidden in done.stderr) == (True, False)


@pytest.mark.parametrize("fault", ["config", "size", "topic"])
def test_a_commit_hook_blocks_nothing(shop, fault):
    shop.write(".git/hooks/pre-commit", f"#!/bin/sh\n'{BIN}/ktw' why --diff\n").chmod(0o755)
    if fault == "size":
        for number in range(2_001):
            shop.write(f"many/{number}", "")
    else:
        shop.write({"config": ".ktw/config.toml", "topic": "context/bad.md"}[fault], b"\xff")
    shop.git("add", "-A")
    assert shop.ktw("why", "--diff", "--staged").returncode == 2
    done = subprocess.run(["git", "commit", "-qm", "A"], cwd=shop.path, capture_output=True)
    assert (done.returncode, b"the commit was not checked" in done.stderr) == (0, True)


def touched(folder, *arguments, **options):
    hits = folder.json("why", "--diff", *arguments, **options)["hits"]
    return {hit["title"]: hit["grounds"][0]["kind"] for hit in hits}


def test_code_that_git_is_told_not_to_diff_is_read_by_its_lines(shop):
    shop.write(".gitattributes", "*.py -diff\n")
    shop.commit()
    shop.write("src/tax.py", "def tax_of():\n    return 19\n")
    assert touched(shop) == {"No tax": "symbol"}
    shop.commit()
    assert touched(shop, "HEAD^!") == {"No tax": "symbol"}


def test_a_change_in_a_submodule_is_read(repo, tmp_path):
    inner = Folder(tmp_path / "inner").init()
    rule = entry("No tax", "`tax_of` is a stub.", types=["constraint"])
    inner.write("tax.py", "def tax_of():\n    return 0\n")
    inner.project({"prices": topic("Prices", rule)}, parent="..").commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.path), "svc")
    repo.project({}, children={"svc": "svc"}).commit()
    assert repo.ktw("why", "--diff").stderr == "ktw: nothing has changed\n"
    repo.write("svc/tax.py", "def tax_of():\n    return 19\n")
    assert touched(repo) == {"No tax": "symbol"}
    assert touched(repo, "--staged") == {}
    Folder(repo / "svc").commit()
    repo.git("add", "svc")
    assert touched(repo) == touched(repo, "--staged") == {"No tax": "symbol"}
    repo.commit()
    assert touched(repo, "HEAD^!") == {"No tax": "symbol"}
    done = clones.clone(repo, tmp_path / "clone").ktw("why", "--diff", "HEAD^!")
    assert (done.returncode, "git submodule update --init" in done.stderr) == (2, True)


def test_a_change_in_a_member_beside_the_root_is_read(repo):
    rule = entry("No tax", "`tax_of` is a stub.", types=["constraint"])
    repo.project({}, at="hub", children={"web": "../web"})
    repo.project({"prices": topic("Prices", rule)}, at="web", parent="../hub")
    repo.write("web/tax.py", "def tax_of():\n    return 0\n")
    repo.commit()
    repo.write("web/tax.py", "def tax_of():\n    return 19\n")
    assert touched(repo, cwd="web") == {"No tax": "symbol"}


def test_without_the_history_no_change_is_cleared(repo, tmp_path):
    repo.project({"a": topic("A", entry("Apple"))}).write("limit.py", "A = 1\nB = 1\n")
    repo.commit()
    repo.write("context/a.md", topic("A", entry("Apple"), entry("Low", types=["constraint"])))
    repo.write("limit.py", "A = 2\nB = 1\n")
    repo.commit()
    repo.write("limit.py", "A = 2\nB = 3\n")
    repo.commit()
    clone = clones.partial(repo, tmp_path / "clone")
    for folder in (repo, clone):
        folder.write("limit.py", "A = 9\nB = 3\n")
    repo.git("config", "blame.ignoreRevsFile", "missing")
    assert touched(repo) == {"Low": "commit"}
    done = clone.ktw("why", "--diff")
    assert (done.returncode, "git fetch --refetch" in done.stderr) == (2, True)
