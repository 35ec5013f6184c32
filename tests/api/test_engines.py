"""Driving engines from Python."""

import sys
from pathlib import Path

import pytest

from entrant import api

SUPPORT = Path(__file__).parents[1] / "support"
FAKES = {"hive": SUPPORT / "fake_uhp.py", "gomoku": SUPPORT / "fake_gomocup.py"}
BRIEF = api.Limit(nodes=300)


def fake(game, *arguments, **options):
    return api.open_engine(game, [sys.executable, "-P", FAKES[game], *arguments], **options)


@pytest.mark.parametrize("game", FAKES)
def test_our_engine_plays_a_game_and_then_any_position(game):
    board, rival = api.new_game(game), api.make_bot(game, "random")
    with api.open_engine(game, "default") as engine:
        assert engine.name.startswith("entrant ")
        while not board.over:
            before = board.copy()
            result = engine.play(board, BRIEF)
            assert str(board) == str(before) and result.seconds >= 0
            board.play(result.move)
            if not board.over:
                board.play(rival.choose(board.copy(), api.Turn()))
        assert board.winner == 0
        with pytest.raises(api.InputError, match="the game is over"):
            engine.play(board, BRIEF)
        board.undo(board.ply - 3)
        result = engine.play(board, api.Limit(depth=2))
        assert result.move in board.legal_moves() and result.score is not None
    with pytest.raises(api.EngineTerminatedError, match="closed"):
        engine.play(board, BRIEF)


def test_a_uhp_engine_is_sent_only_the_moves_that_it_lacks(tmp_path):
    board, log = api.new_game("hive"), tmp_path / "log"
    with fake("hive", "none", "stranger", log, options={"Style": "wild"}) as engine:
        assert engine.name == "stranger 1.0"
        board.play(engine.play(board, api.Limit(time=2)).move)
        engine.play(board, api.Limit(depth=1))
        board.undo()
        engine.play(board, api.Limit(depth=1))
    assert log.read_text().splitlines() == [
        "options set Style wild",
        "newgame Base",
        "bestmove time 00:00:02",
        "play wS1",
        "bestmove depth 1",
        "newgame Base",
        "bestmove depth 1",
    ]


def test_a_gomocup_engine_is_told_of_turns_and_of_a_lifted_limit(tmp_path):
    board, log = api.new_game("gomoku", size=(9, 9)), tmp_path / "log"
    with fake("gomoku", "none", log) as engine:
        board.play(engine.play(board, BRIEF).move)
        board.play("5,5")
        engine.play(board, BRIEF)
        assert engine.play(board, api.Limit(time=1)).move == "1,0"
    said = [line for line in log.read_text().splitlines() if "INFO" not in line or "node" in line]
    assert said[2:6] == ["START 9", "INFO max_node 300", "BEGIN", "TURN 5,5"]
    assert said[-5:] == ["INFO max_node 0", "BOARD", "0,0,1", "5,5,2", "DONE"]


@pytest.mark.parametrize(
    ("game", "fault", "kind", "cause"),
    [
        ("hive", "crash", api.EngineTerminatedError, "status 1; stderr ends: out of cheese"),
        ("hive", "hang", api.EngineError, "gave no 'ok' within 0.1 s"),
        ("hive", "cheat", api.EngineError, "moved illegally"),
        ("gomoku", "size", api.EngineError, "only 20"),
        ("gomoku", "cheat", api.EngineError, "moved illegally"),
    ],
)
def test_a_fault_has_its_own_error(game, fault, kind, cause):
    margin = 0.05 if fault == "hang" else 60
    with fake(game, fault, margin=margin) as engine, pytest.raises(kind, match=cause) as caught:
        engine.play(api.new_game(game), api.Limit(time=0.05))
    assert caught.type is kind


def test_a_mistake_leaves_the_engine_usable():
    board = api.new_game("hive")
    with fake("hive") as engine:
        with pytest.raises(api.EngineError, match="no such option"):
            engine.configure({"Absent": 1})
        for mistake, cause in [
            (lambda: engine.configure({"a": "1\nexit"}), "control character"),
            (lambda: engine.play(api.new_game("gomoku"), BRIEF), "a board of hive"),
            (lambda: engine.play(board, api.Limit()), "needs a time"),
            (lambda: engine.play(board, 0.1), "in a Limit"),
            (lambda: engine.play(board, api.Limit(depth=0)), "depth: '0'"),
        ]:
            with pytest.raises(api.InputError, match=cause):
                mistake()
        assert engine.play(board, api.Limit(depth=1)).move == "wS1"


def test_what_cannot_be_driven_is_refused():
    with pytest.raises(api.InputError, match="kore has no driver"):
        api.open_engine("kore", "default")
    with pytest.raises(api.InputError, match="cannot run absent-engine"):
        api.open_engine("hive", ["absent-engine"])
    with pytest.raises(api.EngineTerminatedError, match=r"absent\.json: No such file"):
        api.open_engine("hive", "absent.json")
