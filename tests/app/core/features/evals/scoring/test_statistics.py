import math
import statistics as standard
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.evals import pacing
from ktw_tui.core.features.evals.scoring import statistics, wording
from ktw_tui.core.features.evals.scoring.results import RunResults
from ktw_tui.core.features.evals.scoring.tally import CellStats
from ktw_tui.core.features.evals.scoring.thresholds import checks
from ktw_tui.core.features.evals.settings import RunSettings, Thresholds
from ktw_tui.core.features.evals.storage.manifest import Counts, RunStatus
from tests.stub_eval import finished

CLASSES = ["correct", "F1", "F2", "F3", "F4", "F5"]


def test_kappa_of_the_worked_example_in_wikipedia():
    """ "Fleiss' kappa": 14 raters put 10 subjects in 5 categories, for 0.210."""
    table = [
        *([0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]),
        *([7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]),
    ]
    ratings = [[CLASSES[at] for at, n in enumerate(row) for _ in range(n)] for row in table]
    assert statistics.fleiss_kappa(Counter(map(tuple, ratings))) == pytest.approx(0.210, abs=0.0005)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.data(), st.integers(2, 5))
def test_kappa_is_that_of_statsmodels_and_none_where_that_is_nan(data, raters):
    from statsmodels.stats.inter_rater import fleiss_kappa

    item = st.lists(st.sampled_from(CLASSES), min_size=raters, max_size=raters)
    ratings = data.draw(st.lists(item, min_size=1, max_size=12))
    theirs = fleiss_kappa([[row.count(name) for name in CLASSES] for row in ratings])
    ours = statistics.fleiss_kappa(Counter(map(tuple, ratings)))
    assert ours is None if math.isnan(theirs) else ours == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize(
    ("steps", "judges", "told"),
    [
        (["correct", "F1"], ["a"], "undefined with one judge"),
        (["F1 F1", "F1 F1"], ["a", "b"], "undefined: every vote is the same"),
        (["F1 F1", "F2 F2", "F3"], ["a", "b"], "1.00 over 2 answers"),
    ],
)
def test_the_summary_says_where_kappa_is_undefined(folder, steps, judges, told):
    run = finished(folder, steps, judges=judges)
    assert f"(Fleiss' kappa): {told}" in (run.folder / "summary.md").read_text()


@pytest.mark.parametrize(
    ("hits", "of", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_wilson_intervals_of_newcombe_1998(hits, of, low, high):
    assert statistics.rate(hits / of, of)[1:] == pytest.approx((low, high), abs=0.0001)


def test_repeats_do_not_narrow_an_interval(folder):
    once, often = (finished(folder, "pass fail pass", repeats=n) for n in (1, 5))
    rates = [RunResults(run).read().tally.cells()[0].rates for run in (once, often)]
    assert rates[0]["pass"] == pytest.approx(rates[1]["pass"])


@given(st.lists(st.integers(0, 1000), min_size=2, max_size=30))
def test_quartiles_and_running_means_are_the_standard_library_s(values):
    q1, median, q3 = standard.quantiles(values, method="inclusive")
    assert statistics.quartiles(sorted(values)) == pytest.approx((median, q1, q3))
    assert statistics.running_means(values, 7)[-1] == pytest.approx(standard.mean(values))


def cell(name, passes, of=10):
    rates = {"pass": statistics.rate(passes / of, of), "recall": statistics.rate(0.9, of)}
    return CellStats(name, "", passes, of - passes, 0, rates, {}, {})


@pytest.mark.parametrize(
    ("thresholds", "holds"),
    [
        ({"beats": {"memory": ["raw"]}}, True),
        ({"beats": {"raw": ["twin"]}}, False),
        ({"beats": {"memory": ["raw"]}, "margin": 0.1}, False),
        ({"at_least": {"memory": 0.8, "raw.recall": 0.9}}, True),
        ({"at_least": {"raw": 0.71}}, False),
        ({"at_least": {"raw.typo": 0}}, False),
    ],
)
def test_thresholds(thresholds, holds):
    cells = [cell("raw", 7), cell("twin", 7), cell("memory", 8)]
    assert all(one.holds for one in checks(Thresholds(**thresholds), cells, 30)) == holds
    assert not all(one.holds for one in checks(Thresholds(**thresholds), cells, 31))


def test_a_run_that_has_worked_outlasts_more_errors():
    streak = pacing.ErrorStreak().after("")
    for _ in range(19):
        streak = streak.after("busy")
    assert not pacing.why_give_up(RunSettings(), streak)
    assert "20 samples in a row" in pacing.why_give_up(RunSettings(), streak.after("busy"))


def test_time_left_goes_by_this_start_alone():
    assert pacing.seconds_left((100.0, 40), 50, 100, 120.0) == 100
    assert pacing.seconds_left((100.0, 40), 40, 100, 120.0) is None


@pytest.mark.parametrize(
    ("counts", "budget", "told"),
    [
        ({}, None, ""),
        ({"cost": 0.004}, 2, "$0.0040 of $2.00"),
        ({"partial_costs": 1}, None, "cost unknown"),
        ({"cost": 1.5, "partial_costs": 1}, None, "at least $1.50"),
    ],
)
def test_a_cost_that_is_not_known_is_never_shown_as_zero(counts, budget, told):
    assert wording.cost(RunStatus(counts=Counts(**counts)), budget) == told


@pytest.mark.parametrize("flips", [(0, 0), (5, 0), (0, 6), (7, 7), (12, 30), (40_000, 40_700)])
def test_the_chance_of_flips_is_mcnemar_s(flips):
    from statsmodels.stats.contingency_tables import mcnemar

    expected = mcnemar([[0, flips[0]], [flips[1], 0]], exact=True).pvalue
    assert statistics.chance_of_flips(*flips) == pytest.approx(expected)
