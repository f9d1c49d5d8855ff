"""Creating or reopening a run, and starting a process for it that outlives the caller."""

import os
import tempfile
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..... import __version__
from ....index.workspace import Workspace
from ....project.prices import user_prices
from ....system import atomic, processes
from ....system.clock import now
from ....system.errors import BadInput, Refused
from ....system.git.state import repo_state
from ....system.lock import Busy, Lock, wait_until
from ....system.masking import Masker
from ....system.validation import validate
from .. import pacing
from ..forecast import Forecast, forecast
from ..kinds import suite_of
from ..runs import RunStore
from ..scoring import thresholds
from ..scoring.results import RunResults
from ..settings import RunSettings, check_total
from ..sharing import ignored_inputs
from ..storage.folders import runs_folder
from ..storage.manifest import MANIFEST, SAMPLES, SUMMARY, Manifest, RunStatus
from ..storage.run import EvalRun, saving
from ..suite import RunPlan, Suite

ATTEMPTS_WITHOUT_REASON = 3
_LOCK_SECONDS = 1.0


Announce = Callable[[Forecast], None]
"""Called before anything is sent to a model."""


def preview(workspace: Workspace, kind: str, values: Mapping[str, object]) -> Forecast:
    """Makes the checks of a start, and leaves nothing behind."""
    suite = suite_of(kind)
    with tempfile.TemporaryDirectory(prefix="ktw-eval-") as inputs:
        plan, settings = _planned(workspace, suite, validate(suite.SETTINGS, values), Path(inputs))
    _attempt(settings, plan, RunStore(workspace.project.root))
    samples = plan.cases * settings.repeats
    return forecast(plan.title, samples, plan.loads, settings, is_free=suite.IS_FREE)


def start(
    workspace: Workspace,
    kind: str,
    values: Mapping[str, object],
    announce: Announce = lambda _: None,
) -> EvalRun:
    suite = suite_of(kind)
    with saving(runs_folder(workspace.project.root)):
        run, lock = create(workspace, kind, suite, validate(suite.SETTINGS, values))
        manifest = run.manifest
        _start_runner(
            run, lock, lambda: announce(_forecast(manifest, manifest.total, manifest.settings))
        )
    return run


def create(
    workspace: Workspace, kind: str, suite: type[Suite[Any]], settings: RunSettings
) -> tuple[EvalRun, Lock]:
    """The run appears complete and locked, so that nobody mistakes it for an interrupted one."""
    runs, run_id = RunStore(workspace.project.root), str(uuid.uuid4())
    draft = EvalRun(os.path.join(runs.folder, f".{run_id}"))
    lock = draft.lock()
    try:
        draft.inputs.mkdir(parents=True)
        plan, settings = _planned(workspace, suite, settings, draft.inputs)
        with Lock(os.path.join(runs.folder, ".attempts")).held(wait=True):
            manifest = _manifest(run_id, kind, settings, plan, runs, is_free=suite.IS_FREE)
            (draft.folder / MANIFEST).write_bytes(manifest.text().encode())
            (draft.folder / SAMPLES).touch()
            ignored_inputs.remember(draft, workspace)
            draft.save(RunStatus(reason="starting"))
            lock.take()
            atomic.move(draft.folder, folder := os.path.join(runs.folder, run_id))
            return EvalRun(folder), lock
    except BaseException:
        lock.release()
        atomic.remove(draft.folder)
        raise


def _planned(
    workspace: Workspace, suite: type[Suite[Any]], given: RunSettings, inputs: Path
) -> tuple[RunPlan, RunSettings]:
    if not (given.prices or suite.IS_FREE):
        given = given.model_copy(update={"prices": user_prices()})
    plan = suite.plan(given, workspace, inputs)
    settings = _completed(given, plan)
    thresholds.check_names(settings.thresholds, plan.cells, lambda: suite(settings, inputs).cases())
    return plan, settings


def _completed(settings: RunSettings, plan: RunPlan) -> RunSettings:
    check_total(plan.cases * settings.repeats)
    _check_prices(settings, plan.unpriced)
    limits = settings.thresholds
    if limits.beats is None:
        limits = limits.model_copy(update={"beats": {k: list(v) for k, v in plan.beats.items()}})
    return settings.model_copy(update={"thresholds": limits})


def _check_prices(settings: RunSettings, models: Sequence[str]) -> None:
    for model in models if settings.budget else ():
        if not settings.price_of(model):
            raise BadInput(
                f"a budget needs the price of {model or 'the model'}; give --price IN,OUT in "
                "dollars per million tokens, or add it to [prices] in your own config"
            )


