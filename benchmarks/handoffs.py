"""The Handoffs pane beside the Search pane, in one repository with 10,000 handoffs."""

import itertools
import json
import random
import re
import statistics
import uuid
from collections.abc import Iterator
from pathlib import Path

from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.text import counted

from .data import topic_files
from .terminal import Terminal, workbench

_HANDOFFS, _TOPICS = 10_000, 100
_PAUSE_BETWEEN_KEYS = 0.08
_LEFT = "\x1b[D"
# Short enough that the reader shows it on one line.
_STEP_LENGTH = 30


def add_many(family: Path, count: int = _HANDOFFS) -> Path:
    """Chains of equal length, whose words are the data's own titles and sentences."""
    chance = random.Random(1)
    text = "\n".join(path.read_text(encoding="utf-8") for path in topic_files(family))
    titles = re.findall(r"^## (.{15,70})$", text, re.M)
    lines = re.findall(r"^[A-Z][^\n*]{60,}$", text, re.M)
    ids = [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(count)]
    for at, own in enumerate(ids):
        dead_ends = [
            {"approach": chance.choice(titles), "reason": chance.choice(lines)} for _ in "ab"
        ]
        stored = {
            "id": own,
            "topic": f"topic-{at % _TOPICS}",
            "predecessor": ids[at - _TOPICS] if at >= _TOPICS else None,
            "created_at": f"2026-{1 + at // 1000:02}-01T00:00:00.{at:06}Z",
            "payload": {
                "status": chance.choice(["done", "blocked", "partial"]),
                "goal": chance.choice(titles),
                "current_state": " ".join(chance.sample(lines, 4)),
                "next_step": chance.choice(lines),
                "ruled_out": dead_ends,
            },
        }
        path = family / ".ktw/handoffs" / stored["created_at"][:7] / f"{own}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(stored, indent=2), encoding="utf-8")
    return family


def pane(family: Path, questions: list[str]) -> Iterator[tuple[str, float, float, float]]:
    """Each measure's name, its seconds, those of its counterpart in Search, and the limit."""
    steps = [" ".join(re.findall(r"\w+", one))[-_STEP_LENGTH:].strip() for one in questions[::20]]
    workspace = Workspace(str(family), watched=True)
    totals = {
        typed: counted(workspace.find(typed, limit=0, typing=True).total, "hit") + " · "
        for step in steps
        for typed in itertools.accumulate(step)
    }
    workspace.close()

    openings = []
    for _ in range(5):
        terminal = workbench(family)
        search = terminal.seconds_until(" topics")
        terminal.drain(0.2)
        _switch(terminal, "5")
        openings.append((terminal.seconds_until("10,000 handoffs"), search))
        terminal.quit()
    yield "opening the pane", *map(statistics.median, zip(*openings, strict=True)), 1

    terminal = workbench(family)
    terminal.seconds_until("no lint findings")
    searched, tried, stepped = [], [], []
    for step in steps:
        searched += _typing(terminal, step, totals)
        _switch(terminal, "5")
        terminal.drain(0.7)
        for _ in range(8):
            terminal.send(_LEFT)
            stepped.append(terminal.seconds_until(f"{_HANDOFFS // _TOPICS - len(stepped) - 1} of "))
            terminal.drain(_PAUSE_BETWEEN_KEYS)
        terminal.send("/\x7f")
        terminal.drain(0.7)
        tried += _typing(terminal, step, {typed: f"m  {typed}" for typed in totals})
        _switch(terminal, "1/\x7f")
        terminal.drain(0.7)
    terminal.quit()
    search, step_back, try_step = (
        statistics.quantiles(one, n=20)[18] for one in (searched, stepped, tried)
    )
    yield "a step along a chain, p95", step_back, search, 1
    yield "a keystroke of a next step, p95", try_step, search, 1


def _switch(terminal: Terminal, keys: str) -> None:
    terminal.send("\x1b")
    terminal.drain(0.3)
    terminal.send(keys)


def _typing(terminal: Terminal, text: str, answers: dict[str, str]) -> Iterator[float]:
    for typed in itertools.accumulate(text):
        terminal.send(typed[-1])
        if typed[-1] != " ":
            yield terminal.seconds_until(answers[typed])
        terminal.drain(_PAUSE_BETWEEN_KEYS)
