"""Checks of the programs on this machine. No agent, editor or clipboard tool is run."""

import contextlib
import os
import platform
import shutil
import sqlite3
import sys

from .... import __version__
from ...features.profiles.frameworks import Framework
from ...features.profiles.host import ADAPTERS, Host
from ...features.profiles.settings import Settings
from ...index.vectors import locations
from ...system import desktop, git
from ...system.errors import BadInput
from .findings import Finding
from .user import profiles_table


def python() -> Finding:
    return Finding("ok", f"{platform.python_version()} at {sys.executable}, ktw {__version__}")


def sqlite() -> Finding:
    try:
        with contextlib.closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE trial USING fts5 (text)")
    except sqlite3.OperationalError:
        cure = "search needs it; install ktw-tui with a Python whose SQLite has FTS5"
        return Finding("broken", f"{sqlite3.sqlite_version}, without FTS5", cure)
    return Finding("ok", f"{sqlite3.sqlite_version}, with FTS5")


def git_program() -> Finding:
    if not (path := shutil.which("git")):
        return Finding("missing", "not on PATH", "install git for history, blame and pins")
    try:
        version = git.run(os.sep, "--version").strip()
    except git.GitError as error:
        cure = "see what `git --version` says"
        return Finding("broken", f"{path} does not run: {error.complaint}", cure)
    return Finding("ok", f"{version.removeprefix('git version ')} at {path}")


def embeddings() -> Finding:
    try:
        locations.require_extra()
    except BadInput as error:
        return Finding("missing", "search goes by words alone", str(error))
    if not locations.has_model():
        return Finding("missing", "the model is not downloaded", "run `ktw cache --embed`")
    names = (locations.MODEL, locations.TOKENIZER)
    if lost := [name for name in names if not os.path.isfile(locations.path(name))]:
        cure = "remove that folder, and run `ktw cache --embed`"
        return Finding("broken", f"{locations.folder()} lacks {' and '.join(lost)}", cure)
    return Finding("ok", f"the model is in {locations.folder()}")


def tmux() -> Finding:
    if cure := Host.missing_tmux():
        return Finding("missing", "pins work, but no session can start", cure)
    return Finding("ok", str(shutil.which("tmux")))


def agent(framework: Framework) -> Finding:
    settings = Settings()
    with contextlib.suppress(BadInput):  # The check of that table reports it.
        settings = Settings(profiles_table())
    program = settings.command(framework)[0]
    is_configured = framework in settings.user.commands
    if path := shutil.which(program):
        return Finding("ok", path + f", from commands.{framework} in your config" * is_configured)
    if is_configured:
        cure = f"mend commands.{framework} under [profiles] in your config"
        return Finding("broken", f"{program} was not found", cure)
    return Finding("missing", "not on PATH", f"for sessions, `{ADAPTERS[framework].INSTALL}`")


def editor() -> Finding:
    try:
        program = desktop.editor_command(os.environ, os.devnull, 1)[0]
    except BadInput as error:
        return Finding("missing", "entries cannot be opened for editing", str(error))
    return Finding("ok", str(shutil.which(program)))


def clipboard() -> Finding:
    tools = [command[0] for command in desktop.CLIPBOARD_TOOLS]
    if path := next(filter(None, map(shutil.which, tools)), None):
        return Finding("ok", path)
    cure = "if yours ignores it, install wl-copy, xclip or xsel"
    return Finding("missing", "no tool, so copying is left to the terminal (OSC 52)", cure)
