import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.system.payloads import parse_object


def test_yaml_keeps_what_looks_like_text_as_text():
    text = "a: no\nb: 2026-01-01\nc: 12:30\nd: 010\ne: '3'\nf: 3\ng: true\nh:\n1: [1.5]"
    assert parse_object(text, "f") == {
        "a": "no",
        "b": "2026-01-01",
        "c": "12:30",
        "d": "010",
        "e": "3",
        "f": 3,
        "g": True,
        "h": None,
        "1": [1.5],
    }


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("[1]", "not an object"),
        ('{"a": 1, "a": 2}', "'a' is given twice"),
        ("a: 1\na: 2", "'a' is given twice"),
        ('{"a": "x" "b": 1}', "not valid JSON"),
        ("a: 1\nb: c: d", r"not valid YAML.*line 2"),
        ("a: b # a comment\nc: Fix issue #12", r"drops the text after # \(line 2"),
        ("a: 1\n---\nb: 2", "not valid YAML"),
        ('{"a": NaN}', "not a JSON number"),
        ("a: &a [*a]", "nested too deeply"),
        ('{"a":' * 5_000 + "1" + "}" * 5_000, "nested (too deeply|more than)"),
        (BOMB, "aliases"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_kept_whole_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_object(text, "f")


_TEXT = st.text("ab :#-\n'\"é缓{[0", max_size=8)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-999, 999) | _TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=3),
)


@given(st.dictionaries(_TEXT, _VALUES, min_size=1, max_size=3))
def test_any_payload_reads_back_from_json_and_from_yaml(value):
    assert parse_object(json.dumps(value), "f") == value == parse_object(yaml.safe_dump(value), "f")


def test_a_long_list_is_refused_for_its_length_before_the_rest_is_read():
    with pytest.raises(BadInput, match=r"^f: over 200,000 values; send less$"):
        parse_object("a: [" + "1," * 490_000 + " }broken", "f")


def test_aliases_are_expanded():
    assert parse_object("a: &x [1, {b: c}]\nd: *x", "f")["d"] == [1, {"b": "c"}]


def test_a_dropped_remark_is_found_after_other_alphabets():
    with pytest.raises(BadInput, match=r"after # \(line 2"):
        parse_object("a: 缓存 é 😀\nc: Fix issue #12", "f")
