import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.sources.docs.reading import parse_notes
from ktw_tui.core.system.errors import BadInput
from tests.support import entry, titles, topic

GUIDE = (
    "---\ntitle: Guide\n---\nAn opening.\n\n## Install\n\n```\n# no heading\n```\n\n## Run\nGo.\n"
)


def paths(workspace):
    return sorted({hit.path for hit in workspace.find("").hits})


def test_without_records_each_section_is_a_note(repo, workspace):
    repo.write("docs/guide.md", GUIDE)
    hits = workspace(repo).find("type:note").hits
    assert [(hit.title, hit.line, hit.end_line, hit.status) for hit in hits] == [
        ("Guide", 4, 5, ""),
        ("Install", 6, 11, ""),
        ("Run", 12, 13, ""),
    ]


def test_a_note_is_found_by_the_headings_above_it(repo, workspace):
    repo.write("a.md", "# Manual\n## Backups\n### Nightly\nAt two.\n")
    assert titles(workspace(repo).find("backups").hits) == ["Nightly"]


def test_headings_after_a_table_of_empty_cells_still_start_notes():
    parsed = parse_notes("# A\n\n|||\n|-|-|\n|||\n\n## B\nText.\n", "a.md")
    assert titles(parsed.records) == ["A", "B"]


def test_notes_are_searched_beside_records_and_listed_only_if_config_names_them(repo, workspace):
    repo.write("docs/guide.md", GUIDE)
    repo.write("README.md", "# Read me\nPlease.\n")
    opened = workspace(repo)
    assert paths(opened) == ["README.md", "docs/guide.md"]
    repo.write("adr/0001-a.md", "# A\n")
    assert paths(opened) == ["adr/0001-a.md"]
    assert titles(opened.find("please").hits) == ["Read me"]
    assert {hit.path for hit in opened.find("type:note").hits} == {"README.md", "docs/guide.md"}
    repo.write(".ktw/config.toml", '\ufeff[index]\r\nnotes = ["./docs/"]\r\n')
    assert paths(opened) == ["adr/0001-a.md", "docs/guide.md"]
    assert opened.find("please").total == 0
    repo.write(".ktw/config.toml", "[index]\nnotes = []\n")
    assert opened.find("type:note").total == 0


def test_config_adds_and_excludes_record_folders(repo, workspace):
    repo.project({"a": topic("A", entry("Apple"))})
    for name in ("rfcs/queue.md", "vendor/lib/adr/0001-theirs.md", "adr/0001-ours.md"):
        repo.write(name, "# A record\n")
    repo.write(".ktw/config.toml", '[index]\nadr = ["rfcs"]\nexclude = ["vendor"]\n')
    assert paths(workspace(repo)) == ["adr/0001-ours.md", "context/a.md", "rfcs/queue.md"]


def test_a_pattern_that_matches_nothing_is_named(repo, workspace):
    repo.write(".ktw/config.toml", '[index]\nnotes = ["dosc"]\n')
    opened = workspace(repo)
    opened.refresh()
    assert "'dosc' matches no file" in opened.problems[0].message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[index", "not valid TOML"),
        ("[index]\nnote = []", "index.note: unknown key"),
        ('[index]\nnotes = "docs"', "index.notes: Input should be a valid list"),
        ('[index]\nnotes = ["../outside"]', "outside the repository"),
        ('[index]\nadr = ["/outside"]', "outside the repository"),
    ],
)
def test_bad_config_names_the_file_and_the_cause(repo, workspace, text, cause):
    repo.write(".ktw/config.toml", text)
    with pytest.raises(BadInput, match=rf"config\.toml: .*{cause}"):
        workspace(repo).find("")


@pytest.mark.parametrize("has_git", [True, False])
def test_gitignore_is_respected(folder, workspace, has_git):
    if has_git:
        folder.init()
    folder.write(".gitignore", "build/\n*.draft.md\n!keep.draft.md\n")
    folder.write("docs/.gitignore", "/private.md\n")
    kept = ["docs/a.md", "keep.draft.md", "private.md"]
    ignored = ["build/adr/0001-a.md", "docs/private.md", "docs/b.draft.md", "node_modules/x/a.md"]
    for name in (*kept, *ignored):
        folder.write(name, "# A\nText.\n")
    assert paths(workspace(folder)) == kept


@given(st.lists(st.sampled_from(["# A", "## B", "### C", "#", "word", "", "```", "===", "- ## D"])))
def test_every_line_of_prose_is_in_exactly_one_note(lines):
    records = parse_notes("\n".join(lines), "a.md").records
    assert len({record.anchor for record in records}) == len(records)
    for number, line in enumerate(lines, start=1):
        holders = sum(record.line <= number <= record.end_line for record in records)
        is_heading = "===" in lines[number:]
        assert holders == 1 or (holders == 0 and (line != "word" or is_heading))
