"""The data that docs/benchmarks.md describes. All but the first test skip without it."""

import json
import shutil
import subprocess
from statistics import fmean

import pytest

from benchmarks.data import commit_all, questions, unpack
from ktw_tui.core.features.gate.loader import RuleLoader
from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from tests.support import BIN, SOURCE_ROOT, Folder, entry, topic, uid

_FIELDS = ("title", "end_line", "type", "status", "evidence")


def assert_agrees_with_the_dashboard(opened, folder):
    """The dashboard reads one member at a time. It is given no git, which it would blame."""
    hits = folder.json("index")["hits"]
    if (folder / "AGENTS.md").exists():  # The dashboard does not look for config there.
        folder.write(".keep-the-why", (folder / "AGENTS.md").read_bytes())
    theirs = {}
    for member in opened.project.members:
        command = [BIN / "ktw-dashboard", "--json", "--no-history", "--no-update-check"]
        done = subprocess.run([*command, folder / member.folder], capture_output=True, check=True)
        for one in json.loads(done.stdout)["entries"]:
            one["status"] = (one["status"] or "").partition(" — ")[0]  # We show a remark apart.
            path = f"{member.context}/{one['file']}"
            theirs[path, one["line"]] = [one[field] or "" for field in ("uuid", *_FIELDS)]
            if one["see"]:
                around = neighbourhood_of(opened, one["uuid"], directions=["up"], depth=1)
                assert sum(link.kind == "see" for link in around.links) == len(one["see"])
    ours = {
        (hit["path"], hit["line"]): [
            "" if "#" in hit["id"] else hit["id"],
            *(hit[field] or "" for field in _FIELDS),
        ]
        for hit in hits
    }
    assert ours == theirs
    return len(ours)


def test_entries_agree_with_the_dashboard(folder, workspace):
    for path in (SOURCE_ROOT / "context").iterdir():
        folder.write(f"context/{path.name}", path.read_bytes())
    odd = [
        entry("No id", "```\n## In a fence\n```", id="", types=["incident", "workaround"]),
        entry("Old", status="superseded — by the next", superseded_by=uid("New")),
        entry("New", "### A subheading\n\nText.\n\n\n", evidence="unknown"),
    ]
    folder.project({"odd": topic("Odd", *odd)})
    assert assert_agrees_with_the_dashboard(workspace(folder, watched=True), folder) > len(odd)


@pytest.mark.parametrize(
    ("archive", "inside", "count"),
    [("peps-1k", ".", 1_055), ("peps-10k", ".", 9_824), ("real-repos", "keep-the-why", 21)],
)
def test_real_entries_agree_with_the_dashboard(data, tmp_path, workspace, archive, inside, count):
    folder = Folder(unpack(data, archive, tmp_path) / inside)
    opened = workspace(folder, watched=True)
    assert assert_agrees_with_the_dashboard(opened, folder) == count
    warned = [(problem.path, problem.message[:16]) for problem in opened.problems]
    hiding = "core/context/include-fine-grained-error-locations-657.md"
    assert warned == ([(hiding, "5 entries hidden")] if archive == "peps-10k" else [])


@pytest.mark.parametrize(
    ("archive", "first", "ten"), [("peps-1k", 0.42, 0.85), ("peps-10k", 0.26, 0.62)]
)
def test_recall(data, tmp_path, workspace, archive, first, ten):
    index = workspace(unpack(data, archive, tmp_path), watched=True)
    found = [
        [hit.id in one["expected"] for hit in index.find(one["question"], limit=10).hits]
        for one in questions(data)
    ]
    assert fmean(any(hits[:1]) for hits in found) >= first
    assert fmean(any(hits) for hits in found) >= ten


@pytest.mark.parametrize(("name", "files"), [("govuk-aws", 38), ("madr", 19)])
def test_a_repository_of_decision_records(data, tmp_path, name, files):
    answer = Folder(commit_all(unpack(data, "real-repos", tmp_path) / name)).json("index")
    assert [hit["type"] for hit in answer["hits"]] == [["decision"]] * files
    assert answer["warnings"] == []


@pytest.mark.parametrize("source", ["knowledge_base", "minimal"])
def test_the_gate_cases_hold_on_both_tiers(data, tmp_path, source):
    folder = Folder(unpack(data, "real-repos", tmp_path) / "klappy")
    assert folder.json("gate", "--lint")["findings"] == []
    if source == "minimal":
        shutil.rmtree(folder / "odd/gate")
    folder.write(".ktw/gate-cases/all.jsonl", (data / "gate-cases.jsonl").read_bytes())
    answer = folder.json("gate", "--cases")
    assert (answer["governance_source"], answer["total"], answer["failed"]) == (source, 23, 0)


def test_the_built_in_rules_have_the_real_terms_and_their_own_messages(data, tmp_path):
    real = RuleLoader(str(unpack(data, "real-repos", tmp_path) / "klappy")).current()
    built_in = RuleLoader(str(tmp_path)).current()
    assert (real.source, built_in.source) == ("knowledge_base", "minimal")
    assert [move[:5] for move in built_in.transitions] == [move[:5] for move in real.transitions]
    for ours, theirs in zip(*(r.prerequisites.values() for r in (built_in, real)), strict=True):
        assert ours[:2] == theirs[:2]
        assert ours.gap != theirs.gap


def test_a_repository_without_records_serves_every_markdown_file(data, tmp_path):
    folder = Folder(commit_all(unpack(data, "real-repos", tmp_path) / "klappy"))
    hits = folder.json("find", "--type", "note,handoff")["hits"]
    assert {folder / hit["path"] for hit in hits} == set(folder.path.rglob("*.md"))


def test_the_real_markdown_handoffs_list_and_every_link_resolves(data, tmp_path):
    folder = Folder(commit_all(unpack(data, "real-repos", tmp_path) / "klappy"))
    answer = folder.json("handoff", "list")
    assert (len(answer["handoffs"]), answer["warnings"]) == (13, [])
    links = 0
    for one in answer["handoffs"]:
        for key, ends in (("supersedes", one["previous"]), ("superseded_by", one["next"])):
            if written := one["payload"]["front_matter"].get(key):
                assert f"{written.split()[0].removesuffix('.md')}.md" in ends
                links += 1
    assert links == 15
    ledger = "odd/ledger/2026-04-20-p1-3-2-gate-canary-landed.md"
    assert (
        folder.json("handoff", "show", ledger)["payload"]["text"] == (folder / ledger).read_text()
    )
