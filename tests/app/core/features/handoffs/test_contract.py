import json
import shutil

import pytest

from ktw_tui.core.features.handoffs.contract_files import add_field, load_contract
from ktw_tui.core.features.handoffs.extract import instructions
from ktw_tui.core.system.errors import BadInput, Refused
from tests import clones
from tests.support import payload


def row(key="risk", **fields):
    shape = {"enum": ["low", "high"]}
    return {
        "key": key,
        "required": True,
        "readers": ["reviewer"],
        "semantics": "How risky.",
        "shape": shape,
        **fields,
    }


@pytest.fixture
def root(repo):
    return str(repo.path)


def faults(root, **fields):
    return [fault.path for fault in load_contract(root).faults(payload(**fields))]


def test_every_fault_is_named_with_its_path(root):
    given = {
        "status": "Done",
        "goal": 1,
        "next_step": "",
        "ruled_out": [{"approach": "a"}, {}, "b"],
    }
    assert sorted(fault.path for fault in load_contract(root).faults(given)) == [
        *("current_state", "goal", "ruled_out[0].reason", "ruled_out[1].approach"),
        *("ruled_out[1].reason", "ruled_out[2]", "status"),
    ]


def test_a_new_row_is_both_asked_for_and_validated(root):
    assert "risk" not in instructions(load_contract(root))
    add_field(root, row())
    assert (
        '- risk (required; read by: reviewer): How risky.\n  JSON Schema: {"enum"'
        in instructions(load_contract(root))
    )
    assert [faults(root), faults(root, risk="odd"), faults(root, risk="low")] == [
        ["risk"],
        ["risk"],
        [],
    ]


def test_a_field_that_is_superseded_or_retired_is_no_longer_asked_for(root):
    add_field(root, row("plan", supersedes="next_step"))
    add_field(root, {"key": "no_goal", "retires": "goal", "semantics": "The task says it."})
    contract = load_contract(root)
    assert [one.key for one in contract.active] == ["status", "current_state", "ruled_out", "plan"]
    assert (
        contract.faults({"status": "done", "current_state": "", "ruled_out": [], "plan": "low"})
        == []
    )
    assert contract.warnings(payload(other=1)) == [
        "'goal' is retired by no_goal; it is kept as given",
        "'next_step' is superseded by plan; it is kept as given",
        "'other' is not a field of the contract; it is kept as given",
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (row("goal"), "never reused"),
        (row("Next_Step"), "never reused"),
        (row(supersedes="ghost"), "no field has the key 'ghost'"),
        (row(retires="next_step"), "'plan' already supersedes or retires"),
        (row("../x"), "key: String should match"),
        (row(shape={"type": "text"}), "shape.type"),
        (row(shape={"$ref": "other.json"}), "must stay within the shape"),
        (row(shape={"$ref": "#/nowhere"}), "unresolved or circular"),
        (row(shape={"$ref": "#"}), "unresolved or circular"),
        (row(shape={"pattern": "("}), "shape.pattern"),
        (row(shape={"items": {"typ": "string"}}), "shape.items.typ: is not a JSON Schema keyword"),
        (row(shape=None), "give a JSON Schema"),
        (row(meaning="x"), "meaning: unknown key"),
    ],
)
def test_a_field_that_may_not_be_added(root, given, cause):
    add_field(root, row("plan", supersedes="next_step"))
    with pytest.raises((BadInput, Refused), match=cause):
        add_field(root, given)
    assert len(load_contract(root).fields) == 6


DAMAGE = {
    "was edited": lambda path: path.write_text(path.read_text().replace("true", "false")),
    "cannot be read": lambda path: path.write_text("{"),
    "newer ktw": lambda path: path.write_text(
        path.read_text().replace('"format": 1', '"format": 2')
    ),
    "was removed": lambda path: path.unlink(),
}


