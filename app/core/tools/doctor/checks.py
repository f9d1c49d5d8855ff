"""Every check, in order. None writes into the repository or uses the network."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...agents.table import ID_BY_NAME, all_agents
from ...features.stale.marks import MarkedWorkspace
from ...index.workspace import Workspace
from ...project.prices import user_prices
from ...project.project import locate
from ...system.errors import KtwError
from ...system.masking import Masker
from . import machine, records, stores, user
from .earlier_data import earlier_data
from .findings import Diagnosis
from .hooks import hooks

_PROJECT_CHECKS: dict[str, Callable[[Workspace], Diagnosis]] = {
    "sources": records.sources,
    "lint": records.lint,
    "stale records": records.stale,
    "cache": records.cache,
    "team config": records.team_config,
    "gate": stores.gate,
    "writes": stores.writes,
    "earlier data": earlier_data,
    "contract": stores.contract,
    "handoffs": stores.handoffs,
    "pins": stores.pins,
    "evals": stores.evals,
    "setup": stores.setup,
    **{f"{one.name} hooks": partial(hooks, one) for one in all_agents() if one.hook_config},
    "merge driver": records.merge_driver,
}
_MACHINE_CHECKS: dict[str, Callable[[], Diagnosis]] = {
    "python": machine.python,
    "sqlite": machine.sqlite,
    "git": machine.git_program,
    "embeddings": machine.embeddings,
    "tmux": machine.tmux,
    **{name: partial(machine.agent, framework) for name, framework in ID_BY_NAME.items()},
    "editor": machine.editor,
    "clipboard": machine.clipboard,
    "user config": user.config,
    "[model]": partial(user.table, "model", user.model_table),
    "[prices]": partial(user.table, "prices", user_prices),
    "[profiles]": partial(user.table, "profiles", user.profiles_table),
}


class DoctorReport(NamedTuple):
    """The results of all checks, by name."""

    root: str
    findings: dict[str, Diagnosis]

    @property
    def broken(self) -> list[str]:
        return [name for name, finding in self.findings.items() if finding.state == "broken"]


def run_checks(folder: str, read_keys: Callable[[], object]) -> DoctorReport:
    """`read_keys` raises if `[keys]` is invalid. Only the workbench knows its actions."""
    root = locate(folder)
    findings = {name: _run_check(check) for name, check in _MACHINE_CHECKS.items()}
    findings["[keys]"] = _run_check(partial(user.table, "keys", read_keys))
    findings["model"] = _run_check(user.model)
    findings["repository"] = _run_check(partial(records.repository, root))
    with contextlib.closing(MarkedWorkspace(folder, watched=True)) as workspace:
        findings["project"] = _run_check(partial(records.project, workspace))
        if findings["project"].state == "broken":
            unread = Diagnosis("skipped", "the project cannot be read")
            return DoctorReport(root, findings | dict.fromkeys(_PROJECT_CHECKS, unread))
        for name, check in _PROJECT_CHECKS.items():
            findings[name] = _run_check(partial(check, workspace))
        return DoctorReport(workspace.project.root, findings)


def _run_check(check: Callable[[], Diagnosis]) -> Diagnosis:
    """Never raises. A report gets pasted into bug trackers, so secrets are masked."""
    try:
        finding = check()
    except (KtwError, OSError) as error:
        finding = Diagnosis("broken", str(error))
    except Exception as error:
        finding = Diagnosis("broken", f"the check failed: {error!r}", "report this as a bug")
    mask = Masker().text
    problems = [one._replace(message=mask(one.message)) for one in finding.problems]
    return Diagnosis(finding.state, mask(finding.found), mask(finding.cure), problems)
