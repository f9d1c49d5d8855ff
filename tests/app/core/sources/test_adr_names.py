"""Which files are decision records, and how they are named: by each other, by users and by code."""

import json

import pytest

from ktw_tui.core.model.record_numbers import cited_numbers
from ktw_tui.core.system.errors import BadInput, NotFound

BODY = "## Context\n\nFerries are late.\n\n## Decision\n\nWe add a berth.\n"


def record(title, status="Accepted"):
    return f"# {title}\n\n## Status\n\n{status}\n\n{BODY}"


def states(opened):
    hits = opened.find("type:decision").hits
    return {hit.title: (hit.status, hit.successor and hit.successor.label) for hit in hits}


@pytest.mark.parametrize(
    ("old", "status", "new"),
    [
        ("adr/archive/0001-a.md", "Superseded by ADR-0007", "adr/0007-night-boat.md"),
        ("adr/archive/0001-a.md", "Superseded by 7", "adr/0007-night-boat.md"),
        ("adr/0001-a.md", "Superseded (ADR-7)", "adr/0007-night-boat.md"),
        ("adr/0001-a.md", "Superseded by:\n\n- ADR-7", "adr/0007-night-boat.md"),
        ("adr/0001-a.md", "Superseded\n\nSee ADR-7.", "adr/0007-night-boat.md"),
        ("adr/0001-a.md", "Superseded by ADR-7, which has only one boat", "adr/0007-night-boat.md"),
        ("adr/0001-a.md", "| Status | Note |\n|-|-|\n| Replaced | by ADR-7 |", "adr/0007-a.md"),
        ("adr/PORT-001-a.md", "Replaced by PORT-007", "adr/PORT-007-night-boat.md"),
        ("adr/GH-ADR-0001-a.md", "Superseded by GH-ADR-0007", "adr/GH-ADR-0007-night-boat.md"),
        ("adr/0001-a.md", "Superseded by night-boat", "adr/0007-night-boat.md"),
        ("adr/0001-a.md", "Superseded by `0007-night-boat`", "sea/adr/0007-night-boat.md"),
        ("adr/20240101-a.md", "superseded by 20240707-night-boat", "adr/20240707-night-boat.md"),
        ("adr/20240101-a.md", "superseded by sea/20240707-final", "sea/adr/20240707-final.md"),
        ("adr/a.md", "Superseded by [[sea/night boat|the plan]]", "sea/adr/Night Boat.md"),
        ("adr/a.md", "Superseded by [[New]]", "adr/b.md"),
        ("adr/0001-a.md", "Superseded by [7](../0007-night-boat/)", "adr/0007-night-boat/index.md"),
    ],
)
def test_a_successor_is_found_by_any_of_its_names(repo, workspace, old, status, new):
    repo.write(old, record("Old", status))
    repo.write(new, record("New"))
    repo.write("adr/20240707-day-boat.md", record("Other"))
    assert states(workspace(repo))["Old"] == ("superseded", "New")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", "Old\n===\n\n:Status: Superseded by :doc:`0007-night`\n"),
        ("a.rst", "Old\n===\n\n:Status: Superseded by `the plan <0007-night.md>`_\n"),
        ("a.rst", "Old\n===\n\n.. warning::\n   Replaced by `plan`_.\n\n.. _plan: 0007-night.md\n"),
        ("a.rst", "Old\n===\n\n:Status: Replaced by :ref:`ADR-7 Night sailing`\n"),
        ("a.md", "# Old\n\nStatus: superseded by [7](https://example.org/0007-night.html)\n"),
        ("a.rst", "Title: Old\nStatus: Superseded\nSuperseded-By: 7\n"),
        ("a.adoc", "= Old\n\n== Status\n\nSuperseded by <<0007-night.md#,the plan>>\n"),
        ("a.adoc", "= Old\n\nNOTE: Superseded by link:0007-night.html[the plan].\n"),
        ("a.md", "---\nstatus: accepted\nsuperseded_by: [[0007-night]]\n---\n# Old\n"),
    ],
)
def test_a_successor_is_found_in_any_markup(repo, workspace, name, text):
    repo.write(f"adr/{name}", text)
    repo.write("adr/0007-night.md", record("New"))
    assert states(workspace(repo))["Old"] == ("superseded", "New")


