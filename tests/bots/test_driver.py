"""What the driver promises in both games: several lines, root moves, a watcher and whole lines."""

from math import inf
from random import Random
from types import SimpleNamespace

import pytest
from gomoku_games import FORBIDDEN_DEFENCE, MIDGAME, random_game, search_bot, set_up, xy
from hive_games import midgame

from entrant.base.errors import IllegalMoveError
from entrant.bots import driver
from entrant.bots.deepening import Line, deepen
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.clock import Deadline
from entrant.engines.gomoku.board import RULES, Board

GAMES = ("hive", "gomoku")


def bot_and_board(game, **config):
    board = midgame("Base+MLP", 2) if game == "hive" else Board(MIDGAME)
    return make_bot(game, BotConfig(hash_mb=1, **config)), board


def assert_honest(board, found):
    """A line is legal, and if it announces a result, then it ends the game so, at that distance."""
    end = board.copy()
    for move in found.line:
        end.play(end.canonical(move))
    assert 0 <= found.win_rate <= 1
    assert bool(found.win_in) == (abs(found.score) >= 28_000)
    if found.win_in:
        assert len(found.line) == abs(found.win_in) == 30_000 - abs(found.score)
        assert end.winner == (board.to_move if found.win_in > 0 else 1 - board.to_move)
        assert found.win_rate == (found.win_in > 0)


def hive_ending(seed):
    """The last positions of a game between unequal searches."""
    bot, board = make_bot("hive", BotConfig(hash_mb=1)), midgame("Base+MLP", seed, 8)
    boards = []
    while not board.over and board.ply < 100:
        boards.append(board.copy())
        board.play(bot.choose(board, Turn(nodes=20 if board.to_move else 1500)))
    return boards[-7:]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("lines", "nodes"), [(3, 1), (3, 5000), (25, 5000), (2000, 1)])
def test_every_line_that_is_asked_for_gets_a_score_of_its_own(game, lines, nodes):
    (bot, board), reports = bot_and_board(game), []
    moves = board.legal_moves()
    found = bot.best_lines(
        board, Turn(nodes=nodes, lines=lines, moves=moves, report=reports.append)
    )
    assert len({line.line[0] for line in found}) == len(found) == min(lines, len(moves))
    assert [line.rank for line in found] == list(range(len(found)))
    assert found == sorted(found, key=lambda line: -line.score)
    assert len({line.depth for line in found}) == 1 and found[0].depth > (nodes > 1)
    assert found[0].score > found[-1].score and found[0].win_rate > found[-1].win_rate
    assert [line[:3] for line in reports[-len(found) :]] == [line[:3] for line in found]
    for line in found:
        assert_honest(board, line)


@pytest.mark.parametrize("game", GAMES)
def test_the_best_lines_at_depth_one_are_the_best_of_all_lines(game):
    bot, board = bot_and_board(game)
    every = bot.best_lines(board, Turn(depth=1, lines=2000))
    bot.new_game()
    few = bot.best_lines(board, Turn(depth=1, lines=4))
    assert [line.score for line in few] == [line.score for line in every[:4]]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("threads", [1, 2])
