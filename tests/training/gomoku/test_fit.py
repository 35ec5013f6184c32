import json

import numpy as np
import pytest
from in_process import entrant

from entrant.engines.gomoku.shapes import pattern_shapes
from entrant.training.gomoku.regression import fit_ranks, fit_values

ENTRY = 2 * pattern_shapes().index((11, 3, 3, 3))  # the mover's cell that makes an open three


def test_regression_recovers_a_known_value():
    samples = {
        "value_entries": np.array([ENTRY, ENTRY, ENTRY] * 5000, np.uint16),
        "value_counts": np.array([1, 2] * 5000),
        "labels": 1 / (1 + np.exp(-np.array([0.25, 0.5] * 5000))),
    }
    tables, _ = fit_values(samples, np.random.default_rng(0))
    assert tables["cell_value"].flat[ENTRY] == pytest.approx(50, abs=5)


def test_softmax_recovers_known_odds():
    good, plain = [ENTRY, 1, 1, 1, 1], [0, 1, 1, 1, 1]
    samples = {
        "rank_entries": np.array((good + plain) * 3000 + (plain + good) * 1000, np.uint16),
        "rank_counts": np.full(4000, 10),
    }
    ranks = fit_ranks(samples, np.random.default_rng(0))[0]["cell_rank"].flat
    assert ranks[ENTRY] - ranks[0] == pytest.approx(64 * np.log(3), abs=8)


def test_a_run_ends_in_a_model_that_plays(tmp_path):
    flags = ["--out", tmp_path, "--generations", 1, "--games", 30, "--nodes", 300]
    model = entrant("train", "gomoku", "fit", *flags).stdout.strip()
    assert "--games 30 --nodes 300" in entrant("model", "info", model).stdout
    done = entrant("match", "gomoku", model, "random", "--games", 2, "--nodes", 500, "--json")
    assert json.loads(done.stdout)["players"][0]["wins"] == 2
