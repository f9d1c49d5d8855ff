import os

import pytest

from ktw_tui.core.features.evals.search.documents import documents_of
from ktw_tui.core.features.evals.search.snapshot import copy_project, open_copy
from tests.support import entry, topic


def entries(workspace):
    found = [(one.id, one.path, one.topic, one.text) for one in documents_of(workspace)]
    workspace.close()
    return found


@pytest.mark.parametrize("project", ["shop", "adrs", "notes"])
def test_a_copy_inside_gits_folder_has_the_same_entries(request, project, workspace, private_home):
    repo = request.getfixturevalue(project)
    expected = entries(original := workspace(repo))
    caches = set(private_home.rglob("*"))
    copy_project(original, target := repo / ".git/ktw/run/inputs/project")
    assert entries(open_copy(target)) == expected
    assert set(private_home.rglob("*")) == caches


def test_code_and_links_out_are_left_behind_and_only_data_changes_the_hash(
    shop, workspace, tmp_path
):
    (tmp_path / "outside.md").write_text(topic("Outside", entry("Elsewhere")))
    os.symlink(tmp_path / "outside.md", shop / "context/outside.md")
    first = copy_project(workspace(shop), tmp_path / "a")
    copied = {path.name for path in (tmp_path / "a").rglob("*")}
    assert {"index.md", "auth.md", ".keep-the-why"} <= copied
    assert not {"main.py", "outside.md"} & copied

    shop.write("src/main.py", "print('changed')\n")
    assert copy_project(workspace(shop), tmp_path / "b") == first
    shop.write("web/context/index.md", "# Index\n")
    assert copy_project(workspace(shop), tmp_path / "c") != first


def test_a_member_beside_the_root_and_a_linked_context_folder_come_along(repo, workspace, tmp_path):
    repo.project({"a": topic("A", entry("First", id=""))}, at="hub", children={"side": "../side"})
    repo.project({"b": topic("B", entry("Second", id=""))}, at="side", parent="../hub")
    os.rename(repo / "side/context", repo / "side/why")
    os.symlink("why", repo / "side/context")
    expected = entries(original := workspace(repo / "hub"))
    copy_project(original, tmp_path / "copy")
    assert [one[0] for one in expected] == ["../side/why/b.md#second", "context/a.md#first"]
    assert entries(open_copy(tmp_path / "copy")) == expected
