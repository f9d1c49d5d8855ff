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

    "gate": Listed(".gate.gate:Gate", "check whether work may move to its next phase", "gate"),

    "profile": Listed("legacy:profile", "choose a topic's agent and model, and run its session"),

    "handoff": Listed("", "write, read and review the notes that agents leave"),
    "handoff check": Listed(
        ".handoff.reading:CheckStep", "check whether a step was ruled out; exit 1 if so", "check"
    ),
    "handoff brief": Listed(
        ".handoff.brief:ShowBrief", "summarise a topic for the agent that takes it over", "brief"
    ),
    "handoff add": Listed(
        ".handoff.writing:AddHandoff", "write a handoff from a JSON or YAML file", "handoff_add"
    ),
    "handoff extract": Listed(
        ".handoff.extract:ExtractHandoff", "have a model write a handoff from a transcript or a log"
    ),
    "handoff list": Listed(".handoff.reading:ListHandoffs", "list handoffs, newest first"),
    "handoff show": Listed(".handoff.reading:ShowHandoff", "print a handoff in full"),
    "handoff review": Listed(
        ".handoff.writing:ReviewHandoff", "approve a handoff, or request changes to it"
    ),
    "handoff calls": Listed(
        ".handoff.calls:ListModelCalls", "list the requests that sent a transcript to a model"
    ),
    "contract": Listed("list", "list the fields that a handoff must have, or add one"),
    "contract list": Listed(".handoff.contract:ListFields", "list the fields of a handoff"),
    "contract add": Listed(".handoff.contract:AddField", "add a field to future handoffs"),

    "eval": Listed("list", "measure how well search, agents and memory work"),
    "eval list": Listed(".eval.runs:ListRuns", "list every run with its state"),
    "eval search": Listed(".eval.search:RunSearchEval", "compare ways to find an entry, offline"),
    "eval agent": Listed(".eval.starting:RunAgentEval", "compare an agent with and without ktw"),
    "eval memory": Listed(".eval.memory:RunMemoryEval", "test whether search helps a model recall"),
    "eval questions": Listed(".eval.search:MakeQuestions", "generate questions about this project"),
    "eval dataset": Listed(".eval.search:MakeDataset", "write a larger copy of this project"),
    "eval sample": Listed(".eval.memory:WriteQuestionSets", "write the memory eval's questions"),
    "eval evidence": Listed(".eval.memory:MeasureEvidence", "measure search on LoCoMo, offline"),
    "eval show": Listed(".eval.runs:ShowRun", "print a run's summary; exit 0 only if it passed"),
    "eval samples": Listed(".eval.runs:ListSamples", "list a run's questions and their results"),
    "eval cancel": Listed(".eval.runs:CancelRun", "stop a run, and keep its results so far"),
    "eval resume": Listed(".eval.starting:ResumeRun", "continue a run that did not finish"),
    "eval compare": Listed(".eval.runs:CompareRuns", "list results that differ between two runs"),
    "eval labels": Listed(".eval.runs:ListLabels", "compare the judges' votes with your labels"),
    "eval export": Listed(".eval.runs:ExportRun", "copy a run's results into .ktw/, to commit"),

    "setup": Listed(".setup:Setup", "tell this repository's agents about ktw"),
    "cache": Listed(".search.cache:ShowCache", "describe the search cache, or rebuild it"),
    "doctor": Listed(".doctor:Doctor", "check the installation, and say how to fix problems"),
}
# fmt: on
