"""Repositories in the states and formats that git offers besides the plain one."""

import functools
import os
import re
import shutil
import subprocess

from tests.support import SOURCE_ROOT, Folder, lacking

_FIRST_WITH_REFTABLE = (2, 45)


def clone(source, path, *options):
    source.git("config", "uploadpack.allowFilter", "true")
    source.git("clone", "-q", *options, source.path.as_uri(), str(path))
    return Folder(path)


def partial(source, path):
    """It has the files of its last commit only."""
    return clone(source, path, "--filter=blob:none")


def treeless(source, path):
    """It has the files and folders of its last commit only."""
    return clone(source, path, "--filter=tree:0")


def shallow(source, path, depth=1):
    return clone(source, path, f"--depth={depth}")


def sparse(source, path, *folders):
    """Only these folders and the files at the top are checked out."""
    made = clone(source, path, "--sparse")
    made.git("sparse-checkout", "set", *folders)
    return made


def sha256(path):
    """An empty repository."""
    made = Folder(path)
    made.git("init", "-q", "-b", "main", "--object-format=sha256")
    return made


def reftable(path, monkeypatch):
    """An empty repository. For the rest of the test, git is one that can read it."""
    use_recent_git(monkeypatch)
    made = Folder(path)
    made.git("init", "-q", "-b", "main", "--ref-format=reftable")
    return made


def use_recent_git(monkeypatch):
    if (program := _recent_git()) is None:
        lacking("no git here knows reftable; run `make git`")
    if program != shutil.which("git"):
        monkeypatch.setenv("PATH", os.path.dirname(program), prepend=os.pathsep)


def objects(folder):
    """What it has stored, to show that nothing was fetched."""
    return sorted(path.name for path in (folder / ".git/objects").rglob("*"))


@functools.cache
def _recent_git():
    for program in filter(None, map(shutil.which, ["git", str(SOURCE_ROOT / "build/git/bin/git")])):
        version = re.findall(r"\d+", subprocess.check_output([program, "--version"], text=True))
        if tuple(map(int, version[:2])) >= _FIRST_WITH_REFTABLE:
            return program
    return None
