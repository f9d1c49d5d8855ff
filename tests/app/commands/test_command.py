"""One declaration gives a command its flags, help, JSON and MCP tool."""

import contextlib
import datetime
import json
from typing import NamedTuple

import pytest

from ktw_tui.cli.running import run
from ktw_tui.commands.arguments import one_of, option, positional
from ktw_tui.commands.command import Command, Tool, UsageError
from ktw_tui.commands.context import Context
from ktw_tui.commands.json_form import dumps
from ktw_tui.commands.reply import Block, Reply
from ktw_tui.commands.table import Listed
from ktw_tui.core.agents.mcp_server import READING_TOOLS
from ktw_tui.core.system.errors import BadInput, Fault, Refused


class Greeting(NamedTuple):
    words: list[str]
    day: datetime.date


class Greet(Command[Greeting]):
    TOOL = Tool("Greets.", ("name", "n", "tone"))

    name: str = positional("whom to greet")
    n: int = option("how often", default=1)
    also: list[str] = option("someone else")
    tone: str | None = one_of({"loud": "in capitals", "rude": "not at all"})

    def run(self):
        if self.n > 3:
            raise UsageError("that is too often")
        if self.tone == "rude":
            raise Refused("nobody was greeted", [Fault("tone", "rude")])
        names = [self.name] * self.n + self.also
        return Greeting([n.upper() if self.tone else n for n in names], datetime.date(2026, 1, 2))

    def reply(self, greeting):
        lines = [*greeting.words, Block("a\n\tb\x1b"), [("c\n", "id"), ("d", "")]]
        return Reply(lines, greeting._asdict, notes=["always"], text_notes=["with lines"])


class Loaded(Listed):
    def load(self):
        return Greet


TABLE = {"say": Listed("hello", "say things"), "say hello": Loaded(":", "greet someone", "greet")}


@pytest.fixture
def ktw(capsys):
    return lambda *arguments: (run(list(arguments), TABLE), *capsys.readouterr())


def test_lines_are_made_safe_and_only_a_block_keeps_its_breaks(ktw):
    assert ktw("say", "hello", "x\ny\x1b", "-n2", "--also", "z") == (
        0,
        "x y\ufffd\nx y\ufffd\nz\na\n\tb\ufffd\nc d\n",
        "ktw: with lines\nktw: always\n",
    )


def test_json_is_made_from_the_typed_result(ktw):
    code, out, err = ktw("say", "hello", "ann", "--loud", "--json")
    assert (code, json.loads(out)) == (0, {"words": ["ANN"], "day": "2026-01-02"})
    assert err == "ktw: always\n"
    assert dumps({"in": (Fault("a", "b"),)}) == '{"in":[{"path":"a","message":"b"}]}'


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say"], "required: name"),
        (["say", "hello", "a", "-n", "-1"], "not a whole number"),
        (["say", "hello", "a", "-n4"], "too often (see `ktw say hello --help`)"),
        (["say", "hello", "a", "--loud", "--rude"], "not allowed with"),
        (["say", "bye"], "choose one of hello (see `ktw say --help`)"),
    ],
)
def test_wrong_use_is_one_line(ktw, arguments, cause):
    code, out, err = ktw(*arguments)
    assert (code, out, cause in err, err.count("\n")) == (2, "", True, 1)


def test_a_refusal_lists_its_faults_in_both_forms(ktw):
    said = "ktw: nobody was greeted\nktw: tone: rude\n"
    assert ktw("say", "hello", "a", "--rude") == (1, "", said)
    assert json.loads(ktw("say", "hello", "a", "--rude", "--json")[1]) == {
        "refused": "nobody was greeted",
        "faults": [{"path": "tone", "message": "rude"}],
    }


def test_help_is_made_from_the_table_and_the_arguments(ktw):
    assert "hello      greet someone (the default)" in ktw("say", "-h")[1]
    assert all(one in ktw("say", "hello", "-h")[1] for one in ("whom to greet", "in capitals"))


def test_a_pane_gets_the_typed_result_with_the_declared_defaults():
    assert Greet(Context("."), name="ann").run().words == ["ann"]


def test_the_tool_is_made_from_the_same_arguments(project, workspace, monkeypatch):
    from ktw_tui.mcp import tools

    def call(**arguments):
        return tools.call("greet", arguments, lambda _: contextlib.nullcontext(workspace(project)))

    assert {name for name, one in tools.TOOLS.items() if one.load().WRITES}.isdisjoint(
        READING_TOOLS
    )
    monkeypatch.setitem(tools.TOOLS, "greet", TABLE["say hello"])
    assert tools.described("greet").input_schema == {
        "type": "object",
        "properties": {
            "name": {"type": "string"},
            "n": {"type": "integer"},
            "tone": {"type": "string", "enum": ["loud", "rude"]},
        },
        "required": ["name"],
    }
    assert call(name="ann", tone="loud", n=None).splitlines()[0] == "ANN"
    assert call(name="ann", tone="").endswith("c d\nktw: with lines\nktw: always")
    with pytest.raises(BadInput, match="greet takes name, n, tone"):
        call(name="ann", also=["bob"])


@pytest.mark.parametrize(
    "typed", [["find", "new", "lock"], ["-C", "context", "why", "locks.md"], ["show", "nothing"]]
)
def test_words_alone_are_read_as_the_parser_reads_them(project, typed):
    at = len(typed) - (2 if typed[0] == "find" else 1)
    quick, parsed = project.ktw(*typed), project.ktw(*typed[:at], "--", *typed[at:])
    assert quick.stdout or quick.stderr
    assert vars(quick) | {"args": 0} == vars(parsed) | {"args": 0}
