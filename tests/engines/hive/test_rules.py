import math
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
import slow_hive
from hive_games import FOUR_PIECES, SHUFFLE, played, random_game

from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.core.clock import Deadline
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.perft import perft

# Published in Mzinga's tests.
PERFT = {
    "Base": [4, 96, 1440, 21600, 516240, 12219480],
    "Base+M": [5, 150, 2610, 45414, 1252800, 34233432],
    "Base+L": [5, 150, 2610, 45414, 1252800, 34233672],
    "Base+P": [5, 150, 2610, 45414, 1255932, 34395984],
    "Base+ML": [6, 216, 4320, 86400, 2725920, 85201200],
    "Base+MP": [6, 216, 4320, 86400, 2730888, 85492248],
    "Base+LP": [6, 216, 4320, 86400, 2730240, 85457136],
    "Base+MLP": [7, 294, 6678, 151686, 5427108, 192353904],
}


def listed(board, piece=None):
    moves = board.legal_moves(piece)
    return sorted((m.split()[0], board.destination(m)) for m in moves if m != "pass")


def slow_moves(board):
    hand = board.hand(board.to_move)
    return slow_hive.legal_moves(board.stacks(), hand, board.ply, slow_hive.last_moved(board))


@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_perft_from_the_empty_board(game_type):
    assert [perft(Board(game_type), depth) for depth in range(7)] == [1, *PERFT[game_type]]


def test_perft_stops_at_its_deadline():
    assert perft(Board(), 30, Deadline(0)) is None


@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_moves_equal_those_of_the_plain_rules(game_type):
    seen = Counter()
    for seed in range(20 if game_type == "Base+MLP" else 6):
        for board in random_game(game_type, seed, 90, crowd=seed % 3 > 0):
            stacks = board.stacks()
            surrounded = [
                cell is not None and set(slow_hive.around(cell)) <= set(stacks)
                for cell in (slow_hive.cell_of(stacks, queen) for queen in ("wQ", "bQ"))
            ]
            states = ["InProgress", "BlackWins", "WhiteWins", "Draw"]
            assert board.state == states[surrounded[0] + 2 * surrounded[1]]
            if not board.over:
                assert listed(board) == sorted(slow_moves(board)), str(board)
            seen.update(
                stack=max(map(len, stacks.values())) > 1, ring=bool(slow_hive.rings(stacks))
            )
    assert seen["stack"] and seen["ring"]


@pytest.mark.parametrize("seed", range(4))
def test_play_accepts_exactly_the_listed_moves(seed):
    marks = ["{}", "{}-", "{}/", "\\{}", "-{}", "/{}", "{}\\"]
    for board in random_game("Base+MLP", seed, 60, crowd=True):
        if board.over or board.ply % 5 != seed:
            continue
        accepted = set()
        for piece in (colour + slot for colour in "wb" for slot in slow_hive.SLOTS):
            for target in (mark.format(s[-1]) for s in board.stacks().values() for mark in marks):
                try:
                    accepted.add(board.canonical(f"{piece} {target}"))
                except IllegalMoveError:
                    continue
        assert accepted == set(board.legal_moves()) - {"pass"}


def test_a_spider_follows_every_path():
    board = played("Base", r"wA1;bG1 -wA1;wB1 wA1/;bA1 -bG1;wQ \wB1;bQ \bA1;wS1 \wQ;bS1 bQ/")
    ends = {board.canonical(f"wS1 {target}") for target in ("wB1-", "\\bS1", "bS1\\", "/wQ")}
    assert set(board.legal_moves("wS1")) == ends
    assert (len(ends), len(board.legal_moves())) == (4, 32)


THROW = r"wP;bP wP-;wQ \wP;bQ bP/;wA1 /wP;bA1 bP-"


def test_a_thrown_piece_rests_for_one_turn():
    board = played("Base+P", THROW + r";wS1 -wQ;bA1 wP\;wS2 -wA1;bS1 bQ-;bA1 -wP")
    assert board.legal_moves("bA1") == []
    with pytest.raises(IllegalMoveError, match="just thrown"):
        board.play("bA1 bQ/")


def test_the_piece_just_moved_cannot_be_thrown_and_changes_the_hash():
    fresh = played("Base+P", THROW + r";wS1 -wQ;bS1 bQ/;wS2 -wA1;bA1 wP\ ")
    rested = played("Base+P", THROW + r";wS1 -wQ;bA1 wP\;wS2 -wA1;bS1 bQ/")
    assert fresh.stacks() == rested.stacks()
    assert not fresh.legal_moves("bA1") and rested.legal_moves("bA1")
    assert fresh.hash != rested.hash


