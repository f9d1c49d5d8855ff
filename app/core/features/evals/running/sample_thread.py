"""Running one sample on a thread of its own."""

import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ....project.private import name_for
from ....system.cancellation import Cancellation
from ....system.errors import KtwError
from ....system.masking import Masker
from ....system.text import shorten
from ..samples import Result, Sample, SampleDetail
from ..storage.manifest import RunningSample
from ..suite import Attempt, EvalCase, Suite

_MAX_ERROR, _MAX_ANSWER, _MAX_QUESTION = 500, 20_000, 200


def describe(error: Exception) -> str:
    is_plain = isinstance(error, KtwError) and not type(error).__name__.endswith("Error")
    text = str(error) if is_plain else f"{type(error).__name__}: {error}"
    text = text.encode(errors="replace").decode()
    return shorten(" ".join(Masker().text(text).split()), _MAX_ERROR) or "no cause given"


class SampleThread:
    """A running sample, which can be abandoned after a timeout or a cancel."""

    def __init__(
        self,
        suite: Suite[Any],
        case: EvalCase,
        repeat: int,
        ended: Callable[["SampleThread"], None],
    ) -> None:
        self._suite, self._case, self._repeat = suite, case, repeat
        self._attempt, self._cancellation = Attempt(case, suite.settings), Cancellation()
        self._started = time.monotonic()
        self.running = RunningSample(
            case.id, case.cell, shorten(Masker().text(case.question), _MAX_QUESTION), time.time()
        )
        self._outcome: tuple[Result, str, float] | None = None
        self._thread = threading.Thread(target=self._run, args=[ended], daemon=True)
        self._thread.start()

    @property
    def age(self) -> float:
        return time.monotonic() - self._started

    @property
    def has_ended(self) -> bool:
        return self._outcome is not None

    @property
    def cost(self) -> float:
        return sum(cost or 0.0 for cost in self._attempt.costs)

    def _run(self, ended: Callable[["SampleThread"], None]) -> None:
        self._cancellation.attach()
        try:
            has_passed = self._suite.run(self._case, self._attempt)
            outcome: tuple[Result, str] = "pass" if has_passed else "fail", ""
        except Exception as error:
            outcome = "error", describe(error)
            if not isinstance(error, KtwError):
                self._attempt.transcript += traceback.format_exc()
        if not self._cancellation.is_cancelled:
            self._outcome = *outcome, self.age
            ended(self)

    def abandon(self) -> None:
        self._cancellation.cancel()

    def wait(self, seconds: float) -> None:
        """Gives an abandoned sample time to remove its files."""
        self._thread.join(seconds)

    def sample(self, folder: Path) -> Sample:
        """Its result, which is a timeout if it has not ended. Also saves its transcript."""
        timed_out = f"no result within {self._suite.settings.timeout:g} seconds"
        result, error, seconds = self._outcome or ("error", timed_out, self.age)
        attempt, case = self._attempt, self._case
        masker = attempt.masker
        detail = SampleDetail.model_validate(
            masker.value(attempt.detail.model_dump(exclude_defaults=True))
        )
        detail.answer = shorten(detail.answer, _MAX_ANSWER)
        if attempt.transcript:
            name = name_for(repr((case.id, case.cell, self._repeat)))
            detail.transcript = f"transcripts/{name}.txt"
            (folder / "transcripts").mkdir(exist_ok=True)
            text = masker.text(attempt.transcript, "the transcript")
            text += "".join(f"\n### masked\n{note}\n" for note in masker.notes())
            (folder / detail.transcript).write_bytes(text.encode(errors="replace"))
        amounts = attempt.amounts | {"seconds": attempt.amounts.get("seconds", seconds)}
        is_partial = None in attempt.costs or not (self._outcome or self._suite.IS_FREE)
        if attempt.costs and not is_partial:
            amounts["cost"] = self.cost
        return Sample(
            case=case.id,
            cell=case.cell,
            repeat=self._repeat,
            group=case.group,
            result=result,
            error=error,
            mode=attempt.mode if result == "fail" else "",
            labels=tuple(vote.label for vote in detail.votes),
            cost=self.cost,
            cost_is_partial=is_partial,
            rates={name: round(value, 6) for name, value in dict(attempt.rates).items()},
            amounts={name: round(value, 6) for name, value in amounts.items()},
            detail=detail,
        )
