import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from ktw_tui.core.index.left_out import left_out
from ktw_tui.core.sources.adr.reading import parse_adr
from tests.support import titles

BODY = "## Context\n\nIt is slow.\n\n## Decision\n\nWe add a queue.\n"
LAYOUTS = {
    "nygard": "# 1. Use a queue\n\nDate: 2020-01-01\n\n## Status\n\n{}\n\n",
    "madr": '---\nstatus: "{}"\ndate: 2020-01-01\n---\n# 1. Use a queue\n\n',
    "toml": '+++\nstatus = "{}"\n+++\n# 1. Use a queue\n\n',
    "log4brains": "# 1. Use a queue\n\n- Status: {}\n- Tags: speed\n\n",
    "bold": "# 1. Use a queue\n\n**Status:** {}\n**Date:** 2020-01-01\n\n",
    "bold value": "# 1. Use a queue\n\nStatus: **{}**\n\n",
    "wrapped": "# 1. Use a queue\n\n**Status:**\n{}\n\n",
    "one line": "# 1. Use a queue\n\n**Status:** {} | **Date:** 2020-01-01\n\n",
    "in heading": "# 1. Use a queue\n\n## Status: {}\n\n",
    "table rows": "# 1. Use a queue\n\n| | |\n|---|---|\n| Status | {} |\n\n",
    "table columns": "# 1. Use a queue\n\n| Date | Status |\n|---|---|\n| 2020 | {} |\n\n",
    "no-break space": "#\xa01. Use a queue\n\n##\xa0Status\n\n{}\n\n",
    "setext": "1\\. Use a queue\n===\n\nSTATUS\n---\n{}\n\n",
}


def nygard(title, status):
    return f"# {title}\n\n## Status\n\n{status}\n\n{BODY}"


def read(text):
    (record,) = parse_adr(text, "adr/0001-a.md").records
    return record


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_status_is_found_in_every_layout(layout):
    expected = {"Accepted": "active", "Superseded by ADR-2": "superseded", "Shelved": "Shelved"}
    for written, status in expected.items():
        record = read(LAYOUTS[layout].format(written) + BODY)
        assert (record.title, record.status) == ("1. Use a queue", status)


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("accepted", "active"),
        ("APPROVED.", "active"),
        ("✅ Accepted (2020-01-01)", "active"),
        ("Accepted\n\nSupersedes [2. Rejected idea](0002-b.md)", "active"),
        ("Accepted\n\nSuperseded by: none", "active"),
        ("[ ] Proposed [x] Accepted [ ] Deprecated", "active"),
        ("Proposed", "pending-confirmation"),
        ("Pending", "pending-confirmation"),
        ("On hold", "needs-review"),
        ("Partly superseded by ADR 2", "needs-review"),
        ("Accepted, partially\nsuperseded by ADR 2", "needs-review"),
        ("Superceded by [2](0002-b.md)", "superseded"),
        ("Accepted\n\nSuperseded by [2](0002-b.md)", "superseded"),
        ("~~Accepted~~ Superseded", "superseded"),
        ("<del>Accepted</del> Deprecated", "Deprecated"),
        ("Rejected", "Rejected"),
        ("Not accepted", "Not accepted"),
        ("Accepted?", "Accepted?"),
        ("Accepted, then reverted", "Accepted, then reverted"),
        ("Accepted\n\nDeprecated in 2021", "Accepted; Deprecated in 2021"),
        ("{proposed | accepted | rejected}", "{proposed | accepted | rejected}"),
        ("", ""),
    ],
)
def test_what_a_status_means(written, status):
    assert read(nygard("A", written)).status == status


def test_a_banner_outweighs_a_status_that_was_left_as_it_was():
    text = f"# A\n\n> Superseded by [2](0002-b.md)\n\n## Status\n\nAccepted\n\n{BODY}"
    assert read(text).status == "superseded"


def test_a_status_in_a_code_example_is_not_the_records():
    assert read(f"# A\n\n```\n## Status\nAccepted\n```\n\n{BODY}").status == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superseded by [2. New](0002-new.md)", "Accepted"),
        ("[Superseded by 2](./0002-new.md)", "Accepted"),
        ("superseded by ADR-0002", "Accepted"),
        ("Superseded by 2", "Accepted"),
        ("Superseded", "Accepted\n\nSupersedes [1. Old](0001-old.md)"),
        ("Superseded by [2](0002-new.md)", "Accepted\n\nSupersedes ADR 1"),
    ],
)
def test_a_supersede_link_is_read_from_either_end_and_counts_once(repo, workspace, old, new):
    repo.write("doc/adr/0001-old.md", nygard("Old", old))
    repo.write("doc/adr/0002-new.md", nygard("New", new))
    around = neighbourhood_of(workspace(repo), "doc/adr/0001-old.md")
    assert [link[:3] for link in around.links] == [
        ("doc/adr/0001-old.md#old", "doc/adr/0002-new.md#new", "superseded_by")
    ]
    assert around.succession.current.title == "New"


