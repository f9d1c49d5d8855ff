"""What is inside `<!-- -->` is no entry and no status, for the readers and the writers alike."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.records import adr_edits
from ktw_tui.core.features.records.fields import with_field
from ktw_tui.core.project.loading import load_project
from ktw_tui.core.sources.handoffs.markdown import parse_markdown_handoff
from ktw_tui.core.sources.ktw.reading import parse_topic
from ktw_tui.core.system.markdown.html_comments import shown_lines, without_comments
from tests.support import entry, titles, topic, uid

# `LIVE` and `OLD` stand for a status line, and `old` for a value alone.
BESIDE_THE_STATUS = [
    "<!--\nOLD\n-->\nLIVE",
    "<!-- OLD -->\nLIVE",
    "<!--\n\nOLD\n\n-->\n\nLIVE",
    "LIVE\n<!--\nOLD\n-->",
    "LIVE <!-- superseded -->",
    "LIVE <!--\nOLD\n-->",
    "<!-- ```\nOLD -->\nLIVE",
]


def test_an_entry_in_a_comment_is_not_served(repo, workspace):
    hidden = f"<!--\n{entry('Zebra', 'Stripes.')}\n-->\n"
    repo.project({"zoo": topic("Zoo", entry("Lion"), hidden, entry("Tiger"))})
    assert workspace(repo).find("stripes").hits == []
    assert sorted(titles(workspace(repo).find("topic:zoo").hits)) == ["Lion", "Tiger"]


@pytest.mark.parametrize(
    "mention", ["`<!--`", "``a ` <!--``", "```\n<!--\n```", "\\<!--", "Write <!-- to open one."]
)
def test_a_mention_of_a_comment_hides_nothing(mention):
    text = topic("T", entry("One", f"See\n{mention}"), entry("Two", "And --> closes it."))
    assert without_comments(text) == text


@pytest.mark.parametrize("form", BESIDE_THE_STATUS)
def test_the_live_status_of_an_entry_is_read_and_changed(folder, form):
    def written(status):
        fields = form.replace("OLD", "**Status:** superseded")
        return f"# T\n\n## One\n\n{fields.replace('LIVE', f'**Status:** {status}')}\n\nText.\n"

    assert parse_topic(written("open"), "t.md").records[0].status == "open"
    assert with_field(written("open"), "t.md", 3, "Status", "active") == written("active")
    added = with_field(written("open"), "t.md", 3, "Evidence", "inferred")
    assert parse_topic(added, "t.md").records[0].evidence == "inferred"


@pytest.mark.parametrize("form", [*BESIDE_THE_STATUS, "Date: today <!--\nOLD\n-->\nLIVE"])
def test_the_live_status_of_a_decision_record_or_a_handoff_is_read_and_changed(folder, form):
    def written(status):
        fields = form.replace("OLD", "Status: superseded").replace("LIVE", f"Status: {status}")
        return f"# One\n\n{fields}\n\n## Context\n\nText.\n"

    assert adr_edits.record_in(written("accepted"), "1-a.md").status == "active"
    project = load_project(str(folder.path))
    changed = adr_edits.with_status(project, written("proposed"), "1-a.md", "active")
    assert changed == written("accepted")
    assert parse_markdown_handoff(written("blocked"), "HANDOFF.md")[0].status == "blocked"


def test_an_entry_with_an_old_status_in_a_comment_can_be_superseded(repo):
    old = entry("Old").replace("**Status:**", "<!--\n**Status:** open\n-->\n**Status:**")
    repo.project({"a": topic("A", old, entry("New"))})
    repo.json("entry", "supersede", uid("Old"), "--by", uid("New"), "--yes")
    assert [one["title"] for one in repo.json("find", "status:superseded")["hits"]] == ["Old"]
    assert "<!--\n**Status:** open\n-->" in (repo / "context/a.md").read_text()


@given(
    st.lists(st.sampled_from(["<!--", "-->", "\n", "`", "```", "a", " ", "\\", "- "])).map("".join)
)
def test_lines_and_columns_keep_their_numbers(text):
    blanked = without_comments(text, keep_columns=True)
    assert all(new in (old, " ") for old, new in zip(text, blanked, strict=True))
    assert without_comments(text).count("\n") == blanked.count("\n") == text.count("\n")
    assert len(shown_lines(text)) == len(text.splitlines())
