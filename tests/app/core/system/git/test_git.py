import os
import subprocess
import time

import pytest

from ktw_tui.core.system import git
from ktw_tui.core.system.git import objects
from tests import clones


@pytest.fixture
def stand_in(folder, monkeypatch):
    def install(script):
        folder.write("bin/git", f"#!/bin/sh\n{script}\n").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)

    return install


def is_running(pid):
    listed = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return listed.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("hang", ["wait", "exec >&- 2>&-; wait", "while :; do echo; done"])
def test_a_git_that_does_not_end_is_ended_with_its_child(folder, stand_in, hang):
    stand_in(f'sleep 60 >&- 2>&- & echo $! > "$2/child"; {hang}')
    with pytest.raises(git.GitError, match=r"git log failed: no answer within 0\.4 s") as raised:
        git.run(str(folder.path), "log", seconds=0.4)
    assert raised.value.code is None
    child, deadline = (folder / "child").read_text().strip(), time.monotonic() + 10
    while is_running(child) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(child)


def test_a_failure_has_gits_own_words_and_is_not_a_no(repo):
    root = str(repo.path)
    assert git.ask(root, "config", "no.such") is None
    assert (git.head(root), git.commit_named(root, "main")) == (None, None)
    repo.write(".git/config", "[broken")
    with pytest.raises(git.GitError, match="git config failed: bad config line") as raised:
        git.ask(root, "config", "no.such")
    assert raised.value.code == 128


def test_gits_message_is_one_printable_line_from_the_error_on(folder, stand_in):
    stand_in(r"printf 'warning: noise\nfatal: no \033[31mway\n\tdo this\n' >&2; exit 128")
    with pytest.raises(git.GitError) as raised:
        git.run(str(folder.path), "log")
    reason = raised.value.reason
    assert reason.startswith("no ") and reason.endswith("way do this")
    assert reason.isprintable()


def test_a_damaged_branch_is_not_a_new_one(repo):
    repo.commit()
    repo.write(".git/refs/heads/main", "nonsense\n")
    with pytest.raises(git.GitError):
        git.head(str(repo.path))


def test_a_missing_git_is_named(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder.path))
    with pytest.raises(git.GitMissing, match="not installed"):
        git.run(str(folder.path), "status")


def test_large_input_and_output_do_not_block_each_other(folder, stand_in):
    stand_in("exec cat")
    data = bytes(range(256)) * 20_000
    assert git.GitCall(str(folder.path), ["cat-file"], stdin=data).output() == data
    stand_in("echo early")
    assert git.run(str(folder.path), "cat-file", stdin=data) == "early\n"


def test_blobs_are_read_across_batches_and_in_any_order(repo, monkeypatch):
    monkeypatch.setattr(objects, "_BATCH_BYTES", 10)
    contents = [b"", b"a\n\n", b"\0\xff blob 3\n", b"x" * 20, b"last", b"y" * 21]
    ids = [repo.git("hash-object", "-w", repo.write("file", one)) for one in contents]
    reader = objects.BlobReader(str(repo.path), limit=20)
    reader.expect(ids[1:])
    expected = [*contents[:-1], None]
    assert [reader.read(one) for one in [*ids, *ids[::-1]]] == [*expected, *expected[::-1]]


@pytest.mark.parametrize("is_recent", [False, True])
def test_what_a_partial_clone_lacks_is_not_fetched(repo, tmp_path, monkeypatch, is_recent):
    if is_recent:
        clones.use_recent_git(monkeypatch)
    blobs = []
    for text in ("old", "new"):
        repo.write("file", text)
        blobs.append(objects.blob_at(str(repo.path), repo.commit(), "file"))
    clone = clones.partial(repo, tmp_path / "partial")
    root, stored = str(clone.path), clones.objects(clone)
    assert objects.sizes(root, blobs) == {blobs[1]: 3}
    with pytest.raises(objects.MissingObject):
        objects.BlobReader(root, 100).read(blobs[0])
    with pytest.raises(git.GitError):
        git.run(root, "cat-file", "blob", blobs[0])
    assert clones.objects(clone) == stored
