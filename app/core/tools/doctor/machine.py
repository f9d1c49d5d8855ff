"""Checks of the programs on this machine. No agent, editor or clipboard tool is run."""

import contextlib
import os
import platform
import re
import shutil
import sqlite3
import sys

from .... import __version__
from ...agents.table import get_agent
from ...features.profiles.host import SessionHost
from ...features.profiles.settings import ProfileSettings
from ...index.vectors import locations
from ...system import desktop, git
from ...system.errors import BadInput
from .findings import Diagnosis
from .user import profiles_table


def python() -> Diagnosis:
    return Diagnosis("ok", f"{platform.python_version()} at {sys.executable}, ktw {__version__}")


def sqlite() -> Diagnosis:
    try:
        with contextlib.closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5 (text)")
    except sqlite3.OperationalError:
        cure = "search needs it; install ktw-tui with a Python whose SQLite has FTS5"
        return Diagnosis("broken", f"{sqlite3.sqlite_version}, without FTS5", cure)
    return Diagnosis("ok", f"{sqlite3.sqlite_version}, with FTS5")


def git_program() -> Diagnosis:
    if not (path := shutil.which("git")):
        return Diagnosis("missing", "not on PATH", "install git for history, blame and pins")
    try:
        version = git.run(os.sep, "--version").strip()
    except git.GitError as error:
        cure = "see what `git --version` says"
        return Diagnosis("broken", f"{path} does not run: {error.reason}", cure)
    return Diagnosis("ok", f"{version.removeprefix('git version ')} at {path}")


def embeddings() -> Diagnosis:
    try:
        locations.require_extra()
    except BadInput as error:
        return Diagnosis(
            "missing", "keyword search only; semantic search is not installed", str(error)
        )
    if not locations.has_model():
        return Diagnosis(
            "missing", "the model for semantic search is not downloaded", "run `ktw cache --embed`"
        )
    names = (locations.MODEL, locations.TOKENIZER)
    if lost := [name for name in names if not os.path.isfile(locations.path(name))]:
        cure = "remove that folder, and run `ktw cache --embed`"
        return Diagnosis("broken", f"{locations.folder()} lacks {' and '.join(lost)}", cure)
    return Diagnosis("ok", f"the model is in {locations.folder()}")


def tmux() -> Diagnosis:
    if cure := SessionHost.missing_tmux():
        return Diagnosis("missing", "not installed, so ktw cannot start agent sessions", cure)
    return Diagnosis("ok", str(shutil.which("tmux")))


def agent(agent_id: str) -> Diagnosis:
    agent, settings = get_agent(agent_id), ProfileSettings()
    with contextlib.suppress(BadInput):  # The check of that table reports it.
        settings = ProfileSettings(profiles_table())
    program, is_configured = settings.command(agent_id)[0], agent_id in settings.user.commands
    if path := shutil.which(program):
        version, tested = agent.installed_version(path), agent.tested_version
        found = f"{version} at {path}" if version else path
        found += f", from commands.{agent_id} in your config" * is_configured
        if version and _numbers(version) < _numbers(tested):
            cure = f"ktw is tested with {tested}; upgrade with `{agent.install}`"
            return Diagnosis("warning", found, cure)
        return Diagnosis("ok", found)
    if is_configured:
        cure = f"fix commands.{agent_id} under [profiles] in your config"
        return Diagnosis("broken", f"{program} was not found", cure)
    return Diagnosis("missing", "not on PATH", f"to use {agent.title}, run `{agent.install}`")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", version)]


def editor() -> Diagnosis:
    try:
        program = desktop.editor_command(os.environ, os.devnull, 1)[0]
    except BadInput as error:
        return Diagnosis("missing", "entries cannot be opened for editing", str(error))
    return Diagnosis("ok", str(shutil.which(program)))


def clipboard() -> Diagnosis:
    tools = [command[0] for command in desktop.CLIPBOARD_TOOLS]
    if path := next(filter(None, map(shutil.which, tools)), None):
        return Diagnosis("ok", path)
    cure = "if copying does not work, install wl-copy, xclip or xsel"
    return Diagnosis(
        "missing", "no clipboard tool, so the terminal does the copying (OSC 52)", cure
    )