def _attempt(settings: RunSettings, plan: RunPlan, runs: RunStore) -> int:
    # A run that got no answer, as with a wrong key, does not count as an attempt.
    earlier = [
        one.manifest
        for one in runs.listing().runs
        if one.manifest.locked == plan.locked
        and (one.is_running or one.status.counts.passes or one.status.counts.failures)
    ]
    attempt = max([len(earlier), *(one.attempt for one in earlier)]) + 1 if plan.locked else 0
    if attempt > ATTEMPTS_WITHOUT_REASON and not settings.reason.strip():
        raise Refused(
            f"these questions have been run {attempt - 1} times, and more runs risk tuning to "
            "them; give a reason (--reason TEXT), which is saved with the run"
        )
    return attempt


def _manifest(
    run_id: str, kind: str, settings: RunSettings, plan: RunPlan, runs: RunStore, *, is_free: bool
) -> Manifest:
    attempt = _attempt(settings, plan, runs)
    state, masker = repo_state(runs.root), Masker()
    reason = masker.text(settings.reason, "the reason")
    plan = plan._replace(notes=[*plan.notes, *masker.notes()])
    return Manifest(
        id=run_id,
        kind=kind,
        created_at=now(),
        version=__version__,
        commit=state.commit if state else "",
        changed_files=state.changed if state else 0,
        config=settings.model_dump(mode="json") | {"reason": reason},
        total=plan.cases * settings.repeats,
        attempt=attempt,
        is_free=is_free,
        **{name: value for name, value in plan._asdict().items() if name in Manifest.model_fields},
    )


def remaining(run: EvalRun, limits: Mapping[str, float], *, retry_errors: bool) -> Forecast:
    """What a resume with these arguments would run. It makes the same checks."""
    _lock_of_unused(run).release()
    return _resumed(run, limits, retry_errors)[1]


def resume(
    run: EvalRun,
    limits: Mapping[str, float],
    *,
    retry_errors: bool,
    announce: Announce = lambda _: None,
) -> None:
    """`limits` may change the budget, the concurrency and the timeout."""
    with saving(run.folder):
        lock, left = reopen(run, limits, retry_errors=retry_errors)
        _start_runner(run, lock, lambda: announce(left))


def reopen(
    run: EvalRun, limits: Mapping[str, float], *, retry_errors: bool
) -> tuple[Lock, Forecast]:
    lock = _lock_of_unused(run)
    try:
        status, left = _resumed(run, limits, retry_errors)
        run.forget_cancel()
        run.save(status)
        (run.folder / SUMMARY).unlink(missing_ok=True)
    except BaseException:
        lock.release()
        raise
    return lock, left


def _lock_of_unused(run: EvalRun) -> Lock:
    lock, name = run.lock(), f"run {run.manifest.short_id}"
    if not run.is_private:
        raise BadInput(f"{name} is an export; it can be resumed only where it was made")
    # Checking a run's state holds its lock for an instant, and so does a runner that has ended.
    try:
        wait_until(lock.take, name, _LOCK_SECONDS)
    except Busy:
        raise BadInput(f"{name} is already running") from None
    return lock


def _resumed(
    run: EvalRun, limits: Mapping[str, float], retry_errors: bool
) -> tuple[RunStatus, Forecast]:
    """The status that a resume starts with, and what it will run. Nothing is saved."""
    manifest, status = run.manifest, run.stored_status()
    name, counts = f"run {manifest.short_id}", RunResults(run).read().tally.counts
    status.changed |= limits
    settings = validate(RunSettings, manifest.settings.model_dump() | status.changed)
    _check_prices(settings, manifest.unpriced)
    if status.state == "finished" and not (retry_errors and counts.errors):
        fix = "; --retry-errors runs its errors again" if counts.errors else ""
        raise BadInput(f"{name} has finished{fix}")
    if spent := pacing.why_not_spend(settings, counts, status.dropped_cost, 0):
        raise BadInput(f"{name} cannot continue: {spent}; give a higher budget (--budget)")
    status.is_retrying, status.counts = retry_errors, counts
    status.state, status.reason, status.passed = "running", "starting", False
    status.clear_running(is_free=manifest.is_free)
    left = manifest.total - counts.done + counts.errors * retry_errors
    return status, _forecast(manifest, left, settings)


def _forecast(manifest: Manifest, samples: int, settings: RunSettings) -> Forecast:
    return forecast(manifest.title, samples, manifest.loads, settings, is_free=manifest.is_free)


def _start_runner(run: EvalRun, lock: Lock, announce: Callable[[], None]) -> None:
    try:
        if not run.manifest.is_free:
            announce()
        with open(run.folder / "runner.log", "ab") as log:
            processes.detach(f"{__package__}.runner", str(run.folder), lock, str(run.folder), log)
    finally:
        lock.release()
