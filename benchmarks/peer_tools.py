"""How each search tool is indexed and asked. Every call is a whole process, without network."""

import contextlib
import heapq
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import psutil

from ktw_tui.core.index.lookup.catalog import EntryText
from ktw_tui.core.model.entry import Hit
from ktw_tui.core.system.tokens import STOP_WORDS, stem, words

CAP_SECONDS = 240
HITS = 10
_OFFLINE = ["unshare", "--net", *["--map-root-user"] * bool(os.getuid())]
_KTW = str(Path(sys.executable).parent / "ktw")


class OverCap(Exception):
    """A call has used more processor time than the cap."""


class Place(NamedTuple):
    """A hit of any tool: a commit, or lines of a file."""

    commit: str = ""
    path: str = ""
    line: int = 0
    end_line: int = 0


Entries = Sequence[tuple[EntryText, Hit]]


def _keywords(question: str) -> list[str]:
    return [word for word in dict.fromkeys(words(question)) if word not in STOP_WORDS]


def _place(hit: Hit) -> Place:
    return Place(hit.commit, hit.path, hit.line, hit.end_line)


def _processor_seconds(pid: int) -> float:
    total = 0.0
    with contextlib.suppress(psutil.Error):
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            total += sum(process.cpu_times()[:4])
    return total


class Tool:
    """One way to search one repository. `entries` are ktw's, for tools that read no history."""

    PROGRAM = ""
    """One that is not installed with the project. Its name in capitals may give its path."""

    def __init__(self, repo: Path, home: Path, entries: Entries) -> None:
        self.repo, self.home, self.entries = repo, home, entries
        self.seconds = 0.0
        """Processor time of all calls so far."""

    @classmethod
    def program(cls) -> str | None:
        return shutil.which(os.environ.get(cls.PROGRAM.upper(), cls.PROGRAM))

    def index(self) -> None:
        pass

    def search(self, question: str) -> list[Place]:
        raise NotImplementedError

    def run(self, *command: object, codes: Sequence[int] = (0,)) -> str:
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}
        environment |= {"DO_NOT_TRACK": "1", "REPOWISE_TELEMETRY_DISABLED": "1"}
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                [*_OFFLINE, *map(str, command)],
                cwd=self.repo,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            self._wait(process)
            for file in (output, errors):
                file.seek(0)
            if process.returncode not in codes:
                raise RuntimeError(f"{command[0]} failed: {errors.read()[-500:]!r}")
            return output.read().decode(errors="replace")

    def _wait(self, process: subprocess.Popen) -> None:
        checked = time.monotonic()
        try:
            while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                time.sleep(0.05)
                if time.monotonic() - checked > 2:
                    checked = time.monotonic()
                    if _processor_seconds(process.pid) > CAP_SECONDS:
                        raise OverCap
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            raise
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        self.seconds += ended[2].ru_utime + ended[2].ru_stime


class Ktw(Tool):
    """With the default rank."""

    def index(self) -> None:
        self.search("the first search builds the index")

    def search(self, question: str) -> list[Place]:
        hits = json.loads(self.run(_KTW, "find", "--json", "--", question))["hits"]
        return [
            Place(one.get("commit", ""), one["path"], one["line"], one["end_line"]) for one in hits
        ]


def _stems(question: str) -> list[str]:
    """As far as each word begins with its stem: that of "copy" is "copi"."""
    return [os.path.commonprefix([one, stem(one)]) for one in _keywords(question)]  # noqa: RUF071


def _most_words(texts: list[str], stems: list[str]) -> list[str]:
    """git does not rank, so this stands for a reader who picks the best of all that it prints."""
    return heapq.nlargest(HITS, texts, lambda text: sum(map(text.lower().__contains__, stems)))


class GitGrep(Tool):
    """Lines with the stem of any keyword."""

    def search(self, question: str) -> list[Place]:
        stems = _stems(question)
        found = self.run("git", "grep", "-zniIF", *(f"-e{one}" for one in stems), codes=(0, 1))
        lines = [one for one in _most_words(found.split("\n"), stems) if one]
        places = (one.split("\0")[:2] for one in lines)
        return [Place("", path, int(line), int(line)) for path, line in places]


