"""Soosorv-8, and Swap2's two added stones."""

import pytest
from gomoku_games import Manager, board_command, search_bot, xy

from entrant.bots.gomoku.soosorv import distinct_moves
from entrant.bots.interface import Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import parse_point, split_points

UPRIGHT = "h8h9h10h7"  # on one column, so that left and right are alike


def step(number, moves="", *settings):
    manager = Manager("yxshowinfo", "start 15", "info rule 2", "info max_node 20000", *settings)
    points = [*map(xy, split_points(moves)), "done"] if moves else []
    assert manager.say(f"yxsoosorvstep{number}", *points) == [] and not manager.warnings
    return [message.split()[1:] for message in manager.messages]


def test_the_opening_is_one_of_the_26():
    stones = step(1, "", "info timeout_turn 200")
    assert [stone[0] for stone in stones] == ["MOVE1", "MOVE2", "MOVE3"]
    reaches = [max(abs(int(n) - 7) for n in stone[1:]) for stone in stones]
    assert reaches in ([0, 1, 1], [0, 1, 2]) and stones[1][1:] != stones[2][1:]


def test_it_takes_the_better_side():
    assert step(2, "h8h9i9") == [["SWAP1", "YES"]]
    assert step("4 2", "h8h9i9a1") == [["SWAP2", "NO"]]
    assert step("4 8", "h8h9a1i9") == [["SWAP2", "YES"]]


@pytest.mark.parametrize("time", [0, 100_000])
def test_the_fourth_move_and_the_offers(time):
    ((name, x, y, count),) = step(3, "h8h9i9", f"info timeout_turn {time}")
    assert name == "MOVE4" and Board(f"h8h9i9 {x},{y}").ply == 4 and 1 <= int(count) <= 8
    first, *offers, last = step("5 8", UPRIGHT, f"info timeout_turn {time}")
    assert (first, last) == (["MOVE5", "REFRESH"], ["MOVE5", "DONE"])
    assert all(Board(f"{UPRIGHT} {x},{y}").ply == 5 for _, x, y in offers)
    assert len({(abs(int(x) - 7), y) for _, x, y in offers}) == len(offers) == 8


def test_a_shape_off_the_centre_is_symmetric_too():
    points = set(map(parse_point, distinct_moves(Board("h8i9i8h9"))))
    assert len(points & {(6, 7), (9, 7)}) == 1
    assert len(set(map(parse_point, distinct_moves(Board("h8h9i9g9")))) & {(6, 7), (8, 7)}) == 2


def test_white_keeps_the_weakest_offer():
    assert step(6, "h8h9i9g7 i8 a1 i7") == [["MOVE5C", "0", "0"]]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("yxsoosorvstep2\n7,7\ndone", "needs 3 stones"),
        ("yxsoosorvstep5 9\n7,7\n7,8\n8,8\n6,6\ndone", "1 to 8"),
        ("yxsoosorvstep6\n7,7\n7,8\n8,8\n6,6\ndone", "1 to 8"),
        ("yxsoosorvstep6\n7,7\n7,8\n8,8\n6,6\n7,7\ndone", "7,7"),
    ],
)
def test_a_bad_step_gets_one_error(lines, cause):
    (reply,) = Manager("start 15").say(lines)
    assert reply.startswith("ERROR ") and cause in reply


def test_an_even_offer_gets_two_more_stones_that_keep_it_even(monkeypatch):
    monkeypatch.setattr("entrant.bots.gomoku.balance.SWAP2_MARGIN", 400)  # whatever the net
    manager = Manager("START 15", "INFO rule 1", "INFO max_node 100000")
    offer = "14,7 13,11 12,9"
    (added,) = manager.say("SWAP2BOARD", *offer.split(), "DONE")
    board = Board(f"{offer} {added}", rule="standard")
    assert board.ply == 5 and abs(search_bot().analyse(board, Turn(nodes=10_000)).score) < 150
    manager.say("INFO max_node 2000", f"TURN {board.legal_moves()[0]}")
    assert manager.session.position()[1] == 0  # white has moved, so the engine is black
    manager.say(board_command(offer, "yxboard"), "yxswap2step2")
    assert [message.split()[1] for message in manager.messages] == ["MOVE4", "MOVE5"]
    manager.say(f"turn {manager.session.position()[0].legal_moves()[0]}")
    assert len(manager.session.game.stones) == 7 and manager.session.position()[1] == 0
