"""House styles of decision records: formats, languages, places of the status, and titles."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.sources.adr import vocabulary as words
from ktw_tui.core.sources.adr.places import status_places
from ktw_tui.core.sources.adr.reading import parse_adr

CASES = json.loads((Path(__file__).parents[3] / "fixtures/adr-cases.json").read_text())
BODY = "## Context\n\nFerries are late.\n\n## Decision\n\nWe add a berth.\n"
RST_BODY = "Context\n-------\n\nFerries are late.\n"
RST = "Add a berth\n===========\n\n"
ADOC = "= Add a berth\n"


def read(text, path="adr/0001-berth.md"):
    (record,) = parse_adr(text, path).records
    return record


def under_status(text):
    return f"# Add a berth\n\n## Status\n\n{text}\n\n{BODY}"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_known_misreading_is_read_right(repo, workspace, case):
    for path, text in case["files"].items():
        repo.write(path, text)
    hits = {hit.path: hit for hit in workspace(repo).find("type:decision").hits}
    for wanted in case["expect"]:
        hit = hits[wanted["path"]]
        successor = hit.successor and hit.successor.id.partition("#")[0]
        found = {**hit._asdict(), "superseded_by": successor}
        assert {key: found[key] for key in wanted} == wanted


FORMS = {
    "section.rst": RST + "Status\n------\n\n{}\n\n" + RST_BODY,
    "tight.rst": "===========\nAdd a berth\n===========\n\nStatus\n======\n{}\n\n" + RST_BODY,
    "fields.rst": RST + ":Author: The port\n:Status: {}\n:Date: 2024-05-06\n\n" + RST_BODY,
    "header.rst": "PEP: 1\nTitle: Add a berth\nStatus: {}\nType: Process\n\n" + RST_BODY,
    "meta.rst": ".. meta::\n   :status: {}\n\n" + RST + RST_BODY,
    "definition.rst": RST + "Status\n    {}\n\n" + RST_BODY,
    "list.rst": RST + ".. list-table::\n\n   * - Date\n     - Status\n   * - 2024\n     - {}\n",
    "grid.rst": RST + "+--------+---+\n| Title | A |\n+---+---+\n| Status | {} |\n+---+---+\n",
    "simple.rst": RST + "====== ====\nOwner  Port\nStatus {}\n====== ====\n\n" + RST_BODY,
    "csv.rst": RST + '.. csv-table::\n\n   "Status", "{}"\n',
    "substitution.rst": RST + ".. |now| replace:: {}\n\nStatus\n------\n\n|now|\n",
    "section.adoc": ADOC + "\n== Status\n\n// or rejected\n{}\n\n== Context\n\nLate.\n",
    "attribute.adoc": ADOC + ":toc:\n:status: {}\n\n== Context\n\nLate.\n",
    "reference.adoc": ADOC + ":now: {}\n\n== Status\n\n{{now}}\n",
    "term.adoc": ADOC + "\nStatus:: {}\nOwner:: The port\n",
    "bold.adoc": ADOC + "\n*Status:* {} +\n*Owner:* The port\n",
    "columns.adoc": ADOC + '\n[cols="3*"]\n|===\n|Date |Status |By\n\n|2024\n|{}\n|Port\n|===\n',
    "rows.adoc": ADOC + "\n|===\nh|Owner |Port\nh|Status |{}\n|===\n",
    "html.md": "<h1>Add a berth</h1>\n<table>\n<tr><th>Status</th><td>{}</td></tr>\n</table>\n",
    "history.md": under_status(
        "| Status | On |\n|-|-|\n| {} | 2024-06-01 |\n| Draft | 2024-01-01 |"
    ),
    "steps.md": under_status("- 2024-01-01: Proposed\n- 1 June 2024: {}"),
    "lines.md": under_status("Proposed (2024-01-01)\n{} (2024-06-01)"),
    "log.md": "# Add a berth\n\n" + BODY + "\n## History\n\n| Date | Status |\n|-|-|\n"
    "| 2024-01-01 | Draft |\n| 2024-06-01 | {} |\n",
    "badge.md": "# Add a berth\n\n![](https://img.example.org/badge/status-{}-blue)\n\n" + BODY,
    "titled badge.md": "# Add a berth ![Status: {}](badge.svg)\n\n" + BODY,
    "named badge.md": under_status("![shield][s]") + "\n[s]: https://example.org/{}.svg\n",
    "html badge.md": under_status('<img src="https://example.org/badge/{}-green">'),
    "badge.rst": RST + ".. image:: https://example.org/badge/status-{}-green\n\n" + RST_BODY,
    "badge.adoc": ADOC + "\n== Status\n\nimage:https://example.org/{}-green[]\n",
    "remark.md": "# Add a berth\n\nStatus: {}\nThe old quay is deprecated.\n",
    "handles.md": "---\nby: @port\nstatus: {}\nnote: a: b\n---\n# Add a berth\n",
    "two blocks.md": "---\nid: 7\n---\n---\nadr_status: {}\n---\n# Add a berth\n",
}


@pytest.mark.parametrize("name", FORMS)
def test_the_status_is_found_in_every_form(name):
    for written, status in {"Accepted": "active", "Replaced": "superseded"}.items():
        record = read(FORMS[name].format(written), f"adr/{name}")
        assert (record.title, record.status) == ("Add a berth", status)


@pytest.mark.parametrize("name", [n for n in FORMS if not n.startswith(("subst", "reference"))])
def test_the_place_of_the_status_is_known(name):
    text = FORMS[name].format("Accepted")
    (place,) = status_places(text, f"adr/{name}")
    assert (
        place.form == "badge" or "Accepted" in text.split("\n")[place.line][slice(*place.columns)]
    )


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Final", "active"),
        ("Adopted on 4 March 2024", "active"),
        ("Implemented in v2.1", "active"),
        ("Accepted (not yet implemented)", "active"),
        ("Proposed → Accepted", "active"),
        ("Accepted\n\nThe old quay is deprecated, and was rejected by the pilots.", "active"),
        ("Accepted\nThe tide table is superseded, so nobody reads it.", "active"),
        ("Accepted. The old quay is deprecated.", "active"),
        ("Accepted\n\nDraft limits stay as they are.\n\nProposed by the pilots.", "active"),
        ("Accepted\n\nADR-3 was superseded by ADR-4, which we follow.", "active"),
        ("Accepted\n\nIf tides change, it may be superseded by ADR-4.", "active"),
        ("Accepted\n\nAmended by ADR-4", "active"),
        ("_One of proposed, accepted or rejected:_\n\nAccepted", "active"),
        ("Under review", "pending-confirmation"),
        ("Proposed\n\nOnce accepted, the old quay closes.", "pending-confirmation"),
        ("Replaced by ADR-4", "superseded"),
        ("Obsoleted by RFC 4", "superseded"),
        ("Accepted\n\nThis decision was replaced by ADR-4.", "superseded"),
        ("Superseded in part by ADR-4", "needs-review"),
        ("Superseded by ADR-4 (night sailings only)", "needs-review"),
        ("Accepted; the fares are superseded by ADR-4", "needs-review"),
        ("Accepted\n\nSection 2 is superseded by ADR-4.", "needs-review"),
        ("Accepted\n\nThis decision was reverted.", "Accepted; This decision was reverted."),
        ("Partially implemented", "Partially implemented"),
        ("Nicht akzeptiert", "Nicht akzeptiert"),
        ("Refusée", "Refusée"),
        ("未承認", "未承認"),
        ("不採用", "不採用"),
        ("未通过", "未通过"),
        ("No aceptada", "No aceptada"),
        ("Accepted - replaced ADR-1", "active"),
        ("Accepted (superseded the old timetable)", "active"),
        ("Akzeptiert (ersetzt den alten Fahrplan)", "active"),
        ("Accepted, superseded on 4 March 2024", "superseded"),
        ("Accepted\n\n- Deprecated: no\n- Superseded: no", "active"),
        ("Accepted\n\nSuperseded: yes", "superseded"),
        ("Accepted\n\nSuperseded by ADR-XXXX", "active"),
        ("Accepted\n\nSuperseded by: (leave blank)", "active"),
        ("Akzeptiert\n\nErsetzt: -", "active"),
        ("Acceptée\n\nRemplacée par : aucune décision", "active"),
        ("Superseded by ADR-4 at night; still applies by day", "needs-review"),
        ("Superseded by ADR-4\n\nReinstated by ADR-5", "needs-review"),
        ("Ersetzt durch ADR-4 (nur Abschnitt 2)", "needs-review"),
        ("Superseded by ADR-4 once it is built", "Superseded by ADR-4 once it is built"),
        ("ADR-4 により置き換え予定", "ADR-4 により置き換え予定"),
        ("Accepted (not superseded by ADR-4)", "Accepted (not superseded by ADR-4)"),
        ("Accepted, Deprecated, Superseded", "Accepted, Deprecated, Superseded"),
        ("Accepted\n\n## Past\n\nADR-1 chose a raft.\n\nIt was replaced by ADR-4.", "active"),
    ],
)
def test_what_a_status_and_the_prose_beneath_it_mean(written, status):
    assert read(under_status(written)).status == status


@pytest.mark.parametrize(
    "text",
    [
        "## Motivation\n\n### Status\n\nNobody counts the ferries.\n",
        "## Options\n\n* [![Example](https://example.org/badge/status-superseded)](0002-b.md)\n",
        "## Status quo\n\nAccepted practice is to wait.\n",
        "## Options\n\n| Option | Status |\n|-|-|\n| Quay | Rejected |\n| Berth | Accepted |\n",
        "![Build status](https://example.org/badge/build-passing-green)\n",
    ],
)
def test_the_status_of_something_else_is_not_the_records(text):
    record = read(f"# Add a berth\n\n{text}")
    assert (record.status, record.references) == ("", [])


@pytest.mark.parametrize(
    ("label", "live", "waiting", "old", "claim", "part"),
    [
        (
            "Statut :",
            "Acceptée",
            "Proposé",
            "Remplacée par {}",
            "Remplace l'{}",
            "Partiellement remplacé par {}",
        ),
        (
            "Status:",
            "Angenommen",
            "Vorgeschlagen",
            "Durch {} abgelöst",
            "Ersetzt {}",
            "Teilweise ersetzt durch {}",
        ),
        (
            "Estado:",
            "Aprobada",
            "Propuesta",
            "Sustituida por {}",
            "Reemplaza a {}",
            "Reemplazado parcialmente por {}",
        ),
        (
            "Situação:",
            "Aceita",
            "Proposta",
            "Substituída pela {}",
            "Substitui a {}",
            "Parcialmente substituído por {}",
        ),
        (
            "ステータス：",
            "承認済み",
            "提案中",
            "{}により置き換えられました",
            "{} を置き換える",
            "{} により一部置き換え",
        ),
        ("状态：", "已采纳", "提议中", "已被{}取代", "取代 {}", "部分被 {} 取代"),
    ],
)
def test_each_language_is_read(repo, workspace, label, live, waiting, old, claim, part):
    statuses = [
        old.format("ADR-0002"),
        live,
        waiting,
        live,
        f"{live}\n\n{claim.format('ADR-0004')}",
        part.format("[2](0002-a.md)"),
    ]
    for number, status in enumerate(statuses, 1):
        stated = f"## {label.rstrip(' :：')}\n\n" if number % 2 else f"- {label} "
        repo.write(f"adr/{number:04}-a.md", f"# T{number}\n\n{stated}{status}\n")
    hits = workspace(repo).find("type:decision").hits
    assert [(hit.status, hit.successor and hit.successor.label) for hit in hits] == [
        ("superseded", "T2"),
        ("active", None),
        ("pending-confirmation", None),
        ("superseded", "T5"),
        ("active", None),
        ("needs-review", "T2"),
    ]


@pytest.mark.parametrize("language", words.LANGUAGES)
def test_what_the_table_writes_is_read_back(language):
    by = words.written(words.REPLACED_BY, language)
    expected = {
        words.written(words.ACCEPTED, language): "active",
        words.written(words.PROPOSED, language): "pending-confirmation",
        words.written(words.ON_HOLD, language): "needs-review",
        words.written(words.REPLACED, language): "superseded",
        by.replace(words.SLOT, "ADR-2") if words.SLOT in by else f"{by} ADR-2": "superseded",
    }
    label = words.written(words.STATUS, language)
    assert {one: read(f"# A\n\n## {label}\n\n{one}\n").status for one in expected} == expected


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Summary\n\nLate.\n\n# Motivation\n\nVery.\n", "0001-berth"),
        ("- Start Date: 2024-01-01\n\n## Aims\n\nA.\n\n## Plan\n\nB.\n", "0001-berth"),
        ("---\ntitle: Add a **berth**\n---\n\n## Aims\n\nA.\n\n## Plan\n\nB.\n", "Add a berth"),
        ("## Title\n\nAdd a berth\n\n## Status\n\nAccepted\n", "Add a berth"),
        ("**Titre :** Un poste\n\n## Contexte\n\nTard.\n", "Un poste"),
        ("## 1. Add a berth\n\n### Status\n\nAccepted\n", "1. Add a berth"),
        ("# [ADR-1](x.md): *Add* a `berth` {#top}\n", "ADR-1: Add a berth"),
        ("# Status page for the port\n", "Status page for the port"),
    ],
)
def test_the_title_is_no_section_and_has_no_markup(text, title):
    assert read(text).title == title


@pytest.mark.parametrize(
    ("opening", "day"),
    [
        ("Date: 2024-03-04", "2024-03-04"),
        ("- Start Date: March 4th, 2024", "2024-03-04"),
        ("Datum: 04.03.2024", "2024-03-04"),
        ("Fecha: 4 de marzo de 2024", "2024-03-04"),
        ("Data: 04/03/2024", "2024-03-04"),
        ("日付：2024年3月4日", "2024-03-04"),
        ("Date: 03/24/2024", "2024-03-24"),
        ("## Status\n\nAccepted on 2024-03-04", "2024-03-04"),
        ("## Status\n\nAccepted\n\nDate: 2024-03-04", "2024-03-04"),
        ("Date: 04/03/2024", ""),
        ("Date: 2024-13-45", ""),
        ("Date: YYYY-MM-DD", ""),
    ],
)
def test_a_records_own_date_is_read_where_it_is_certain(opening, day):
    assert read(f"# A\n\n{opening}\n\n{BODY}").date == day


_PIECES = [
    *"|=+-*:`<>[]{}\n\n _.",
    *("Status", "|===\n", "\n===\n", ".. list-table::\n", "   * - ", "+--+\n", "== ==\n", "<tr>"),
    *("ersetzt", "被", "取代", "ADR 1", "xref:", ":doc:", "2024-01-02", "---\n", "\ufffc", "![a]"),
]


@given(
    st.lists(st.sampled_from(_PIECES), max_size=40).map("".join).filter(str.strip),
    st.sampled_from(["md", "rst", "adoc"]),
)
def test_any_text_in_any_format_is_one_record_that_is_not_active(text, suffix):
    assert read(text, f"adr/1.{suffix}").status != "active"
    assert all(one.line < len(text.splitlines()) for one in status_places(text, f"1.{suffix}"))


def test_an_excerpt_has_none_of_the_formats_markup(repo, workspace):
    repo.write("adr/1.rst", FORMS["fields.rst"].format("Accepted"))
    repo.write("adr/2.adoc", FORMS["attribute.adoc"].format("Accepted"))
    hits = workspace(repo).find("type:decision").hits
    assert [hit.gist for hit in hits] == ["Ferries are late.", "Late."]


@pytest.mark.parametrize("nothing", ["", "—", "aucun", "なし", "n/a", "not yet", "{number}"])
def test_a_successor_field_that_names_nothing_retires_nothing(nothing):
    lines = f"- Status: accepted\n- Remplacé par : {nothing}"
    rows = f"| Status | Accepted |\n|-|-|\n| Superseded by | {nothing} |"
    assert [read(f"# A\n\n{one}\n").status for one in (lines, rows)] == ["active", "active"]
