"""Input past a limit is refused by name, and docs/limits.md has that limit."""

import json

import pytest

from ktw_tui.core.project import team_files
from ktw_tui.core.system.errors import BadInput
from tests.hardening.tour import ktw
from tests.support import SOURCE_ROOT, payload

DOCUMENTED = (SOURCE_ROOT / "docs/limits.md").read_text()
ADD = "handoff add in --topic t"
ALIASES = f"a: &a {'x' * 20_000}\nb: [{'*a, ' * 600}]"
PINS = json.dumps({"format": 1, "pins": dict.fromkeys(map(str, range(5_001)))})


# A number is the size of a sparse file, and LONG in a command stands for the content.
@pytest.mark.parametrize(
    ("path", "content", "command", "limit", "code", "row"),
    [
        ("adr/0001-a.md", 50_000_001, "index", "50 MB", 0, "A file of records"),
        ("notes.md", 50_000_001, "cache", "50 MB", 0, "A document"),
        ("big.py", 2_000_001, "cache", "2 MB", 0, "A file with comments"),
        (".keep-the-why", 1_000_001, "index", "1 MB", 2, "`.keep-the-why`"),
        (".ktw/config.toml", 1_000_001, "index", "1 MB", 2, "`.ktw/config.toml`"),
        (".ktw/gate-cases/a.jsonl", 50_000_001, "gate --cases", "50 MB", 1, "a file in `.ktw/`"),
        ("odd/gate/transitions.md", 200_001, "gate go", "200 kB", 1, "A rule file"),
        (
            "adr/0001-a.md",
            f"---\nstatus: {'x' * 100_000}\n---\n",
            "index",
            "100,000",
            0,
            "Front matter",
        ),
        ("in", 1_000_001, ADD, "1,000,000", 2, "A payload"),
        ("in", '{"a": ' + "[" * 51 + "]" * 51 + "}", ADD, "50 levels deep", 2, "A payload"),
        ("in", ALIASES, ADD, "10,000,000", 2, "YAML"),
        ("in", 1_000_001, "contract add in", "1,000,000", 2, "a contract field"),
        ("in", 500_000_001, "handoff extract in --topic t", "500,000,000", 2, "A transcript"),
        ("in", 5_000_001, "profile import in", "5,000,000", 2, "An import"),
        ("in", PINS, "profile import in", "5,000", 2, "An import"),
        ("in", "x" * 200_001, "gate LONG", "200,000", 2, "A sentence"),
        ("in", "x" * 200_001, "handoff check LONG", "200,000", 2, "A step"),
        ("in", "x" * 201, "profile show LONG", "200", 2, "A topic"),
        ("in", "x" * 201, "handoff brief LONG", "200", 2, "A topic"),
        ("in", "", "show" + " 12345678" * 10_001, "10,000", 2, "Ids for one"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_one_more_than_the_limit_is_named(folder, path, content, command, limit, code, row):
    with open(folder.write(path, "" if isinstance(content, int) else content), "ab") as file:
        file.truncate(content if isinstance(content, int) else len(content))
    done = ktw(folder.path, *(content if word == "LONG" else word for word in command.split()))
    assert (done.code, limit in done.out + done.err) == (code, True)
    documented = next(line for line in DOCUMENTED.splitlines() if row in line)
    assert limit in documented or limit.replace(",000,000", " MB") in documented


def test_rules_at_a_revision_have_the_same_limit(repo):
    ktw(repo.path, "gate", "--save", "ship it")
    repo.write("odd/gate/transitions.md", "x" * 200_001)
    repo.commit()
    (repo / "odd/gate/transitions.md").unlink()
    assert "limit of 200 kB" in ktw(repo.path, "gate", "--cases", "--against", "HEAD").err


def test_a_config_that_nests_without_end_is_refused(folder):
    folder.write(".ktw/config.toml", "a = " + "[" * 5_000)
    assert ktw(folder.path, "index").err.endswith("config.toml: nested too deeply\n")


def test_nothing_is_stored_that_is_too_large_to_read_back(folder):
    with pytest.raises(BadInput, match="limit of 50 MB"):
        team_files.write(
            str(folder.path), ".ktw/big.json", json.dumps(payload()) + " " * 50_000_000
        )
    assert list(folder.path.iterdir()) == []
