from gomoku_games import search_bot

from entrant.arena.gomoku.openings import read_book
from entrant.arena.gomoku.replay import replay_file
from entrant.bots.interface import Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import PROVEN_SCORE
from entrant.engines.gomoku.notation import parse_point, split_points
from entrant.protocol.gomoku.rules import rule_named


def test_every_forbidden_set(gomoku_cases):
    for case in gomoku_cases("renju_forbidden"):
        board = Board(rule="renju")
        points = map(parse_point, split_points(case["moves"]))
        board.set_up([(point, i % 2) for i, point in enumerate(points)], 0)
        assert set(board.forbidden()) == set(map(parse_point, case["forbidden"])), case["id"]


def test_forced_wins_are_found_and_played_out(gomoku_cases):
    cases, bot, found = gomoku_cases("forced_wins"), search_bot(), 0
    for case in cases:
        board = Board(case["moves"], size=case["size"], rule=rule_named(case["rule"]))
        bot.new_game()
        best, mover = bot.analyse(board, Turn(nodes=2_000_000)), board.to_move
        for move in best.line:
            board.play(board.canonical(move))
        assert (board.winner, best.win_in) == (mover, len(best.line)), case["id"]
        found += best.score >= PROVEN_SCORE
    assert found == len(cases) == 137


def test_contest_games_and_openings_are_read(gomoku_data):
    replays = [replay_file(str(path))[0] for path in sorted(gomoku_data.glob("psq/*.psq"))]
    assert [replay.difference for replay in replays] == [None] * 7
    assert {r.facts["rule"] for r in replays} == {"freestyle", "standard", "renju", "caro"}
    assert len(read_book(gomoku_data / "openings_gomocup2024.jsonl.gz", (15, 15), "renju")) == 12
