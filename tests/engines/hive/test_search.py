import pytest
from hive_games import FOUR_PIECES, SHUFFLE, midgame, random_game

from entrant.base.errors import InputError
from entrant.bots.hive.catalogue import make_search_bot
from entrant.bots.hive.settings import SEARCH_SETTINGS
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.clock import Deadline
from entrant.engines.core.transposition import TranspositionTable
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.callback import CallbackEvaluator
from entrant.engines.hive.metrics import MetricEvaluator
from entrant.engines.hive.search import WIN_SCORE, Searcher

UNPRUNED = {**dict.fromkeys(SEARCH_SETTINGS, 0), "history": 16, "killers": 1}


def analyse(board, config=None, **limits):
    return make_search_bot(config or BotConfig(hash_mb=2)).analyse(board, Turn(**limits))


def minimax(board, evaluator, depth, ply=0):
    if board.over:
        return (
            0
            if board.winner is None
            else (WIN_SCORE - ply) * (-1) ** (board.winner != board.to_move)
        )
    if depth == 0:
        return evaluator.evaluate(board)
    best = -WIN_SCORE
    for move in board.legal_moves():
        board.play(move)
        best = max(best, -minimax(board, evaluator, depth - 1, ply + 1))
        board.undo()
    return best


def wins_within(board, own_moves):
    def forces(move):
        colour = board.to_move
        after = board.copy()
        after.play(move)
        if after.over or own_moves == 1:
            return after.winner == colour
        for reply in after.legal_moves():
            after.play(reply)
            if not (after.winner == colour if after.over else wins_within(after, own_moves - 1)):
                return False
            after.undo()
        return True

    return [move for move in board.legal_moves() if forces(move)]


@pytest.mark.parametrize(("game_type", "plies", "depth"), [("Base", 9, 3), ("Base+MLP", 26, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_without_pruning_the_search_equals_minimax(game_type, plies, depth, seed):
    board = midgame(game_type, seed, plies)
    weights = [[(7 * bug + 3 * metric) % 11 - 5 for metric in range(9)] for bug in range(8)]
    evaluator = MetricEvaluator(weights, weights[::-1])
    _, score, _ = Searcher(TranspositionTable(1), UNPRUNED).search(
        board, evaluator, Deadline(), depth=depth
    )
    assert score == minimax(board, evaluator, depth)


def test_short_wins_are_exactly_those_of_brute_force():
    found = {1: 0, 2: 0}
    for seed in range(6):
        board = midgame("Base+MLP" if seed % 2 else "Base", seed, 8)
        strong = make_search_bot(BotConfig(hash_mb=2))
        weak = make_search_bot(BotConfig(hash_mb=2, level="Beginner"))
        while not board.over and board.ply < 120:
            board.play((weak if board.to_move else strong).choose(board, Turn(nodes=2000)))
        for _ in range(3):
            board.undo()
            result = analyse(board, depth=3)
            own_moves = next((n for n in (1, 2) if wins_within(board, n)), None)
            if own_moves:
                found[own_moves] += 1
                assert result.score == WIN_SCORE - (2 * own_moves - 1)
                assert result.line[0] in wins_within(board, own_moves)
            else:
                assert result.score < WIN_SCORE - 3
    assert all(found.values())


@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_every_line_is_legal_and_the_board_is_untouched(game_type):
    bot = make_search_bot(BotConfig(hash_mb=1))
    for board in random_game(game_type, 0, 80, crowd=True):
        if not board.over:
            before, twin = str(board), board.copy()
            found = bot.analyse(board, Turn(nodes=3000))
            assert found.nodes <= 3000
            for move in found.line:
                twin.play(move)
            assert str(board) == before


def test_the_same_seed_and_limit_repeat_the_search():
    board = midgame("Base+MLP", 2)
    bot = make_search_bot(BotConfig(seed=5))
    first = bot.analyse(board, Turn(nodes=50_000))
    bot.new_game()
    assert bot.analyse(board, Turn(nodes=50_000)) == first


def test_there_is_a_move_even_with_no_time():
    board = midgame("Base", 3)
    assert analyse(board, deadline=Deadline(0)).line[0] in board.legal_moves()
    assert analyse(board, nodes=1).line[0] in board.legal_moves()


def test_a_losing_side_takes_the_third_repetition_and_a_winning_side_avoids_it():
    board = Board(";".join([FOUR_PIECES, *SHUFFLE, *SHUFFLE[:3]]))  # Black can repeat

    def choice(whites_value):
        evaluator = CallbackEvaluator(lambda features: whites_value, mover_first=False)
        return Searcher(TranspositionTable(1), UNPRUNED).search(
            board, evaluator, Deadline(), depth=2
        )

    assert choice(1.0)[1:] == (0, [board.canonical(SHUFFLE[3])])
    assert choice(-1.0)[1] > 0


def test_threads_share_the_work():
    board = midgame("Base+MLP", 4)
    found = analyse(board, BotConfig(threads=3), nodes=300_000)
    assert found.line[0] in board.legal_moves()
    assert found.nodes > 300_000


@pytest.mark.parametrize("value", [lambda features: 1 / 0, lambda features: float("nan")])
def test_a_failing_callback_ends_the_search_with_its_error(value):
    searcher = Searcher(TranspositionTable(1), SEARCH_SETTINGS)
    with pytest.raises((ZeroDivisionError, ValueError), match=r"zero|nan"):
        searcher.search(midgame("Base", 1), CallbackEvaluator(value, False), Deadline())


def test_hash_sizes():
    with pytest.raises(InputError, match="1 to 16384 MB"):
        TranspositionTable(0)
    large = TranspositionTable(300)
    large.clear()
    assert large.megabytes == 300
