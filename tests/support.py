"""Real folders, git repositories and `ktw` processes for the tests."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from tests.forked import run_ktw

SOURCE_ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
SCHEMA = "0.20.3"


def lacking(reason):
    """Skip, except in CI, which installs everything."""
    if os.environ.get("KTW_REQUIRE_TOOLS"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


def require(program):
    if shutil.which(program) is None:
        lacking(f"{program} is not installed")


def uid(name):
    """The Id that `entry` gives an entry of this title."""
    return str(uuid.UUID(bytes=uuid.uuid5(uuid.NAMESPACE_URL, name).bytes, version=4))


def entry(
    title,
    prose="A reason.",
    *,
    id=None,
    types=("decision",),
    status="active",
    evidence="confirmed",
    see=(),
    superseded_by="",
):
    """One Keep the Why entry. An empty field is left out; links are given as written."""
    fields = [
        ("Id", uid(title) if id is None else id),
        *(("Type", one) for one in types),
        ("Status", status),
        ("Evidence", evidence),
        *(("See", one) for one in see),
        ("Superseded by", superseded_by),
    ]
    lines = "".join(f"**{name}:** {value}\n" for name, value in fields if value)
    return f"## {title}\n\n{lines}\n{prose}\n\n"


def topic(title, *entries):
    return f"# {title}\n\n" + "".join(entries)


def config(*, context="context/", schema=SCHEMA, children=None, **fields):
    """The text of a `.keep-the-why` file."""
    values = {
        "id": "example",
        "context": f"`{context}`",
        "init": "complete",
        "context-schema": schema,
        "capture-confirmation": "confirm-when-unsure",
        "source-reference": "never",
        **fields,
    }
    lines = "".join(f"- {name}: {value}\n" for name, value in values.items())
    text = f"<!-- keep-the-why:config -->\n{lines}<!-- /keep-the-why:config -->\n"
    if children:
        lines = "".join(f"- {name}: {place} — a member\n" for name, place in children.items())
        text += f"\n<!-- keep-the-why:children -->\n{lines}<!-- /keep-the-why:children -->\n"
    return text


def topic_index(names):
    lines = ["# Index"]
    for heading in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ":
        listed = [name for name in sorted(names) if name[0].upper() == heading]
        lines += [f"## {heading}", *(f"- [{name}.md]({name}.md) — a topic" for name in listed)]
    return "\n\n".join(lines) + "\n"


class Folder:
    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()
        self._commits = 0

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def project(self, topics, *, at=".", **settings):
        """A member that passes the linter if its topics do. `topics` maps names to text."""
        self.write(f"{at}/.keep-the-why", config(**settings))
        self.write(f"{at}/context/index.md", topic_index(topics))
        self.write(f"{at}/context/README.md", "# Context\n")
        self.write(f"{at}/context/AGENTS.md", "Read README.md.\n")
        self.write(f"{at}/context/CLAUDE.md", "@AGENTS.md\n")
        for name, text in topics.items():
            self.write(f"{at}/context/{name}.md", text)
        return self

    def git(self, *arguments, **environment):
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=os.environ | environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def init(self):
        self.git("init", "-q", "-b", "main")
        return self

    def commit(self, message="Change", *, author="Test Author"):
        """Commit everything, a day after the last commit, so that hashes are reproducible."""
        self._commits += 1
        date = f"{1_767_268_800 + 86_400 * self._commits} +0000"
        self.git("add", "-A")
        self.git(
            *("commit", "-q", "--allow-empty", "-m", message),
            GIT_AUTHOR_NAME=author,
            GIT_AUTHOR_DATE=date,
            GIT_COMMITTER_DATE=date,
        )
        return self.git("rev-parse", "HEAD")

    def ktw(self, *arguments, stdin="", cwd=".", **environment):
        """With an environment of its own it is a true start, since Python reads some of that."""
        if not environment:
            return run_ktw(arguments, self.path / cwd, stdin)
        return subprocess.run(
            [BIN / "ktw", *arguments],
            cwd=self.path / cwd,
            env=os.environ | environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def hand_off(self, topic="orders", *options, **fields):
        """Writes a handoff, and returns it as JSON."""
        text = json.dumps(payload(**fields))
        return self.json("handoff", "add", "-", "--topic", topic, *options, stdin=text)

    def json(self, *arguments, code=0, **options):
        done = self.ktw("--json", *arguments, **options)
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout)


def payload(*, dead_ends=(), **fields):
    return {
        "status": "partial",
        "goal": "Deliver each order once",
        "current_state": "The queue is in place.",
        "next_step": "Add retries.",
        "ruled_out": [{"approach": one, "reason": f"{one} lost orders."} for one in dead_ends],
        **fields,
    }


def titles(hits):
    return [hit["title"] if isinstance(hit, dict) else hit.title for hit in hits]


def gate_table(heading, *rows):
    header, *body = (f"| {row} |\n" for row in rows)
    return f"## {heading}\n\n{header}{'|---' * (header.count('|') - 1)}|\n{''.join(body)}"


def transitions(*rows):
    """The first row is on line 5, as it is in `prerequisites`."""
    header = "Transition Key | From | To | Prerequisites | Detection Terms"
    return gate_table("Transitions", header, *rows)


def prerequisites(*rows):
    header = "Prerequisite | Check | Gap message if missing"
    return gate_table("Prerequisite Overlays", header, *rows)


GO = "go | draft | review | proofread, signed | send for review, hand in"
BACK = "back | review | draft | | rework"
PROOFREAD = 'proofread | proofread, spelling | "Check the spelling."'
SIGNED = 'signed | signature, signed | "Sign it."'


def write_rules(folder, moves=(GO, BACK), checks=(PROOFREAD, SIGNED)):
    folder.write("odd/gate/transitions.md", transitions(*moves))
    folder.write("odd/gate/prerequisites.md", prerequisites(*checks))
    return folder
