from functools import cache, reduce
from random import Random

import pytest
from small_games import Endless

from entrant.base.errors import InputError
from entrant.base.registry import GAMES, Game
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.plain.board import Board

pytestmark = pytest.mark.usefixtures("plain_games")


def search(board, seed=0, options=None, **limits):
    reports = []
    bot = make_bot(board.game, BotConfig(seed=seed, model_options=options or {}))
    move = bot.choose(board.copy(), Turn(report=reports.append, **limits))
    assert reports[-1].line[0] == move
    return reports[-1]


def after(board, move):
    twin = board.copy()
    twin.play(move)
    return twin


def wins(board):
    return {move for move in board.legal_moves() if after(board, move).winner == board.to_move}


def positions(game, games):
    random = Random(1)
    for _ in range(games):
        board = Board(game)
        while not board.over:
            yield board
            board = after(board, random.choice(board.legal_moves()))


@pytest.mark.parametrize("limits", [{"nodes": 1}, {"nodes": 20}])
def test_it_never_misses_a_win_in_one_or_a_forced_block(limits):
    tested = 0
    for board in positions("connect4", 15):
        safe = {move for move in board.legal_moves() if not wins(after(board, move))}
        if (wanted := wins(board) or safe) and wanted != set(board.legal_moves()):
            assert search(board, **limits).line[0] in wanted, board
            tested += 1
    assert tested > 50


def test_it_blocks_even_when_it_is_lost():
    assert search(Board("connect4", "2 2 3 3 4"), nodes=2000).score == -1000
    assert search(Board("connect4", "2 1 3 2 4"), depth=1).line == ["5"]


@pytest.mark.parametrize(("game", "moves_left"), [("noughts", 5), ("boxes", 5)])
def test_what_it_proves_is_what_minimax_finds(game, moves_left):
    @cache
    def value(position):
        """For the first player."""
        if (board := Board(game, position)).over:
            return {0: 1, 1: -1, None: 0}[board.winner]
        best = min if board.to_move else max
        return best(value(f"{position} {move}") for move in board.legal_moves())

    boards = [board for board in positions(game, 5) if len(board.legal_moves()) == moves_left]
    assert len(boards) >= 4
    for board in boards:
        found = search(board)  # with no limit, so only a proof ends it
        assert value(f"{board} {found.line[0]}") == value(str(board)), board
        if abs(found.score) == 1000:
            assert found.score == 1000 * value(str(board)) * (-1 if board.to_move else 1)


def test_it_takes_its_extra_turns_into_account():
    found = search(Board("boxes", "^0 ^1 ^2 _0 _1 _2 |0"))
    assert (found.line, found.score) == (["|1", "|2", "|3"], 1000)


def test_a_seed_and_a_node_limit_fix_the_search():
    board = Board("connect4", "4")
    first, again, other = (search(board, seed, nodes=100) for seed in (1, 1, 2))
    assert first == again != other
    assert first.nodes == 100
    assert search(board, 1, {"exploration": "0.1"}, nodes=100) != first


def test_a_depth_limit_bounds_the_tree_and_ends_the_search():
    found = search(Board("endless"), options={"playout_plies": "2"}, depth=2)
    assert (found.depth, len(found.line), found.nodes, found.score) == (2, 2, 200, 0)


def test_a_cut_deadline_ends_a_playout():
    turn, played = Turn(), []

    class Stopping(Endless):
        def play(self, move):
            played.append(move)
            if len(played) == 50:
                turn.deadline.stop()

    GAMES._added["stopping"] = Game("stopping", "Stopping", rules=Stopping)
    bot = make_bot("stopping", BotConfig(model_options={"playout_plies": "20000"}))
    assert bot.choose(Board("stopping"), turn) in Endless().legal_moves()
    assert len(played) == 50


def test_a_search_that_runs_out_of_time_plays_what_it_has_found():
    board, bot = Board("connect4", "4"), make_bot("connect4", BotConfig())
    turn = Turn(report=lambda progress: progress.nodes == 32 and turn.deadline.stop())
    assert bot.choose(board, turn) == search(board, nodes=33).line[0]


def test_a_bad_setting_is_refused():
    with pytest.raises(InputError, match="exploration is a number"):
        make_bot("connect4", BotConfig(model_options={"exploration": "-1"}))


def test_best_lines_have_win_rates_and_whole_proofs():
    bot, random, distances = make_bot("noughts", BotConfig()), Random(3), set()
    for _ in range(12):
        board = Board("noughts")
        for _ in range(4):
            board.play(random.choice(board.legal_moves()))
        lines = bot.best_lines(board.copy(), Turn(nodes=2000, lines=9))
        assert sorted(line.line[0] for line in lines) == sorted(board.legal_moves())
        assert [line.score for line in lines] == sorted((x.score for x in lines), reverse=True)
        for line in lines:
            distances.add(line.win_in)
            end = reduce(after, line.line, board)
            if line.win_in:
                assert (len(line.line), end.winner) == (abs(line.win_in), int(line.win_in < 0))
                assert line.win_rate == (line.win_in > 0)
            else:
                assert 0 < line.win_rate < 1
        (only,) = bot.best_lines(board.copy(), Turn(nodes=2000, moves=lines[-1].line[:1]))
        assert only.line[0] == lines[-1].line[0] and only.win_in * lines[-1].win_in >= 0
    assert {1, 3, 0, -2} <= distances
