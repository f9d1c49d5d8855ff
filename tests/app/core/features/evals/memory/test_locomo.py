import json
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.evals.memory.locomo import CATEGORIES
from ktw_tui.core.features.evals.memory.locomo_files import read_locomo
from ktw_tui.core.system.errors import BadInput
from tests.app.core.features.evals.memory import stand_in


def test_every_layout_reads_the_same(folder):
    writers = (stand_in.write_zip, stand_in.write_folder, stand_in.write_single)
    zipped, unpacked, single = (read_locomo(write(folder)) for write in writers)
    assert zipped == unpacked == single
    assert zipped.digest() == unpacked.digest() == single.digest()
    assert zipped.counts() == {"questions": 94, "adversarial": 18, "unresolved": 4, "usable": 72}
    assert (zipped.questions[0].id, zipped.questions[0].answer) == ("conv-26-q0", "10")
    assert zipped.conversations["conv-26"]["D1:1"].line == (
        "[1 May, 2023] B: My thing26x1x1 weighs 10 kg. [image: a café]"
    )


def test_the_real_categories_and_broken_rows(data):
    locomo = read_locomo(data / "locomo10.zip")
    counts = Counter(one.category for one in locomo.questions)
    assert {(n, CATEGORIES.get(n, "adversarial")): count for n, count in counts.items()} == {
        (1, "multi-hop"): 282,
        (2, "temporal"): 321,
        (3, "open-ended"): 96,
        (4, "single-hop"): 841,
        (5, "adversarial"): 446,
    }
    assert list(locomo.counts().values()) == [1986, 446, 4 + 9, 1527]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"qa": [{"question": "Why?", "category": 1}]}, r"26\.json: qa\.0: has no answer"),
        ({"qa": [{"question": "Why?", "category": 6}]}, r"qa\.0\.category"),
        ({"session_1_date_time": None}, r"1\.date_time"),
        ({"session_2": [{"speaker": "A", "dia_id": "D1:1", "text": ""}]}, "two turns with the id"),
    ],
)
def test_a_broken_row_is_named(folder, change, cause):
    with pytest.raises(BadInput, match=cause):
        read_locomo(folder.write("26.json", json.dumps(stand_in.conversation(26) | change)))


def test_what_is_not_locomo_is_refused(folder):
    def refusal(path):
        with pytest.raises(BadInput) as refused:
            read_locomo(path)
        return str(refused.value)

    assert "contains no conversation" in refusal(folder.path)
    assert "no such file" in refusal(folder / "missing.zip")
    assert "not UTF-8" in refusal(folder.write("wide.json", "[]".encode("utf-16")))
    cut = stand_in.write_zip(folder).read_bytes()[:500]
    assert "download it again" in refusal(folder.write("cut.zip", cut))
    with zipfile.ZipFile(folder / "big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("1.json", bytes(50_000_001))
    assert "over 50 MB" in refusal(folder / "big.zip")
    stand_in.write_folder(folder), stand_in.write_single(folder)
    assert "conv-26 appears twice" in refusal(folder.path)


_VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("qa"), inner),
    max_leaves=4,
)


@given(st.sampled_from(["qa", "conversation", "sample_id", "session_1", "session_7"]), _VALUES)
def test_any_value_is_read_or_refused_in_one_line(folder, key, value):
    path = folder.write("26.json", json.dumps(stand_in.conversation(26) | {key: value}))
    try:
        assert len(read_locomo(path).conversations) == 1
    except BadInput as refusal:
        assert str(refusal).startswith(str(path)) and "\n" not in str(refusal)
