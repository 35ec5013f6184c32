import json

import numpy as np
import pytest

from entrant.base.errors import InputError
from entrant.bots.games import catalogue
from entrant.engines.hive.selfplay import RANDOM_MOVE, UNSEARCHED
from entrant.training.nnue.method import NNUE

PROVEN = 20_000


@pytest.fixture(scope="module", params=["hive", "gomoku"])
def played(request):
    method = NNUE.of(request.param)
    model = json.dumps(method.load(catalogue(request.param).default_model))
    return method, model, method.play(model, 200, list("abcd"))


def test_relabelling_restores_lost_scores_and_keeps_moves_openings_and_proofs(played):
    method, model, games = played
    scores = games["scores"].astype(int)
    searched = games["choices"] > 0 if "choices" in games else scores != UNSEARCHED
    estimated = searched & (abs(scores) < PROVEN)
    blank = {**games, "scores": np.where(estimated, 0, scores).astype(np.int16)}
    again = method.relabel(model, 200, blank)
    assert {name: (a.dtype, a.shape) for name, a in again.items()} == {
        name: (a.dtype, a.shape) for name, a in games.items()
    }
    assert (again["moves"] % RANDOM_MOVE == games["moves"] % RANDOM_MOVE).all()
    assert (again["scores"] == scores)[~estimated].all() and (searched & ~estimated).any()
    old, new = (method.examples(each) for each in (games, again))
    assert np.corrcoef(old["labels"][old["kept"]], new["labels"][old["kept"]])[0, 1] > 0.9


def test_a_deeper_search_gives_other_moves_and_scores(played):
    method, model, games = played
    deeper, flagged = (
        method.relabel(model, 800, games),
        "choices" if "choices" in games else "moves",
    )
    assert (deeper["scores"] != games["scores"]).mean() > 0.3
    assert 0.05 < (deeper[flagged] != games[flagged]).mean() < 0.8


def test_an_illegal_game_is_refused(played):
    method, model, games = played
    with pytest.raises(InputError):
        method.relabel(
            model, 50, {**games, "moves": np.full_like(games["moves"], games["moves"][0])}
        )
