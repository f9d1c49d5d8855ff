"""The manual against the product: its commands, links, keys and config."""

import argparse
import os
import re
import shlex
import shutil
import sys

import pytest

from ktw_tui.cli.running import dispatch
from ktw_tui.core.features.handoffs.store import HandoffStore
from ktw_tui.core.features.models.choosing import ModelSettings
from ktw_tui.core.features.profiles.settings import load_settings
from ktw_tui.core.project.config_files import user_config_path
from ktw_tui.core.project.config_tables import read_table
from ktw_tui.core.project.loading import load_project
from ktw_tui.core.tools.demo import contents
from ktw_tui.main import all_commands, main
from ktw_tui.tui import main as tui
from ktw_tui.tui.specs.keymap import load_keymap
from ktw_tui.tui.specs.table import PANES, SHARED, TABS
from tests.parsers import COMMANDS
from tests.support import SOURCE_ROOT, Folder

PAGES = {
    str(path.relative_to(SOURCE_ROOT)): path.read_text()
    for path in [SOURCE_ROOT / "README.md", *sorted(SOURCE_ROOT.glob("docs/**/*.md"))]
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
GROUPS = ("entry", "profile", "handoff", "hooks", "contract", "eval")
# These need an agent, a model, outside data or seconds of work, or what such a command leaves.
ONLY_PARSED = re.compile(
    r"ktw-tui|ktw (-C |cache --embed|handoff extract|profile (start|send|attach|watch|extract)"
    r"|eval (search|agent|memory|evidence|sample|dataset|export))"
)


def blocks(page, *languages):
    return [text for language, text in FENCE.findall(PAGES[page]) if language in languages]


def prose(page):
    return FENCE.sub("", PAGES[page])


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line for line in lines if re.match(r"ktw(-tui)?( |$)", line)]


def words(line):
    """Unlike a shell, shlex also takes the # in `a.md#b` for a comment."""
    return shlex.split(line.partition(" # ")[0].partition(" || ")[0])


def files(page):
    """The blocks whose first line names their file."""
    named = ((re.match(r"# (\S+)\n", text), text) for text in blocks(page, "yaml", "toml"))
    return [(name[1], text) for name, text in named if name]


@pytest.fixture
def demo(tmp_path, workspace):
    """Without its eval run and its session, which take seconds."""
    root = tmp_path / "courier"
    contents._write_history(root)
    contents._write_gate(str(root))
    contents._write_handoffs(HandoffStore(workspace(root)))
    Folder(root).commit()
    return root


@pytest.fixture
def terminal(monkeypatch):
    """Standard input is one, at which every question is answered with yes."""
    keyboard, line = os.openpty()
    with open(keyboard, "w") as typed, open(line) as stdin:
        print("y\n" * 50, file=typed, flush=True)
        monkeypatch.setattr(sys, "stdin", stdin)
        yield


def test_the_commands_run_as_written(demo, terminal, tmp_path, monkeypatch, capsys):
    ran, astray = 0, {}
    for page in PAGES:
        if lines := [line for line in commands(page) if not ONLY_PARSED.match(line)]:
            copy = Folder(shutil.copytree(demo, tmp_path / page / "courier"))
            monkeypatch.chdir(copy.path)
            for name, text in files(page):
                copy.write(name, text)
        for line in lines:
            code, said = main(words(line)[1:]), capsys.readouterr()
            if code != ("exits 1" in line) or not (said.out or said.err):
                astray[f"{page}: {line}"] = code, said
            ran += 1
    assert astray == {} and ran > 30


class Parsed(Exception):
    pass


def test_the_commands_that_cannot_run_here_parse(monkeypatch):
    def stopping(parse):
        def parse_and_stop(*arguments):
            parse(*arguments)
            raise Parsed

        return parse_and_stop

    for name in ("parse_args", "parse_intermixed_args"):
        parse = getattr(argparse.ArgumentParser, name)
        monkeypatch.setattr(argparse.ArgumentParser, name, stopping(parse))
    lines = [line for page in PAGES for line in commands(page) if ONLY_PARSED.match(line)]
    assert len(lines) > 20
    for line in lines:
        program, *arguments = words(line)
        with pytest.raises(Parsed):
            dispatch(arguments, all_commands()) if program == "ktw" else tui.main(arguments)


def test_every_make_target_is_described_and_no_other():
    targets = re.search(r"^\.PHONY:(.*)", (SOURCE_ROOT / "Makefile").read_text(), re.M)[1].split()
    written = {
        page: set(re.findall(r"(?:^|`|=\S+ )make ([a-z-]+)", text, re.M))
        for page, text in PAGES.items()
    }
    assert written["docs/development.md"] == set().union(*written.values()) == set(targets)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    named = set(re.findall(r'<a id="(.*?)">', prose(page)))
    return named | {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each as a path from the root, and an anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)]*)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield os.path.normpath(os.path.join(os.path.dirname(page), path)) if path else page, anchor


def test_links_and_pictures_lead_somewhere():
    broken = [
        f"{page}: {path}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not (SOURCE_ROOT / path).exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {path for path, _ in links("README.md")} == {"README.md"}


@pytest.mark.parametrize(
    ("page", "bound"),
    [
        ("docs/workbench.md", SHARED.values()),
        ("docs/timeline.md", PANES["timeline"].actions),
        ("docs/review.md", PANES["review"].actions),
        ("docs/hooks.md", PANES["told"].actions),
        *(
            (f"docs/panes/{pane}.md", spec.actions)
            for pane, spec in TABS.items()
            if pane != "search"
        ),
        ("docs/panes/search.md", (*PANES["search"].actions, *PANES["file"].actions)),
    ],
)
def test_a_page_has_its_actions_with_their_default_keys(page, bound):
    rows = re.findall(r"^\| (`.*`|palette only) \| `([a-z-]+)` \|", PAGES[page], re.M)
    written = {name: keys.replace("`", "") for keys, name in rows}
    assert written == {action.name: action.keys or "palette only" for action in bound}


def test_the_reference_has_every_command_and_no_other():
    real = set(COMMANDS)
    cells = " ".join(
        re.findall(r"^\| (`.*?) \| ", prose("docs/cli.md").split("## ktw-tui")[0], re.M)
    )
    written = re.findall(rf"(?<!\S)`((?:(?:{'|'.join(GROUPS)}) )?[a-z-]+)", cells)
    assert set(written) - set(GROUPS) == real


def test_the_reference_has_every_option_of_the_workbench():
    options = set(re.findall(r"--[a-z-]+", tui._parser().format_help()))
    section = PAGES["docs/cli.md"].split("\n## ktw-tui")[1].split("\n## ")[0]
    assert set(re.findall(r"--[a-z][a-z-]+", section)) == options


@pytest.mark.parametrize(("name", "text"), files("docs/config.md"), ids=lambda _: "")
def test_the_examples_of_config_are_accepted(folder, name, text):
    folder.write(user_config_path() if name.startswith("~") else name, text)
    load_project(str(folder.path))
    load_keymap()
    read_table(user_config_path(), "model", ModelSettings)
    assert load_settings(str(folder.path)).fault == ""
