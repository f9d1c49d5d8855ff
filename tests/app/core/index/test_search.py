import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.index.query import Filter
from ktw_tui.core.index.search import matching
from tests.support import entry, titles, topic, uid

WRITES = "Atomic writes"
LOCKS = "One lock file for each platform"
SHARED = "A shared lock file"
CAFE = "Café ordering"
CHINESE = "缓存设计"
GUARD = "Guard files"


@pytest.fixture
def index(repo, workspace):
    storage = topic(
        "Storage",
        entry(WRITES, "Everything goes through `atomic_write_json`, which renames a file."),
        entry(LOCKS, "Resolvers disagree between platforms.", types=("decision", "constraint")),
        entry(SHARED, "Packaging was simpler.", status="superseded", superseded_by=uid(LOCKS)),
        entry("Writes of JSON are not atomic on NFS", "Seen twice.", types=("incident",)),
    )
    people = topic(
        "Working with agents",
        entry(GUARD, "CLAUDE.md points at the index; we confirm-when-unsure.", status="open"),
        entry(CAFE, "A naïve queue in C++ serves Zürich.", evidence="unknown"),
        entry(CHINESE, "我们决定使用本地数据库保存索引。", types=("workaround",)),
    )
    repo.project({"storage": storage, "people": people}).commit()
    return workspace(repo, watched=True)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("atomic_write_json", [WRITES]),
        ("confirm-when-unsure", [GUARD]),
        ("CLAUDE.md", [GUARD]),
        ("claude", [GUARD]),
        ("resolver disagreeing", [LOCKS]),
        ("why did the resolvers disagree, roughly? xyzzyplugh", [LOCKS]),
        ("cafe", [CAFE]),
        ("NAIVE zurich", [CAFE]),
        ("Zu\u0308rich", [CAFE]),
        ("c++", [CAFE]),
        ("数据", [CHINESE]),
        ("为什么使用数据库", [CHINESE]),
        ('"shared lock"', [SHARED]),
        ("“shared lock” platform", [SHARED]),
        ('"lock shared"', []),
        ("lock -shared", [LOCKS]),
        ('lock -"shared lock"', [LOCKS]),
        ("resol*", [LOCKS]),
        ("resol", []),
        ("type:constraint", [LOCKS]),
        ("TYPE:Workaround,constraint", [CHINESE, LOCKS]),
        ("lock type:decision -status:superseded", [LOCKS]),
        ("status:open", [GUARD]),
        ("evidence:unknown", [CAFE]),
        ("topic:people", [GUARD, CAFE, CHINESE]),
        ("topic:peo", []),
        ("topic:%", []),
        ("member:project status:open", [GUARD]),
        ("needs:person", [GUARD, CAFE]),
        (uid(CAFE), [CAFE]),
        (uid(CAFE)[:8].upper(), [CAFE]),
        ("context/people.md#guard-files", [GUARD]),
        ('"', []),
    ],
)
def test_query_finds(index, query, expected):
    results = index.find(query)
    assert (titles(results.hits), results.total) == (expected, len(expected))


@pytest.mark.parametrize("word", ["active", "evidence", "decision", "superseded"])
def test_metadata_lines_are_not_searched(index, word):
    assert index.find(word).total == 0


def test_the_topics_title_is_searched(index):
    assert set(titles(index.find("working").hits)) == {GUARD, CAFE, CHINESE}


def test_a_title_match_outranks_a_body_match(repo, workspace):
    entries = [entry("Plain words", "About the zebra."), entry("The zebra", "About plain words.")]
    repo.project({"zoo": topic("Zoo", *entries)})
    first, second = workspace(repo).find("zebra").hits
    assert titles([first, second]) == ["The zebra", "Plain words"]
    assert first.score > second.score > 0


def test_a_rare_word_counts_for_more_than_a_common_one(repo, workspace):
    common = [entry(f"Entry {n}", "The cache.") for n in range(5)]
    repo.project({"all": topic("All", *common, entry("Entry 9", "The zebra."))})
    assert workspace(repo).find("cache zebra").hits[0].title == "Entry 9"


def test_every_prefix_of_a_word_matches_while_typing(index):
    for typed in itertools.accumulate("kaging", initial="pac"):
        assert titles(index.find(typed, typing=True).hits) == [SHARED], typed
    assert titles(index.find("status:op", typing=True).hits) == [GUARD]
    assert index.find("packa ", typing=True).total == 0


def test_typing_a_query_scores_as_asking_it_at_once(repo, index, workspace):
    query = "atomic lock file platforms json "
    for typed in itertools.accumulate(query):
        gradual = index.find(typed, typing=True)
    assert gradual.hits == workspace(repo).find(query).hits


def test_a_limit_keeps_the_order_and_the_total(index):
    everything, cut = index.find("file atomic"), index.find("file atomic", limit=2)
    assert cut.hits == everything.hits[:2]
    assert cut.total == everything.total == 5


def test_flags_filter_like_operators(index):
    assert titles(index.find("lock", where=[Filter("status", "superseded")]).hits) == [SHARED]