def test_only_the_given_moves_are_searched_and_watched(game, threads):
    bot, board = bot_and_board(game, threads=threads)
    for moves in (board.legal_moves()[:1], board.legal_moves()[-3:]):
        seen = []
        turn = Turn(depth=4, moves=moves * 2, watch=lambda *event, seen=seen: seen.append(event))
        (found,) = bot.best_lines(board, turn)
        assert found.depth == 4 and found.line[0] in moves
        assert {move for move, _ in seen} == set(moves)
        assert [stage for _, stage in seen] == ["searching", "searched"] * (len(seen) // 2)
    with pytest.raises(IllegalMoveError):
        bot.best_lines(board, Turn(depth=1, moves=board.history[-1:]))


@pytest.mark.parametrize("game", GAMES)
def test_a_watcher_changes_nothing_and_its_error_ends_the_search(game):
    (bot, board), seen = bot_and_board(game), []
    watched = bot.analyse(board, Turn(nodes=3000, watch=lambda move, stage: seen.append(move)))
    bot.new_game()
    assert bot.analyse(board, Turn(nodes=3000)) == watched and watched.line[0] in seen
    with pytest.raises(ZeroDivisionError):
        bot.analyse(board, Turn(watch=lambda move, stage: 1 / 0))


def test_moves_that_ignore_a_three_are_lost_and_their_lines_say_how():
    board, seen = set_up("a1 a15", "g8h8i8"), set()
    turn = Turn(nodes=2000, lines=9, moves=["f8", "o1"], watch=lambda *event: seen.add(event))
    block, idle = search_bot().best_lines(board, turn)
    assert (block.win_in, idle.win_in) == (0, -4) and (xy("o1"), "lost") in seen
    assert_honest(board, idle)


def test_a_forced_move_is_played_at_once_but_analysed_to_the_limit():
    board = set_up("g7 a3 k9 m2", "b3c3d3e3")
    assert search_bot().analyse(board, Turn(nodes=3000)).depth == 1
    assert search_bot().best_lines(board, Turn(nodes=3000, lines=3))[0].depth > 3


def test_a_forced_block_that_starts_a_win_announces_it():
    board = set_up("a3 f5f6 h6i7 g9h10 k9", "b3c3d3e3 o1o5o10o15")
    found = search_bot().analyse(board, Turn(nodes=200_000))
    assert found.line[0] == xy("f3") and found.win_in > 0
    assert_honest(board, found)


@pytest.mark.parametrize("rule", RULES)
def test_gomoku_announces_only_whole_lines(rule):
    random, bot, reports = Random(rule), search_bot(), []
    distances = set()
    for _ in range(30):
        board = random_game(random, (11, 11), rule, random.randint(14, 40))
        for lines in (1, 3):
            bot.best_lines(board, Turn(nodes=1500, lines=lines, report=reports.append))
        while reports:
            assert_honest(board, found := reports.pop())
            assert abs(found.score) != 27_999
            distances.add(found.win_in)
    assert min(distances) < -5 and max(distances) > 8


def test_hive_announces_only_whole_lines():
    bot, distances = make_bot("hive", BotConfig(hash_mb=1)), set()
    for board in (*hive_ending(0), *hive_ending(1)):
        reports = []
        for lines in (1, 3):
            bot.best_lines(board, Turn(nodes=10_000, lines=lines, report=reports.append))
        for found in reports:
            assert_honest(board, found)
            distances.add(found.win_in)
    assert {1, 3, -2} <= distances


def lasts(board, plies):
    """Whether the side that is to lose can last beyond so many plies, by brute force."""

    def after(move):
        child = board.copy()
        child.play(move)
        return child.winner != attacker if child.over else plies == 1 or lasts(child, plies - 1)

    attacker = board.to_move if plies % 2 else 1 - board.to_move
    return (all if plies % 2 else any)(map(after, board.legal_moves()))


@pytest.mark.parametrize("rule", RULES)
def test_a_short_lost_line_is_the_longest_defence(rule):
    random, bot, checked = Random(rule), search_bot(), 0
    for _ in range(400):
        board = random_game(random, (6, 6), rule, 24)
        plies = -bot.best_lines(board, Turn(nodes=300))[0].win_in
        if plies in (2, 4):
            assert not lasts(board, plies) and (plies == 2 or lasts(board, 2))
            checked += 1
    assert checked > 5


def test_a_line_goes_on_past_a_forbidden_block_to_the_five():
    board = Board(FORBIDDEN_DEFENCE, rule="renju")
    found = search_bot().analyse(board, Turn(nodes=1000))
    assert found.win_in == -2 and found.line[1] == xy("g7")
    assert_honest(board, found)


def test_fours_that_build_nothing_win_if_the_last_block_is_forbidden():
    # White's first four makes Black play h8. Then h9 is a double three, and White needs it.
    board = set_up("h7 i10j11 m8 c9", "j8k8l8 d9e9f9", to_move=1, rule="renju")
    found = search_bot().analyse(board, Turn(depth=1))
    assert found.win_in == 5 and found.line[-1] == xy("h9")
    assert_honest(board, found)


@pytest.mark.parametrize(("cut_short", "score"), [(True, -50), (False, -29_990)])
def test_only_a_whole_depth_proves_a_loss(cut_short, score):
    root = SimpleNamespace(
        proves_first=False,
        searcher=SimpleNamespace(spent=cut_short),
        deepen=lambda depth, guess: Line(depth, -29_990, ["a"]),
        prove=lambda depth, best: None,
        settled=lambda line, depth, proofs: True,
    )
    assert list(deepen(root, Line(1, -50, ["a"]), range(2, 9), inf)) == [Line(2, score, ["a"])]


def test_a_proof_that_there_is_no_time_to_play_out_is_not_announced(monkeypatch):
    board = set_up("g8h8i8", "a1 a15")
    monkeypatch.setattr(driver, "GRACE_SECONDS", -1)
    found = search_bot().analyse(board, Turn(Deadline(0)))
    assert (found.win_in, found.score, found.win_rate, len(found.line)) == (0, 27_999, 1, 1)
    monkeypatch.setattr(driver, "GRACE_SECONDS", 1000)
    assert search_bot().analyse(board, Turn(Deadline(0))).win_in == 3


def test_the_tree_search_gives_win_rates_and_plays_out_its_wins():
    bot = make_bot("gomoku", BotConfig(bot="playouts", hash_mb=1))
    for board, win_in in (set_up("g8h8i8", "a1 a15"), 3), (Board(MIDGAME), 0):
        reports = []
        bot.choose(board, Turn(nodes=20, report=reports.append))
        assert reports[-1].win_in == win_in
        assert_honest(board, reports[-1])
