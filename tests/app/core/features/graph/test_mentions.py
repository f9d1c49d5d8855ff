import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.graph.mentions import find_mentions
from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from ktw_tui.core.index.lookup.catalog import RecordText
from tests.support import entry, topic, uid

LOCKS, WRITES = "One `lock` file for each platform", "Writes are atomic"
STORAGE = "topic:storage"
_TITLES = {
    "storage": [LOCKS, WRITES, "Caching", "The same title twice", "Retry once a minute"],
    "sync": ["The same title twice", "Retry once a day"],
    "lone": ["Alone"],
    "own": ["Speaker", "A neighbour"],
}


def mentioned(text, documents=()):
    records = [
        RecordText(
            *(title, f"context/{name}.md#{title.lower()}", title, "shop", name, name),
            *(f"context/{name}.md", 9, text * (title == "Speaker")),
        )
        for name, titles in _TITLES.items()
        for title in titles
    ]
    records[5] = records[5]._replace(id="in sync")
    links = find_mentions(records, documents, {"shop": "."}, lambda _: {"ADR 7": "seventh"})
    return [link.target for link in links]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("See `storage.md`.", STORAGE),
        ("As context/storage.md says", STORAGE),
        ("[that](./storage.md)", STORAGE),
        ("[that](storage.md#caching)", "Caching"),
        (f"In 2026 {'and so on ' * 9}we took ADR 7, in 3 parts", "seventh"),
        ("As decided in `ADR 7`.", "seventh"),
        ("lone.md has it", "Alone"),
        ('Unlike "one lock file\n> for each platform".', LOCKS),
        ("Unlike “writes are atomic” in `storage.md`", WRITES),
        ('> Superseded 2026-08: see "One lock file" for why.', LOCKS),
        ('see "Caching"', "Caching"),
        ("see _Caching_", "Caching"),
        ('the "A neighbour" entry above', "A neighbour"),
        ("This follows from Writes are atomic, really.", WRITES),
        ("We keep one lock file for each platform.", LOCKS),
        ('"The same title twice" in sync.md', "in sync"),
    ],
)
def test_a_mention_is_one_link(text, target):
    assert mentioned(text) == [target]


@pytest.mark.parametrize(
    "text",
    [
        'see "The same title twice", or The same title twice',
        'see "Retry once a"',
        'The "caching" flag, and **Caching**. Caching helps, as writes are atomic.',
        'see "Writes are atomic" in `docs/manual.md`',
        "`other`'s `context/storage.md`, or their storage.md",
        "https://example.org/context/storage.md and [storage.md](https://example.org/x)",
        "[ADR 7](https://example.org/adr/7)",
        "A heading such as `ADR 7 - Title`, as of ADR 7.x",
        "docs/storage.md, my-storage.md, storage.md.bak",
        "```\nstorage.md\nWrites are atomic\n```",
        'own.md, see "Speaker"',
    ],
)
def test_what_is_ambiguous_or_means_something_else_is_no_link(text):
    assert mentioned(text) == []


def test_a_name_that_a_document_has_too_is_no_link():
    assert mentioned("storage.md", ["storage.md"]) == []


_PIECES = [*"\"'“”*_`[]()#\n ", "```", "see ", " in ", "storage.md", "own.md", WRITES, "Speaker"]


@given(st.lists(st.sampled_from(_PIECES), max_size=30).map("".join))
def test_any_text_links_only_to_what_it_names_and_only_once(text):
    found = mentioned(text)
    assert len(found) == len(set(found))
    assert set(found) <= {*[STORAGE] * ("storage.md" in text), *[WRITES] * (WRITES in text)}


@pytest.fixture
def shop(repo):
    repo.write("a.py", "")
    repo.commit("Add the lock")
    commit = repo.git("rev-parse", "--short=7", "HEAD").strip()
    old = entry("Old way", f'**Source:** {commit}\n\n> Superseded 2026: see "New way".')
    new = entry("New way", 'Unlike "Old way". See "Caching".', see=[uid("Caching")])
    storage = topic("Storage", entry("Caching"), entry(WRITES))
    return repo.project({"storage": storage, "sync": topic("Sync", old, new)})


def test_mentions_are_edges_but_make_no_chain_and_retire_nothing(shop):
    found = shop.json("graph")
    nodes = {node["id"]: node for node in found["nodes"]}
    edges = {
        (nodes[e["from"]]["title"], e["kind"], nodes[e["to"]]["title"]) for e in found["edges"]
    }
    assert edges == {
        ("Old way", "mention", "Add the lock"),
        ("Old way", "mention", "New way"),
        ("New way", "mention", "Old way"),
        ("New way", "see", "Caching"),
    }
    assert (found["thoughts"], found["thought_flags"]) == ([[uid("Caching"), uid("New way")]], [[]])
    assert nodes[uid("Old way")]["status"] == "active"
    assert [(one["topic"], one["to"]) for one in found["topics"]] == [
        ("sync", {"storage": 1}),
        ("storage", {}),
    ]
    assert "cycle" not in shop.ktw("graph", uid("Old way")).stdout


@pytest.mark.parametrize("name", ["storage", "Storage.md", "context/storage.md", STORAGE])
def test_a_topic_has_backlinks(shop, name):
    shop.write("context/more.md", topic("More", entry("Third", "As in `storage.md`.")))
    assert shop.json("graph", name, "--down")["edges"] == [
        {"from": uid("Third"), "to": STORAGE, "kind": "mention"},
        {"from": uid("New way"), "to": uid("Caching"), "kind": "see"},
    ]


def test_a_decision_record_is_mentioned_by_its_number_unless_two_have_it(shop):
    shop.write("context/more.md", topic("More", entry("Third", "As ADR-0002 says.")))
    shop.write("docs/adr/0002-push.md", "# 2. Push\n\n## Status\n\nAccepted\n")
    edge = {"from": uid("Third"), "to": "docs/adr/0002-push.md#2-push", "kind": "mention"}
    assert shop.json("graph", "ADR-0002")["edges"] == [edge]
    assert shop.json("graph", "docs/adr")["nodes"][0]["path"] == "docs/adr"
    shop.write("web/adr/0002-pull.md", "# 2. Pull\n\n## Status\n\nAccepted\n")
    assert shop.json("graph", uid("Third"))["edges"] == []


def test_a_mention_follows_an_edit_of_another_file(shop, workspace):
    opened = workspace(shop)

    def links():
        return neighbourhood_of(opened, uid("Old way"), directions=["up"], depth=1).total_links

    assert links() == 2
    shop.write("context/more.md", topic("More", entry("New way", id=uid("Namesake"))))
    assert links() == 1
