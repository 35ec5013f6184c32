from collections import Counter
from random import Random
from statistics import fmean

import pytest
from gomoku_games import FORBIDDEN_DEFENCE, MIDGAME, random_game, search_bot, set_up, xy

from entrant.bots.gomoku.catalogue import (
    CATALOGUE,
    DEFAULT_MODEL,
    TABLES_MODEL,
    UNLINKED_MODEL,
    load_model,
    make_builtin,
)
from entrant.bots.gomoku.scores import is_proven, spell_score
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.settings import SEARCH_SETTINGS, UNLINKED_SETTINGS
from entrant.bots.gomoku.tensors import evaluators
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.clock import Deadline
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.evaluator import WIN_SCORE
from entrant.engines.gomoku.notation import mirrored, parse_point, spell, split_points


def analyse(board, nodes=20_000, **options):
    return search_bot(**options).analyse(board, Turn(nodes=nodes))


def wins_against_everything(bot, board, plies):
    """Whether the bot's moves make five within ``plies``, whatever the replies."""
    colour = board.to_move
    board.play(bot.analyse(board, Turn(nodes=20_000)).line[0])
    won = board.winner == colour
    if not board.over and plies > 1:
        won = True
        for reply in board.legal_moves():
            board.play(reply)
            won = won and (
                board.winner == colour
                if board.over
                else wins_against_everything(bot, board, plies - 2)
            )
            board.undo()
    board.undo()
    return won


def play_out(board, first, second):
    bots, board = {board.to_move: first, 1 - board.to_move: second}, board.copy()
    while not board.over:
        board.play(bots[board.to_move].choose(board, Turn(nodes=15_000)))
    return board.winner


@pytest.mark.parametrize("rule", RULES)
def test_short_announced_wins_hold_against_every_reply(rule):
    random, bot = Random(rule), search_bot()
    wanted = {3: 6, 5: 6, 7: 1}
    for _ in range(3000):
        board = random_game(random, (7, 7), rule, random.randint(18, 32))
        plies = WIN_SCORE - bot.analyse(board, Turn(nodes=500)).score
        if wanted.get(plies):
            wanted[plies] -= 1
            assert wins_against_everything(bot, board, plies), board
        if not any(wanted.values()):
            return
    pytest.fail(f"too few wins were found: {wanted}")


@pytest.mark.parametrize("rule", RULES)
def test_long_announced_wins_hold_against_a_deeper_search(rule):
    random, attacker, defender = Random(rule), search_bot(), search_bot()
    played = 0
    for _ in range(150):
        board = random_game(random, (11, 11), rule, random.randint(14, 40))
        if 7 < WIN_SCORE - attacker.analyse(board, Turn(nodes=3000)).score < 99:
            assert board.to_move == play_out(board, attacker, defender)
            played += 1
    assert played >= 5


def test_a_five_comes_before_a_block_and_a_block_before_an_open_four():
    assert analyse(set_up("a1b1c1d1", "a3b3c3d3")).line == [xy("e1")]
    assert analyse(set_up("f8g8h8", "a3b3c3d3")).line[0] == xy("e3")


def test_a_four_three_whose_three_grows_into_six_wins_only_where_six_does():
    for rule, wins in ("freestyle", True), ("standard", False):
        board = set_up("h5h6h7 f8g8 c8k8", "h4 a1a15o1o15 g6i6g7i7e7e9j7j9", rule=rule)
        board.bar((x, y) for x in range(15) for y in range(15) if (x, y) != (7, 7))
        found = search_bot(threat_share="0").analyse(board, Turn(depth=2))
        assert (found.score >= WIN_SCORE - 5) == wins


def test_in_caro_a_four_can_be_stopped_from_beyond_its_gap():
    board = set_up("a8 a1", "b8c8d8e8", rule="caro")
    reports = []
    search_bot().analyse(board, Turn(depth=2, lines=9, report=reports.append))
    assert {report.line[0] for report in reports} == {xy("f8"), xy("g8")}


def test_white_wins_by_a_four_that_black_may_not_block():
    board = Board(FORBIDDEN_DEFENCE, rule="renju")
    found = analyse(board)
    assert found.line[0] in board.legal_moves() and spell_score(found.score) == "-M2"


