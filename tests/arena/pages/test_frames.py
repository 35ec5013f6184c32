"""Positions and moves, as the board scripts take them."""

import pytest
from hive_games import midgame

from entrant.arena.gomoku import frames as gomoku
from entrant.arena.hive import frames as hive
from entrant.engines.gomoku.board import Board as GomokuBoard
from entrant.engines.hive.board import Board as HiveBoard


@pytest.mark.parametrize(
    ("black", "reason"),
    [
        ("g8 i8 h7 h9", "double three"),
        ("e8 f8 g8 h5 h6 h7", "double four"),
        ("e8 g8 i8 k8", "double four"),
        ("e8 f8 g8 i8 j8", "overline"),
    ],
)
def test_a_forbidden_point_has_its_reason_before_and_after_it_is_played(black, reason):
    moves = [f"{move}a{2 * at + 1}" for at, move in enumerate(black.split())]
    board = GomokuBoard("".join(moves), rule="renju")
    assert (7, 7, reason) in gomoku.frame_of(board)["forbidden"]
    assert board.why_forbidden("o15") is None
    board.play("h8")
    assert gomoku.frame_of(board)["forbidden"] == [(7, 7, reason)]


def test_gomoku_stones_are_numbered_after_those_set_up():
    board = GomokuBoard("h8i9j10")
    assert gomoku.frame_of(board, 2)["stones"] == [(7, 7, 0, 0), (8, 8, 1, 0), (9, 9, 0, 1)]
    steps = gomoku.steps_of(board, ["a1", "1,2"])
    assert [(s["name"], s["side"], s["to"]) for s in steps] == [("a1", 1, "0,0"), ("b3", 0, "1,2")]


def test_hive_steps_lead_from_each_frame_to_the_next():
    board, stacks = HiveBoard("Base+MLP"), {}
    for step in hive.steps_of(board, midgame("Base+MLP", 1, 60).history):
        assert (step["from"], step["to"]) in [(s["from"], s["to"]) for s in hive.legal_steps(board)]
        if step["from"] in stacks:
            assert stacks[step["from"]].pop() == step["piece"]
        stacks.setdefault(step["to"], []).append(step["piece"])
        board.play(step["move"])
        frame = hive.frame_of(board)
        assert frame["stacks"] == {spot: stack for spot, stack in stacks.items() if stack}
        assert frame["last"] == step
