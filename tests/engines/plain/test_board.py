import copy
import pickle

import pytest
from small_games import Noughts

from entrant.base.errors import IllegalMoveError, InputError, RulesError
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.registry import GAMES, Game
from entrant.engines.plain.board import Board

pytestmark = pytest.mark.usefixtures("plain_games")


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("1 2 1 2 1 2 1", "1-0"),
        ("1 4 1 5 2 6 2 7", "0-1"),
        ("1 2 2 3 3 4 3 4 4 7 4", "1-0"),
        ("7 6 6 5 5 4 5 4 4 1 4", "1-0"),
        ("2 1 2 1 1 2 1 7 1 7 1", "1-0"),
        (" ".join("111111222222333333544444455555666666777777"), "1/2-1/2"),
    ],
    ids=["up", "across", "rising", "falling", "at the top", "full"],
)
def test_connect_four_ends_on_its_last_move(moves, result):
    board = Board("connect4", moves)
    assert (board.result(), board.over, board.legal_moves()) == (result, True, [])
    with pytest.raises(IllegalMoveError, match="after the end"):
        board.play("3")
    board.undo()
    assert (board.result(), board.winner) == (None, None)


def test_a_line_does_not_run_from_one_column_into_the_next():
    board = Board("connect4", "2 1 2 1 7 1 1 6 1 6 1")
    assert (board.over, board.legal_moves()) == (False, list("234567"))


@pytest.mark.parametrize(
    "twin_of", [Board.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
@pytest.mark.parametrize(("game", "moves"), [("connect4", "4 4"), ("boxes", "|0 ^0 _0")])
def test_a_copy_plays_on_alone(twin_of, game, moves):
    board = Board(game, moves)
    picture, twin = board.picture(), twin_of(board)
    assert (twin.picture(), twin.to_move, str(twin)) == (picture, board.to_move, moves)
    twin.play(twin.legal_moves()[-1])
    assert twin.picture() != board.picture() == picture
    assert board.history == moves.split()


def test_an_extra_turn_is_kept_and_undone():
    board = Board("boxes", "|0 ^0 _0 |1")
    assert (board.to_move, board.rules.scores) == (1, [0, 1])
    board.undo(2)
    assert (board.to_move, board.rules.scores) == (0, [0, 0])
    with pytest.raises(InputError, match="cannot undo 3 moves of 2"):
        board.undo(3)


def test_letter_case_counts_only_where_it_tells_moves_apart():
    assert Board("noughts", "b2").history == ["B2"]
    assert Board("endless", "-x -X SWAP").history == ["-x", "-X", "swap"]


def test_a_set_of_moves_has_the_same_order_in_every_process():
    assert Board("noughts", "A1 B2").legal_moves() == ["A2", "A3", "B1", "B3", "C1", "C2", "C3"]


def test_a_picture_keeps_its_letters_and_loses_its_control_characters():
    assert Board("noughts", "A1 B2").picture() == "✕··\n·○·\n···"
    assert Board("boxes").picture() == "<b>[0, 0]</b>   ^0 ^1 ^2 _0 _1 _2 |0 |1 |2 |3"


def test_an_endless_game_is_drawn_at_the_limit():
    assert Board("endless", "swap " * MAX_GAME_PLIES).result() == "1/2-1/2"


def broken(**members):
    GAMES._added["odd"] = Game("odd", "Odd", rules=type("Odd", (Noughts,), members))
    return "odd"


def fail(*arguments):
    raise KeyError("boom\nagain")


@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ({"__init__": fail}, r"__init__\(\) raised KeyError: .*test_board.py, line \d+\)"),
        ({"legal_moves": fail}, r"legal_moves\(\) raised KeyError"),
        ({"play": fail}, r"play\('A1'\) raised KeyError"),
        ({"result": fail}, r"result\(\) raised KeyError"),
        ({"__str__": fail}, r"__str__\(\) raised KeyError"),
        ({"copy": fail}, r"copy\(\) raised KeyError"),
        ({"to_move": property(lambda self: self.absent)}, "to_move raised AttributeError"),
        ({"legal_moves": lambda self: None}, r"legal_moves\(\) raised TypeError"),
        ({"legal_moves": lambda self: []}, "add a move to pass"),
        ({"legal_moves": lambda self: [1]}, "gave 1, but a move is a str"),
        ({"legal_moves": lambda self: [[1]]}, r"gave \[1\], but a move is a str"),
        ({"legal_moves": lambda self: ["a b"]}, "gave 'a b', but"),
        ({"legal_moves": lambda self: ["a\n"]}, "printable"),
        ({"legal_moves": lambda self: ["a" * 41]}, "1 to 40"),
        ({"result": lambda self: 1}, r"result\(\) gave 1, not None, '1-0'"),
        ({"result": lambda self: "1/2-1/2"}, "at the start"),
        ({"to_move": "X"}, "to_move is 'X', not 0 or 1"),
        ({"play": lambda self, move: type(self)()}, "not return a new one"),
        ({"copy": lambda self: None}, r"copy\(\) gave NoneType"),
        ({"copy": lambda self: copy.copy(self)}, r"copy\(\) gives positions that share"),
        ({"__init__": lambda self: None, "marks": ["·"] * 9}, r"__init__\(\) gives positions"),
        ({"__str__": object.__str__}, r"Odd has no method __str__\(\)"),
    ],
)
def test_broken_rules_get_one_line_that_names_the_method(members, fault):
    with pytest.raises(RulesError, match=f"^the rules of odd are broken: .*{fault}") as caught:
        Board(broken(**members))
    assert str(caught.value).isprintable()


def test_a_move_on_which_the_rules_raise_leaves_the_game_as_it_was():
    board = Board(broken(result=lambda self: fail() if self.marks[4] != "·" else None), "A1")
    with pytest.raises(RulesError):
        board.play("B2")
    assert (board.history, board.picture()) == (["A1"], "✕··\n···\n···")
