"""Files that git could not merge."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.project import layout
from ktw_tui.core.sources import readers
from ktw_tui.core.system import conflicts
from tests.hardening.tour import POLLING, QUEUE, furnish, ktw
from tests.support import BACK, GO, entry, topic, transitions, uid

NAMED = "unresolved merge conflict"
PATH = "context/orders.md"


def merge(repo, path, ours, theirs, style="merge"):
    base = repo.commit()
    repo.write(path, theirs), repo.commit()
    repo.git("checkout", "-q", "-b", "ours", base)
    repo.write(path, ours), repo.commit()
    command = ["git", "-c", f"merge.conflictStyle={style}", "merge", "main"]
    assert subprocess.run(command, cwd=repo.path, capture_output=True).returncode == 1


def marked(ours, theirs):
    return f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> main\n"


@pytest.mark.parametrize(("style", "newline"), [("merge", "\n"), ("diff3", "\r\n")])
def test_no_entry_gets_one_sides_status_or_anothers_fields(repo, style, newline):
    calm = entry("Calm", "\n".join("abcdefgh"))
    repo.project({"orders": topic("Orders", QUEUE, POLLING, calm).replace("\n", newline)})
    replaced = entry("One queue", "Gone.", status="superseded", superseded_by=uid("Calm"))
    ours = topic("Orders", replaced, POLLING, calm, entry("Ours", types=["constraint"]))
    doubted = entry("One queue", "Kept.", evidence="inferred")
    theirs = topic("Orders", doubted, POLLING, calm, entry("Theirs", types=["constraint"]))
    merge(repo, PATH, ours.replace("\n", newline), theirs.replace("\n", newline), style)

    found = json.loads(ktw(repo.path, "index", "--json").out)
    assert [(h["id"], h["type"], h["status"], h["evidence"]) for h in found["hits"]] == [
        (uid("One queue"), ["decision"], "in-conflict", ""),
        (uid("Polling"), ["decision"], "superseded", "confirmed"),
        (uid("Calm"), ["decision"], "active", "confirmed"),
        (uid("Ours"), ["constraint"], "in-conflict", "confirmed"),
        (uid("Theirs"), ["constraint"], "in-conflict", "confirmed"),
    ]
    assert "superseded_by" not in found["hits"][0]
    lines = (repo / PATH).read_text().split("\n")
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("<<<<<<<")]
    assert [one["line"] for one in found["warnings"] if NAMED in one["message"]] == starts
    assert all(word in ktw(repo.path, "show", uid("One queue")).out for word in ("Gone", "Kept"))
    assert "current decision: not known" in ktw(repo.path, "graph", uid("Polling")).out
    linted = json.loads(ktw(repo.path, "lint", "--json").out)["findings"]
    assert [(one["code"], one["line"]) for one in linted] == [("K003", line) for line in starts]


def test_a_decision_record_with_two_statuses_has_neither(repo):
    repo.write("adr/0001-a.md", f"# A\n\n## Status\n\n{marked('Accepted', 'Rejected')}")
    assert "decision/in-conflict · A" in ktw(repo.path, "index").out
    assert "decision/in-conflict · A" in ktw(repo.path, "find", "needs:person").out


def test_markers_in_a_code_fence_are_an_example(repo):
    repo.project({"git": topic("Git", entry("Markers", f"```\n{marked('a', 'b')}```"))})
    done = ktw(repo.path, "index")
    assert ("decision/active" in done.out, done.err) == (True, "")


@pytest.mark.parametrize(
    ("pattern", "command", "code"),
    [
        (".keep-the-why", "find orders", 0),
        (".ktw/config.toml", "find orders", 0),
        (".ktw/handoffs/*/*.json", "handoff list", 0),
        (".ktw/contract/goal.*.json", "handoff add payload.json --topic orders", 2),
        (".ktw/gate-cases/*.jsonl", "gate --cases", 1),
        ("odd/gate/prerequisites.md", "gate rework", 2),
    ],
)
def test_a_conflict_is_named_with_its_file(repo, pattern, command, code):
    furnish(repo).write(".ktw/config.toml", "[index]")
    (path,) = repo.path.glob(pattern)
    path.write_text(conflicted := marked(path.read_text(), "other"))
    done = ktw(repo.path, *command.split())
    assert done.code == code
    assert any(path.name in line and NAMED in line for line in done.err.splitlines())
    assert path.read_text() == conflicted


def test_the_gate_does_not_mix_the_rules_of_two_sides(repo):
    sides = marked(f"| {BACK} |", "| stop | review | dropped | | rework |")
    furnish(repo).write("odd/gate/transitions.md", transitions(GO) + sides)
    answer = json.loads(ktw(repo.path, "gate", "hand in", "--json").out)
    assert [score["key"] for score in answer["scores"]] == ["go", "back"]
    assert [(one["line"], NAMED in one["message"]) for one in answer["warnings"]] == [(6, True)]


_LINES = st.lists(
    st.sampled_from(["## A", "## B", "**Status:** active", "**Id:** x", "text", "", "# T"]),
    max_size=5,
).map("\n".join)


@given(_LINES, _LINES, _LINES, _LINES)
def test_an_entry_keeps_its_status_only_if_both_sides_have_it(before, ours, theirs, after):
    text = f"{before}\n{marked(ours, theirs)}{after}"
    conflict = conflicts.find(text)
    assert conflict.ours.split() == f"{before} {ours} {after}".split()
    assert conflict.theirs.split() == f"{before} {theirs} {after}".split()
    sides = [readers.parse(layout.TOPIC, side, PATH).records for side in conflict[1:3]]
    for record in readers.parse(layout.TOPIC, text, PATH).records:
        if record.status != "in-conflict":
            for side in sides:
                assert record.text.split() in [one.text.split() for one in side]
