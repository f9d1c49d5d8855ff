"""Which of the Evals pane's actions apply to what it shows."""

from operator import attrgetter

from ....core.features.evals.runs import RunInfo
from .content import EvalsContent, EvalsLocation


def peers(info: RunInfo | None, scene: EvalsContent) -> list[RunInfo]:
    """The runs that this one can be compared with."""
    if info is None:
        return []
    own = info.manifest
    others = (one for one in scene.runs if one.manifest.id != own.id)
    sort = attrgetter("kind", "is_calibration")
    return [one for one in others if sort(one.manifest) == sort(own)]


def offered(
    info: RunInfo | None, scene: EvalsContent, spot: EvalsLocation, expected: str
) -> set[str]:
    if info is None:
        return {"start"}
    status, is_own = info.status, info.run.is_private
    is_at_rest = is_own and not info.is_running
    is_blind = bool(scene.blindfold and scene.blindfold.is_on)
    transcript = scene.sample and scene.sample.detail.transcript
    applies = {
        "start": True,
        "copy_id": True,
        "expected": expected,
        "cancel": info.is_running,
        "resume": is_at_rest and (status.state != "finished" or status.counts.errors),
        "export": is_at_rest,
        "label": scene.blindfold and scene.info and scene.info.run is info.run,
        "filter": scene.refs and not is_blind,
        "compare": peers(info, scene) and not is_blind,
        "next_metric": not spot.run and status.counts.done and not is_blind,
        "transcript": is_own and transcript and not is_blind,
    }
    return {name for name, does in applies.items() if does}
