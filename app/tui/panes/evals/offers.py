"""Which of the Evals pane's actions apply to what it shows."""

from operator import attrgetter

from ....core.features.evals.runs import Standing
from .scenes import Scene, Spot


def peers(standing: Standing | None, scene: Scene) -> list[Standing]:
    """The runs that this one can be compared with."""
    if standing is None:
        return []
    own = standing.manifest
    others = (one for one in scene.standings if one.manifest.id != own.id)
    sort = attrgetter("kind", "is_calibration")
    return [one for one in others if sort(one.manifest) == sort(own)]


def offered(standing: Standing | None, scene: Scene, spot: Spot, expected: str) -> set[str]:
    if standing is None:
        return {"start"}
    status, is_own = standing.status, standing.run.is_private
    is_at_rest = is_own and not standing.is_running
    is_blind = bool(scene.blindfold and scene.blindfold.is_on)
    transcript = scene.sample and scene.sample.detail.transcript
    applies = {
        "start": True,
        "copy_id": True,
        "expected": expected,
        "cancel": standing.is_running,
        "resume": is_at_rest and (status.state != "finished" or status.counts.errors),
        "export": is_at_rest,
        "label": scene.blindfold and scene.standing and scene.standing.run is standing.run,
        "filter": scene.marks and not is_blind,
        "compare": peers(standing, scene) and not is_blind,
        "next_metric": not spot.run and status.counts.done and not is_blind,
        "transcript": is_own and transcript and not is_blind,
    }
    return {name for name, does in applies.items() if does}
