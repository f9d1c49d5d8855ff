"""Which of the Evals pane's actions apply to what it shows."""

from operator import attrgetter

from ....core.features.evals.runs import RunInfo
from .content import EvalsContent, EvalsLocation


def comparable_runs(info: RunInfo | None, content: EvalsContent) -> list[RunInfo]:
    """The runs that this one can be compared with."""
    if info is None:
        return []
    own = info.manifest
    others = (one for one in content.runs if one.manifest.id != own.id)
    kind = attrgetter("kind", "is_calibration")
    return [one for one in others if kind(one.manifest) == kind(own)]


def available_actions(
    info: RunInfo | None, content: EvalsContent, location: EvalsLocation, expected: str
) -> set[str]:
    if info is None:
        return {"start"}
    status, is_own = info.status, info.run.is_private
    has_ended = is_own and not info.is_running
    is_blind = bool(content.labelling and content.labelling.is_blind)
    transcript = content.sample and content.sample.detail.transcript
    applies = {
        "start": True,
        "copy_id": True,
        "expected": expected,
        "cancel": info.is_running,
        "resume": has_ended and (status.state != "finished" or status.counts.errors),
        "export": has_ended,
        "label": content.labelling and content.info and content.info.run is info.run,
        "filter": content.refs and not is_blind,
        "compare": comparable_runs(info, content) and not is_blind,
        "next_metric": not location.run and status.counts.done and not is_blind,
        "transcript": is_own and transcript and not is_blind,
    }
    return {name for name, does in applies.items() if does}
