"""What the boards of Hive and Gomoku both promise: copies, pickles and docstrings."""

import copy
import doctest
import pickle
from random import Random

import gomoku_games
import hive_games
import pytest

from entrant.engines.gomoku import board as gomoku
from entrant.engines.gomoku import notation
from entrant.engines.hive import board as hive

each_way = pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))],
    ids=["copy", "deepcopy", "pickle"],
)


def public_members(kind):
    return {name: member for name, member in vars(kind).items() if not name.startswith("_")}


def snapshot(board):
    values = {name: getattr(board, name) for name in public_members(type(board))}
    facts = {name: value for name, value in values.items() if not callable(value)}
    layout = board.stacks() if isinstance(board, hive.Board) else board.tables()
    return str(board), facts, layout, board.legal_moves()


def assert_same_game(board, duplicate):
    """The twin is equal at every ply back to the start, and undoing it leaves the board alone."""
    twin, before = duplicate(board), snapshot(board)
    seen = [snapshot(twin)]
    while twin.ply:
        twin.undo()
        seen.append(snapshot(twin))
    assert before == snapshot(board) == seen[0]
    for expected in seen[1:]:
        board.undo()
        assert snapshot(board) == expected


@each_way
@pytest.mark.parametrize("game_type", ["Base", "Base+MLP"])
def test_a_hive_board_keeps_its_history(game_type, duplicate):
    for seed in range(3):
        assert_same_game(hive_games.midgame(game_type, seed, 40), duplicate)
    assert_same_game(hive.Board(game_type), duplicate)
    assert_same_game(hive_games.played(game_type, "wA3;bG2 -wA3"), duplicate)
    assert_same_game(hive.Board(hive_games.NO_MOVES), duplicate)


@each_way
@pytest.mark.parametrize("repetition_draws", [False, True])
def test_a_hive_board_keeps_counting_repetitions(repetition_draws, duplicate):
    *moves, last = hive_games.SHUFFLE * 2
    game = ";".join([hive_games.FOUR_PIECES, *moves])
    twin = duplicate(hive.Board(game, repetition_draws=repetition_draws))
    twin.play(last)
    assert (twin.occurrences, twin.over) == (3, repetition_draws)
    assert_same_game(twin, duplicate)


@each_way
@pytest.mark.parametrize("rule", gomoku.RULES)
def test_a_gomoku_board_keeps_its_history(rule, duplicate):
    random = Random(rule)
    board = gomoku_games.random_game(random, (9, 7), rule, 20)
    assert_same_game(board.copy(), duplicate)
    while not board.over:
        board.play(random.choice(board.legal_moves()))
    assert_same_game(board, duplicate)


@each_way
def test_a_gomoku_board_keeps_set_up_stones_and_barred_points(duplicate):
    board = gomoku.Board(size=6)
    board.set_up([((0, 0), 1), ((1, 0), 1), ((2, 2), gomoku.DEAD_STONE)], to_move=1)
    board.bar([(3, 3)])
    assert "3,3" not in duplicate(board).legal_moves()
    assert_same_game(board, duplicate)


@pytest.mark.parametrize("module", [hive, gomoku, notation], ids=lambda module: module.__name__)
def test_every_public_name_has_a_summary_and_true_examples(module):
    named = {
        name: value
        for name, value in public_members(module).items()
        if getattr(value, "__module__", None) == module.__name__
    }
    if "Board" in named:
        named |= public_members(module.Board)
    runner = doctest.DocTestRunner()
    for name, value in named.items():
        summary = (value.__doc__ or "").partition("\n")[0]
        assert summary[:1].isupper() and summary.endswith("."), name
        examples = doctest.DocTestParser().get_doctest(value.__doc__, vars(module), name, None, 0)
        runner.run(examples)
    assert runner.tries and not runner.failures
