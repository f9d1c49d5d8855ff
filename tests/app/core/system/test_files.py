"""A file that cannot be read is named and skipped, and the rest is served."""

import errno
import os

import pytest

from ktw_tui.core.system import files
from tests.support import entry, titles, topic

OTHER = topic("Other", entry("Birch"))


def latin_1(path):
    path.write_bytes("# Other\n\n## Café\n".encode("latin-1"))


def oversized(path):
    with path.open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)


def link_out(path):
    outside = path.parents[2] / "outside.md"
    outside.write_text(OTHER)
    path.symlink_to(outside)


@pytest.fixture(params=["git", "no git"])
def project(request, folder):
    folder.project({"a": topic("A", entry("Apple"))})
    return folder.init() if request.param == "git" else folder


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (latin_1, "not UTF-8 (line 3); save it as UTF-8"),
        (lambda path: path.write_text(OTHER, "utf-16"), "not UTF-8 (line 1); save it as UTF-8"),
        (oversized, "larger than the limit of 50 MB; split it"),
        (link_out, "a symlink that leaves the project"),
        (lambda path: path.symlink_to("nowhere.md"), "a broken symlink"),
    ],
)
def test_a_bad_file_is_named_until_it_is_mended(project, workspace, make, reason):
    path = project / "context/bad.md"
    make(path)
    for index in (workspace(project), workspace(project)):
        assert titles(index.find("").hits) == ["Apple"]
        assert index.problems == [("context/bad.md", 0, f"skipped: {reason}")]
    path.unlink()
    path.write_text(OTHER)
    assert titles(index.find("").hits) == ["Apple", "Birch"]
    assert index.problems == []


def test_a_file_without_permission_is_named_and_tried_again(project, workspace, monkeypatch):
    def refuse(path, *arguments, **options):
        if path.endswith("bad.md"):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return open(path, *arguments, **options)

    project.write("context/bad.md", OTHER)
    index = workspace(project)
    with monkeypatch.context() as patch:
        # Not chmod, which does not stop root.
        patch.setattr(files, "open", refuse, raising=False)
        assert titles(index.find("").hits) == ["Apple"]
    assert index.problems == [("context/bad.md", 0, "skipped: unreadable (Permission denied)")]
    assert titles(index.find("").hits) == ["Apple", "Birch"]


def test_a_file_of_twelve_megabytes_is_served(repo, workspace):
    prose = "Ordinary words fill this line.\n" * 400_000
    repo.project({"big": topic("Big", entry("Long", prose), entry("After", "The zebra."))})
    (hit,) = workspace(repo).find("zebra").hits
    assert (hit.title, hit.line) == ("After", 400_012)


@pytest.mark.parametrize("data", [b"a\r\nb\r\n", b"\xef\xbb\xbfa\nb\n", b"a\rb\r"])
def test_line_ends_and_a_bom_leave_no_trace(data):
    assert files.decode(data) == "a\nb\n"


def test_only_a_newline_starts_a_line():
    assert len(files.decode("a\fb\u2028c\nd".encode()).splitlines()) == 2


def test_a_blob_id_is_the_one_git_gives(repo):
    repo.write("a.md", "Café\n")
    assert files.blob_id("Café\n".encode()) == repo.git("hash-object", "a.md")
