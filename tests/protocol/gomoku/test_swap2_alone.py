"""Swap2 in a bundle that holds no ``default`` net."""

import json

import pytest
from gomoku_games import Manager

from entrant.bots.gomoku import balance
from entrant.bots.gomoku.catalogue import NET_MODEL, load_model
from entrant.engines.gomoku.board import Board

BLACK_FAR_AHEAD = "SWAP2BOARD", "7,7", "0,0", "8,8", "DONE"


@pytest.fixture(autouse=True)
def no_default_net(monkeypatch, tmp_path):
    monkeypatch.setattr(balance, "DEFAULT_MODEL", str(tmp_path / "absent"))
    monkeypatch.setattr(balance, "make_search_bot", None)


@pytest.mark.parametrize("bot", ["tables", "mcts"])
def test_the_bot_in_play_chooses_by_its_scores(bot):
    manager = Manager("START 15", "INFO timeout_turn 100000", "INFO max_node 300", bot=bot)
    assert manager.say(*BLACK_FAR_AHEAD) == ["SWAP"] and not manager.warnings


def test_the_leagues_own_model_chooses(tmp_path):
    for side in 15, 20:
        net = {**load_model(NET_MODEL), "size": [side, side]}
        (tmp_path / f"{side}.json").write_text(json.dumps(net))
    leagues = {side: {"model": f"{side}.json"} for side in ("15", "20")}
    table = {"format": "entrant-leagues", "version": 1, "leagues": leagues}
    (path := tmp_path / "all.leagues").write_text(json.dumps(table))
    manager = Manager("START 20", "INFO timeout_turn 100000", "INFO max_node 300", model=str(path))
    assert manager.say(*BLACK_FAR_AHEAD) == ["SWAP"] and not manager.warnings


def test_a_bot_without_scores_stays_and_may_answer_with_a_pair(tmp_path):
    (path := tmp_path / "quick.py").write_text(
        "class Bot:\n    def choose(self, board, turn):\n        return 1, 2\n"
    )
    manager = Manager("START 15", "INFO timeout_turn 100000", bot=f"{path}:Bot")
    assert manager.say(*BLACK_FAR_AHEAD) == ["1,2"]
    assert Board(manager.say("SWAP2BOARD", "DONE")[0]).ply == 3 and not manager.warnings


def test_a_bot_that_ponders_is_not_entered_twice():
    manager = Manager("START 15", "INFO timeout_turn 100000", bot="tables")
    player = manager.session.thinker.player
    for _ in range(20):
        player.ponder(Board("h8i9"))
        player.stop_pondering()
        assert manager.say(*BLACK_FAR_AHEAD) == ["SWAP"]
