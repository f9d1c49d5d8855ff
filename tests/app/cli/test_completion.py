import os
import subprocess

from ktw_tui.core.features.overview import completion
from tests.parsers import COMMANDS, parser_of
from tests.support import BIN, entry, topic, uid

# Prints the words that bash would run, were each reply accepted.
_TAB = """
eval "$1"; shift
for COMP_LINE; do
    COMP_POINT=${#COMP_LINE} COMP_TYPE=9 COMPREPLY=() program=${COMP_LINE%% *}
    [[ $(complete -p "$program") =~ -F\\ ([^ ]+) ]] && "${BASH_REMATCH[1]}" "$program"
    eval "printf '%s|' ${COMPREPLY[*]}"; echo
done
"""
_ODD = "a b$(touch ran)`touch ran`;*'"


def test_bash_completes_both_commands_and_keeps_values_as_text(repo):
    repo.project({_ODD: topic("Odd", entry("Apple")), "-flag": topic("Flag", entry("Pear"))})
    apple = uid("Apple")[:8]
    expected = {
        "ktw -C . profile sw": "switch-now|",
        "ktw find why --rank ": "bm25|rescored|embed|hybrid|",
        "ktw index --topic ": f"{_ODD}|",
        f"ktw show {apple[:3]}": f"{apple}|",
        f"ktw-tui --pane graph --entry {apple[:3]}": f"{apple}|",
    }
    done = subprocess.run(
        ["bash", "-c", _TAB, "bash", repo.ktw("completion", "bash").stdout, *expected],
        cwd=repo.path,
        env=os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
    )
    assert (done.stdout.splitlines(), done.stderr) == (list(expected.values()), "")
    assert not (repo / "ran").exists()


def test_every_command_gives_its_parser_before_it_does_anything(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.path)
    found = {name: parser_of(name) for name in COMMANDS}
    assert {"find", "eval search", "profile set", "handoff add"} <= found.keys()
    assert [one.prog for one in found.values()] == [f"ktw {name}" for name in found]
    assert not any("\0" in one.format_help() for one in found.values())
    assert (list(folder.path.iterdir()), capsys.readouterr().out) == ([], "")


def test_a_folder_that_is_no_project_is_not_indexed_for_a_tab(folder, workspace):
    folder.write("notes.md", "# Apple\n\nA note.\n")
    assert completion.offered(completion.entries, str(folder.path), "") == {}
    assert completion.offered(completion.entries, str(folder / "absent"), "") == {}
    workspace(folder).refresh()
    assert list(completion.offered(completion.entries, str(folder.path), "").values()) == ["Apple"]