@pytest.mark.parametrize(
    ("claim", "first", "second"),
    [
        ("Supersedes ADR-1 (Day boat) and ADR-2", "superseded", "superseded"),
        ("Replaces:\n\n- ADR-1\n- [Two](0002-b.md)", "superseded", "superseded"),
        ("This decision supersedes ADR-1, because ADR-2 allows it.", "superseded", "active"),
        ("Supersedes ADR-1 and the fares section of ADR-2", "superseded", "needs-review"),
        ("Supersedes ADR-1. ADR-2 still holds.", "superseded", "active"),
        ("Partially supersedes ADR-1", "needs-review", "active"),
        ("Supersedes ADR-1 §3", "needs-review", "active"),
        ("Supersedes ADR-1's fares", "needs-review", "active"),
        ("Supersedes ADR-1 for night sailings", "needs-review", "active"),
        ("Supersedes the fares in ADR-1", "needs-review", "active"),
        (
            "Supersedes [1](https://example.org/o/r/blob/main/adr/0001-a.md)",
            "needs-review",
            "active",
        ),
        ("Nothing here supersedes ADR-1", "active", "active"),
        ("ADR-2 supersedes ADR-1", "active", "active"),
        ("Supersedes the timetable, as ADR-1 asked", "active", "active"),
        ("Supersedes RFC 1 and JIRA-2", "active", "active"),
        ("Amends ADR-1", "active", "active"),
        ("Replaces 2 night boats", "active", "active"),
        ("Supersedes 1 and 2", "superseded", "superseded"),
        ("Supersedes ADR-1; ADR-2 still holds", "superseded", "active"),
        ("Ersetzt ADR-1, ADR-2 bleibt gültig", "superseded", "active"),
        ("Supersedes ADR-1 if the trial works", "needs-review", "active"),
        ("Remplace ADR-1 pour la partie tarifs", "needs-review", "active"),
        ("取代 ADR-1 的第三节", "needs-review", "active"),
        ("Ersetzt ADR-1 nicht", "active", "active"),
        ("ADR-1 を置き換えるものではない", "active", "active"),
    ],
)
def test_only_a_plain_claim_retires_a_live_record(repo, workspace, claim, first, second):
    repo.write("adr/0001-a.md", record("A"))
    repo.write("adr/0002-b.md", record("B"))
    repo.write("adr/0003-c.md", record("C", f"Accepted\n\n{claim}"))
    assert [status for status, _ in states(workspace(repo)).values()] == [first, second, "active"]


def test_an_ambiguous_number_retires_nothing_and_is_named(repo, workspace):
    repo.write("sea/adr/0001-a.md", record("A"))
    repo.write("land/adr/0001-b.md", record("B"))
    repo.write("adr/0002-c.md", record("C", "Accepted\n\nSupersedes ADR-0001"))
    repo.write("adr/0003-d.md", record("D", "Superseded by ADR-0001"))
    opened = workspace(repo)
    assert [status for status, _ in states(opened).values()] == [
        *("active", "superseded", "active", "active")
    ]
    said = "ADR-0001 is ambiguous: it may be land/adr/0001-b.md or sea/adr/0001-a.md"
    assert [one.message.startswith(said) for one in opened.problems] == [True, True]
    assert opened.entry("ADR-3").hit.successor.state == "ambiguous"
    with pytest.raises(BadInput, match=said):
        opened.entry("ADR-0001")
    found = opened.find("ADR-0001")
    assert (found.total, found.hints) == (2, (said,))
    (repo.path / "land/adr/0001-b.md").unlink()
    assert states(opened)["A"] == ("superseded", "C")
    assert opened.problems == []


def test_a_successor_field_counts_only_once_its_record_exists(repo, workspace):
    repo.write("adr/0001-a.md", "# A\n\n- Status: accepted\n- Superseded by: ADR-0009\n")
    repo.write("adr/0002-b.md", "# B\n\n- Status: accepted\n- Superseded by: ADR-XXXX\n")
    opened = workspace(repo)
    assert states(opened) == {"A": ("active", None), "B": ("active", None)}
    assert ["ADR-0009 does not exist" in one.message for one in opened.problems] == [True]
    repo.write("adr/0009-c.md", record("C"))
    assert states(opened)["A"] == ("superseded", "C")


@pytest.mark.parametrize(
    ("path", "side", "form"),
    [
        ("adr/0001-a.md", "adr/0001-a.json", '{{"status": "{}", "date": "2024-03-04"}}'),
        ("adr/0001-a.rst", "adr/0001-a.toml", 'status = "{}"\ndate = 2024-03-04\n'),
        ("keps/7-berth/README.md", "keps/7-berth/kep.yaml", "by: @a\nstatus: {}\ndate: 2024-03-04"),
    ],
)
def test_a_side_file_gives_the_fields_and_is_followed(repo, workspace, path, side, form):
    repo.write(path, "Berth\n=====\n\nFerries are late.\n")
    opened = workspace(repo)
    for written, status in [("provisional", "pending-confirmation"), ("implemented", "active")]:
        repo.write(side, form.format(written))
        repo.commit()
        (hit,) = opened.find("type:decision").hits
        assert (hit.status, hit.date) == (status, "2024-03-04")
    (repo.path / side).unlink()
    assert opened.find("status:active").hits == []


def test_other_tools_config_files_name_folders(repo, workspace):
    repo.write(".adr-dir", "notes/why\r\n")
    packages = "  packages:\n    - name: sea\n      adrFolder: ./sea/log\n"
    repo.write(".log4brains.yml", f"project:\n  adrFolder: ./log\n{packages}")
    for path in ("notes/why/a", "log/b", "sea/log/c", "log/backlog", "log/GH-ADR-0000-template"):
        repo.write(f"{path}.md", f"# {path}\n\nFerries are late.\n")
    opened = workspace(repo)
    assert sorted(states(opened)) == ["log/b", "notes/why/a", "sea/log/c"]
    repo.write(".adr-dir", "../elsewhere\n")
    repo.write(".log4brains.yml", "project: [\n")
    assert states(opened) == {}
    assert [one.path for one in opened.problems] == [".adr-dir", ".log4brains.yml"]


