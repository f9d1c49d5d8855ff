import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from markdown_it import MarkdownIt

from tests import clones
from tests.support import BIN, Folder, entry, topic, uid

ROOT = Path(__file__).parents[3]
TITLE = "50%, `a` @team: <img src=x> #12"
REASON = (
    "`charge` runs once.\n\n````\n::error::[x](http://e.test) \x1b[31m\n````\n\n<b>@all</b> 100%0A"
)
PAY = "def charge():\n    return 1\n"
SHORT = uid(TITLE)[:8]


@pytest.fixture
def shop(repo):
    repo.project({"pay": topic("Pay", entry(TITLE, REASON))}, at="svc").commit()
    repo.write("svc/a,b.py", PAY)
    repo.write("svc/free.py", "A = 1\n")
    repo.commit()
    repo.write("svc/a,b.py", PAY.replace("1", "2"))
    return repo


def why(shop, *options):
    return shop.ktw("why", "--diff", *options, cwd="svc")


def test_text_and_json_have_the_whole_reason(shop):
    done = why(shop, "--strict", "-n", "1")
    assert (done.returncode, f"Ktw-Ack: {SHORT}" in done.stderr) == (1, True)
    assert "    <b>@all</b>" in done.stdout and "\x1b" not in done.stdout
    (shop / "svc/context/pay.md").unlink()
    found = shop.json("why", "--diff", "--strict", cwd="svc")
    assert found["records"] == [{"id": uid(TITLE), "title": TITLE, "change": "removed"}]
    assert (found["hits"][0]["reason"], found["hits"][0]["blocks"]) == (REASON, False)


def test_markdown_keeps_all_text_of_the_repository_in_code(shop):
    tokens = MarkdownIt().parse(why(shop, "--format", "markdown").stdout)
    parts = [part for token in tokens for part in token.children or [token]]
    code = [one.content for one in parts if one.type in ("fence", "code_inline")]
    assert TITLE in code and REASON.replace("\x1b", "\ufffd") + "\n" in code
    rest = "".join(one.content for one in parts if one.type not in ("fence", "code_inline"))
    assert not re.search(r"[@<#`]|http", rest)


def test_an_annotation_is_one_escaped_line_on_the_changed_code(shop):
    (line,) = why(shop, "--format=github", "--strict").stdout.splitlines()
    _, head, message = line.split("::", 2)
    level, fields = head.split(" ", 1)
    said = {key: unquote(value) for key, value in (one.split("=", 1) for one in fields.split(","))}
    assert said == {"file": "svc/a,b.py", "line": "2", "endLine": "2", "title": TITLE}
    assert (level, REASON.replace("\x1b", "\ufffd") in unquote(message)) == ("error", True)


def test_a_clean_change_gives_no_comment_and_no_annotation(shop):
    shop.write("svc/a,b.py", PAY)
    shop.write("svc/free.py", "A = 2\n")
    for form in ("markdown", "github"):
        done = why(shop, "--format", form, "--strict")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_hooks_for_pre_commit_warn_and_refuse(shop):
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        file = '"$PWD/$1"' * hook.get("pass_filenames", True)
        script = f"#!/bin/sh\n'{BIN}'/{hook['entry']} {file} -C svc\n"
        shop.write(f".git/hooks/{hook['stages'][0]}", script).chmod(0o755)
    for message, code in (("Twice", 1), (f"Twice\n\nKtw-Ack: {SHORT}\n# A comment", 0)):
        command = ["git", "commit", "-qam", message]
        done = subprocess.run(command, cwd=shop.path, capture_output=True, text=True)
        assert (done.returncode, "runs once" in done.stderr) == (code, True)


def test_our_ci_fails_only_on_a_record_that_a_branch_touches(shop, tmp_path):
    def ci(folder, base=""):
        variables = os.environ | {"KTW": f"{BIN}/ktw", "REVIEW_BASE": base}
        done = subprocess.run(ROOT / ".ci/review", cwd=folder, env=variables, capture_output=True)
        return done.returncode, b"runs once" in done.stdout

    shop.commit()
    assert (ci(shop / "svc"), ci(shop / "svc", "HEAD^")) == ((0, True), (1, True))
    assert ci(clones.shallow(shop, tmp_path / "shallow") / "svc") == (0, False)
    first = Folder(tmp_path / "first").init()
    first.write("a", "")
    first.commit()
    assert ci(first.path) == (0, False)
