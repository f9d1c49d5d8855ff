"""How often the answer is among the first hits, what it costs to read, and hybrid's speed."""

import contextlib
import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path

from ktw_tui.core.features.search import hit_lines
from ktw_tui.core.index.vectors import locations
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.folders import cache_folder
from ktw_tui.core.system.token_count import count_tokens

from . import data, tuning

VOCAB, _LOCOMO = "peps-1k ×10 vocab", "LoCoMo evidence"
_SHARES = {"peps-1k": 1, "peps-10k": 1, _LOCOMO: 0.5}
_TARGETS = {
    "bm25": {"peps-1k": (0.42, 0.85), "peps-10k": (0.26, 0.62), _LOCOMO: (0, 0.60)},
    "hybrid": {"peps-1k": (0.48, 0.90), "peps-10k": (0.34, 0.72), _LOCOMO: (0, 0.68)},
}
_MAX_TOKENS = 900
_EXTRA = ("numpy", "onnxruntime", "tokenizers")
_KTW = str(Path(sys.executable).parent / "ktw")

Row = tuple[str, str, str, bool]


def quality(families: Mapping[str, Path], source: Path, rank: str) -> Iterator[Row]:
    questions, hybrid = data.questions(source), rank == "hybrid"
    sets = {name: tuning.of_family(at, questions, hybrid=hybrid) for name, at in families.items()}
    sets[_LOCOMO] = tuning.of_locomo(source / "locomo10.zip", hybrid=hybrid)
    recalls, weights = tuning.cross_validated(sets, _SHARES)
    for name, (first, ten) in recalls.items():
        least = _TARGETS[rank].get(name, (0, 0))
        target = " / ".join(f"≥ {one:.2f}" if one else "–" for one in least)
        met = first >= least[0] and ten >= least[1]
        yield f"`{rank}` recall@1 / @10, {name}", f"{first:.3f} / {ten:.3f}", target, met
    yield f"`{rank}` weights, from all questions", ", ".join(f"{w:.2f}" for w in weights), "–", True
    for name in ("peps-1k", "peps-10k"):
        tokens = _tokens(families[name], questions, rank)
        label = f"`{rank}` tokens of `find` and `show`, {name}"
        yield label, f"{tokens:,.0f}", f"≤ {_MAX_TOKENS}", tokens <= _MAX_TOKENS


def _tokens(family: Path, questions: Sequence[dict], rank: str) -> float:
    workspace, counts = Workspace(str(family), watched=True), []
    for one in questions:
        hits = workspace.find(one["question"], limit=10, rank=rank).hits
        answer = workspace.entry(one["expected"][0])
        lines = [
            *(hit_lines.line(h, h.path) for h in hits),
            hit_lines.whole(answer, answer.hit.path),
        ]
        counts.append(count_tokens("".join(f"{line}\n" for line in lines)))
    workspace.close()
    return statistics.median(counts)


def _find(family: Path, text: str, rank: str, **environment: str) -> float:
    started = time.perf_counter()
    command = [_KTW, "-C", family, "find", "--rank", rank, text]
    subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return time.perf_counter() - started


def hybrid_speed(family: Path, questions: Sequence[dict], scratch: Path) -> Iterator[Row]:
    """After `quality`, which leaves every vector there."""
    texts = [one["question"] for one in questions[::8]]
    warm = [(_find(family, text, "hybrid"), _find(family, text, "bm25")) for text in texts]
    cold = []
    for turn in range(3):
        cache = scratch / f"cold-{turn}"
        fresh = shutil.ignore_patterns("vectors-*")
        shutil.copytree(locations.folder(), cache / "hybrid/keep-the-why/embed", ignore=fresh)
        plain = _find(family, texts[0], "bm25", XDG_CACHE_HOME=str(cache / "bm25"))
        cold.append(
            (_find(family, texts[0], "hybrid", XDG_CACHE_HOME=str(cache / "hybrid")), plain)
        )
        _end_builder(family)
    for name, pairs, limit in (("warm", warm, 1), ("cold, with no vector", cold, 10)):
        ours, plain = map(statistics.median, zip(*pairs, strict=True))
        figures = f"{ours * 1000:,.0f} ms ({ours / plain:.1f}× `bm25`)"
        yield f"`hybrid` `ktw find`, {name}", figures, f"< {limit} s", ours < limit


def sizes(family: Path) -> Iterator[Row]:
    def megabytes(paths: Iterable[Path]) -> str:
        return f"{sum(path.stat().st_size for path in paths if path.is_file()) / 1e6:,.0f} MB"

    cache, embed = Path(cache_folder(str(family.resolve()))), Path(locations.folder())
    libraries = (Path(one.locate()) for name in _EXTRA for one in metadata.files(name) or ())
    for name, paths in {
        f"`hybrid` install: {', '.join(_EXTRA)}": libraries,
        "`hybrid` install: the model": (embed / locations.MODEL, embed / locations.TOKENIZER),
        "`bm25` cache, peps-10k": cache.glob("index.*"),
        "`hybrid` cache, peps-10k: its matrix": cache.glob("vectors.*"),
        "`hybrid` cache: the vectors of all four sets": embed.glob("vectors-*"),
    }.items():
        yield name, megabytes(paths), "–", True


def _end_builder(family: Path) -> None:
    """The one that the last query started, which alone has this temporary folder as an argument."""
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cmdline").read_text().endswith(f".background\0{family}\0"):
                os.kill(int(process.name), signal.SIGKILL)
