"""`make bench`: prints each figure beside its target, and exits 1 if one is missed."""

import argparse
import os
import platform
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ktw_tui.core.index.vectors import locations

from . import (
    data,
    dead_ends,
    evals,
    gate,
    gists,
    handoffs,
    hooks,
    large,
    latency,
    peers,
    profiles,
    ranking,
    repositories,
    review,
    soak,
    speed,
    why,
)

_FAMILIES = ("peps-1k", "peps-10k")
_GROWTH = 10
_NAMES = {
    "warm": "Warm `ktw find`",
    "cold": "Cold index",
    "after_edit": "Query after a one-file edit",
    "first_results": "TUI to first results",
    "key_p95": "Keystroke to results, p95",
    "change_shown": "Edit, commit or branch switch to screen, slowest of 20",
    "memory": "TUI peak memory",
}
_BASELINES = {
    "warm": ("`python -c pass`", 4),
    "cold": ("`ktw-lint` on each member", 1),
    "after_edit": ("a warm query", 3),
    "first_results": ("an empty Textual app", 1.5),
}

Row = tuple[str, str, str, bool]


def _amount(measured: dict[str, float], name: str) -> str:
    return f"{measured[name]:.0f} MB" if name == "memory" else f"{measured[name] * 1000:,.0f} ms"


def _rows(source: Path, scratch: Path, parts: list[str]) -> Iterator[Row]:
    questions = data.questions(source)
    families = {n: data.commit_all(data.unpack(source, n, scratch)) for n in _FAMILIES}
    if {"recall", "embed"} & set(parts):
        vocab = data.grow(families["peps-1k"], _GROWTH, "vocab")
        ranks = ["bm25"] * ("recall" in parts) + ["rescored"] + ["hybrid"] * ("embed" in parts)
        real = Path(given).resolve() if (given := os.environ.get("KTW_TEST_REPOS")) else None
        yield from ranking.quality(families | {ranking.VOCAB: vocab}, source, real, ranks)
    if "embed" in parts:
        yield from ranking.hybrid_speed(families["peps-10k"], questions, scratch)
        yield from ranking.sizes(families["peps-10k"])
        # Otherwise the rank of all that follows would be hybrid.
        os.rename(locations.folder(), scratch / "embed")
    if "gate" in parts:
        ours, bare = gate.evaluation(source, scratch)
        figures = f"{ours * 1000:.2f} ms ({ours / bare:.1f}× tokenising and stemming alone)"
        yield "One gate evaluation, p95", figures, "< 2 ms", ours < 0.002
    if "dead-ends" in parts:
        yield from dead_ends.rows(scratch)
    if "handoffs" in parts:
        family = data.commit_all(
            handoffs.add_many(data.unpack(source, "peps-10k", scratch / "log"))
        )
        for label, own, search, limit in handoffs.pane(family, [q["question"] for q in questions]):
            figures = f"{own / search:.2f}× Search ({own * 1000:.0f} ms / {search * 1000:.0f} ms)"
            yield f"10,000 handoffs: {label}", figures, f"≤ {limit}×", own / search <= limit
    if "profiles" in parts:
        for label, live, none in profiles.idle_cost(data.unpack(source, "peps-1k", scratch / "p")):
            figures = f"{live:.1%} of a core ({none:.1%} with none)"
            yield f"{profiles.TOPICS} idle sessions: {label}", figures, "< 5%", live < 0.05
    if "evals" in parts:
        family = data.commit_all(data.unpack(source, "peps-1k", scratch / "evals"))
        for label, own, beside, base, limit in evals.pane(family, source / "questions.json"):
            figures = f"{own * 1000:,.0f} ms ({own / base:.2f}× {beside})"
            target = f"< {limit * 1000:,.0f} ms"
            yield f"{evals.SAMPLES:,} samples: {label}", figures, target, own < limit
    if "repos" in parts:
        repos = Path(os.environ["KTW_TEST_REPOS"]).resolve()
        yield from repositories.recall(source, repos)
        yield from why.real_rows(repos)
        yield from latency.real_rows(source, repos)
        yield from review.rows(list(review.replay(repos, scratch)))
        yield from repositories.speed(source, repos, source.parent / "tools/baseline.py", scratch)
    if "gists" in parts:
        ripgrep = Path(os.environ["KTW_TEST_REPOS"]).resolve() / "ripgrep"
        yield from gists.rows("peps-1k", families["peps-1k"], source / "questions.json")
        yield from gists.rows("ripgrep", ripgrep, source / "repo-questions.json")
    if "peers" in parts:
        yield from peers.rows(source, Path(os.environ["KTW_TEST_REPOS"]).resolve(), scratch)
    if "hooks" in parts:
        yield from hooks.rows(Path(os.environ["KTW_TEST_REPOS"]).resolve(), scratch)
    if "why" in parts:
        yield from why.rows(scratch)
        yield from latency.confirm_rows(scratch)
    if "large" in parts:
        yield from large.rows(scratch)
    if "idle" in parts:
        family = data.commit_all(data.unpack(source, "peps-10k", scratch / "idle"))
        (_, bare), *shares = soak.idle(family, source / "questions.json")
        for pane, share in shares:
            figures = f"{share:.2%} of a core (an empty Textual app: {bare:.2%})"
            yield f"Idle in {pane}", figures, "< 1%", share < 0.01
    if "soak" in parts:
        family = data.commit_all(data.unpack(source, "peps-1k", scratch / "soak"))
        asked = [question["question"] for question in questions]
        early, late, rounds = soak.memory(family, source / "questions.json", asked)
        figures = f"{late / early:.3f}× ({early:.0f} MB to {late:.0f} MB, {rounds} rounds)"
        yield f"Memory over a {soak.MINUTES}-minute soak", figures, "≤ 1.05×", late / early <= 1.05
    if not {"speed", "scale"} & set(parts):
        return

    texts = [question["question"] for question in questions]
    family = families["peps-10k"]
    small = speed.command_line(family, texts) | speed.in_workbench(family, texts[::20])
    for name, (label, target) in _BASELINES.items():
        ratio, baseline = small[f"{name}_ratio"], f"{name}_baseline"
        figures = f"{ratio:.2f}× {label} ({_amount(small, name)} / {_amount(small, baseline)})"
        yield _NAMES[name], figures, f"≤ {target}×", ratio <= target
    keys = f"{_amount(small, 'key_p95')} (median {_amount(small, 'key_p50')}, {small['keys']} keys)"
    yield _NAMES["key_p95"], keys, "≤ 25 ms", small["key_p95"] <= 0.025
    yield _NAMES["change_shown"], _amount(small, "change_shown"), "< 1 s", small["change_shown"] < 1
    yield _NAMES["memory"], _amount(small, "memory"), "< 200 MB", small["memory"] < 200
    if "scale" not in parts:
        return

    grown = data.commit_all(data.grow(data.unpack(source, "peps-10k", scratch / "grown"), _GROWTH))
    tenfold = speed.command_line_growth(family, grown, texts)
    tenfold |= {
        name: value
        for name, value in speed.in_workbench(grown, texts[::20]).items()
        if name in _NAMES
    }
    for name, label in _NAMES.items():
        ratio = tenfold.get(f"{name}_ratio", tenfold[name] / small[name])
        figures = f"{ratio:.1f}× ({_amount(tenfold, name)})"
        yield f"{label}, at {_GROWTH}× the data", figures, f"≤ {_GROWTH}×", ratio <= _GROWTH


