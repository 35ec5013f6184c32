"""Pins the signature of each game's benchmark, which only a change of play alters.

A commit that changes play puts the new signatures here, and quotes a match.
"""

import json

import pytest
from in_process import run

from entrant.arena.halite import bench as halite_bench
from entrant.arena.nero import bench as nero_bench
from entrant.engines.core.cpu import KERNELS

SHORT_SEARCHES = {
    "hive --nodes 20000 --perft-depth 2": 2169241351,
    "gomoku --nodes 20000": 1250211213,
}
SIGNATURES = {"halite": 2323014383, "kore": 3607562089, "nero": 1242274887}
WHOLE_SEARCHES = {"hive": 2975651656, "gomoku": 3469669931}


@pytest.mark.parametrize(
    ("workload", "signature"),
    [
        *SHORT_SEARCHES.items(),
        *SIGNATURES.items(),
        *(pytest.param(*pair, marks=pytest.mark.bench) for pair in WHOLE_SEARCHES.items()),
    ],
)
def test_play_is_unchanged(workload, signature, monkeypatch):
    # These two loops only measure speed.
    monkeypatch.setattr(halite_bench, "SIMULATED_TURNS", 1000)
    monkeypatch.setattr(nero_bench, "ACTIVATIONS", 1000)
    status, out, _ = run("bench", *workload.split(), "--json")
    assert (status, json.loads(out)["signature"]) == (0, signature)


@pytest.mark.parametrize("kernels", KERNELS[1:])
@pytest.mark.parametrize(("workload", "signature"), SHORT_SEARCHES.items())
def test_the_slower_kernels_play_alike(workload, signature, kernels, monkeypatch):
    monkeypatch.setenv("ENTRANT_KERNELS", kernels)
    results = json.loads(run("bench", *workload.split(), "--json")[1])
    assert (results["kernels"], results["signature"]) == (kernels, signature)
