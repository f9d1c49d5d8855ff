import pytest

from ktw_tui.core.features.models.choosing import (
    ModelSettings,
    choose,
    for_transcript,
    open_model,
    user_settings,
)
from ktw_tui.core.system.errors import BadInput
from tests.sessions import user_config

BOTH_KEYS = {"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "o"}


@pytest.mark.parametrize(
    ("settings", "environment", "programs", "expected"),
    [
        ({}, BOTH_KEYS, ["claude"], ("anthropic", "a")),
        ({"name": "gpt-x"}, BOTH_KEYS, [], ("openai", "o")),
        ({}, {}, ["claude", "codex"], ("claude", "")),
        ({"name": "gpt-x"}, {}, ["claude", "codex"], ("codex", "")),
        ({"base_url": "http://127.0.0.1:1"}, BOTH_KEYS, [], ("openai", "")),
        ({"base_url": "https://api.openai.com/v1"}, BOTH_KEYS, [], ("openai", "o")),
        ({"base_url": "http://api.openai.com/v1"}, BOTH_KEYS, [], ("openai", "")),
        ({"base_url": "https://api.openai.com.invalid/v1"}, BOTH_KEYS, [], ("openai", "")),
        ({"base_url": "https://api.openai.com@x.invalid/v1"}, BOTH_KEYS, [], ("openai", "")),
        ({"provider": "openai", "key_env": "MINE"}, BOTH_KEYS | {"MINE": "m"}, [], ("openai", "m")),
    ],
)
def test_which_model_is_chosen(tmp_path, settings, environment, programs, expected):
    for program in programs:
        (tmp_path / program).touch(0o755)
    choice = choose(ModelSettings(**settings), environment | {"PATH": str(tmp_path)})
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
        choose(ModelSettings(provider=provider), {"PATH": str(tmp_path)})


def test_the_users_config_names_a_model_and_its_key_goes_to_no_other_server(
    private_home, monkeypatch
):
    config = private_home / "config/ktw/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('[model]\nbase_url = "http://127.0.0.1:1"\nname = "x"\nkey_env = "MINE"\n')
    monkeypatch.setenv("MINE", "mine")
    assert open_model(user_settings({"name": "y"})).choice[:4] == (
        "openai",
        "y",
        "http://127.0.0.1:1",
        "mine",
    )
    assert open_model(user_settings({"base_url": "http://127.0.0.1:2"})).choice.key == ""
    config.write_text('[model]\nmodel = "x"\n')
    with pytest.raises(BadInput, match=r"model\.model: unknown key"):
        user_settings()


@pytest.mark.parametrize(("name", "key"), [("gpt-7", "mine"), ("opus", "a")])
def test_the_configs_key_does_not_follow_a_name_to_another_vendor(name, key):
    user_config('[model]\nname = "gpt-6"\nkey_env = "MINE"\n')
    assert choose(user_settings({"name": name}), BOTH_KEYS | {"MINE": "mine"}).key == key


@pytest.mark.parametrize(
    ("own", "name", "keys", "expected"),
    [
        ("OpenAI", None, BOTH_KEYS, "openai"),
        ("Anthropic", None, BOTH_KEYS, "anthropic"),
        ("Anthropic", None, {"OPENAI_API_KEY": "o"}, "claude"),
        ("Anthropic", "mine", {"OPENAI_API_KEY": "o"}, "claude"),
        ("OpenAI", "opus", BOTH_KEYS, "anthropic"),
        (None, "qwen3", BOTH_KEYS | {"OPENAI_BASE_URL": "http://127.0.0.1:1"}, "openai"),
        ("OpenAI", None, {"ANTHROPIC_API_KEY": "a"}, None),
        (None, "gpt-x", {"ANTHROPIC_API_KEY": "a"}, None),
        (None, None, BOTH_KEYS, None),
    ],
)
def test_a_transcript_goes_to_its_own_vendor_or_to_the_one_named(
    tmp_path, own, name, keys, expected
):
    (tmp_path / "claude").touch(0o755)
    given = ModelSettings(name=name), own, keys | {"PATH": str(tmp_path)}
    if expected:
        assert for_transcript(*given).provider == expected
    else:
        with pytest.raises(BadInput, match=r"nothing was sent.*--provider"):
            for_transcript(*given)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"key_env": "ANTHROPIC_API_KEY"}, "but not its server"),
        ({"provider": "openai", "key_env": "sk-" + "Ab1" * 10}, "not a key$"),
        ({"base_url": "http://127.0.0.1:1", "key_env": "UNSET"}, "UNSET is not set"),
    ],
)
def test_a_named_key_needs_a_server_and_a_variable(settings, cause):
    with pytest.raises(BadInput, match=cause):
        choose(ModelSettings(**settings), BOTH_KEYS)


def test_an_empty_base_url_does_not_mean_the_vendors():
    with pytest.raises(BadInput, match="base_url is given, but empty"):
        user_settings({"base_url": ""})
