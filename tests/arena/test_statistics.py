from collections import Counter
from types import SimpleNamespace

import pytest

from entrant.arena.elo import estimate
from entrant.arena.match import Fixture, schedule
from entrant.arena.referee import Outcome
from entrant.arena.standings import Standings


# Reference values from the tests of fastchess.
@pytest.mark.parametrize(
    ("counts", "elo", "error"),
    [
        ([34, 54, 63, 64, 75], 55.58, 27.65),
        ([332, 433, 498, 333, 334], -8.64, 10.33),
        ([96, 111, 136], 40.70, 30.43),
    ],
)
def test_elo_and_its_error(counts, elo, error):
    scores = [cell / (len(counts) - 1) for cell, count in enumerate(counts) for _ in range(count)]
    assert estimate(scores) == pytest.approx((elo, error), abs=0.01)


@pytest.mark.parametrize("scores", [[], [0.5], [1.0] * 9, [0.5] * 9, [1.0, 0.5]])
def test_no_estimate_without_evidence(scores):
    assert estimate(scores) is None


@pytest.mark.parametrize(("seats", "players", "games"), [(2, 2, 6), (2, 3, 12), (4, 5, 40)])
def test_every_pairing_plays_every_setup_from_every_seat(seats, players, games):
    referee = SimpleNamespace(seats=seats, setups=lambda count, seed: list(map(str, range(count))))
    fixtures = schedule(referee, players, games, seed=0)
    assert [fixture.number for fixture in fixtures] == list(range(1, games + 1))
    sittings = Counter((f.setup, *sitting) for f in fixtures for sitting in enumerate(f.players))
    assert len(sittings) == len({f.setup for f in fixtures}) * seats * players
    assert len(set(sittings.values())) == 1
    assert len(schedule(referee, players, games - 1, seed=0)) == games - 1


def test_standings_score_pairs_and_count_late_moves():
    standings = Standings(["a", "b"], seconds_per_move=0.1)
    results = [1, 0, 1, 1, 0.5, 0, 1, 0.5] * 4
    for game, points in enumerate(results):
        outcome = Outcome([points, 1 - points], "reason", {}, [[0.105, 0.2], [0.05]])
        standings.add(Fixture(game + 1, game // 2, "", (0, 1)), outcome)
    first, second = standings.summary()["players"]
    assert [first[key] for key in ("wins", "draws", "losses", "late_moves")] == [16, 8, 8, 32]
    assert (first["elo"], first["elo_error"]) == pytest.approx(
        estimate([0.5, 1, 0.25, 0.75] * 4), abs=0.05
    )
    assert (second["elo"], second["late_moves"], second["max_seconds"]) == (-first["elo"], 0, 0.05)
