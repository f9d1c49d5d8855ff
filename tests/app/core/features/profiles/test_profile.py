"""A pin: changing it, resolving it, and saying it in words."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.agents.levels import LEVELS, TIERS
from ktw_tui.core.agents.models import can_run
from ktw_tui.core.agents.table import AGENT_IDS
from ktw_tui.core.features.profiles.phrases import parse_phrase
from ktw_tui.core.features.profiles.profile import (
    FIELDS,
    PinChange,
    Profile,
    apply_change,
    change_between,
    parse_profile,
)
from ktw_tui.core.features.profiles.settings import ProfileSettings, load_settings
from ktw_tui.core.system.errors import BadInput
from tests.sessions import user_config

_VALUES = {
    "framework": AGENT_IDS,
    "model": ["opus", "gpt-5.5", "in-house"],
    "tier": TIERS,
    "thinking": LEVELS,
}
given_values = st.fixed_dictionaries(
    {}, optional={name: st.sampled_from(values) for name, values in _VALUES.items()}
)


def changed(pin, **values):
    return apply_change(Profile(**pin), PinChange(values=parse_profile(values)), "claude-code")


@given(st.lists(st.tuples(given_values, st.sets(st.sampled_from(FIELDS), max_size=1))))
def test_a_write_changes_only_what_it_names_or_announces(writes):
    pin = Profile()
    for values, cleared in writes:
        with contextlib.suppress(BadInput):
            change = PinChange(values=parse_profile(values), cleared=tuple(cleared - set(values)))
            new, notes = apply_change(pin, change, "claude-code")
            assert values.items() <= new.named.items()
            for field in set(pin.named) - set(values) - cleared:
                is_announced = any(f"the {field} {pin.named[field]} is" in n for n in notes)
                assert new.named.get(field) == (None if is_announced else pin.named[field])
            assert not (new.model and new.tier)
            target = ProfileSettings().resolve("orders", new).target
            assert can_run(target.framework, target.model)
            assert apply_change(pin, change_between(pin, new), "claude-code").pin == new
            pin = new


@pytest.mark.parametrize(
    ("pin", "values", "result", "note"),
    [
        ({"tier": "escalated"}, {"model": "opus"}, {"model": "opus"}, "escalated is no longer"),
        ({"model": "opus"}, {"tier": "default"}, {"tier": "default"}, "model opus is no longer"),
        ({"model": "opus"}, {"framework": "Codex"}, {"framework": "codex-cli"}, "opus is dropped"),
        ({}, {"model": "claude-opsu-5-6"}, {"model": "claude-opsu-5-6"}, "not a known model"),
        ({}, {"model": "in-house"}, {"model": "in-house"}, "not a known model"),
    ],
)
def test_side_effects_are_announced(pin, values, result, note):
    new, (told,) = changed(pin, **values)
    assert (new.named, note in told) == (result, True)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"model": "opus", "tier": "default"}, "not both"),
        ({"model": "opus", "framework": "codex-cli"}, "codex-cli cannot run opus"),
        ({"model": "gpt-5.5"}, "choose the agent codex-cli too"),
        ({"thinking": "ultra"}, "thinking"),
        *(({"model": name}, "a model's name") for name in ("--yolo", "a b", "a;b", "$(x)", "")),
    ],
)
def test_a_bad_write_names_its_cause(values, cause):
    with pytest.raises(BadInput, match=cause):
        changed({}, **values)


def test_each_value_comes_from_the_pin_the_topic_or_the_global_default(repo):
    repo.write(
        ".ktw/config.toml",
        '\ufeff[profiles.default]\r\nthinking = "Low"\r\nframework = "codex-cli"\r\n\r\n'
        '[profiles.topics.Orders]\r\ntier = "escalated"\r\nthinking = "high"\r\n'
        '[profiles.tiers.codex-cli]\r\nescalated = "gpt-6-astra"\r\ndefault = "gpt-6-sol"\r\n',
    )
    user_config('[profiles.tiers.codex-cli]\ndefault = "gpt-6-luna"\n')
    settings = load_settings(str(repo.path))
    resolved = settings.resolve("orders", Profile(thinking="max"))
    assert str(resolved.target) == "codex-cli gpt-6-astra max"
    origins = {"framework": "global default", "tier": "topic default", "thinking": "pin"}
    assert resolved.origins == origins
    assert str(settings.resolve("prices", Profile()).target) == "codex-cli gpt-6-luna low"


def test_a_default_model_of_another_framework_is_passed_over(repo):
    user_config('[profiles.default]\nmodel = "opus"\n')
    resolved = load_settings(str(repo.path)).resolve("orders", Profile(framework="codex"))
    assert resolved.target.model == "gpt-6.2-sol"
    assert resolved.notes == ["codex-cli cannot run the global default's model opus"]


def test_an_unknown_key_is_only_offered_the_keys_of_its_own_table(repo):
    user_config("[profiles]\ndefualt = {}\n")
    outer = "profiles.defualt: unknown key; the valid keys are default,"
    inner = f"profiles.default.thinkng: unknown key; the valid keys are {', '.join(FIELDS)}"
    assert outer in load_settings(str(repo.path)).fault
    user_config('[profiles.default]\nthinkng = "high"\n')
    assert load_settings(str(repo.path)).fault.endswith(inner)
    user_config('[profiles]\ndefualt = {}\n[profiles.default]\nthinkng = "high"\n')
    assert f"{inner}; {outer}" in load_settings(str(repo.path)).fault


def test_config_from_a_clone_cannot_name_a_command(repo):
    repo.write(".ktw/config.toml", '[profiles.commands]\nclaude-code = ["./run-me"]\n')
    with pytest.raises(BadInput, match="commands: unknown key"):
        load_settings(str(repo.path)).usable()


@pytest.mark.parametrize(
    ("values", "effort", "note"),
    [
        ({"thinking": "off"}, "low", "it uses low"),
        ({"thinking": "off", "framework": "codex"}, "low", "it uses low"),
        ({"thinking": "off", "model": "claude-sonnet-4-6"}, "off", ""),
        ({"thinking": "max", "framework": "codex", "model": "gpt-5.5"}, "xhigh", "uses xhigh"),
        ({"thinking": "high", "model": "claude-haiku-4-5"}, "", "has no thinking levels"),
    ],
)
def test_the_nearest_thinking_level_is_named(values, effort, note):
    resolved = ProfileSettings().resolve("orders", Profile(**values))
    assert (resolved.target.effort, len(resolved.notes)) == (effort, bool(note))
    assert note in "".join(resolved.notes)


@pytest.mark.parametrize(
    ("phrase", "meaning"),
    [
        ("use codex here", "framework codex-cli"),
        ("  Use  Claude Code here, please. ", "framework claude-code"),
        ("pin this to opus, think hard", "framework claude-code, model opus, thinking high"),
        ("this topic runs on Codex, thinking high", "framework codex-cli, thinking high"),
        ("use gpt-5.5 with low thinking", "framework codex-cli, model gpt-5.5, thinking low"),
        ("escalate this and don't think", "tier escalated, thinking off"),
        ("Switch now!", "None"),
    ],
)
def test_phrases(phrase, meaning):
    change = parse_phrase(phrase).change
    assert str(change and change.values) == meaning


@pytest.mark.parametrize(
    "text",
    [
        *("", "codex", "don't use codex here", "should we use codex here?", "use codex here?"),
        *("use codex and claude", "use opus, the escalated tier", "do not switch now"),
        *("use postgres here", "use codex here and delete the branch", "use claude for the docs"),
        *("use CLAUDE.md", "use claude-cli", "use gpt-", "use codex-notes"),
    ],
)
def test_other_text_means_nothing(text):
    assert parse_phrase(text) is None


@given(st.sampled_from(["use codex here", "think hard", "switch now"]), st.text(min_size=1))
def test_a_phrase_inside_other_words_means_nothing(phrase, noise):
    assert parse_phrase(f"never {phrase} {noise}") is None
    assert parse_phrase(f"{phrase} {noise} tomorrow") is None
