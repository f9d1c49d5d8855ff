import hashlib
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.index.lookup.identity import shortest_prefixes
from ktw_tui.core.system.errors import BadInput, NotFound
from tests.support import entry, topic, uid

FIRST = "aaaaaaaa-1111-4111-8111-111111111111"
SECOND = "aaaaaaaa-1211-4111-8111-111111111111"


def short_ids(index):
    return {hit.title: hit.short_id for hit in index.find("").hits}


def test_a_short_id_is_as_long_as_it_must_be(repo, workspace):
    ones = topic("One", entry("First", id=FIRST), entry("Alone"), entry("No Id, yet", id=""))
    repo.project({"one": ones, "two": topic("Two", entry("Second", id=SECOND))})
    index = workspace(repo)
    assert short_ids(index) == {
        "First": "aaaaaaaa-11",
        "Second": "aaaaaaaa-12",
        "Alone": uid("Alone")[:8],
        "No Id, yet": hashlib.sha1(b"context/one.md#no-id-yet").hexdigest()[:8],
    }
    for title, name in short_ids(index).items():
        assert index.entry(name).hit.title == title
    with pytest.raises(BadInput, match=r"names 2 entries.*aaaaaaaa-11, aaaaaaaa-12"):
        index.entry("aaaaaaaa")

    (repo / "context/two.md").unlink()
    assert short_ids(index)["First"] == "aaaaaaaa"


def test_of_two_entries_with_one_id_both_stay_reachable(repo, workspace):
    repo.project({"a": topic("A", entry("Old", id=FIRST)), "b": topic("B", entry("New", id=FIRST))})
    index = workspace(repo)
    assert short_ids(index)["Old"] == "aaaaaaaa"
    assert index.entry(short_ids(index)["New"]).hit.id == "context/b.md#new"
    assert index.problems == [
        ("context/b.md", 3, f"Id {FIRST} is used twice; give this entry a new one")
    ]
    (repo / "context/a.md").unlink()
    assert index.entry(FIRST).hit.title == "New"
    assert index.problems == []


def test_an_entry_is_found_by_its_place(repo, workspace):
    repo.project({"a": topic("A", entry("Old"), entry("New"))})
    index = workspace(repo / "context")
    assert index.entry("a.md:14").hit.title == "New"
    assert index.entry("context/a.md:3-11").hit.title == "Old"
    with pytest.raises(NotFound, match="at least 8 characters"):
        index.entry(uid("Old")[:7])


@given(st.sets(st.text("ab", min_size=12, max_size=12), min_size=1))
def test_each_prefix_names_one_id_and_no_shorter_one_does(ids):
    for whole, prefix in shortest_prefixes(sorted(ids)).items():
        assert [one for one in ids if one.startswith(prefix)] == [whole]
        assert len(prefix) == 8 or sum(one.startswith(prefix[:-1]) for one in ids) > 1


@pytest.mark.parametrize("copy", ["retry copy", "again"])
@pytest.mark.parametrize("commits", [0, 1, 2])
def test_a_copy_never_takes_the_ids(repo, workspace, copy, commits):
    repo.project({"retry": topic("Retry", entry("Twice", id=FIRST))})
    os.utime(repo / "context/retry.md", (1e9, 1e9))
    if commits:
        repo.commit()
    shutil.copy(repo / "context/retry.md", repo / f"context/{copy}.md")
    if commits:
        os.utime(repo / f"context/{copy}.md", (1, 1))
    if commits == 2:
        repo.commit()
    index = workspace(repo)
    assert index.entry(FIRST).hit.path == "context/retry.md"
    assert [one.path for one in index.problems] == [f"context/{copy}.md"]
