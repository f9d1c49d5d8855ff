"""The benchmark data: unpacked into a git repository, and grown to a multiple of its size."""

import json
import re
import subprocess
import tarfile
import uuid
from pathlib import Path

GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=b@example.org", "-c", "gc.auto=0"]

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SEE_FILE = re.compile(r"^(\*\*See:\*\* [\w-]+)\.md", re.M)
_GUARD_FILES = ("index.md", "README.md", "AGENTS.md", "CLAUDE.md")


def unpack(data: Path, name: str, into: Path) -> Path:
    into.mkdir(parents=True, exist_ok=True)
    with tarfile.open(data / f"{name}.tar.xz") as archive:
        archive.extractall(into, filter="data")
    return into / name


def commit_all(folder: Path) -> Path:
    for command in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "Add the data"]):
        subprocess.run([*GIT, *command], cwd=folder, check=True)
    return folder


def questions(data: Path) -> list[dict]:
    return json.loads((data / "questions.json").read_text(encoding="utf-8"))


def topic_files(family: Path) -> list[Path]:
    return sorted(path for path in family.glob("**/context/*.md") if path.name not in _GUARD_FILES)


def grow(family: Path, times: int) -> Path:
    """Add copies of every topic, each with its own Ids and with links that stay in the copy."""
    for path in topic_files(family):
        text = path.read_text(encoding="utf-8")
        for copy in range(1, times):
            path.with_stem(f"{path.stem}-{copy}").write_text(_copied(text, copy), encoding="utf-8")
    for index in family.glob("**/context/index.md"):
        names = sorted(path.name for path in index.parent.glob("*.md"))
        lines = ["# Index"]
        for heading in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ":
            listed = [n for n in names if n[0].upper() == heading and n not in _GUARD_FILES]
            lines += [f"## {heading}", *(f"- [{name}]({name})" for name in listed)]
        index.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return family


def _copied(text: str, copy: int) -> str:
    text = _UUID.sub(lambda match: str(uuid.uuid5(uuid.UUID(match[0]), str(copy))), text)
    return _SEE_FILE.sub(rf"\1-{copy}.md", text)
