import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.model.entry import prose_of
from ktw_tui.core.project import linter
from ktw_tui.core.sources.ktw.reading import parse_topic
from tests.support import config, entry, titles, topic, uid


def only(text):
    (record,) = parse_topic(topic("T", text), "context/t.md").records
    return record


@pytest.mark.parametrize("schema", ["0.1.0", "0.3.0", "0.9.0", "0.16.0", "0.20.3", "9.0.0"])
def test_every_schema_version_is_read(repo, workspace, schema):
    repo.project({"a": topic("A", entry("Apple"))}, schema=schema)
    assert titles(workspace(repo).find("apple").hits) == ["Apple"]


def test_the_older_config_block_in_agents_md_names_the_context(repo, workspace):
    repo.write("AGENTS.md", f"# Agents\n\n{config(context='why/', schema='0.3.0')}")
    repo.write("why/a.md", topic("A", entry("Apple", id="", types=[])))
    repo.write("src/main.py", "")
    (hit,) = workspace(repo / "src").find("").hits
    assert (hit.id, hit.types, hit.topic) == ("why/a.md#apple", (), "a")


def test_entries_without_ids_that_share_a_title_have_their_own_anchors(repo, workspace):
    repo.project({"a": topic("A", entry("Why?", "One.", id=""), entry("Why?", "Two.", id=""))})
    opened = workspace(repo)
    assert [hit.id for hit in opened.find("").hits] == ["context/a.md#why", "context/a.md#why-1"]
    assert opened.entry("context/a.md#why-1").prose == "Two."


@pytest.mark.parametrize("types", [["workaround", "incident"], ["Workaround, incident"]])
def test_a_filter_matches_any_of_several_types(repo, workspace, types):
    repo.project({"a": topic("A", entry("Both", types=types), entry("Other"))})
    for query in ("type:workaround", "type:incident"):
        (hit,) = workspace(repo).find(query).hits
        assert hit.types == ("workaround", "incident")


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("superseded — the lock file does this now", "superseded"),
        ("superseded - see below", "superseded"),
        ("Superseded by the next entry", "superseded"),
        ("`active`", "active"),
        ("ACTIVE", "active"),
        ("active (since May)", "active"),
        ("actively doubted", "actively doubted"),
        ("not active", "not active"),
    ],
)
def test_a_status_is_read_apart_from_its_remark(written, status):
    record = only(entry("E", status=written))
    assert record.status == status
    assert (("Status", written) in record.facts) == (written != status)


@pytest.mark.parametrize("line", ["**status:** open", "**Status**: open", "- **Status:** open"])
def test_a_field_that_is_spelled_loosely_is_still_a_field(line):
    assert only(f"## E\n\n{line}\n\nText.\n").status == "open"


@pytest.mark.parametrize(
    ("written", "value", "prose"),
    [
        ("issue #452,\nPR 7\n\nText.", "issue #452, PR 7", "Text."),
        ("the talk in\n#452\n- **status**: open\n\nText.", "the talk in #452", "Text."),
        ("\n  A talk\n  In May\n\nText.", "A talk In May", "Text."),
        (f"{'long ' * 12}\nMay\n**Reason:** Text.", f"{'long ' * 12}May", "**Reason:** Text."),
        ("a talk\nText.", "a talk", "Text."),
    ],
)
def test_a_wrapped_field_is_read_whole(written, value, prose):
    record = only(f"## E\n\n**Source:** {written}\n")
    assert record.facts == [("Source", value)]
    assert prose_of(record.text, record.metadata_lines) == prose


@pytest.mark.parametrize("name", ["Source", "Verification", "Revisit when"])
def test_a_field_of_free_text_is_searched_until_it_is_gone(repo, workspace, name):
    text = topic("T", entry("E", f"**{name}:** after\nissue #452\n\nText."), entry("Other"))
    opened = workspace(repo.project({"t": text}))
    (hit,) = opened.find("452").hits
    assert (hit.title, hit.gist) == ("E", f"{name}: after issue #452")
    assert titles(opened.find('"issue #452" "text"').hits) == ["E"]
    assert titles(opened.find("-452").hits) == ["Other"]
    assert opened.index.facts() == {uid("E"): [(name, "after issue #452")]}
    repo.write("context/t.md", text.replace("452", "453"))
    assert opened.find("452").total == 0


def test_an_entry_ends_before_the_next_heading_outside_a_fence():
    text = topic("T", entry("One", "```\n## Not one\n```\n\n### Detail\nMore."), entry("Two"))
    parsed = parse_topic(text, "t.md")
    assert [(r.title, r.line, r.end_line) for r in parsed.records] == [
        ("One", 3, 16),
        ("Two", 17, 25),
    ]
    assert not parsed.problems


@pytest.mark.parametrize("opening", ["```", "    ~~~~~^^^"])
def test_entries_that_a_false_fence_hides_are_counted(opening):
    text = topic("T", entry("Seen", opening), entry("Hidden"), entry("Hidden too"))
    parsed = parse_topic(text, "t.md")
    assert titles(parsed.records) == ["Seen"]
    ((line, message),) = parsed.problems
    assert text.split("\n")[line - 1] == opening
    assert message.startswith("2 entries hidden")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# T\n\n### Too deep\nText.\n", "no entries"),
        (topic("T", entry("E", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other")), "merge conflict"),
    ],
)
def test_a_file_that_is_not_read_as_meant_is_named(repo, workspace, text, cause):
    opened = workspace(repo.project({"t": text}))
    opened.refresh()
    ((path, _, message),) = opened.problems
    assert path == "context/t.md"
    assert cause in message


def test_only_the_guard_files_own_spelling_is_left_out(repo, workspace):
    repo.write(".keep-the-why", config())
    repo.write("context/agents.md", topic("Agents", entry("A topic about agents")))
    repo.write("context/README.md", "# Context\n\n## How to write\nLike this.\n")
    assert titles(workspace(repo).find("").hits) == ["A topic about agents"]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_crlf_and_bom_files_read_like_clean_ones(repo, workspace, bom, line_end):
    text = topic("Café", entry("Old", status="superseded", superseded_by=uid("New")), entry("New"))
    opened = workspace(repo.project({"a": text}))
    clean = opened.find("").hits, opened.entry(uid("Old")), opened.index.topics()
    for name, content in ((".keep-the-why", config()), ("context/a.md", text)):
        repo.write(name, bom + content.replace("\n", line_end))
    assert (opened.find("").hits, opened.entry(uid("Old")), opened.index.topics()) == clean
    assert opened.problems == []


_LINES = st.sampled_from(
    [
        *("# Title", "## One", "## Two", "### Deeper", "", "Prose.", " ## Indented"),
        *("```", "~~~", "    ```", "````python", "text ``` text", "<!-- comment -->"),
        *("**Status:** open", "**Type:** incident", "**See:** a.md#one", "**Id:**", "**Bold**"),
    ]
)


@given(st.lists(_LINES, max_size=30))
def test_the_entries_are_the_linters_and_do_not_overlap(lines):
    records = parse_topic("".join(f"{line}\n" for line in lines), "t.md").records
    sections = linter.parse_sections(dict(enumerate(lines, start=1)))
    assert [(r.title, r.line) for r in records] == [(s.title, s.line) for s in sections]
    edges = [edge for record in records for edge in (record.line - 1, record.end_line)]
    assert [*edges, len(lines)] == sorted([*edges, len(lines)])
    assert len({record.anchor for record in records}) == len(records)
