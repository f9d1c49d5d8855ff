"""Every command. One is imported only when it is used."""

import importlib
from typing import Any, NamedTuple

from .command import Command


class Listed(NamedTuple):
    """A command, or a group of them, as help lists it."""

    target: str
    """A command's `module:Class`. For a group, the name of its default command, if any."""
    summary: str
    tool: str = ""
    """Its name in MCP, if agents may call it."""

    @property
    def is_group(self) -> bool:
        return ":" not in self.target

    def load(self) -> type[Command[Any]]:
        module, name = self.target.split(":")
        command: type[Command[Any]] = getattr(importlib.import_module(module, __package__), name)
        return command


# fmt: off
COMMANDS = {
    "find": Listed(".search.find:Find", "search records, documents, comments and commits", "find"),
    "show": Listed(".search.show:Show", "print entries or commits in full", "show"),
    "why": Listed(".why:Why", "list the reasons behind a file, line, symbol or change", "why"),
    "graph": Listed(".graph:ShowGraph", "list what an entry builds on or replaced", "graph"),
    "index": Listed(".search.find:ListRecords", "list the records, or those of one topic"),
    "timeline": Listed(".timeline:ShowTimeline", "list what was decided, superseded and reverted"),

    "init": Listed(".records.writing:Init", "start keeping records in this repository"),
    "entry": Listed("", "add a record, confirm one, or change its status"),
    "entry new": Listed(".records.entry:NewEntry", "add a record, or draft one from a commit"),
    "entry confirm": Listed(".records.entry:ConfirmEntry", "mark a record as still right"),
    "entry status": Listed(".records.entry:SetStatus", "change a record's status"),
    "entry supersede": Listed(".records.entry:Supersede", "mark a record as replaced by another"),
    "entry dead-end": Listed(".records.entry:RecordDeadEnd", "record what a handoff ruled out"),
    "lint": Listed(".records.lint:Lint", "check the structure of a Keep the Why project"),

    "gate": Listed("legacy:gate", "check whether work may move to its next phase"),

    "profile": Listed("legacy:profile", "choose a topic's agent and model, and run its session"),

    "handoff": Listed("legacy:handoff", "write, read and review the notes that agents leave"),
    "contract": Listed("legacy:contract", "list the fields that a handoff must have, or add one"),

    "eval": Listed("legacy:eval", "measure how well search, agents and memory work"),

    "setup": Listed(".setup:Setup", "tell this repository's agents about ktw"),
    "cache": Listed(".search.cache:ShowCache", "describe the search cache, or rebuild it"),
    "doctor": Listed(".doctor:Doctor", "check the installation, and say how to fix problems"),
}
# fmt: on
