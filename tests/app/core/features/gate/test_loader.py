import os
import socket

import pytest

from ktw_tui.core.features.gate.loader import RuleLoader
from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.system.git import remote
from tests.support import GO, Folder, gate_table, transitions, write_rules

PATHS = ["odd/gate/prerequisites.md", "odd/gate/transitions.md"]


def current(folder, *knowledge_base):
    return RuleLoader(str(folder.path), *knowledge_base, start=str(folder.path)).current()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "transitions.md: no such file"),
        ("", "has no '## Transitions' heading"),
        (transitions(), "has no usable row (line 1)"),
        (transitions("| | | | x"), "is empty (line 5)"),
        (
            gate_table("Transitions", "Key | From | To", "a | b | c"),
            "Transition Key, Prerequisites",
        ),
        (transitions(GO).encode("utf-16"), "not UTF-8"),
        (transitions(GO) + " " * 200_000, "larger than the limit of 200 kB"),
    ],
    ids=["missing", "empty", "no rows", "bad rows", "columns", "utf-16", "large"],
)
def test_if_one_table_is_unusable_both_are_built_in(folder, content, cause):
    path = write_rules(folder) / "odd/gate/transitions.md"
    path.unlink()
    if content is not None:
        folder.write(path, content)
    rules = current(folder)
    assert (rules.source, len(rules.transitions), len(rules.prerequisites)) == ("minimal", 4, 8)
    assert cause in rules.fallback_reason
    assert rules.uris == PATHS


def test_a_uri_is_the_front_matters_or_else_the_path(folder):
    write_rules(folder).write(PATHS[1], f"---\nuri: team://moves\n---\n{transitions(GO)}")
    assert current(folder).uris == [PATHS[0], "team://moves"]
    assert current(folder).transitions[0].line == 8


def test_a_rule_file_that_links_out_of_the_repository_is_not_read(folder, tmp_path):
    elsewhere = write_rules(Folder(tmp_path / "elsewhere"))
    (folder / "odd").symlink_to(elsewhere / "odd")
    assert "a symlink that leaves the project" in current(folder).fallback_reason
    with pytest.raises(BadInput, match="leads out of the repository"):
        RuleLoader(str(folder.path)).write_built_in()


@pytest.mark.parametrize("location", ["../elsewhere", "../elsewhere/odd/gate"])
def test_a_knowledge_base_in_another_folder(folder, tmp_path, location):
    write_rules(Folder(tmp_path / "elsewhere"))
    assert current(folder, location).transitions[0].key == "go"


def test_a_knowledge_base_at_a_url_is_never_stale(folder, tmp_path):
    origin = write_rules(Folder(tmp_path / "origin").init())
    origin.commit()
    origin.git("tag", "first")
    url = origin.path.as_uri()
    assert [current(folder, url).transitions[0].key for _ in range(2)] == ["go", "go"]
    write_rules(origin, ["new | a | b | | word"]).commit()
    assert current(folder, url).transitions[0].key == "new"
    assert current(folder, f"{url}#first").transitions[0].key == "go"
    assert "no branch or tag 'second'" in current(folder, f"{url}#second").fallback_reason
    os.rename(origin.path, tmp_path / "moved")
    assert "unreachable" in current(folder, url).fallback_reason


def test_a_server_that_never_answers_is_given_up_and_the_password_hidden(folder, monkeypatch):
    monkeypatch.setattr(remote, "TIMEOUT_SECONDS", 0.5)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://user:hunter2@127.0.0.1:{server.getsockname()[1]}/rules.git"
        rules = current(folder, url)
    assert "no answer within 0.5 seconds" in rules.fallback_reason
    assert "hunter2" not in repr(rules) + RuleLoader(str(folder.path), url).override