def test_a_record_is_superseded_while_an_adopted_one_says_so(repo, workspace):
    repo.write("adr/0001-old.md", nygard("Old", "Accepted"))
    opened = workspace(repo)
    for claim, status in [
        ("Accepted\n\nSupersedes ADR 1", "superseded"),
        ("Proposed\n\nSupersedes ADR 1", "active"),
        ("Accepted\n\nSupersedes ADR 1 in part", "needs-review"),
        ("Accepted\n\nSupersedes [1](0001-old.md)", "superseded"),
        ("Accepted", "active"),
    ]:
        repo.write("adr/0002-new.md", nygard("New", claim))
        assert titles(opened.find(f"old status:{status}").hits)[:1] == ["Old"]


def test_a_record_in_its_own_folder_or_in_mdx_is_read(repo, workspace):
    repo.write("adr/0001-old/README.md", nygard("Old", "Superseded by ADR 2"))
    repo.write("adr/0002-new.mdx", nygard("New", "Accepted"))
    opened = workspace(repo)
    old, new = opened.find("topic:adr").hits
    assert old.successor.id == new.id
    assert opened.problems == []


def test_a_link_crosses_the_packages_of_a_monorepo(repo, workspace):
    link = "../../../api/docs/adr/20210101-new.md"
    repo.write("web/docs/adr/20200101-old.md", f"# Old\n\n- Status: superseded by [new]({link})\n")
    repo.write("api/docs/adr/20210101-new.md", "# New\n\n- Status: accepted\n")
    (hit,) = workspace(repo).find("old").hits
    assert (hit.successor.label, hit.topic) == ("New", "web/docs/adr")


def test_every_file_of_a_folder_is_listed_left_out_or_named(repo, workspace):
    for number, layout in enumerate(LAYOUTS.values(), start=1):
        repo.write(f"docs/decisions/{number:04}-a.md", layout.format("Accepted") + BODY)
    repo.write("docs/decisions/no-number.MD", "Only a sentence.\n")
    repo.write("docs/decisions/0020-use-a-template.md", nygard("Use a template", "Accepted"))
    repo.write("docs/decisions/0021-empty.md", "")
    unread = ["README.md", "0000-template.md", "adr-template.md", "index.md", "template.md"]
    for name in unread:
        repo.write(f"docs/decisions/{name}", nygard("Title", "Accepted"))
    opened = workspace(repo)
    status = opened.refresh()
    assert status.entries == len(LAYOUTS) + 2
    assert [one.path for one in left_out(opened)] == sorted(f"docs/decisions/{n}" for n in unread)
    assert [problem.path for problem in opened.problems] == ["docs/decisions/0021-empty.md"]


def test_a_numbered_file_elsewhere_is_a_record_only_if_it_looks_like_one(repo, workspace):
    repo.write("architecture/0001-queue.md", nygard("Use a queue", "Accepted"))
    repo.write("tutorial/01-install.md", "# Install\n\n## Steps\n\nRun it.\n")
    assert titles(workspace(repo).find("").hits) == ["Use a queue"]


def test_the_status_is_not_searched_as_prose(repo, workspace):
    repo.write("adr/0001-a.md", nygard("A", "Accepted"))
    assert [workspace(repo).find(word).total for word in ("accepted", "queue")] == [0, 1]


def test_broken_front_matter_is_named_and_the_record_kept():
    parsed = parse_adr(f"---\nstatus: [accepted\n---\n# A\n\n{BODY}", "adr/1.md")
    assert [(record.title, record.status) for record in parsed.records] == [("A", "")]
    assert "not valid YAML" in parsed.problems[0][1]


@given(
    st.sampled_from(sorted(LAYOUTS)),
    st.sampled_from(["", "Accepted, ", "Accepted. ", "Approved (", "Accepted — "]),
    st.sampled_from(["deprecated", "Rejected", "superseded", "no longer valid", "on hold"]),
    st.sampled_from(["", ".", " in 2021", " by ADR-7"]),
)
def test_a_status_that_is_taken_back_is_never_active(layout, opening, retraction, ending):
    assert read(LAYOUTS[layout].format(opening + retraction + ending) + BODY).status != "active"


_PIECES = [*"#-|*:[]()>`\n\n ", "Status", "---\n", "superseded by", "ADR 1", "a.md", "\n## ", "%"]


@given(st.lists(st.sampled_from(_PIECES), max_size=40).map("".join).filter(str.strip))
def test_any_text_is_one_record_that_is_not_active(text):
    record = read(text)
    assert record.title
    assert record.status != "active"
    assert (record.line, record.end_line) == (1, len(text.splitlines()))
