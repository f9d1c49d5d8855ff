import json
import uuid
from collections import Counter

import pytest

from ktw_tui.core.features.evals.search.dataset import grow
from ktw_tui.core.features.evals.search.documents import documents_of
from ktw_tui.core.features.evals.search.freezing import freeze_questions
from ktw_tui.core.features.evals.search.generating import generate
from ktw_tui.core.features.evals.search.grading import grade
from ktw_tui.core.features.evals.search.growth import growth_of
from ktw_tui.core.features.evals.search.vocabulary import WordSwap, neighbour_groups
from ktw_tui.core.index.lookup.catalog import EntryText
from ktw_tui.core.project.linter import lint_project
from ktw_tui.core.system.errors import BadInput
from tests.support import entry, topic, uid


@pytest.fixture
def grown(workspace, tmp_path):
    def grow_and_open(project, mode="vocab", times=3, name="out"):
        root = grow(workspace(project), tmp_path / name, times=times, mode=mode, seed=1).root
        return workspace(root, watched=True)

    return grow_and_open


@pytest.mark.parametrize("project", ["shop", "adrs", "notes"])
def test_each_copy_has_the_fields_and_links_of_the_original(request, project, workspace, grown):
    original = workspace(repo := request.getfixturevalue(project), watched=True)
    large = grown(repo)
    copies = growth_of(large.project).copies
    links = original.index.links()
    assert bool(links) == (project != "notes")
    expected = {link[:4] for link in links} | {
        (copies[source][k], copies[target][k], kind, state)
        for source, target, kind, state, _ in links
        for k in range(2)
    }
    assert {link[:4] for link in large.index.links()} == expected
    assert list(copies) == [one.id for one in documents_of(original)]
    for name, others in copies.items():
        hits = [large.entry(one).hit for one in (name, *others)]
        assert len({(hit.types, hit.status, hit.evidence) for hit in hits}) == 1
        assert len({hit.topic for hit in hits}) == len({hit.title for hit in hits}) == 3
    assert not large.problems


@pytest.mark.parametrize("mode", ["vocab", "identical"])
def test_a_grown_family_passes_the_linter_and_only_identical_copies_count(
    shop, grown, mode, tmp_path
):
    large = grown(shop, mode, times=10)
    assert [lint_project(member).findings for member in large.project.boundaries] == [[], []]
    copies = growth_of(large.project).copies
    assert {uuid.UUID(one).version for ids in copies.values() for one in ids} == {5}
    text = large.entry(copy := copies[uid("Poll the database")][8]).text
    assert "https://example.org/queue/database." in text
    assert text.startswith("## Poll the database") == (mode == "identical")

    rows = [{"id": "q", "question": "Why poll?", "expected": [uid("Poll the database")]}]
    path = shop.write("q.json", json.dumps(rows))
    (question,) = freeze_questions(path, large, tmp_path / "inputs", 42).questions
    assert grade(question, [copy]).recall_at(10) == (mode == "identical")
    assert {name for one in generate(large, 42) for name in one.expected} <= set(copies)


def test_an_older_schema_without_ids_or_headings_grows_the_same_every_time(repo, grown):
    text = topic("Cache", entry("Warm start", id=""), entry("Cold start", id=""))
    repo.project({"cache": text.replace("\n", "\r\n")}, schema="0.10.0")
    repo.write("context/index.md", "# Index\n\nRead on.\n\n- [cache.md](cache.md) — all\n\nEnd.\n")
    first, second = grown(repo), grown(repo, name="again")
    assert lint_project(first.project.root).findings == []
    assert len(documents_of(first)) == 6
    assert [one.text for one in documents_of(first)] == [one.text for one in documents_of(second)]


def test_the_commonest_title_words_go_to_their_neighbours_in_frequency():
    names = [f"w{a}{b}x" for a in "abcdefghijklmnop" for b in "abcdefghij"]
    blank = EntryText._make([""] * len(EntryText._fields))
    documents = [blank._replace(title=f"The status {' '.join(names[:n])}") for n in range(161)]
    groups = neighbour_groups(documents, 42)
    assert [sorted(group) for group in groups] == [names[n : n + 10] for n in range(0, 150, 10)]
    texts = [WordSwap(groups, copy).applied("Waax, the status") for copy in range(1, 10)]
    assert Counter(texts) == {f"{name.capitalize()}, the status": 1 for name in names[1:10]}


def test_nothing_is_overwritten_or_left_half_made(shop, grown, workspace, tmp_path):
    with pytest.raises(BadInput, match="already exists"):
        grown(shop, name="project")
    with pytest.raises(BadInput, match="must be 2 to 10"):
        grown(shop, times=11)
    with pytest.raises(BadInput, match="is already a dataset"):
        grown(grown(shop, name="first").project.root)
    shop.write("context/queue-copy1.md", topic("Mine", entry("Kept")))
    with pytest.raises(BadInput, match=r"would replace context/queue-copy1\.md"):
        grown(shop, "identical")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "project"]