def test_the_search_by_threats_sees_past_the_depth_limit():
    random, plain, proving = Random(0), search_bot(threat_share="0"), search_bot()
    wins = Counter()
    for _ in range(200):
        board = random_game(random, (11, 11), "freestyle", 16)
        scores = [bot.analyse(board, Turn(depth=1)).score for bot in (plain, proving)]
        wins[tuple(score > 0 and is_proven(score) for score in scores)] += 1
    assert wins[False, True] >= 5 and not wins[True, False]


def test_spare_fours_do_not_eat_the_depth():
    centre = ("h8g9j6", "i9h9i7")
    fours = ("a1b1c1 o3o4o5 a13a14a15 m15n15o15", "k1l1m1 a5a6a7 e15f15g15 o9o10o11")
    littered = (f"{fours[0]} j1a8h15o8 {centre[0]}", f"{fours[1]} o2 {centre[1]}")

    def mean_depth(stones):
        """One search's depth varies by two plies with the order of equal moves."""
        points = [list(map(parse_point, split_points(text))) for text in stones]
        images = (
            [" ".join(spell(mirrored(p, (15, 15), symmetry)) for p in side) for side in points]
            for symmetry in range(8)
        )
        return fmean(analyse(set_up(*image), 100_000).depth for image in images)

    assert mean_depth(littered) >= mean_depth(centre) - 3


@pytest.mark.parametrize("name", SEARCH_SETTINGS)
def test_each_setting_changes_the_search(name):
    def searches(**options):
        bot, random = search_bot(**options), Random(5)
        boards = [Board(MIDGAME), *(random_game(random, (15, 15), "renju", 40) for _ in range(4))]
        return [bot.analyse(board, Turn(depth=6, nodes=20_000)) for board in boards]

    assert searches(**{name: "0"}) != searches()


def test_a_search_takes_the_first_releases_settings():
    settings = {name: value for name, value in UNLINKED_SETTINGS.items() if value}
    bot = SearchBot(evaluators(load_model(UNLINKED_MODEL)), settings, BotConfig(hash_mb=1))
    shipped = make_builtin(BotConfig(model=UNLINKED_MODEL, hash_mb=1))
    found = [each.analyse(Board(MIDGAME), Turn(nodes=3000)) for each in (bot, shipped)]
    assert len(settings) == 18 and found[0][:4] == found[1][:4]


def test_no_correction_makes_a_quiet_position_look_decided():
    assert abs(analyse(Board("h8i10d4"), correction="10000").score) < 2000


@pytest.mark.parametrize("path", [DEFAULT_MODEL, UNLINKED_MODEL, TABLES_MODEL])
def test_a_model_without_settings_gets_those_of_its_kind(path):
    facts = CATALOGUE.describe_model(path)
    assert not load_model(path).get("search")
    assert (facts["search"] == SEARCH_SETTINGS) == (facts["kind"] == "linked-nnue")


def test_several_lines_are_distinct_and_skip_barred_points():
    board, reports = Board(MIDGAME), []
    best = analyse(board).line[0]
    board.bar([tuple(map(int, best.split(",")))])
    search_bot().analyse(board, Turn(depth=5, lines=4, report=reports.append))
    moves = [report.line[0] for report in reports if report.depth == 5]
    assert len(set(moves)) == 4 and best not in moves
    assert reports == sorted(reports, key=lambda report: (report.depth, -report.score))


def test_limits_are_kept_and_lines_are_legal():
    for threads in (1, 3):
        found = search_bot(threads).analyse(Board(MIDGAME), Turn(depth=7))
        assert found.depth == 7 and Board(f"{MIDGAME} {' '.join(found.line)}").ply > 6
    assert analyse(Board(MIDGAME), 1234).nodes == 1234
    assert search_bot().choose(Board(MIDGAME), Turn(Deadline(0))) in Board(MIDGAME).legal_moves()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", [(5, 5), (32, 32), (5, 12)])
def test_whole_games_on_odd_boards(rule, size):
    board, bot = random_game(Random(1), size, rule, 3), search_bot()
    while not board.over:
        board.play(board.canonical(bot.choose(board, Turn(nodes=300))))
    assert board.ending in ("five", "full board") or not board.copy().legal_moves()


def test_the_only_empty_point_may_be_far_from_every_living_stone():
    board = Board(size=20)
    dead = [((x, y), 2) for x in range(20) for y in range(20) if 0 < x + y < 38]
    board.set_up([((0, 0), 0), *dead], 1)
    assert analyse(board).line[0] == "19,19"
