"""One evaluation at the gate, on the real rules and cases."""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from ktw_tui.core.features.gate.advice import advise
from ktw_tui.core.features.gate.loader import RuleLoader
from ktw_tui.core.features.gate.matching import evaluate
from ktw_tui.core.features.gate.words import words_of

from .data import unpack

_ROUNDS = 100


def evaluation(data: Path, scratch: Path) -> tuple[float, float]:
    """The 95th percentiles of an evaluation, and of tokenising the same sentence."""
    loader = RuleLoader(str(unpack(data, "real-repos", scratch) / "klappy"))
    lines = (data / "gate-cases.jsonl").read_text(encoding="utf-8").splitlines()
    sentences = [json.loads(line)["input"] for line in lines] * _ROUNDS

    def judge(sentence: str) -> object:
        return advise(evaluate(loader.current(), sentence))

    pairs = [(_timed(judge, sentence), _timed(words_of, sentence)) for sentence in sentences]
    ours, bare = (statistics.quantiles(times, n=20)[18] for times in zip(*pairs, strict=True))
    return ours, bare


def _timed(work: Callable[[str], object], sentence: str) -> float:
    started = time.perf_counter()
    work(sentence)
    return time.perf_counter() - started