def test_a_file_that_looks_like_a_record_is_read_or_listed_with_the_reason(repo):
    repo.write("docs/ADR-7-berth.rst", "Berth\n=====\n\n:Status: Accepted\n\nLate.\n")
    repo.write("rfcs/0012-tides.md", "# Tides\n\n- Status: final\n\n## Summary\n\nLate.\n")
    repo.write("docs/architecture/quay.md", record("Quay"))
    repo.write("docs/02-install.md", "# Install\n\nStatus: done\n\n## Steps\n\nRun it.\n")
    unread = ["adr/0003-scan.pdf", "docs/adr-004-notes.md", "wiki/fares.md"]
    for path, text in zip(unread, ["%PDF", "# Notes\n\nLate.\n", record("Fares")], strict=True):
        repo.write(path, text)
    hits = json.loads(repo.ktw("find", "type:decision", "--json").stdout)["hits"]
    assert sorted(hit["title"] for hit in hits) == ["Berth", "Quay", "Tides"]
    listed = json.loads(repo.ktw("cache", "--json").stdout)["left_out"]
    assert sorted(listed) == unread
    for command in ("cache", "doctor"):
        said = repo.ktw(command).stdout
        assert said.count("not read as a decision record: ") == len(unread)


def test_a_number_is_an_id_in_the_houses_form_too(repo, workspace):
    repo.write("adr/0002-night-boat.md", record("Night boat"))
    repo.write("adr/sea/ADR-SEA-002-buoys.md", record("Buoys"))
    repo.write("adr/0031-fares.md", record("PORT-31: Fares"))
    opened = workspace(repo)
    names = {
        "Night boat": ["ADR-0002", "adr-2", "ADR 2", "ADR2", "0002-night-boat"],
        "Buoys": ["ADR-SEA-002", "adr-sea-2"],
        "PORT-31: Fares": ["PORT-31", "ADR-31"],
    }
    for title, forms in names.items():
        assert {opened.entry(name).hit.title for name in forms} == {title}
        assert {hit.title for name in forms for hit in opened.find(name).hits} == {title}
    assert opened.entry("0031").hit.title == "PORT-31: Fares"
    with pytest.raises(NotFound):
        opened.entry("RFC-2")


def test_numbers_are_found_in_a_text():
    text = "See ADR-0002, adr 3, pre-ADR-4, GH-ADR-0001 and port-007, but not step 3 or ADR-1.5."
    assert [one.written for one in cited_numbers(text)] == [
        *("ADR-0002", "adr 3", "ADR-4", "GH-ADR-0001", "port-007")
    ]


def test_why_follows_a_number_in_a_comment_or_a_commit_message(repo):
    repo.write("sea/adr/0002-night.md", "# Night\n\nDate: 2024-03-04\n\nStatus: accepted\n")
    repo.write("land/adr/0002-bus.md", record("Bus"))
    repo.write("land/adr/0003-fares.md", record("Fares"))
    repo.commit()
    repo.write("sea/boat.py", "# See ADR-0002\nLIGHTS = 2\n")
    repo.write("main.py", "# See ADR-0002, in UTF-8\nSTOPS = 2\n")
    repo.commit()
    repo.write("fares.py", "FARE = 3\n")
    commit = repo.commit("Raise the fare\n\nRefs: ADR-3")

    def records(target):
        result = repo.ktw("why", target, "--json")
        hits = [hit for hit in json.loads(result.stdout)["hits"] if hit["type"] == ["decision"]]
        return [(hit["title"], hit.get("date")) for hit in hits]

    assert records("sea/boat.py:2") == [("Night", "2024-03-04")]
    assert records("fares.py:1") == [("Fares", None)]
    assert f"cited by {commit[:7]}, which wrote fares.py:1" in repo.ktw("why", "fares.py:1").stdout
    assert records("main.py:2") == []
    assert "ADR-0002 is ambiguous" in repo.ktw("why", "main.py:2").stderr


def test_a_successor_is_found_by_its_folders_path_from_the_root(repo, workspace):
    repo.write("keps/sea/0001-raft/README.md", "# KEP-1: A\n")
    repo.write(
        "keps/sea/0001-raft/kep.yaml", "status: replaced\nsuperseded-by: [/keps/port/0002-boat]\n"
    )
    repo.write("keps/port/0002-boat/README.md", record("KEP-2: B"))
    (hit,) = workspace(repo).find("status:superseded").hits
    assert hit.successor.id.startswith("keps/port/0002-boat/")


def test_a_numbered_rfc_is_known_by_its_sections(repo, workspace):
    repo.write(
        "text/0007-berths.md", "# Summary\n\nA.\n\n# Motivation\n\nB.\n\n# Drawbacks\n\nC.\n"
    )
    assert [hit.title for hit in workspace(repo).find("type:decision").hits] == ["0007-berths"]
