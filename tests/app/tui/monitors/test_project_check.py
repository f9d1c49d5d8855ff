"""The check that runs while the workbench starts."""

import pytest
from textual.screen import Screen

from ktw_tui.core.system.errors import BadInput
from ktw_tui.tui.monitors.project_check import ProjectCheck
from tests.support import entry, topic


def test_only_the_first_run_is_the_one_that_was_started_ahead(repo):
    check = ProjectCheck(str(repo.project({"a": topic("A", entry("Apple"))}).path))
    check.start_ahead()
    assert check.workspace.find("apple").total == 1
    repo.write("context/b.md", topic("B", entry("Birch")))
    assert [check.run()[0].entries, check.run()[0].entries] == [1, 2]
    check.workspace.close()


def test_its_error_waits_for_the_run(tmp_path):
    check = ProjectCheck(str(tmp_path / "gone"))
    check.start_ahead()
    with pytest.raises(BadInput, match="is not a folder"):
        check.run()


def test_textual_still_has_the_method_that_the_first_screen_overrides():
    assert "_compositor_refresh" in vars(Screen)