def test_a_superseded_hit_names_its_successor(index):
    successor = index.find('"shared lock"').hits[0].successor
    assert (successor.id, successor.label) == (uid(LOCKS), LOCKS)


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("platfrom", "platform"),
        ("lpatform", "platform"),
        ("blatform", "platform"),
        ("plattfurm", "platform"),
        ("platf", "platform"),
        ("Atomci type:incident", "atomic type:incident"),
        ("qqqqqq", ""),
        ("ÿ\U000323af\ud7a3жж", ""),
    ],
)
def test_a_spelling_is_suggested_when_nothing_matches(index, query, suggestion):
    results = index.find(query)
    assert (results.total, results.suggestion) == (0, suggestion)


def test_the_words_of_a_deleted_entry_are_not_suggested(repo, index):
    assert index.find("zuirch").suggestion == "zurich"
    (repo / "context/people.md").unlink()
    index.refresh()
    assert index.find("zuirch").suggestion == ""


def test_an_unknown_filter_value_lists_the_known_ones(index):
    (hint,) = index.find("status:actve").hints
    assert hint.startswith("no entry has status 'actve'; try active, ")


def test_the_gist_is_the_passage_that_matches(repo, workspace):
    prose = "Nothing to see. " * 40 + "The **zebra** crossed here. " + "More filler. " * 40
    repo.project({"zoo": topic("Zoo", entry("Long", prose))})
    results = workspace(repo).find("zebras")
    gist = results.hits[0].gist
    assert gist.startswith("The zebra crossed here.")
    assert [gist[start:end] for start, end in results.marks.spans(gist)] == ["zebra"]


def test_an_overlong_query_is_cut_and_says_so(index):
    results = index.find("resolvers " + " ".join(f"w{n}" for n in range(100_000)))
    assert titles(results.hits) == [LOCKS]
    assert "first 2,000 characters" in results.hints[0]


_PIECES = st.sampled_from(
    [*"\"'-*:(),^+#%_\\\0 ", "NOT", "AND", "NEAR", "type:", "title:", "lock", "数", "\udcff", "é"]
)


@given(st.lists(_PIECES | st.text(max_size=4), max_size=12).map("".join), st.booleans())
def test_no_text_is_an_error(index, text, typing):
    results = index.find(text, typing=typing)
    assert results.total == len(results.hits) <= 7
    assert not index.memory_reason


@pytest.mark.parametrize("text", ["what's this, roughly?", "NOT", "a OR", "title:x", "*", "-"])
def test_fts_syntax_is_only_text(index, text):
    index.find(text)
    assert not index.memory_reason
    assert titles(index.find(f"resolvers {text}").hits) == [LOCKS]


def test_a_flag_in_a_question_and_the_start_of_an_id_are_found(repo, workspace):
    flag = entry("Options", "Pass -X to enable it.", id="5f6430f2-e8e8-4c17-bb08-add1f994b5b1")
    opened = workspace(repo.project({"a": topic("A", flag)}))
    assert [opened.find(query).total for query in ("what is the -X option", "5f64")] == [1, 1]


def test_a_topic_that_covers_the_question_lifts_its_entries(repo, workspace):
    asked = entry("Here", "The zebra waits.")
    covering = topic("One", asked, entry("Also", "A quagga grazes."), entry("More", "An okapi."))
    lone = topic("Two", entry("There", "The zebra waits."), entry("Else"), entry("Rest"))
    index = workspace(repo.project({"z-covering": covering, "a-lone": lone}))
    assert titles(index.find("zebra waits").hits) == ["There", "Here"]
    assert titles(index.find("zebra waits quagga okapi").hits)[0] == "Here"


def test_a_word_in_an_entry_s_opening_counts_more(repo, workspace):
    filler = "word " * 40
    entries = entry("Late", f"{filler}zebra"), entry("Early", f"zebra {filler}")
    index = workspace(repo.project({"notes": topic("Notes", *entries)}))
    assert titles(index.find("zebra").hits) == ["Early", "Late"]


def test_a_typed_beginning_of_very_many_words_is_tried_in_titles_alone(repo, workspace):
    many = " ".join(f"con{number}x" for number in range(201))
    entries = [entry("Plain", f"{many} con7's."), entry("Control", "Other."), entry("Zebra", "Hm.")]
    index = workspace(repo.project({"zoo": topic("Zoo", *entries)}))
    assert titles(index.find("con", typing=True).hits) == ["Control"]
    assert titles(index.find("con1", typing=True).hits) == ["Plain"]
    among_others = index.find("zebra con", typing=True)
    assert (titles(among_others.hits), among_others.absent) == (["Zebra"], ())
    assert sorted(titles(index.find("con*", typing=True).hits)) == ["Control", "Plain"]


def test_a_questions_opening_loses_only_its_most_common_words(repo, workspace, monkeypatch):
    texts = {"A": "The one is.", "B": "The two is.", "C": "The why.", "D": "It is."}
    index = workspace(repo.project({"z": topic("Z", *(entry(*one) for one in texts.items()))}))

    def found(typed):
        return "".join(sorted(titles(index.find(typed, typing=True).hits)))

    for typed in ("how is the", "why is the ", "why is the q"):
        assert found(typed) == "ABCD", typed
    monkeypatch.setattr(matching, "_MAX_ENTRIES_OF_AN_OPENING_WORD", 2)
    assert [found(one) for one in ("why is the", "why is the q", "the")] == ["C", "C", "ABC"]
    assert (found("how is the"), found("why is the two")) == ("ABD", "B")
    assert index.find("why is the").total == 4
