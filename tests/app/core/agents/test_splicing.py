import json

from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.agents import blocks
from ktw_tui.core.agents.instructions import BLOCK
from ktw_tui.core.agents.mcp_config import JsonMcpConfig

_PIECES = st.sampled_from(["\n", "\r\n", "\r", "é", " ", "```", "~~~", "<!--", "-->", "\u2028"])
_KEYS = st.text('a"{}\\,: é', max_size=4)
_VALUES = st.recursive(
    _KEYS | st.integers(),
    lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner),
    max_leaves=4,
)


@given(st.none() | st.lists(_PIECES).map("".join))
def test_a_block_is_added_once_and_comes_out_again(text):
    with_block = blocks.added(text, BLOCK)
    assert with_block.startswith(text or "")
    assert blocks.added(with_block, BLOCK) == with_block
    assert blocks.removed(with_block) == text


@given(
    st.dictionaries(_KEYS, _VALUES, max_size=2),
    st.dictionaries(_KEYS, _VALUES, min_size=1, max_size=2),
    st.sampled_from([None, 0, 4, "\t"]),
)
def test_a_server_is_added_beside_the_others_and_comes_out_again(rest, servers, indent):
    text = json.dumps(rest | {"mcpServers": servers}, indent=indent, ensure_ascii=False)
    with_entry = JsonMcpConfig(".mcp.json").added(text)
    ours = {"ktw": {"command": "ktw", "args": ["mcp"]}}
    assert json.loads(with_entry) == rest | {"mcpServers": servers | ours}
    assert JsonMcpConfig(".mcp.json").removed(with_entry) == text


@given(st.sampled_from(["", "---\na: b\n---\n"]), st.lists(_PIECES, min_size=1).map("".join))
def test_a_block_that_would_end_too_late_goes_to_the_top(front, start):
    text = front + "x" + start + "Mine\n" * 400
    with_block = blocks.added_within(text, BLOCK, 2_000)
    assert with_block.startswith(front)
    assert 0 < blocks.end_in_bytes(with_block) <= 2_000
    assert blocks.added_within(with_block, BLOCK, 2_000) == with_block
    assert blocks.added_within(blocks.added(text, BLOCK), BLOCK, 2_000) == with_block
    assert blocks.removed(with_block) == text