@pytest.mark.parametrize(
    ("key", "cause"),
    [("risk", one) for one in DAMAGE] + [("goal", one) for one in DAMAGE if one != "was removed"],
)
def test_a_damaged_row_is_reported_and_stops_writes_until_it_is_retired(
    repo, root, add, key, cause
):
    add_field(root, row(required=True))
    (path,) = (repo / ".ktw/contract").glob(f"{key}.*")
    DAMAGE[cause](path)
    (problem,) = load_contract(root).errors
    assert (repo / problem.path, cause in problem.message) == (path, True)
    with pytest.raises(BadInput, match="the contract has an error"):
        add(risk="low")
    with pytest.raises(Refused, match="never reused"):
        add_field(root, row(key))
    add_field(root, {"key": "replacement", "retires": key, "semantics": "It was lost."})
    add(risk="low")


def test_history_shows_a_removal_that_left_no_trace_but_another_branch_is_whole(repo, root):
    repo.commit()
    repo.git("checkout", "-qb", "side")
    add_field(root, row())
    repo.commit()
    shutil.rmtree(repo / ".ktw/contract")
    repo.commit()
    (problem,) = load_contract(root).errors
    assert "risk" in problem.path
    repo.git(*problem.message.split("`")[1].split()[1:])
    assert (load_contract(root).errors, faults(root)) == ([], ["risk"])
    repo.commit()
    repo.git("checkout", "-q", "main")
    assert load_contract(root).errors == []


def test_a_field_that_is_only_saved_another_way_is_not_edited(repo, root):
    path = repo / add_field(root, row())[1]
    text = json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True)
    repo.write(path, "\ufeff" + text.replace("\n", "\r\n"))
    assert load_contract(root).errors == []


def squash(repo):
    repo.git("checkout", "-q", "--orphan", "squashed")
    repo.git("rm", "-qrf", ".ktw/contract")
    repo.commit()


LOSSES = {
    "revert": lambda repo: repo.git("revert", "--no-edit", "HEAD"),
    "deleted": lambda repo: shutil.rmtree(repo / ".ktw"),
    "deleted and committed": lambda repo: (shutil.rmtree(repo / ".ktw"), repo.commit()),
    "one file": lambda repo: next((repo / ".ktw/contract").glob("goal.*")).unlink(),
    "squash": squash,
    "earlier branch": lambda repo: repo.git("checkout", "-qb", "earlier", "HEAD~"),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_the_built_in_rows_cannot_go_missing(repo, root, add, loss):
    repo.commit()
    add()
    repo.commit()
    LOSSES[loss](repo)
    contract = load_contract(root)
    assert (len(contract.active), contract.errors, contract.duplicates) == (5, [], [])
    add()
    assert len(list((repo / ".ktw/contract").glob("*.json"))) == 5


def test_a_reverted_row_is_taken_back_and_its_key_is_free(repo, root, add):
    repo.commit()
    add_field(root, row())
    repo.commit()
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.json("contract")["problems"] == []
    add()
    add_field(root, row(required=False))
    assert faults(root, risk="odd") == ["risk"]


@pytest.mark.parametrize("kind", ["shallow", "treeless", "partial", "sparse"])
def test_every_kind_of_clone_has_the_teams_rows(repo, root, tmp_path, kind):
    repo.write("src/a.py", "")
    repo.commit()
    add_field(root, row())
    repo.commit()
    repo.commit()
    clone = getattr(clones, kind)(repo, tmp_path / "clone", *["src"] * (kind == "sparse"))
    listed = clone.json("contract")
    assert (listed["rows"][-1]["key"], listed["problems"]) == ("risk", [])
    assert ("git fetch" in listed["unchecked"]) == (kind in ("shallow", "treeless"))
    clone.hand_off(risk="low")
    if kind != "sparse":
        for path in (clone / ".ktw/contract").rglob("risk.*"):
            path.unlink()
        assert "was removed" in clone.json("contract", code=1)["problems"][0]["message"]
