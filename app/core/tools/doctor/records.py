"""Checks of a project's repository, its entries and their cache."""

import os
from collections.abc import Iterator

from ...features.handoffs.store import HandoffStore
from ...features.profiles.settings import team_tables
from ...features.records.lint import relative_to, why_not_linted
from ...features.stale.check import stale_records
from ...index.left_out import left_out, unread_records
from ...index.workspace import Workspace
from ...model.entry import Problem
from ...project import linter, submodules
from ...project.layout import TEAM_CONFIG
from ...sources.adr.source import NOT_A_RECORD
from ...system import git
from ...system.git import clone
from ...system.git.folders import shallow_edge
from ...system.git.state import repo_state
from ...system.text import counted
from ..setup.merge_driver import applies_to, plan_driver
from .findings import Diagnosis


def repository(folder: str) -> Diagnosis:
    if (top := git.toplevel(os.path.realpath(folder))) is None:
        return Diagnosis(
            "missing", "not a git repository, so entries have no history", "run `git init`"
        )
    try:
        state, limits = repo_state(top), dict(_limits(top))
    except git.GitError as error:
        # Where git refuses a repository of another user, its own words say what to do.
        cure = "see what `git status` says"
        return Diagnosis("broken", f"git cannot read {top}: {error.reason}", cure)
    assert state
    commit = f"at {state.commit[:7]}" if state.commit else "without commits"
    found = ", ".join([f"{state.branch} {commit}", counted(state.changed, "changed file"), *limits])
    return Diagnosis("warning" if limits else "ok", found, "; ".join(limits.values()))


def _limits(top: str) -> Iterator[tuple[str, str]]:
    """What limits the answers in this clone, each with its fix."""
    if git.run(top, "ls-files", "--unmerged"):
        yield "with conflicts", "resolve those in `git status`; for records, run `ktw entry merge`"
    if shallow_edge(top):
        yield "shallow", f"for the whole history of entries, {clone.UNSHALLOW}"
    if (cure := clone.partial_fix(top)) and clone.lacks_objects(top):
        yield "partial", f"for earlier versions of files, {cure}"
    if left_out := clone.not_checked_out(top):
        cure = (
            "to search their comments and to change records, run `git sparse-checkout add FOLDER`"
        )
        yield f"sparse, without {counted(len(left_out), 'file')}", cure
    for name in clone.missing_ignore_revs(top):
        cure = f"create {name}, or unset blame.ignoreRevsFile in git's config"
        yield f"blame.ignoreRevsFile names the missing file {name}", cure


def project(workspace: Workspace) -> Diagnosis:
    found = workspace.project
    if not (members := sum(member.configured for member in found.members)):
        return Diagnosis("missing", f"{found.root} has no .keep-the-why", "run `ktw init`")
    text = f"{found.root}, {counted(members, 'Keep the Why project')}"
    text += f", and {len(found.clones)} in other repositories" * bool(found.clones)
    if absent := [f"{name} ({url}): {reason}" for name, url, reason in found.absent]:
        cure = "to search a member in another repository, clone it beside this one"
        return Diagnosis("missing", f"{text}; not searched: {'; '.join(absent)}", cure)
    return Diagnosis("ok", text)


def sources(workspace: Workspace) -> Diagnosis:
    status = workspace.refresh()
    found = f"{counted(status.entries, 'entry', 'entries')} from {counted(status.files, 'file')}"
    found += f"; {counted(status.waiting, 'record')} to review" * bool(status.waiting)
    of_handoffs = set(HandoffStore(workspace).problems)
    if problems := [one for one in workspace.problems if one not in of_handoffs]:
        return Diagnosis("warning", found, "fix these files; `ktw cache` lists them all", problems)
    if apart := submodules.unread_projects(workspace.project):
        return Diagnosis("warning", found, "; ".join(map(submodules.not_read, apart)))
    unread = (*left_out(workspace), *unread_records(workspace))
    if alike := [Problem(one.path, 0, one.reason) for one in unread if NOT_A_RECORD in one.reason]:
        cure = "some files look like decision records; `ktw cache` lists them all"
        return Diagnosis("warning", found, cure, alike)
    if not status.entries:
        return Diagnosis("missing", "nothing to search yet", "see `ktw entry --help`")
    return Diagnosis("ok", found)


def lint(workspace: Workspace) -> Diagnosis:
    own = workspace.project
    if not (folders := [own.absolute(one.folder) for one in own.members if one.configured]):
        return Diagnosis("skipped", "there is no .keep-the-why")
    if reason := why_not_linted(own, folders):
        return Diagnosis("skipped", reason)
    findings = [
        relative_to(own.root, folder, one)
        for folder in folders
        for one in linter.lint_project(folder).findings
    ]
    findings.sort(key=lambda one: one.severity != "error")
    errors = sum(one.severity == "error" for one in findings)
    found = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    if not findings:
        return Diagnosis("ok", found)
    problems = [Problem(one.path, one.line, f"{one.code} {one.message}") for one in findings]
    return Diagnosis(
        "broken" if errors else "warning", found, "run `ktw lint` to see them all", problems
    )


def stale(workspace: Workspace) -> Diagnosis:
    hits, gaps = stale_records(workspace)
    if not hits:
        return Diagnosis("skipped", "; ".join(gaps)) if gaps else Diagnosis("ok", "none")
    problems = [Problem(hit.path, hit.line, one.text) for hit in hits for one in hit.stale]
    found = f"{counted(len(hits), 'record')} may no longer hold"
    return Diagnosis("warning", found, "run `ktw stale` to see what to do", problems)


def cache(workspace: Workspace) -> Diagnosis:
    status = workspace.refresh()
    if reason := workspace.memory_reason:
        cure = f"make {os.path.dirname(status.cache_path)} writable, or set XDG_CACHE_HOME"
        return Diagnosis("warning", f"in memory, so every search is slow: {reason}", cure)
    return Diagnosis("ok", f"{status.cache_path}, {status.cache_bytes / 1e6:.1f} MB")


def merge_driver(workspace: Workspace) -> Diagnosis:
    if not applies_to(workspace.project):
        return Diagnosis("skipped", "there are no topic files in git")
    edits, config, notes = plan_driver(workspace.project)
    if notes:
        return Diagnosis("warning", "; ".join(notes))
    if edits or config:
        found = "not set up" if edits else "named in .gitattributes, but not set up in this clone"
        return Diagnosis("missing", found, "run `ktw setup --merge-driver`")
    return Diagnosis("ok", "git merges topic files entry by entry")


def team_config(workspace: Workspace) -> Diagnosis:
    """Its other tables have been read with the project."""
    path = workspace.project.absolute(TEAM_CONFIG)
    team_tables(workspace.project)
    return Diagnosis(
        "ok", TEAM_CONFIG if os.path.exists(path) else "no file, so the defaults apply"
    )
