import json

import pytest

from ktw_tui.core.features.evals.memory.locomo import LocomoTurn
from ktw_tui.core.features.evals.memory.retrieval import Memory
from tests.app.core.features.evals.memory import stand_in

TURNS = [
    LocomoTurn("D1:1", 1, "8 May, 2023", "A", "## I painted a sunrise ```"),
    LocomoTurn("D1:2", 1, "8 May, 2023", "B", "Painting calms me, and so does a long walk"),
    LocomoTurn("D2:1", 2, "2 June, 2023", "B", "We went camping"),
]


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("Who paints sunrises?", ["D1:1", "D1:2"]),
        ("What happened in June?", ["D2:1"]),
        ('Is "Camping Weekly" status:active -camping?', ["D2:1"]),
        ("What was it?", []),
    ],
)
def test_a_question_is_searched_as_plain_words(question, found):
    assert [turn.id for turn in Memory(TURNS).search(question)] == found


def test_evidence_recall_needs_no_model_and_leaves_no_cache(folder, private_home):
    flat = stand_in.conversation(26)
    flat["qa"][0]["evidence"] += ["D1:1", "D4:4"]
    flat["qa"][1]["question"] = "Which colour?"
    told = folder.json("eval", "evidence", str(folder.write("26.json", json.dumps(flat))))
    rows = {row["category"]: row for row in told["categories"]}
    assert rows["multi-hop"]["rates"]["recall@10"] == pytest.approx((0.5 + 0 + 7) / 9)
    assert rows["all"]["rates"]["recall@1"] == pytest.approx(34.5 / 36)
    assert (rows["all"]["questions"], told["adversarial"], told["unresolved"]) == (36, 9, 2)
    assert not (private_home / "cache").exists()