def test_move_orders_meet_when_the_last_move_restricts_nothing():
    one = Board(FOUR_PIECES + ";wA1 -wQ;bA1 bQ-;wG1 /wQ;bG1 bQ/")
    other = Board(FOUR_PIECES + ";wG1 /wQ;bG1 bQ/;wA1 -wQ;bA1 bQ-")
    assert one.hash == other.hash


@pytest.mark.parametrize(("back", "on"), [("-{}", "{}-"), ("/{}", "{}/"), ("\\{}", "{}\\")])
def test_all_28_pieces_in_a_line(back, on):
    order = ["G1", "Q", "S1", "S2", "B1", "B2", "G2", "M", "L", "P", "A1", "A2", "A3", "G3"]
    board = played("Base+MLP", "wG1;bG1 " + on.format("wG1"))
    for before, piece in pairwise(order):
        board.play(f"w{piece} " + back.format("w" + before))
        board.play(f"b{piece} " + on.format("b" + before))
    assert board.legal_moves() == [board.canonical("wG3 " + on.format("bG3"))]
    assert len(board.stacks()) == 28
    board.play(board.legal_moves()[0])
    assert board.legal_moves() == ["pass"]  # White's grasshopper now pins Black's
    board.play("pass")
    assert len(board.legal_moves("wA3")) == 57
    assert listed(board) == sorted(slow_moves(board))


def test_a_hive_may_drift_far():
    board = Board(FOUR_PIECES.replace("S1", "A1"))
    random = Random(1)

    def walks():
        return [move for move in board.legal_moves() if move[1:3] in ("Q ", "A1")]

    def merit(move):
        board.play(move)
        eastness = sum(2 * q + r for q, r in board.stacks()) if walks() else -math.inf
        board.undo()
        return eastness + 4 * random.random()

    for _ in range(600):
        assert listed(board) == sorted(slow_moves(board))
        board.play(max(walks(), key=merit))
    assert min(q for q, r in board.stacks()) > 64


def test_a_third_repetition_draws_only_on_request():
    board = Board(FOUR_PIECES)
    for move in SHUFFLE * 2:
        assert board.occurrences < 3
        board.play(move)
    assert board.state == "InProgress"
    board.repetition_draws = True
    assert (board.state, board.legal_moves(), board.winner) == ("Draw", [], None)
    board.undo()
    assert not board.over


@pytest.mark.parametrize(
    ("game", "move", "cause"),
    [
        ("Base", "wQ", "first turn"),
        ("Base", "bS1", "White's turn"),
        ("Base", "wM", "has no wM"),
        ("Base", "pass", "only when it has no other move"),
        ("Base", "wS1 wS1-", "not on the board"),
        ("Base;;;wS1", "bS1", "no target"),
        ("Base;;;wS1;bS1 wS1-", "wA1 bS1-", "touches only its own colour"),
        ("Base;;;wA1;bS1 wA1-", "wA1 bS1-", "before its side's queen"),
        ("Base;;;wS1;bS1 wS1-;wS2 -wS1;bS2 bS1-;wA1 -wS2;bQ bS2-", "wA2 -wA1", "fourth turn"),
        (FOUR_PIECES, "wS1 bQ-", "split the hive"),
        (FOUR_PIECES, "wQ bQ-", "cannot reach"),
        (FOUR_PIECES, "wA1 -wQ-", "not a target"),
        (FOUR_PIECES, "wX1 -wQ", "'wX1' is not a piece"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(game, move, cause):
    board = Board(game)
    before = str(board), board.hash
    with pytest.raises(IllegalMoveError, match=cause):
        board.play(move)
    assert (str(board), board.hash) == before


@pytest.mark.parametrize("text", ["", "Base+", "Base+MM", "Base+X", "Chess", "Base;wS1;bS1 wS1-"])
def test_bad_game_strings(text):
    with pytest.raises(InputError):
        Board(text)


def test_copies_may_enter_out_of_order_and_be_renumbered():
    board = played("Base", "wG2;bA3 wG2-;wG3 -wG2;bA1 bA3-")
    assert {move.split()[0] for move in board.legal_moves() if move[1] == "G"} == {"wG1"}
    assert board.normalised().history == ["wG1", "bA1 wG1-", "wG2 -wG1", "bA2 bA1-"]
    with pytest.raises(IllegalMoveError, match="wG1 must be placed first"):
        Board().canonical("wG2")
