"""Checks of what the gate, handoffs, pins, evals and `ktw setup` keep for a project."""

import os

from ...agents.table import agents_used_in, all_agents
from ...features.evals.runs import RunStore
from ...features.gate.case_report import run_cases
from ...features.gate.lint import lint_rules
from ...features.gate.loader import RuleLoader
from ...features.handoffs.chains import HandoffFilter
from ...features.handoffs.contract_files import load_contract
from ...features.handoffs.store import HandoffStore
from ...features.profiles.locations import locations_of
from ...features.profiles.store.database import ProfileStore
from ...features.records.plan import contexts_of
from ...index.workspace import Workspace
from ...model.entry import Problem
from ...project import data_roots
from ...project.project_file import NotCheckedOut
from ...system import files, journal
from ...system.lock import is_taken
from ...system.text import counted
from ..setup.setup import plan_setup
from .findings import Diagnosis, State


def gate(workspace: Workspace) -> Diagnosis:
    report = run_cases(RuleLoader(workspace.project.root))
    rules = report.rules
    own = [one for one in rules.family.values() if not one.is_absent]
    if reason := next((one.fallback_reason for one in own if one.fallback_reason), ""):
        cure = "fix the tables in odd/gate/; until then the built-in rules apply"
        return Diagnosis("broken", reason, cure)
    failing = [
        Problem(case.path, case.line, f"is {outcome}, expected {case.expected}")
        for case, outcome in report.failed
    ]
    found = (
        "the built-in rules" if rules.is_absent else counted(len(rules.transitions), "transition")
    )
    found += "".join(f", own rules in {one.folder}" for one in own if one.folder != ".")
    found += f", {counted(len(report.results), 'saved case')}"
    if problems := [*(p for one in own for p in lint_rules(one)), *report.unreadable, *failing]:
        return Diagnosis("warning", found, "see `ktw gate --lint` and `ktw gate --cases`", problems)
    if not own:
        return Diagnosis("missing", found, "for rules of your own, run `ktw gate --init`")
    return Diagnosis("ok", found)


def contract(workspace: Workspace) -> Diagnosis:
    loaded = load_contract(workspace.project.root)
    found, problems = counted(len(loaded.active), "field"), loaded.problems
    if loaded.errors:
        return Diagnosis("broken", "damaged, so no handoff can be written", "", problems)
    state: State = "warning" if problems or loaded.unchecked else "ok"
    return Diagnosis(state, found, loaded.unchecked, problems)


def writes(workspace: Workspace) -> Diagnosis:
    project = workspace.project
    root, team = project.root, project.absolute(data_roots.TEAM_FOLDER)
    if held := next(filter(is_taken, (team, root)), None):
        cure = "if it stays locked, end the process that holds the lock"
        return Diagnosis("warning", f"{held} is locked, so a write would wait", cure)
    folders = [*contexts_of(project), *(folder for folder, _, _ in os.walk(team))]
    if left := journal.leftovers(root, folders):
        problems = [
            Problem(files.relative(str(one), root), 0, "is a leftover temporary file")
            for one in left
        ]
        cure = "the next write there finishes or removes what is left"
        return Diagnosis("warning", "a write was interrupted", cure, problems)
    return Diagnosis("ok", "no write is blocked or was interrupted")


def handoffs(workspace: Workspace) -> Diagnosis:
    store = HandoffStore(workspace)
    chains, problems = store.chains, store.problems
    unreviewed = len(chains.select(HandoffFilter(None, None, True)))
    found = f"{counted(len(chains.handoffs), 'handoff')}, {unreviewed:,} not reviewed"
    if problems:
        return Diagnosis("warning", found, "fix these files, or restore them from git", problems)
    return Diagnosis("ok", found if chains.handoffs else "none yet")


def pins(workspace: Workspace) -> Diagnosis:
    # Not through a ProfileController, which would move waiting proposals into the store.
    places = locations_of(workspace.project.root)
    store = ProfileStore(places.database, places.earlier)
    with store.reading() as stored:
        mode, (topics, faults) = stored.mode, stored.topics()
    if faults:
        cure = f"save the others with `ktw profile export`, remove {store.path}, and import them"
        return Diagnosis("broken", "; ".join(faults), cure)
    pinned = sum(bool(topic.pin.named) for topic in topics)
    return Diagnosis("ok", f"{counted(pinned, 'pinned topic')}, in {mode} mode")


def evals(workspace: Workspace) -> Diagnosis:
    listed, faults = RunStore(workspace.project.root).listing()
    found = counted(len(listed), "run")
    if faults:
        return Diagnosis("warning", "; ".join([found, *faults]), "remove what cannot be read")
    if cut := [one.manifest.short_id for one in listed if one.status.state == "interrupted"]:
        cure = f"run `ktw eval resume {cut[0]}`"
        return Diagnosis("warning", f"{found}, {len(cut):,} interrupted", cure)
    return Diagnosis("ok", found)


def setup(workspace: Workspace) -> Diagnosis:
    try:
        root = workspace.project.root
        plans = {name: plan_setup(root, [name], with_hooks=False) for name in agents_used_in(root)}
    except NotCheckedOut as error:
        return Diagnosis("warning", str(error))
    for one in all_agents():
        if (guide := one.instructions).is_cut_off(root):
            found = f"the block in {guide.file_for(root)} lies beyond the {guide.size_limit}"
            cure = "run `ktw setup`, which moves it up"
            return Diagnosis("warning", f"{found} that {one.title} reads", cure)
    if not (done := [agent for agent, plan in plans.items() if not plan.edits]):
        return Diagnosis("missing", "agents have not been told about ktw", "run `ktw setup`")
    found = f"done for {' and '.join(filter(None, [', '.join(done[:-1]), done[-1]]))}"
    notes = dict.fromkeys(note for agent in done for note in plans[agent].notes)
    return Diagnosis("warning" if notes else "ok", found, "; ".join(notes))
