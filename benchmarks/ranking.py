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
from operator import lt
from pathlib import Path

from ktw_tui.core.features.search import hit_lines
from ktw_tui.core.index.embedding import embed_all
from ktw_tui.core.index.search.finder import Rank
from ktw_tui.core.index.vectors import locations
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.folders import cache_folder
from ktw_tui.core.system.token_count import count_tokens

from . import data, tuning

VOCAB, _LOCOMO, _GIVEN = "peps-1k ×10 vocab", "LoCoMo evidence", "repo-questions.json"
_SHARES = {"peps-1k": 1, "peps-10k": 1, _LOCOMO: 0.5}
_REPO_SHARE = 0.5
_TOO_LARGE_TO_EMBED = "instar"
_TARGETS = {
    "bm25": {"peps-1k": (0.42, 0.85), "peps-10k": (0.26, 0.62), _LOCOMO: (0, 0.60)},
    "rescored": {"peps-1k": (0.46, 0.88), "peps-10k": (0.31, 0.66), _GIVEN: (0.30, 0.68)},
    "hybrid": {
        "peps-1k": (0.48, 0.90),
        "peps-10k": (0.34, 0.72),
        _LOCOMO: (0, 0.68),
        "ripgrep": (0.35, 0.72),
    },
}
_MAX_TOKENS = 600
_EXTRA = ("onnxruntime",)
_KTW = str(Path(sys.executable).parent / "ktw")

Row = tuple[str, str, str, bool]


def quality(
    families: Mapping[str, Path], source: Path, repos: Path | None, ranks: Sequence[Rank]
) -> Iterator[Row]:
    """Without `repos`, the weights are fitted on the other sets alone."""
    found: dict[str, dict[str, tuple[float, float]]] = {}
    for rank in ranks:
        found[rank], weights = _cross_validated(families, source, repos, rank)
        for name, (first, ten) in found[rank].items():
            least = _TARGETS[rank].get(name, (0, 0))
            target = " / ".join(f"≥ {one:.2f}" if one else "–" for one in least)
            met = first >= least[0] and ten >= least[1]
            yield f"`{rank}` recall@1 / @10, {name}", f"{first:.3f} / {ten:.3f}", target, met
        fitted = ", ".join(f"{one:.2f}" for one in weights)
        yield f"`{rank}` weights, from all questions", fitted, "–", True
        yield from _token_rows(families, data.questions(source), rank)
    if "hybrid" in found:
        pairs = {name: (ours, found["rescored"][name]) for name, ours in found["hybrid"].items()}
        pairs |= _without_vectors(source, repos) if repos else {}
        worse = [name for name, (ours, default) in pairs.items() if any(map(lt, ours, default))]
        yield (
            "Sets on which `hybrid` is below `rescored`",
            "; ".join(worse) or "none",
            "none",
            not worse,
        )


def _cross_validated(
    families: Mapping[str, Path], source: Path, repos: Path | None, rank: Rank
) -> tuple[dict[str, tuple[float, float]], Sequence[float]]:
    questions = data.questions(source)
    sets = {name: tuning.of_project(at, questions, rank) for name, at in families.items()}
    sets[_LOCOMO] = tuning.of_locomo(source / "locomo10.zip", rank)
    shares, given = dict(_SHARES), []
    if rank == "hybrid":
        del shares[_LOCOMO]
    # `bm25` has weights for records only.
    for name, repo, asked in data.repo_questions(source) if repos and rank != "bm25" else ():
        if (rank, repo) != ("hybrid", _TOO_LARGE_TO_EMBED):
            sets[name], shares[name] = tuning.of_project(repos / repo, asked, rank), _REPO_SHARE
            given += [name] * (name == repo)
    recalls, weights = tuning.cross_validated(sets, shares)
    if len(given) > 1:
        sizes = [len(sets[name]) for name in given]
        depths = zip(*map(recalls.get, given), strict=True)
        recalls[_GIVEN] = tuple(statistics.fmean(each, sizes) for each in depths)
    return recalls, weights


def _without_vectors(source: Path, repos: Path) -> dict[str, tuple]:
    """The recall of `hybrid` and of `rescored` where nearly no entry gets a vector."""
    with contextlib.closing(Workspace(str(repos / _TOO_LARGE_TO_EMBED), watched=True)) as large:
        embed_all(large)
        return {
            name: tuple(tuning.found_recall(large, asked, rank) for rank in ("hybrid", "rescored"))
            for name, repo, asked in data.repo_questions(source)
            if repo == _TOO_LARGE_TO_EMBED
        }


def _token_rows(
    families: Mapping[str, Path], questions: Sequence[dict], rank: Rank
) -> Iterator[Row]:
    for name in ("peps-1k", "peps-10k"):
        tokens = _tokens(families[name], questions, rank)
        label = f"`{rank}` tokens of `find` and `show`, {name}"
        yield label, f"{tokens:,.0f}", f"≤ {_MAX_TOKENS}", tokens <= _MAX_TOKENS


def _tokens(family: Path, questions: Sequence[dict], rank: str) -> float:
    workspace, counts = Workspace(str(family), watched=True), []
    for one in questions:
        hits = workspace.find(one["question"], limit=10, rank=rank).hits
        answer = workspace.entry(one["expected"][0])
        lines = [*hit_lines.ranked_lines(hits), hit_lines.whole(answer, answer.hit.path)]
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
