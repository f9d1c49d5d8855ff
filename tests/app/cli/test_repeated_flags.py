import pytest

from ktw_tui.core.system.errors import BadInput
from ktw_tui.tui import main as workbench
from tests.parsers import COMMANDS, parser_of
from tests.support import entry, titles, topic


def two_values(action):
    return [*(action.choices or ())][:2] or (["a=1", "b=2"] if "=" in str(action.metavar) else "12")


def test_every_option_of_both_programs_adds_or_is_refused(capsys):
    makers = [lambda name=name: parser_of(name) for name in COMMANDS]
    tried = 0
    for make in (*makers, workbench._parser):
        for action in make()._actions:
            if not action.option_strings or action.nargs == 0:
                continue
            parser, flag, tried = make(), action.option_strings[0], tried + 1
            for one in (*parser._actions, *parser._mutually_exclusive_groups):
                one.required = False
            first, second = two_values(action)
            try:
                kept = getattr(parser.parse_args([flag, first, flag, second]), action.dest)
            except (BadInput, SystemExit) as refusal:
                assert "given twice" in f"{refusal} {capsys.readouterr().err}", (parser.prog, flag)
            else:
                assert kept == "1/2" if flag == "-C" else len(kept) == 2, (parser.prog, flag)
    assert tried > 150


def test_the_same_value_may_be_repeated_and_a_default_is_a_value_too(repo):
    repo.project({"a": topic("A", entry("One"), entry("Two"))})
    assert len(repo.json("index", "-n", "1", "-n1")["hits"]) == 1
    done = repo.ktw("eval", "questions", "--seed", "42", "--seed=7")
    assert (done.returncode, "--seed: given twice" in done.stderr) == (2, True)


def test_each_folder_starts_from_the_one_before(repo):
    repo.project({"a": topic("A", entry("Inner"))}, at="a/b")
    assert titles(repo.json("-C", "a", "index", "-C", "b")["hits"]) == ["Inner"]
    assert titles(repo.json("-C", "none", "index", "-C", str(repo / "a/b"))["hits"]) == ["Inner"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("eval", "search", "--at-least", "bm25=0.9", "--at-least", "bm25=0.1"),
        ("eval", "search", "--price", "m=1,2", "--price", "m=3,4"),
        ("gate", "ship it", "--state", '{"phase": "a", "phase": "b"}'),
    ],
)
def test_a_name_with_two_values_is_refused(repo, arguments):
    done = repo.ktw(*arguments)
    assert (done.returncode, "given twice" in done.stderr) == (2, True)
