"""Agreement with positions and games on which Mzinga and nokamute agree."""

import pytest

from entrant.bots.hive.catalogue import make_search_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.hive.board import Board
from entrant.engines.hive.perft import perft
from entrant.engines.hive.search import WIN_SCORE


def cell(board, move):
    return move if move == "pass" else "{}:{},{}".format(move.split()[0], *board.destination(move))


@pytest.mark.parametrize("name", ["positions", "corners"])
def test_moves_and_perft(hive_cases, name):
    for case in hive_cases(name):
        board = Board(case["position"])
        assert str(board) == case["position"]
        assert sorted(cell(board, move) for move in board.legal_moves()) == sorted(case["cells"])
        assert [cell(board, move) for move in case["moves"]] == case["cells"]
        if "perft3" in case:
            assert perft(board, 3) == case["perft3"]


def test_games(hive_cases):
    for case in hive_cases("games"):
        game_type, _, _, *moves = case["game"].split(";")
        board, counts = Board(game_type), []
        for move in moves:
            counts.append(len(board.legal_moves()))
            board.play(move)
        assert (counts, str(board)) == (case["counts"], case["game"])


def test_openings(hive_cases):
    for case in hive_cases("openings"):
        assert str(Board(case["position"])) == case["position"]


def test_repetitions(hive_cases):
    for case in hive_cases("repetitions"):
        assert Board(case["position"]).state == "InProgress"
        assert Board(case["position"], repetition_draws=True).state == "Draw"


def test_wins(hive_cases):
    bot = make_search_bot(BotConfig())
    for case in hive_cases("wins"):
        board = Board(case["position"])
        assert len(board.legal_moves()) == case["valid_count"]
        bot.new_game()
        found = bot.analyse(board, Turn(nodes=1_000_000))
        assert cell(board, found.line[0]) in case["cells"]
        assert found.score == WIN_SCORE - (2 * case["win_in"] - 1)
        mover = board.to_move
        for move in found.line:
            board.play(move)
        assert (board.winner, len(found.line)) == (mover, 2 * case["win_in"] - 1)


def test_a_win_is_proven_for_a_named_move_that_is_not_the_first_to_win(hive_cases):
    bot = make_search_bot(BotConfig(hash_mb=1))
    for case in hive_cases("wins"):
        if len(case["moves"]) > 1:
            bot.new_game()
            turn = Turn(nodes=300_000, moves=case["moves"][-1:])
            assert bot.best_lines(Board(case["position"]), turn)[0].win_in == 2 * case["win_in"] - 1
