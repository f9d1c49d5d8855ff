import pytest

from ktw_tui.core.errors import BadInput
from ktw_tui.core.models.choosing import Settings, choose, open_model

BOTH_KEYS = {"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "o"}


@pytest.mark.parametrize(
    ("settings", "environment", "programs", "expected"),
    [
        ({}, BOTH_KEYS, ["claude"], ("anthropic", "a")),
        ({"name": "gpt-x"}, BOTH_KEYS, [], ("openai", "o")),
        ({}, {}, ["claude", "codex"], ("claude", "")),
        ({"name": "gpt-x"}, {}, ["claude", "codex"], ("codex", "")),
        ({"base_url": "http://127.0.0.1:1"}, {"ANTHROPIC_API_KEY": "a"}, [], ("openai", "none")),
        ({"provider": "openai", "key_env": "MINE"}, BOTH_KEYS | {"MINE": "m"}, [], ("openai", "m")),
    ],
)
def test_which_model_is_chosen(tmp_path, settings, environment, programs, expected):
    for program in programs:
        (tmp_path / program).touch(0o755)
    choice = choose(Settings(**settings), environment | {"PATH": str(tmp_path)})
    assert (choice.provider, choice.key) == expected


@pytest.mark.parametrize(
    ("provider", "cure"),
    [
        (None, "Set ANTHROPIC_API_KEY or"),
        ("openai", "OPENAI_API_KEY is not set"),
        ("codex", "not on PATH"),
    ],
)
def test_without_a_model_it_says_how_to_set_one_up(tmp_path, provider, cure):
    with pytest.raises(BadInput, match=cure):
        choose(Settings(provider=provider), {"PATH": str(tmp_path)})


def test_the_users_config_names_a_model_and_its_key_goes_to_no_other_server(
    private_home, monkeypatch
):
    config = private_home / "config/ktw/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('[model]\nbase_url = "http://127.0.0.1:1"\nname = "x"\nkey_env = "MINE"\n')
    monkeypatch.setenv("MINE", "mine")
    assert open_model({"name": "y"}).choice[:4] == ("openai", "y", "http://127.0.0.1:1", "mine")
    assert open_model({"base_url": "http://127.0.0.1:2"}).choice.key == "none"
    config.write_text('[model]\nmodel = "x"\n')
    with pytest.raises(BadInput, match=r"model\.model: unknown key"):
        open_model({})
