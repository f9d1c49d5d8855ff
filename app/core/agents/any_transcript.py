"""Reading a transcript without being told which agent wrote it."""

from ..system.errors import BadInput
from .json_lines import json_object
from .table import all_agents
from .transcripts import Transcript, turn


def parse_transcript(text: str, name: str) -> Transcript:
    lines = {n: line for n, line in enumerate(text.split("\n"), start=1) if line.strip()}
    if not lines:
        raise BadInput(f"{name} is empty")
    events = {number: json_object(line) for number, line in lines.items()}
    readable = [event for event in events.values() if event]
    counts = {one: sum(map(one.transcript_reader.recognises, readable)) for one in all_agents()}
    agent = max(counts, key=counts.__getitem__)
    if 2 * len(readable) < len(lines) or not counts[agent]:
        return Transcript([text.strip("\n")], None, [])
    notes = []
    if broken := [number for number, event in events.items() if event is None]:
        first = f"line {broken[0]}" + (f" and {len(broken) - 1:,} more" if broken[1:] else "")
        notes.append(f"{name}: not JSON, and so read as text: {first}")
    reader = agent.transcript_reader(readable)
    turns: list[str] = []
    for number, event in events.items():
        if event is None:
            turns.append(turn("unreadable line", lines[number]))
        else:
            turns += reader.turns(event)
    if not turns:
        raise BadInput(f"{name} has no conversation in it")
    return Transcript(turns, reader.session, [*notes, *reader.notes], agent.vendor)


def subagent_note(path: str) -> list[str]:
    return [note for one in all_agents() for note in one.transcript_reader.unread_files(path)]
