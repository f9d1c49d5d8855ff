import pytest

from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from ktw_tui.core.system.errors import BadInput
from tests.support import Folder, config, entry, titles, topic, uid

URL = "https://example.org/team/shop"


def see(title, url=URL):
    return f"{url} — {uid(title)} — as of 2026-01-01"


@pytest.fixture
def family(repo):
    children = {"hub": "hub", "web": "apps/web"}
    repo.project({"rules": topic("R", entry("Root rule"))}, canonical=URL, children=children)
    auth = topic("Auth", entry("Hub rule", see=[see("Root rule")]))
    repo.project({"auth": auth}, at="hub", canonical=URL, parent="..")
    links = [see("Hub rule"), see("Theirs", "https://example.org/other/project")]
    pages = topic("Pages", entry("Web rule", see=links))
    return repo.project({"pages": pages}, at="apps/web", canonical=URL, parent="../..")


@pytest.mark.parametrize("start", [".", "hub", "apps/web/context"])
def test_inside_any_member_search_covers_the_family(family, workspace, start):
    opened = workspace(family / start)
    assert sorted((hit.member, hit.topic, hit.path) for hit in opened.find("rule").hits) == [
        ("hub", "hub/auth", "hub/context/auth.md"),
        ("project", "rules", "context/rules.md"),
        ("web", "web/pages", "apps/web/context/pages.md"),
    ]
    assert opened.project.root == str(family.path)
    assert opened.problems == []


@pytest.mark.parametrize("query", ["member:hub", "topic:hub/auth", "topic:auth"])
def test_a_member_and_its_topics_are_filters(family, workspace, query):
    assert titles(workspace(family).find(query).hits) == ["Hub rule"]


def test_links_join_members_and_one_out_of_the_family_is_external(family, workspace):
    links = neighbourhood_of(workspace(family), uid("Web rule")).links
    assert {(link.source, link.target, link.state) for link in links} == {
        (uid("Web rule"), uid("Hub rule"), "resolved"),
        (uid("Hub rule"), uid("Root rule"), "resolved"),
        (uid("Web rule"), "", "external"),
    }


def test_another_projects_url_is_external_even_with_an_id_of_ours(family, workspace):
    fork = entry("Fork", see=[see("Root rule", "https://example.org/fork")])
    family.write("context/fork.md", topic("F", fork))
    assert [link.state for link in neighbourhood_of(workspace(family), uid("Fork")).links] == [
        "external"
    ]


def test_a_grandchild_belongs_to_the_family(family, workspace):
    family.write("hub/.keep-the-why", config(parent="..", children={"keys": "keys"}))
    family.project({"k": topic("K", entry("Key rule"))}, at="hub/keys", parent="..")
    hits = workspace(family / "hub/keys").find("rule").hits
    assert {hit.member for hit in hits} == {"project", "hub", "hub/keys", "web"}


def test_members_that_name_each_other_as_parent_are_both_read(repo, workspace):
    for name, other in ("ab", "ba"):
        topics = {name: topic("T", entry(f"Rule {name}"))}
        repo.project(topics, at=name, parent=f"../{other}", children={other: f"../{other}"})
    assert sorted(titles(workspace(repo / "a").find("rule").hits)) == ["Rule a", "Rule b"]


@pytest.fixture
def outside(tmp_path):
    secret = {"secret": topic("S", entry("Secret rule"))}
    return Folder(tmp_path / "outside").project(secret, children={"in": "../project"})


@pytest.mark.parametrize("way", ["../outside/context", "{}/context", "link"])
def test_a_context_outside_the_project_is_refused_by_name(repo, outside, workspace, way):
    location = way.format(outside.path)
    repo.project({"a": topic("A", entry("Fallback rule"))}, context=location)
    (repo / "link").symlink_to(outside / "context")
    with pytest.raises(BadInput, match=f"context '{location}' is outside the project"):
        workspace(repo).find("rule")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"parent": "../outside"}, "parent '../outside' is outside this repository"),
        ({"children": {"x": "../outside"}}, "child '../outside' is outside this repository"),
        ({"children": {"x": "link"}}, "child 'link' is outside this repository"),
        ({"children": {"x": "missing"}}, "child 'missing' has no .keep-the-why"),
    ],
)
def test_a_member_that_cannot_be_read_is_named(repo, outside, workspace, settings, cause):
    repo.project({"a": topic("A", entry("Own rule"))}, **settings)
    (repo / "link").symlink_to(outside.path)
    opened = workspace(repo)
    assert titles(opened.find("rule").hits) == ["Own rule"]
    (problem,) = opened.problems
    assert cause in problem.message


def test_a_fault_in_another_member_leaves_the_rest_served(family, workspace):
    family.write("hub/.keep-the-why", b"\xff\xfe")
    opened = workspace(family)
    assert sorted(titles(opened.find("rule type:record").hits)) == ["Root rule", "Web rule"]
    assert titles(opened.find("rule type:note").hits) == ["Hub rule"]
    assert [problem.path for problem in opened.problems] == ["hub/.keep-the-why"]


def test_the_project_is_the_git_root_or_else_the_folder_itself(folder, workspace):
    folder.write("docs/deep/a.md", "# A\n")
    assert workspace(folder / "docs").project.root == str(folder / "docs")
    assert workspace(folder.init() / "docs").project.root == str(folder.path)
