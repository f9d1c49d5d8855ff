"""The benchmark data: unpacked into a git repository, and grown to a multiple of its size."""

import json
import subprocess
import tarfile
from pathlib import Path
from typing import NamedTuple

from ktw_tui.core.features.evals.search import dataset
from ktw_tui.core.features.evals.search.growth import Mode
from ktw_tui.core.index.workspace import Workspace

GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=b@example.org", "-c", "gc.auto=0"]

_GUARD_FILES = ("index.md", "README.md", "AGENTS.md", "CLAUDE.md")


def unpack(data: Path, name: str, into: Path) -> Path:
    into.mkdir(parents=True, exist_ok=True)
    with tarfile.open(data / f"{name}.tar.xz") as archive:
        archive.extractall(into, filter="data")
    return into / name


def commit_all(folder: Path) -> Path:
    commit = ["commit", "-qm", "Add the data"]
    for command in (["init", "-q"], ["add", "-A"], commit, ["branch", "-M", "main"]):
        subprocess.run([*GIT, *command], cwd=folder, check=True)
    return folder


def questions(data: Path) -> list[dict]:
    return json.loads((data / "questions.json").read_text(encoding="utf-8"))


class RepoQuestions(NamedTuple):
    """One set of questions on a real repository."""

    name: str
    repo: str
    questions: list[dict]


def repo_questions(data: Path) -> list[RepoQuestions]:
    """Those of the data, and then this folder's. All are model-written and model-labelled."""
    more = Path(__file__).with_name("more-repo-questions.json")
    return [
        RepoQuestions(f"{repo}{suffix}", repo, one["questions"])
        for path, suffix in ((data / "repo-questions.json", ""), (more, ", more"))
        for one in json.loads(path.read_text(encoding="utf-8"))
        for repo in [one["repo"].partition("/")[2]]
    ]


def topic_files(family: Path) -> list[Path]:
    return sorted(path for path in family.glob("**/context/*.md") if path.name not in _GUARD_FILES)


def grow(family: Path, times: int, mode: Mode = "identical") -> Path:
    """What `ktw eval dataset` makes of it, in a folder beside it."""
    out = family.with_name(f"{family.name}-x{times}")
    workspace = Workspace(str(family), cache=f"{out}-cache")
    grown = dataset.grow(workspace, out, times=times, mode=mode, seed=42)
    workspace.close()
    return grown.root
