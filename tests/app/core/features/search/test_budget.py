from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.search.budget import BUDGET, portion

_SIZES = st.sampled_from([1, 50, 3_999, BUDGET - 2, BUDGET - 1, BUDGET, BUDGET + 1, 20_000])


@given(st.lists(st.tuples(_SIZES, st.sampled_from(["x", "word\n"])), min_size=1, max_size=6))
def test_the_portions_fit_and_lose_nothing(shapes):
    entries = [
        (f"id{at}", (unit * size)[: size - 1] + ".") for at, (size, unit) in enumerate(shapes)
    ]
    portions = [portion(entries)]
    while portions[-1].cut:
        portions.append(portion(entries, portions[-1].next_offset))
    assert all(0 < len(one.text) <= BUDGET for one in portions)
    assert "".join(one.text for one in portions) == "\n\n".join(text for _, text in entries)
