import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.system.errors import BadInput
from ktw_tui.tui.specs.keymap import keymap_of, load_keymap
from ktw_tui.tui.specs.table import ALL_ACTIONS, DEFAULT_KEYS, PANES, SHARED


@pytest.fixture
def config(private_home):
    (private_home / "config/ktw").mkdir(parents=True)
    return private_home / "config/ktw/config.toml"


RELEASED_NAMES = """
search-pane graph-pane gate-pane profiles-pane handoffs-pane evals-pane type up down next-link
previous-link back forward palette topic graph code edit copy new resolve waiting answer problems
theme help quit filter diff init in-force more less thoughts save start attach stop screen undo
audit mode protect start-fresh unpin confirm retry previous next approve object unreviewed
ruled-out contract expected label metric export transcript
"""
# Actions with two names, since configs use both, and one meaning.
SAME_MEANING = {"pan-left": "previous", "pan-right": "next", "confirm": "approve"}
SAME_MEANING["still-holds"] = "approve"


def test_actions_that_share_a_name_share_their_keys():
    assert all(tuple(one.keys.split()) == DEFAULT_KEYS[one.name] for one in ALL_ACTIONS)


def test_a_default_key_means_one_thing_in_all_panes():
    meanings = {}
    for name, keys in DEFAULT_KEYS.items():
        for key in keys:
            meanings.setdefault(key, set()).add(SAME_MEANING.get(name, name))
    assert {key: names for key, names in meanings.items() if len(names) > 1} == {}


def test_every_released_name_can_take_any_letter():
    for name in RELEASED_NAMES.split():
        for key in string.ascii_letters:
            assert keymap_of({name: key})[name] == (key,)


def test_a_key_given_to_edit_still_opens_the_pin():
    assert keymap_of({"edit": "E"})["pin"] == ("A", "E")
    assert keymap_of({"edit": "E", "pin": "e"})["pin"] == ("e",)


def test_a_file_as_people_save_it(config):
    config.write_bytes('\ufeff\r\n[keys]\r\n\r\nIn_Force = ["Ctrl + O", "é"]\r\n'.encode())
    assert load_keymap() == {"in-force": ("ctrl+o", "é")}


def test_two_actions_can_swap_keys():
    assert keymap_of({"graph": "t", "theme": "g"}) == {"graph": ("t",), "theme": ("g",)}


def test_a_default_key_gives_way_to_the_users_key():
    assert keymap_of({"back": "u", "up": "j"}) == {
        "back": ("u",),
        "undo": (),
        "up": ("j",),
        "down": ("down",),
    }
    assert keymap_of({"back": "F"}) == {"back": ("F",), "folder": ()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[keys]\nbak = "b"', "did you mean back"),
        ('[keys]\nback = "u"\nundo = "u"', "u would be both back and undo in Profiles"),
        ('[keys]\nback = "hyper+x"', "is not a key"),
        ('[keys]\nback = "Tab"', "fixed meaning"),
        ("[keys]\nback = 1", "in quotes"),
        ("[keys]\nback = []", "in quotes"),
        ("keys = 3", "must be a table"),
        ("<<<<<<< a\n=======\n>>>>>>> b\n", "merge conflict"),
        ("a = " + "9" * 5_000, "limit"),
        ("a = " + "[" * 5_000, "nested too deeply"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_named_with_its_file(config, text, cause):
    config.write_text(text)
    with pytest.raises(BadInput, match=f"config.toml: .*{cause}"):
        load_keymap()


@given(st.dictionaries(st.sampled_from(sorted(DEFAULT_KEYS)), st.text("gqvBZ,+ ", max_size=2)))
def test_no_accepted_table_gives_a_key_two_meanings_in_a_pane(table):
    try:
        keys = DEFAULT_KEYS | keymap_of(table)
    except BadInput:
        return
    for spec in PANES.values():
        names = {*SHARED, *(one.name for one in spec.actions)}
        names -= {one.former_name for one in spec.actions if one.name not in table}
        bound = [key for name in names for key in keys[name]]
        assert len(bound) == len(set(bound))