class GitLog(Tool):
    """Messages with the stem of any keyword."""

    def search(self, question: str) -> list[Place]:
        stems = _stems(question)
        patterns = (f"--grep={one}" for one in stems)
        found = self.run("git", "log", "-z", "-i", "-F", "--format=%H %B", *patterns)
        return [Place(one.split()[0]) for one in _most_words(found.split("\0"), stems) if one]


class Whoosh(Tool):
    """A library that reads no repository, so it is given ktw's entries."""

    def _whoosh(self, *arguments: object) -> str:
        script = Path(__file__).with_name("peer_whoosh.py")
        return self.run(sys.executable, "-P", script, self.home, *arguments)

    def index(self) -> None:
        texts = [(one.title, one.prose) for one, _ in self.entries]
        (file := self.home / "entries.json").write_text(json.dumps(texts))
        self._whoosh("index", file)

    def search(self, question: str) -> list[Place]:
        found = json.loads(self._whoosh("search", " ".join(_keywords(question))))
        return [_place(self.entries[at][1]) for at in found]


class Qmd(Tool):
    """On the repository's Markdown, which is what it reads by default."""

    PROGRAM = "qmd"

    def index(self) -> None:
        self.run(self.program(), "collection", "add", self.repo, "--name", "repo")

    def _hits(self, question: str) -> list[dict]:
        """One keyword search needs every word, so it fuses a search for each pair of them too."""
        asked = _keywords(question)
        query = "\n".join(f"lex: {' '.join(one)}" for one in [asked, *combinations(asked, 2)])
        options = ("--no-rerank", "--json", "--full-path", "-n", HITS)
        return json.loads(self.run(self.program(), "query", query, *options))

    def search(self, question: str) -> list[Place]:
        return [
            Place("", os.path.relpath(self.repo / one["file"], self.repo), one["line"], one["line"])
            for one in self._hits(question)
        ]


class QmdOnEntries(Qmd):
    """Given ktw's entries, one file each."""

    def index(self) -> None:
        (folder := self.home / "entries").mkdir()
        for at, (one, _) in enumerate(self.entries):
            (folder / f"{at}.md").write_text(f"# {one.title}\n\n{one.prose}\n", encoding="utf-8")
        self.run(self.program(), "collection", "add", folder, "--name", "entries")

    def search(self, question: str) -> list[Place]:
        return [
            _place(self.entries[int(Path(one["file"]).stem)][1]) for one in self._hits(question)
        ]


class Repowise(Tool):
    """`why`, without a model. It writes into the repository, so it gets a copy."""

    PROGRAM = "repowise"
    _LARGE = 5_000

    def index(self) -> None:
        self.repo = Path(shutil.copytree(self.repo, self.home / "repo", symlinks=True))
        is_large = len(self.run("git", "ls-files").splitlines()) > self._LARGE
        options = ("--no-prose", "--no-editor-setup", "--yes", *["--mode=fast"] * is_large)
        self.run(self.program(), "init", *options)

    def search(self, question: str) -> list[Place]:
        return _cited(json.loads(self.run(self.program(), "why", "--full", "--", question)))


def _cited(answer: object) -> list[Place]:
    """Every commit and range of lines in it, in order."""
    found = []
    if isinstance(answer, dict):
        if isinstance(answer.get("commit"), str):
            found.append(Place(answer["commit"]))
        elif "path" in answer and isinstance(answer.get("lines"), list):
            found.append(Place("", answer["path"], *answer["lines"]))
        answer = list(answer.values())
    if isinstance(answer, list):
        found += [place for one in answer for place in _cited(one)]
    return list(dict.fromkeys(found))


TOOLS: dict[str, type[Tool]] = {
    "ktw": Ktw,
    "repowise": Repowise,
    "whoosh": Whoosh,
    "qmd-entries": QmdOnEntries,
    "qmd": Qmd,
    "git-grep": GitGrep,
    "git-log": GitLog,
}
