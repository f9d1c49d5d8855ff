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
    "graph": Listed(".graph:ShowGraph", "list the links of an entry, topic or project", "graph"),
    "why": Listed(".why:Why", "list the reasons behind a file, line, symbol or change", "why"),
    "index": Listed(".search.find:ListRecords", "list the records, or those of one topic"),
    "timeline": Listed(".timeline:ShowTimeline", "list what was decided, superseded and reverted"),

    "init": Listed(".records.writing:Init", "start keeping records in this repository"),
    "entry": Listed("", "add a record, confirm one, or change its status"),
    "entry new": Listed(
        ".records.new_entry:NewEntry", "add a record, or draft one from a commit"),
    "entry propose": Listed(
        ".records.new_entry:ProposeEntry", "add a record for a person to confirm", "propose_entry"),
    "entry confirm": Listed(".records.entry:ConfirmEntry", "mark a record as still right"),
    "entry status": Listed(".records.entry:SetStatus", "change a record's status"),
    "entry supersede": Listed(".records.entry:Supersede", "mark a record as replaced by another"),
    "entry link": Listed(".records.entry:LinkEntry", "link a record to a related one"),
    "entry ids": Listed(".records.entry:GiveIds", "give an Id to each entry that lacks one"),
    "entry dead-end": Listed(".records.entry:RecordDeadEnd", "record what a handoff ruled out"),
    "entry merge": Listed(".records.merge:MergeEntries", "resolve merge conflicts in topic files"),
    "entry merge-file": Listed(".records.merge:MergeFile", "the merge driver that git runs"),
    "entry fix": Listed(".records.entry:FixEntry", "update the renamed code that a record names"),
    "stale": Listed(".records.stale:ListStale", "list the records that may no longer hold"),
    "lint": Listed(".records.lint:Lint", "check the structure of a Keep the Why project"),

    "gate": Listed(".gate.gate:Gate", "check whether work may move to its next phase", "gate"),

    "profile": Listed("list", "choose a topic's agent and model, and run its session"),
    "profile list": Listed(
        ".profile.reading:ListTopics", "list the topics with their agents and sessions"),
    "profile show": Listed(
        ".profile.reading:ShowProfile", "print a topic's agent, model and session"),
    "profile set": Listed(
        ".profile.pins:SetPin", "pin (choose) a topic's agent, model or thinking level"),
    "profile clear": Listed(".profile.pins:ClearPin", "remove a topic's pin, or a part of it"),
    "profile undo": Listed(".profile.pins:UndoPin", "go back to the previous pin"),
    "profile start": Listed(
        ".profile.sessions:StartSession", "start the agent, resuming its conversation"),
    "profile send": Listed(".profile.sessions:SendPrompt", "give the running agent a prompt"),
    "profile told": Listed(
        ".profile.reading:ShowTold", "print what a new agent was told of the earlier work"),
    "profile attach": Listed(".profile.sessions:AttachSession", "work in the agent's terminal"),
    "profile screen": Listed(
        ".profile.reading:ShowScreen", "print what the agent's terminal shows"),
    "profile stop": Listed(".profile.sessions:StopSession", "stop the agent"),
    "profile diff": Listed(
        ".profile.worktrees:ShowDiff", "show what a topic changed, and the reasons it touches"),
    "profile finish": Listed(
        ".profile.worktrees:FinishTopic", "merge a topic's work, and remove its worktree"),
    "profile discard": Listed(
        ".profile.worktrees:DiscardTopic", "remove its worktree unmerged; a ref keeps the work"),
    "profile remove": Listed(".profile.worktrees:RemoveTopic", "forget a topic and its pin"),
    "profile mode": Listed(
        ".profile.project:SetMode", "print or set whether running agents are switched"),
    "profile watch": Listed(
        ".profile.project:WatchSessions", "switch agents while ktw-tui is not open"),
    "profile switch-now": Listed(
        ".profile.sessions:SwitchNow", "switch now, even if the agent is busy"),
    "profile wait": Listed(".profile.sessions:WaitForIdle", "switch once the agent is idle"),
    "profile cancel": Listed(
        ".profile.sessions:CancelSwitch", "cancel a pending switch, and undo its pin"),
    "profile protect": Listed(
        ".profile.sessions:ProtectSession", "never stop or switch this session"),
    "profile unprotect": Listed(
        ".profile.sessions:UnprotectSession", "allow stops and switches again"),
    "profile reapply": Listed(
        ".profile.pins:ReapplyPin", "retry a pin that was set aside for failing"),
    "profile propose": Listed(
        ".profile.pins:ProposePin", "suggest a pin for the user to confirm", "propose_pin"),
    "profile confirm": Listed(".profile.pins:ConfirmProposal", "accept a topic's proposal"),
    "profile dismiss": Listed(".profile.pins:DismissProposal", "reject a topic's proposal"),
    "profile extract": Listed(
        ".profile.sessions:ExtractSession", "have a model write the last conversation's handoff"),
    "profile consent": Listed(
        ".profile.project:SetConsent", "print or reset where conversations may be sent"),
    "profile bind": Listed(
        ".profile.pins:BindTopic", "become a topic's owner, so that scripts may pin it"),
    "profile usage": Listed(".profile.usage:ShowUsage", "print tokens and cost, by topic and day"),
    "profile audit": Listed(
        ".profile.reading:ShowAudit", "print the history of changes and refusals"),
    "profile export": Listed(".profile.project:ExportPins", "print every pin, for another machine"),
    "profile import": Listed(
        ".profile.project:ImportPins", "read an export, or instar's topic-frameworks.json"),

    "handoff": Listed("", "write, read and review the notes that agents leave"),
    "handoff check": Listed(
        ".handoff.check:CheckStep", "check whether a step was ruled out; exit 1 if so", "check"),
    "handoff brief": Listed(
        ".handoff.brief:ShowBrief", "summarise a topic for the agent that takes it over", "brief"),
    "handoff add": Listed(
        ".handoff.writing:AddHandoff", "write a handoff from a JSON or YAML file", "handoff_add"),
    "handoff extract": Listed(
        ".handoff.extract:ExtractHandoff", "have a model write a handoff from a transcript"),
    "handoff list": Listed(".handoff.reading:ListHandoffs", "list handoffs, newest first"),
    "handoff show": Listed(".handoff.reading:ShowHandoff", "print a handoff in full"),
    "handoff review": Listed(
        ".handoff.writing:ReviewHandoff", "approve a handoff, or request changes to it"),
    "handoff retract": Listed(
        ".handoff.writing:RetractDeadEnd", "withdraw one of a handoff's dead ends"),
    "handoff calls": Listed(
        ".handoff.calls:ListModelCalls", "list the requests that sent a transcript to a model"),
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
    "eval show": Listed(".eval.runs:ShowRun", "print a run's summary; exit 1 if a check is missed"),
    "eval samples": Listed(".eval.runs:ListSamples", "list a run's questions and their results"),
    "eval cancel": Listed(".eval.runs:CancelRun", "stop a run, and keep its results so far"),
    "eval resume": Listed(".eval.starting:ResumeRun", "continue a run that did not finish"),
    "eval compare": Listed(".eval.runs:CompareRuns", "compare two runs, variant by variant"),
    "eval labels": Listed(".eval.runs:ListLabels", "compare the judges' votes with your labels"),
    "eval export": Listed(".eval.runs:ExportRun", "copy a run's results into .ktw/, to commit"),

    "hook": Listed(".hooks:AnswerHook", "answer an agent's hook; the agent runs this"),
    "hooks": Listed("log", "see what the hooks told agents, or mute a link"),
    "hooks log": Listed(".hooks:ListTold", "list what agents were told, and the muted links"),
    "hooks mute": Listed(".hooks:MuteLink", "stop telling agents of an entry"),
    "hooks unmute": Listed(".hooks:UnmuteLink", "tell agents of a muted entry again"),
    "hooks refresh": Listed(".hooks:RefreshHooks", "build the table that hooks answer from, now"),

    "setup": Listed(".setup:Setup", "tell this repository's agents and git about ktw"),
    "cache": Listed(".search.cache:ShowCache", "describe the search cache, or rebuild it"),
    "doctor": Listed(".doctor:Doctor", "check the installation, and say how to fix problems"),
}
# fmt: on
