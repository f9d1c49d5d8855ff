"""Searching records, notes, comments and commits together."""

import os
import pty
import re
import subprocess
from datetime import date

import pytest

from ktw_tui.core.system.git.since import first_day
from tests.support import BIN, entry, titles, topic

WHY = (
    "Sessions are kept in files, because the database would lock under load, and otherwise every "
    "request waits. We tried a pool instead, since that would avoid the lock, and it leaked."
)
RECORD, NOTE, COMMENT = "Session store", "Storing sessions", "save"
OLD, NEW = "Keep sessions in files", "Expire sessions"


@pytest.fixture
def project(repo):
    repo.write("docs/my guide.rst", f"{NOTE}\n================\n\nSessions are in files.\n")
    repo.write("src/net/store.py", "# Sessions go to files, as SQL locks.\ndef save(): ...\n")
    repo.commit(OLD, author="José Núñez")
    repo.git("tag", "v1")
    repo.project({"store": topic("Store", entry(RECORD, "Sessions live in files."))})
    repo.commit(NEW)
    return repo


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("sessions", {RECORD, NOTE, COMMENT, OLD, NEW}),
        ("", {RECORD}),
        ("member:project", {RECORD}),
        ("-type:constraint", {RECORD}),
        ("sessions status:active", {RECORD}),
        ("type:record", {RECORD}),
        ("type:note,comment", {NOTE, COMMENT}),
        ("sessions -type:commit -type:record", {NOTE, COMMENT}),
        ("path:src", {COMMENT}),
        ("path:net/", {COMMENT}),
        ("path:./net", set()),
        ("path:./src/net/store.py", {COMMENT}),
        ("path:sr", set()),
        ("path:%", set()),
        ("path:*.rst,src/**/*.py", {NOTE, COMMENT}),
        ('path:"docs/my guide.rst"', {NOTE}),
        ("sessions -path:src -path:docs", {RECORD, OLD, NEW}),
        ("type:commit path:src/net", {OLD}),
        ("path:src/net since:2026", {OLD}),
        ("path:src/net author:josé", {OLD}),
        ("type:commit path:docs/*.py", set()),
        ("type:commit path:./src/*.py", {OLD}),
        ("author:TEST@example.org", {OLD, NEW}),
        ("author:nobody@example.org", set()),
        ("author:NUNEZ", {OLD}),
        ('sessions author:"josé n"', {OLD}),
        ("type:commit -author:josé", {NEW}),
        ("since:2026-01-03", {NEW}),
        ("sessions since:2026", {OLD, NEW}),
        ("since:v1", {NEW}),
        ("type:commit -since:v1", {OLD}),
        ("since:HEAD", set()),
    ],
)
def test_filters(project, workspace, query, expected):
    assert set(titles(workspace(project).find(query).hits)) == expected


def test_index_lists_records_and_flags_filter_too(project):
    assert titles(project.json("index")["hits"]) == [RECORD]
    assert titles(project.json("find", "--type", "commit")["hits"]) == [NEW, OLD]
    assert titles(project.json("find", "--author", "jos", "--since", "2026")["hits"]) == [OLD]


@pytest.mark.parametrize("value", ["soon", "2026-13-01", "--all"])
def test_a_since_that_means_nothing_is_named(project, value):
    answer = project.json("find", f"sessions since:{value}")
    assert answer["total"] == 0
    assert "is not a date or revision" in answer["hints"][0]
    assert project.ktw("find", f"--since={value}").returncode == 2


@pytest.mark.parametrize(
    ("text", "day"),
    [("2025-3", (2025, 3, 1)), ("2w", (2026, 1, 17)), ("3 days ago", (2026, 1, 28))],
)
def test_dates(text, day):
    assert first_day(text, date(2026, 1, 31)) == date(*day)


def test_an_unknown_filter_is_named_and_not_searched(project):
    answer = project.json("find", "expire lang:files")
    assert titles(answer["hits"]) == [NEW]
    assert answer["hints"][0].startswith("lang: is not a filter")
    assert project.json("find", 'by:"keep files"')["total"] == 0
    for words in (
        '"sql:locks"',
        "sql::locks",
        "https://sql",
        "sql:8080",
        "SQL:locks",
        "sql: locks",
    ):
        answer = project.json("find", words)
        assert titles(answer["hits"]) == [COMMENT]
        assert "no filter" not in str(answer["hints"])


def test_words_with_a_colon_are_told_from_filters(project):
    project.commit("Run db:migrate on python:3.12, before:2024")
    for words in ("db:migrate", "why the db:migrate?", "python:3.12"):
        answer = project.json("find", words)
        assert (answer["total"], answer["hints"]) == (1, [])
    for part in ("before:2024", "-before:2024", "migrate:db"):
        answer = project.json("find", f"expire {part}")
        assert titles(answer["hits"]) == [NEW]
        assert answer["hints"][0].startswith(
            f"{part.strip('-').partition(':')[0]}: is not a filter"
        )


