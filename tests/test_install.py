"""The package as users get it. Dependencies come from this environment, so no network is used."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.support import SOURCE_ROOT, Folder, entry, topic

_FOLDERS = {"app": "ktw_tui", "widgets": "ktw_tui/widgets", "styles": "ktw_tui/styles"}
_PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
_OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
_OPEN_THE_WORKBENCH = """
import ktw_tui
from ktw_tui.tui.shell.app import Workbench

async def leave(pilot):
    await pilot.pause()
    pilot.app.exit()

app = Workbench(".")
app.run(headless=True, auto_pilot=leave)
print(ktw_tui.__file__, app.return_code)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    copy = Folder(tmp_path / "source").init()
    for name in _FOLDERS:
        shutil.copytree(SOURCE_ROOT / name, copy / name, ignore=lambda *_: ["__pycache__"])
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(SOURCE_ROOT / name, copy.path)
    copy.commit()
    return copy


def test_a_git_url_gives_a_whole_wheel_that_works_outside_the_checkout(source, repo, tmp_path):
    """One test, as a build takes seconds. To install from a URL, pip builds this same wheel."""
    run(*_PIP, "wheel", *_OFFLINE, "--wheel-dir", tmp_path / "dist", f"git+{source.path.as_uri()}")
    (wheel,) = (tmp_path / "dist").iterdir()
    expected = {
        f"{package}/{path.relative_to(source / name)}"
        for name, package in _FOLDERS.items()
        for path in (source / name).rglob("*.*")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected

    environment = tmp_path / "environment"
    venv.create(environment, symlinks=os.name == "posix")
    (packages,) = environment.glob("lib/*/site-packages")
    # A folder named in a .pth file is searched, but its own .pth files, like the editable
    # install's, are not run.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = environment / "bin/python"
    run(python, *_PIP[1:], "install", "--ignore-installed", *_OFFLINE, wheel)
    shutil.rmtree(source.path)

    repo.project({"a": topic("A", entry("Apple"))})
    assert " · Apple · " in run(environment / "bin/ktw", "find", "apple", cwd=repo.path)
    assert run(environment / "bin/ktw-tui", "--version").startswith("ktw-tui ")
    opened = run(python, "-c", _OPEN_THE_WORKBENCH, cwd=repo.path)
    assert opened.split() == [str(packages / "ktw_tui/__init__.py"), "0"]
