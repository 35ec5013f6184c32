import pytest
from gomoku_games import FORBIDDEN_DEFENCE, set_up, xy

from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.gomoku.board import RULES, SIZES, Board
from entrant.engines.gomoku.notation import parse_point


@pytest.mark.parametrize(
    ("own", "enemy", "winning_rules"),
    [
        ("c8d8e8f8", "", "freestyle standard renju caro caro-overlines"),
        ("c8d8e8f8", "b8h8", "freestyle standard renju"),
        ("c8d8e8f8", "b8i8", "freestyle standard renju caro caro-overlines"),
        ("c8d8e8f8h8", "", "freestyle renju caro-overlines"),
        ("c8d8e8f8h8", "b8i8", "freestyle renju caro-overlines"),
        ("d8e8f8", "", ""),
    ],
)
def test_which_lines_win_for_white(own, enemy, winning_rules):
    for rule in RULES:
        board = set_up(enemy, own, to_move=1, rule=rule)
        board.play("g8")
        assert board.winner == (1 if rule in winning_rules.split() else None), rule


def test_in_caro_neither_the_edge_nor_a_dead_stone_blocks():
    board = set_up("a1b1c1d1 c5d5e5f5", "f1 b5", rule="caro")
    board.set_up([((7, 4), 2)], 0)
    assert len(board.winning_run("e1")) == len(board.winning_run("g5")) == 5


@pytest.mark.parametrize(
    ("black", "white", "forbidden"),
    [
        ("f8g8h6h7", "", True),  # two threes
        ("f8g8h6h7", "e8", False),  # one of them is closed
        ("e8f8g8h5h6h7", "d8h4", True),  # two fours
        ("e8g8i8k8", "", True),  # two fours on one line
        ("e8f8g8", "", False),  # an open four is one four
        ("e8f8g8h6h7", "d8", False),  # four-three
        ("e8f8g8i8j8", "", True),  # an overline
        ("e8f8g8i8j8h4h5h6h7", "", False),  # a five wins whatever else it makes
        ("f8g8h6h7c8k8", "", False),  # the row can only grow into six
        ("f8i8h9h10g4g5g6g7", "", False),  # the row's open four needs g8, which is a five
    ],
)
def test_renju_points(black, white, forbidden):
    board = set_up(black, white, rule="renju")
    assert ((7, 7) in board.forbidden()) == forbidden
    assert ("7,7" in board.legal_moves()) != forbidden
    assert set_up(white, black, rule="renju").forbidden() == []
    board.play("h8")
    assert (board.ending == "forbidden point", board.winner == 1) == (forbidden, forbidden)


def test_a_forbidden_point_is_no_canonical_move():
    board = Board(FORBIDDEN_DEFENCE, rule="renju")
    with pytest.raises(IllegalMoveError, match="6,6 is not allowed"):
        board.canonical("g7")
    assert board.obvious_move() in board.legal_moves()


@pytest.mark.parametrize("size", [(5, 5), (32, 32), (5, 32), (32, 5), (20, 20)])
def test_fives_in_every_corner_and_none_across_an_edge(size):
    right, bottom = size[0] - 1, size[1] - 1
    for x, y, dx, dy in [
        (0, 0, 1, 1),
        (right, 0, -1, 1),
        (0, bottom, 1, 0),
        (right, bottom, 0, -1),
    ]:
        line = [f"{x + n * dx},{y + n * dy}" for n in range(5)]
        assert len(set_up(" ".join(line[1:]), size=size).winning_run(line[0])) == 5
    assert not set_up(f"{right - 1},0 {right},0 0,1 1,1", size=size).winning_run("2,1")


def test_a_full_board_is_a_draw():
    points = [(x, y) for y in range(5) for x in range(5)]
    board = Board(size=5)
    board.set_up([((x, y), (x // 2 + y) % 2) for x, y in points[1:]], 0)
    board.play("a1")
    assert (board.ending, board.winner, board.legal_moves()) == ("full board", None, [])


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("h8", "taken"),
        ("15,0", "off the 15x15"),
        ("-1,3", "off"),
        ("h", "not a point"),
        ("", "not"),
    ],
)
def test_a_refused_move_changes_nothing(move, cause):
    board = Board("h8")
    with pytest.raises(IllegalMoveError, match=cause):
        board.play(move)
    assert (board.history, board.to_move) == (["7,7"], 1)


def test_sizes_rules_and_the_end_are_enforced():
    for options in ({"size": SIZES[0] - 1}, {"size": (5, SIZES[-1] + 1)}, {"rule": "go"}):
        with pytest.raises(InputError):
            Board(**options)
    with pytest.raises(IllegalMoveError, match="after the end"):
        Board("a1a2b1b2c1c2d1d2e1e2")


def test_notation_round_trips():
    assert str(Board("H8 7,6\nI10")) == "h8h7i10"
    assert str(Board("31,31 a1", size=32)) == "31,31 0,0"
    assert parse_point(" 3 , 4 ") == (3, 4)


def test_barred_points_give_way_when_nothing_else_is_left():
    board = Board("a1", size=5)
    board.bar([(x, y) for x in range(5) for y in range(5) if (x, y) != (2, 3)])
    assert board.legal_moves() == [board.obvious_move()] == [xy("c4")]
    board.bar([(x, y) for x in range(9) for y in range(9)])
    assert len(board.legal_moves()) == 24
