import copy

import slow_hive
from hive_games import random_game
from hypothesis import given, settings
from hypothesis import strategies as st

from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.tables import entries

MARKS = ["{}-", "{}/", "\\{}", "-{}", "/{}", "{}\\"]


@st.composite
def boards(draw):
    game = random_game(
        draw(st.sampled_from(GAME_TYPES)),
        draw(st.integers(0, 10**6)),
        draw(st.integers(1, 100)),
        crowd=draw(st.booleans()),
    )
    return list(game)[-1]


def snapshot(board):
    hands = board.hand(0), board.hand(1)
    return str(board), board.hash, board.stacks(), hands, board.legal_moves(), entries(board)


@given(boards())
def test_play_then_undo_restores_position_and_hash(board):
    before = snapshot(board)
    hashes = set()
    for move in board.legal_moves():
        board.play(move)
        hashes.add(board.hash)
        board.undo()
        assert snapshot(board) == before
    assert len(hashes) == len(board.legal_moves())
    board.undo(board.ply)
    assert snapshot(board) == snapshot(Board(board.game_type))


@given(boards())
def test_game_strings_round_trip(board):
    assert snapshot(Board(str(board))) == snapshot(board)
    assert snapshot(Board(str(board).swapcase().replace(";", " ; "))) == snapshot(board)


@settings(max_examples=60)
@given(boards())
def test_every_spelling_names_the_same_move(board):
    stacks = board.stacks()
    for move in set(board.legal_moves()) - {"pass"}:
        piece, cell = move.split()[0], board.destination(move)
        targets = list(stacks.get(cell, []))
        for direction, (q, r) in enumerate(slow_hive.STEPS):
            beside = stacks.get((cell[0] - q, cell[1] - r), [])
            targets += [MARKS[direction].format(name) for name in beside]
        assert {board.canonical(f"{piece} {target}") for target in targets} == {move}
        assert piece not in move.split()[1]


@settings(max_examples=20)
@given(boards())
def test_a_copy_is_independent(board):
    before = snapshot(board)
    for twin in board.copy(), copy.copy(board), copy.deepcopy(board):
        assert snapshot(twin) == before
        twin.undo(twin.ply)
    assert snapshot(board) == before
