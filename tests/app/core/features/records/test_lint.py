import os
import threading

from ktw_tui.core.features.records.lint import BackgroundLint
from ktw_tui.core.project.linter import lint_project
from ktw_tui.core.project.loading import load_project
from ktw_tui.core.system import files
from tests.support import config, entry, topic


def test_a_file_with_a_bom_lints_like_a_clean_one(repo):
    repo.project({"a": "\ufeff" + topic("A", entry("Apple"))})
    repo.write(".keep-the-why", "\ufeff" + config().replace("\n", "\r\n"))
    assert lint_project(str(repo.path)).findings == []


def test_an_oversized_file_is_named_once_and_the_rest_is_linted(repo):
    repo.project({"big": "", "bad": topic("B", entry("Bad", status="maybe"))})
    os.truncate(repo / "context/big.md", files.MAX_FILE_BYTES + 1)
    findings = lint_project(str(repo.path)).findings
    assert [f.path for f in findings if f.code == "K001"] == ["context/big.md"]
    assert "context/bad.md" in [f.path for f in findings]


def test_the_background_lint_follows_edits_with_paths_from_the_familys_root(repo):
    repo.project({"a": topic("A", entry("Apple"))}, children={"hub": "hub"})
    repo.project({"b": topic("B", entry("Bad", status="maybe"))}, at="hub", parent="..")
    linter, project = BackgroundLint(threading.Event()), load_project(str(repo.path))
    assert [(f.path, f.line) for f in linter.findings(project)] == [("hub/context/b.md", 7)]
    repo.write("hub/context/b.md", topic("B", entry("Good")))
    assert linter.findings(project) == []


def test_a_project_without_config_has_nothing_to_lint(repo):
    assert BackgroundLint(threading.Event()).findings(load_project(str(repo.path))) is None
