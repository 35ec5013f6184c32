from random import Random

import pytest
from dice import error_rate

from entrant.arena.elo import estimate
from entrant.arena.sprt import Sprt


def samples(counts):
    return {cell / (len(counts) - 1): count for cell, count in enumerate(counts)}


# The reference values in this file are from the tests of fastchess (MIT).
@pytest.mark.parametrize(
    ("counts", "elo", "error"),
    [
        ([34, 54, 63, 64, 75], 55.58, 27.65),
        ([332, 433, 498, 333, 334], -8.64, 10.33),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
        ([96, 111, 136], 40.70, 30.43),
    ],
)
def test_elo_and_its_error(counts, elo, error):
    assert estimate(samples(counts)) == pytest.approx((elo, error), abs=0.01)


@pytest.mark.parametrize("counts", [[0, 0, 0], [0, 1, 0], [0, 0, 9], [0, 9, 0], [0, 1, 1]])
def test_no_estimate_without_evidence(counts):
    assert estimate(samples(counts)) is None


@pytest.mark.parametrize(
    ("counts", "model", "elos", "llr"),
    [
        ([365, 16618, 36229, 16974, 390], "normalized", (0, 2), 2.25),
        ([127, 4883, 10712, 5150, 104], "normalized", (-1.75, 0.25), 3.01),
        ([0, 0, 0, 0, 5550], "normalized", (0, 5), 111.82),
        ([223, 9863, 21279, 10037, 246], "logistic", (0.5, 2.5), -3.07),
        ([871, 26175, 55983, 26678, 821], "logistic", (0, 2), -4.98),
        ([36027, 68692, 36433], "normalized", (0, 2), 0.92),
        ([0, 0, 4250], "normalized", (0, 10), 120.56),
        ([21184, 40708, 21404], "logistic", (0.5, 2.5), -1.57),
    ],
)
def test_log_likelihood_ratio(counts, model, elos, llr):
    found = Sprt(*elos, model=model).llr(samples(counts), len(counts) // 2)
    assert found == pytest.approx(llr, abs=0.01 if counts[0] else 0.05)


def test_bounds_and_verdicts():
    sprt = Sprt(0, 5, alpha=0.05, beta=0.1)
    assert sprt.bounds == pytest.approx((-2.251, 2.890), abs=0.001)
    assert [sprt.verdict(llr) for llr in (-2.3, 0, 2.9)] == ["H0", None, "H1"]
    assert sprt.llr({}, 2) == 0


@pytest.mark.parametrize("model", ["normalized", "logistic"])
def test_the_ratio_is_sane_for_few_or_lopsided_samples(model):
    random = Random(0)
    for _ in range(200):
        counts = [random.choice([0, 0, 1, 3, 1000]) for _ in range(5)]
        elo = random.choice([1, 20, 200])
        llr = Sprt(-elo, elo, model=model).llr(samples(counts), 2)
        mirrored = Sprt(-elo, elo, model=model).llr(samples(counts[::-1]), 2)
        assert llr == pytest.approx(-mirrored, rel=1e-3, abs=1e-3)
    assert (
        Sprt(0, 10, model=model).llr({1.0: 3}, 2) < 0.2 < Sprt(0, 10, model=model).llr({1.0: 30}, 2)
    )


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("truth", ["H0", "H1"])
def test_simulated_error_rates_are_alpha_and_beta(seats, truth):
    sprt = Sprt(0, 100 / seats, alpha=0.2, beta=0.1, model="logistic")
    expected = sprt.alpha if truth == "H0" else sprt.beta
    assert error_rate(sprt, seats, truth, runs=150) == pytest.approx(expected, abs=0.08)