def test_a_path_that_only_commits_have_says_so(project):
    project.write("src/plain.py", "a = 1\n")
    project.commit()
    assert "add type:commit" in project.json("find", "path:plain.py")["hints"][0]


def test_words_that_occur_nowhere_are_named_before_the_hits(project):
    command = [BIN / "ktw", "find", "why kubernetes for sessions"]
    merged = subprocess.check_output(command, cwd=project.path, stderr=subprocess.STDOUT, text=True)
    assert merged.startswith("ktw: nothing here mentions “kubernetes”; the hits match only")
    assert project.json("find", "why files for sessions")["hints"] == []


@pytest.mark.parametrize("is_adr", [True, False])
def test_a_record_outranks_the_same_text_elsewhere_however_often(repo, workspace, is_adr):
    if is_adr:
        repo.write("adr/0001-a.md", f"# {RECORD}\n\nStatus: accepted\n\n{WHY}\n")
    else:
        others = (entry(f"Other {n}", f"Nothing {n}.") for n in range(30))
        repo.project({"store": topic("Store", entry(RECORD, WHY), *others)})
    for n in range(120):
        fillers = " ".join(f"w{n}x{at}" for at in range(12))
        repo.write(f"docs/{n}.md", f"# {RECORD}\n\n{WHY} {fillers}\n")
    repo.commit(f"{RECORD}\n\n{WHY}")
    for query in ("why are sessions kept in files", "pool", "session store"):
        first, *rest = workspace(repo).find(query, limit=10).hits
        assert (first.status, {hit.status for hit in rest}) == ("active", {""})


def test_a_good_match_outranks_a_record_that_has_one_of_the_words(repo, workspace):
    repo.project({"ui": topic("UI", entry("Dark colours", "Sessions are long."), entry("Fonts"))})
    repo.commit(f"{OLD}\n\n{WHY}")
    assert titles(workspace(repo).find("sessions database lock load").hits)[0] == OLD


def test_copies_do_not_fill_the_page(repo, workspace):
    for n in range(250):
        repo.write(f"copies/{n}.md", f"# Sessions\n\n{WHY}\n")
    for n in range(12):
        repo.write(f"near/{n}.py", f"# {WHY} See p{n}.\ndef sessions(): ...\n")
        repo.write(f"short/{n}.md", "# Sessions\n\nSee above.\n")
    repo.write("other.md", "# Other\n\nSessions end at night, and that is all there is to it.\n")
    opened = workspace(repo)
    results = opened.find("sessions", limit=10)
    assert sorted(hit.copies for hit in results.hits) == [0, 0, 0, 0, 8, 261]
    assert (results.total, "Other" in titles(results.hits)) == (6, True)
    assert opened.find("sessions path:copies/77.md").total == 1


def test_every_hit_has_a_short_id_and_no_part_twice(project):
    project.write("Makefile", "# Sessions are built first, because the rest needs them.\n\n")
    lines = project.ktw("find", "sessions", "--long").stdout.splitlines()
    hits = project.json("find", "sessions")["hits"]
    for line, hit in zip(lines, hits, strict=True):
        short_id = re.fullmatch(r"([0-9a-f]{8}) · .*", line)[1]
        assert line.count(hit["path"] or hit["title"]) == 1
        for name in (short_id, hit["id"]):
            assert project.json("show", name)["entries"][0]["id"] == hit["id"]
    assert "docs/my guide.rst#storing-sessions" in [hit["id"] for hit in hits]


def in_terminal(folder, *arguments, **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    with subprocess.Popen(
        [BIN / "ktw", *arguments], cwd=folder.path, env=environment, stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        printed = b""
        with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
            while True:
                printed += screen.read(4096)
    return printed.decode().replace("\r\n", "\n")


def test_a_terminal_gets_a_block_for_each_hit_and_sees_the_progress(project):
    project.commit("Expire \x1b[2J zebras\n\nThey got old.")
    for n in range(320):
        project.write(f"many/{n}.md", "Text.\n")
    plain = in_terminal(project, "find", "zebras", NO_COLOR="1")
    assert re.search(r"indexing \[#+-+\] \d+ of 3\d\d files and commits", plain)
    assert re.search(
        r"\r\x1b\[K\w{8}  Expire �\[2J zebras\n +commit · 2026-01-04 Test Author\n"
        r" +They got old.\n$",
        plain,
    )
    coloured = in_terminal(project, "find", "zebras")
    assert "\x1b[1;36mzebras\x1b[0m" in coloured
    assert "\x1b[2J" not in coloured