def main() -> int:
    parts = ["recall", "embed", "gate", "handoffs", "profiles", "evals", "why", "speed", "scale"]
    parts += ["dead-ends", "idle", "soak", "repos", "hooks", "gists", "peers", "large"]
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("--only", action="append", choices=parts, help="may be repeated")
    parser.add_argument("--vectors", metavar="DIR", help="keep the model and its vectors there")
    options = parser.parse_args()
    if "KTW_TEST_DATA" not in os.environ:
        parser.error("set KTW_TEST_DATA to the folder of the data; see docs/benchmarks.md")
    on_repos = {"repos", "hooks", "gists", "peers"}
    if on_repos & set(options.only or parts) and "KTW_TEST_REPOS" not in os.environ:
        parser.error("set KTW_TEST_REPOS to the folder of the repositories; see docs/benchmarks.md")
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, {versions}\n")
    print("| Measure | Result | Target |\n|---|---|---|")
    all_met = True
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
        source = Path(os.environ["KTW_TEST_DATA"])
        if options.vectors and "embed" in (options.only or parts):
            for folder in (options.vectors, os.path.dirname(locations.folder())):
                os.makedirs(folder, exist_ok=True)
            os.symlink(os.path.abspath(options.vectors), locations.folder())
        for name, result, target, met in _rows(source, Path(scratch), options.only or parts):
            print(f"| {name} | {result} | {target}{'' if met else ', **missed**'} |", flush=True)
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
