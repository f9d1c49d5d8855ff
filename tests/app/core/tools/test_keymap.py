import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.tools.keys.actions import DEFAULT_KEYS, EVERYWHERE, IN_PLACE, MOVING
from ktw_tui.core.tools.keys.keymap import keymap_of, load_keymap


@pytest.fixture
def config(private_home):
    (private_home / "config/ktw").mkdir(parents=True)
    return private_home / "config/ktw/config.toml"


def test_actions_that_share_a_name_share_their_keys():
    for actions in (EVERYWHERE, MOVING, *IN_PLACE.values()):
        assert all(tuple(one.keys.split()) == DEFAULT_KEYS[one.name] for one in actions)


def test_a_file_as_people_save_it(config):
    config.write_bytes('\ufeff\r\n[keys]\r\n\r\nIn_Force = ["Ctrl + O", "é"]\r\n'.encode())
    assert load_keymap() == {"in-force": ("ctrl+o", "é")}


def test_two_actions_can_swap_keys():
    assert keymap_of({"graph": "t", "theme": "g"}) == {"graph": ("t",), "theme": ("g",)}


def test_a_newer_action_gives_way_to_the_users_key():
    assert keymap_of({"back": "F"}) == {"back": ("F",), "folder": ()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[keys]\nbak = "b"', "did you mean back"),
        ('[keys]\nback = "u"', "u would be both back and undo in Profiles"),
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
    for actions in IN_PLACE.values():
        names = {one.name for one in (*EVERYWHERE, *MOVING, *actions)}
        bound = [key for name in names for key in keys[name]]
        assert len(bound) == len(set(bound))
