"""Play below full strength."""

from collections import Counter
from itertools import pairwise

import pytest
from hive_games import FOUR_PIECES

from entrant import api
from entrant.base.errors import InputError
from entrant.bots.fallible import skill_at
from entrant.bots.gomoku.intuition import SKILLS as GOMOKU_SKILLS
from entrant.bots.hive.intuition import SKILLS as HIVE_SKILLS
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.strength import LEVELS, flags_in_name
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import parse_point
from entrant.protocol.games import make_handler
from entrant.protocol.host.handler import Request
from entrant.protocol.rpc.bot_registry import BotRegistry

GAMES = ("hive", "gomoku")
# Black has just made the open three h8 i8 j8, and White's last stone is near it or far away.
NEAR_THREE, DISTANT_THREE = "h8c2i8h10j8", "h8h10i8c2j8"
FOUR = "h8g8i8c2j8j10k8"


def replies(game, bot, plies=12):
    """Play against someone who always takes the first legal move."""
    board = api.new_game(game)
    bot.new_game()
    while board.ply < plies and not board.over:
        board.play(bot.choose(board.copy(), Turn()) if board.to_move else board.legal_moves()[0])
    return str(board)


def choices(position, strength, count=200):
    bot = api.make_bot("gomoku", strength=strength, hash_mb=1)
    moves = Counter()
    for seed in range(count):
        bot._fallible._seed = seed
        moves[parse_point(bot.choose(Board(position), Turn()))] += 1
    return moves


def overlooked(position, strength):
    """Count the moves, of 200, that are not on the threat's row."""
    return sum(count for (_, y), count in choices(position, strength).items() if y != 7)


@pytest.mark.parametrize("skills", [GOMOKU_SKILLS, HIVE_SKILLS])
def test_no_skill_falls_as_the_strength_rises(skills):
    for weak, strong in pairwise(skill_at(skills, strength) for strength in range(101)):
        assert weak != strong and weak.depth <= strong.depth
        assert all(fault >= less for fault, less in zip(weak[1:], strong[1:], strict=True))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("level", list(LEVELS)[:-1])
def test_games_vary_unless_there_is_a_seed(game, level):
    unseeded = api.make_bot(game, level=level, hash_mb=1)
    first = replies(game, unseeded)
    assert any(replies(game, unseeded) != first for _ in range(30))
    named = api.make_bot(game, level=level, seed=0, hash_mb=1)
    numbered = api.make_bot(game, strength=LEVELS[level], seed=0, hash_mb=1, threads=2)
    assert replies(game, named) == replies(game, named) == replies(game, numbered)


@pytest.mark.parametrize("game", GAMES)
def test_full_strength_is_the_same_with_or_without_a_seed(game):
    bots = [api.make_bot(game, hash_mb=1, **given) for given in ({}, {"seed": 0, "strength": 100})]
    board = api.new_game(game, position=FOUR_PIECES if game == "hive" else "h8h9")
    assert len({str(bot.analyse(board, Turn(nodes=3000))) for bot in bots}) == 1


def test_a_beginner_overlooks_a_distant_three_most_and_a_four_least():
    four, near, distant = (overlooked(each, 10) for each in (FOUR, NEAR_THREE, DISTANT_THREE))
    assert 0 < four < near < distant < 200
    assert near > overlooked(NEAR_THREE, 30) > overlooked(NEAR_THREE, 70) == 0


def test_even_the_weakest_plays_near_the_stones_and_takes_a_five():
    stones = [point for point, _ in Board(NEAR_THREE).stones]
    for x, y in choices(NEAR_THREE, 0):
        assert min(max(abs(x - a), abs(y - b)) for a, b in stones) <= 3
    assert choices("a1a9b1b9c1c9d1d9", 0, 50) == {(4, 0): 50}


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju", "caro"])
@pytest.mark.parametrize("bot", ["default", "tables", "mcts"])
def test_weak_bots_play_whole_legal_games(rule, bot):
    player = api.make_bot("gomoku", bot, strength=0 if bot == "mcts" else 20, seed=1, hash_mb=1)
    board, reports = Board(size=7, rule=rule), []
    while not board.over:
        move = player.choose(board.copy(), Turn(report=reports.append))
        assert move in board.legal_moves() and (bot == "mcts" or reports[-1].line[0] == move)
        board.play(move)


@pytest.mark.parametrize("bot", ["tables", "original", "extended"])
def test_scores_in_any_unit_give_varied_games(bot):
    bots = (api.make_bot("hive", bot, level="Easy", seed=seed, hash_mb=1) for seed in range(5))
    assert len({replies("hive", each) for each in bots}) > 2


def told(game, lines, **config):
    handler = make_handler(game, BotConfig(hash_mb=1, **config), print)
    for line in lines:
        handler.handle(Request(line), lambda line: None)
    return handler.player._bot.strength


@pytest.mark.parametrize(
    ("sent", "config", "strength"),
    [
        ([5], {}, 5),
        ([5, 100], {}, 100),
        ([100], {"level": "Easy"}, 30),
        ([80], {"level": "Easy"}, 80),
    ],
)
def test_a_guis_strength_overrules_the_level_unless_it_is_100(sent, config, strength):
    infos = [f"INFO strength {each}" for each in sent]
    assert told("gomoku", ["START 9", "INFO max_depth 1", *infos, "BEGIN"], **config) == strength
    assert told("hive", [f"options set Strength {each}" for each in sent], **config) == strength


def test_a_table_takes_a_strength_and_varies_only_without_a_seed():
    registry = BotRegistry(BotConfig(varies=True))
    assert registry.open("hive", {"strength": 40})[1][-2:] == (40, True)
    assert not registry.open("hive", {"level": "easy", "seed": 0})[1].varies
    assert not BotRegistry(BotConfig()).open("hive", {"level": "easy"})[1].varies


@pytest.mark.parametrize(
    ("game", "given", "cause"),
    [
        ("hive", {"strength": 101}, "from 0 to 100"),
        ("gomoku", {"strength": 0.5}, "from 0 to 100"),
        ("kore", {"strength": 50}, "no levels"),
        ("hive", {"bot": "json:JSONDecoder", "strength": 50}, "only for built-in bots"),
    ],
)
def test_a_strength_that_cannot_be_had_is_refused(game, given, cause):
    with pytest.raises(InputError, match=cause):
        api.make_bot(game, **given)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("pbrain-entrant.exe", []),
        ("PBRAIN-ENTRANT_BEGINNER.EXE", ["--level=beginner"]),
        ("pbrain-entrant-easy.exe.exe", ["--level=easy"]),
        ("entrant-uhp-strength-7", ["--strength=7"]),
        ("pbrain-entrant-renju-15.exe", []),
        ("pbrain-uneasy.exe", []),
        ("pbrain-die-hard.exe", []),
    ],
)
def test_a_renamed_executable_reads_its_level(name, flags):
    assert flags_in_name(name, "pbrain-die-hard") == flags
