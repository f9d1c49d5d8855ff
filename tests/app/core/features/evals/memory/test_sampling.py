import json
from collections import Counter

import pytest

from ktw_tui.core.features.evals.memory.locomo_files import read_locomo
from ktw_tui.core.features.evals.memory.sampling import (
    CALIBRATION,
    MAIN,
    draw,
    fingerprint,
    load,
    write_samples,
)
from ktw_tui.core.system.errors import BadInput
from tests.app.core.features.evals.memory import stand_in

FIELDS = ["id", "category", "context", "question", "ground_truth_answer", "locomo_metadata"]


@pytest.fixture
def locomo(folder):
    return read_locomo(stand_in.write_zip(folder))


def mix(rows):
    counts = Counter(row["category"] for row in rows)
    return [counts[name] for name in ("single-hop", "multi-hop", "temporal", "open-ended")]


def test_the_command_writes_both_files_the_same_from_either_layout(folder, locomo):
    told = folder.json("eval", "sample", str(stand_in.write_single(folder)), "--out", "a")
    assert (told["adversarial"], told["unresolved"]) == (18, 4)
    again = write_samples(locomo, folder / "b")
    fifty = (folder / "a/preflight-locomo-50.json").read_bytes()
    ten = (folder / "a/failure-mode-calibration-10.jsonl").read_bytes()
    assert [fifty, ten] == [path.read_bytes() for path in again]

    meta, instances = json.loads(fifty).values()
    rows = list(map(json.loads, ten.splitlines()))
    assert meta["seed"] == 42 and "SHA-256" in meta["selection_method"]
    assert (mix(instances), mix(rows)) == ([13, 13, 12, 12], [3, 3, 2, 2])
    assert len({row["id"] for row in (*instances, *rows)}) == 60
    for row in rows:
        assert row.pop("human_label") == {"verdict": None, "failure_mode": None, "rationale": None}
    for row in (*instances, *rows):
        assert list(row) == FIELDS
        assert f"May, 2023] B: My {row['question'].split()[-1][:-1]} " in row["context"]


def test_the_real_sample_stays_what_it_is(data):
    """Attempts are counted by this hash, and results compared by it."""
    drawn = draw(read_locomo(data / "locomo10.zip"), MAIN)
    assert fingerprint(drawn).startswith("823ecfcbffb333b3")


def test_an_edited_file_is_not_overwritten(folder, locomo):
    fifty, ten = write_samples(locomo, folder / "out")
    assert write_samples(locomo, folder / "out") == [fifty, ten]
    fifty.unlink()
    ten.write_text("my labels")
    with pytest.raises(BadInput, match="exists and differs"):
        write_samples(locomo, folder / "out")
    assert (ten.read_text(), fifty.exists()) == ("my labels", False)
    with pytest.raises(BadInput, match="is a file; name a folder"):
        write_samples(locomo, ten)


def test_files_saved_another_way_are_the_same_samples(folder, locomo):
    fifty, ten = write_samples(locomo, folder / "out")
    instances = json.loads(fifty.read_text())["instances"]
    fifty.write_text("\ufeff" + json.dumps({"instances": instances[::-1]}, sort_keys=True))
    ten.write_bytes(ten.read_bytes().replace(b"\n", b"\r\n\r\n"))
    for path in (fifty, fifty.parent):
        assert fingerprint(load(path, MAIN, locomo)) == fingerprint(draw(locomo, MAIN))
        assert load(path, CALIBRATION, locomo) == draw(locomo, CALIBRATION)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda rows: rows[0].update(category="temporal"),
            "^Pre-flight sample distribution mismatch: expected 13/13/12/12, got 12/13/13/12$",
        ),
        (lambda rows: rows.pop(), "got 13/13/12/11$"),
        (lambda rows: rows[0].update(id=rows[1]["id"]), "appears twice"),
        (lambda rows: rows[0]["locomo_metadata"].update(evidence=["D"]), "not in this LoCoMo"),
        (lambda rows: rows[3].pop("question"), r"instances\.3\.question"),
    ],
)
def test_another_sample_is_refused(folder, locomo, change, message):
    rows = [one.model_dump() for one in draw(locomo, MAIN)]
    change(rows)
    with pytest.raises(BadInput, match=message):
        load(folder.write("mine.json", json.dumps({"instances": rows})), MAIN, locomo)


def test_too_few_questions_are_refused(folder):
    one = read_locomo(stand_in.write_folder(folder) / "data/v2/26.json")
    with pytest.raises(BadInput, match="needs 13 single-hop questions, and there are 9"):
        draw(one, MAIN)
