from array import array
from random import Random

import pytest
from gomoku_games import random_game
from slow_gomoku import SlowBoard

from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.notation import spell
from entrant.engines.gomoku.patterns import PatternEvaluator, value_entries
from entrant.training.gomoku.fit import FIT


def dense_stones(random, size):
    """Mostly one colour, so that fives, overlines and forks are common."""
    weights = random.choice([(8, 1, 0.3), (1, 8, 0.3), (5, 3, 0)])
    points = [(x, y) for x in range(size[0]) for y in range(size[1])]
    chosen = random.sample(points, int(len(points) * random.uniform(0.15, 0.65)))
    return [(point, random.choices((0, 1, 2), weights)[0]) for point in chosen]


@pytest.mark.parametrize("rule", RULES)
def test_fives_and_forbidden_points_match_the_plain_rules(rule):
    random = Random(rule)
    fives = forbidden = 0
    for _ in range(60):
        size = random.choice([(5, 5), (9, 9), (11, 11), (6, 14), (32, 5), (5, 32)])
        stones = dense_stones(random, size)
        slow = SlowBoard(size, rule, stones)
        for colour in (0, 1):
            board = Board(size=size, rule=rule)
            board.set_up(stones, colour)
            expected = [point for point in slow.empty_points() if slow.is_five(point, colour)]
            assert [p for p in slow.empty_points() if board.winning_run(spell(p))] == expected
            fives += len(expected)
        assert board.forbidden() == list(filter(slow.is_forbidden, slow.empty_points()))
        forbidden += len(board.forbidden())
    assert fives > 50 and (forbidden > 50) == (rule == "renju")


@pytest.mark.parametrize("rule", RULES)
def test_undo_restores_every_table_and_the_order_of_stones_is_immaterial(rule):
    random = Random(rule)
    for size in [(5, 5), (15, 15), (32, 32), (7, 20)]:
        board = Board(size=size, rule=rule)
        seen = []
        for move in random_game(random, size, rule, 150).history:
            seen.append((board.tables(), board.hash, board.to_move))
            board.play(move)
        twin = Board(size=size, rule=rule)
        twin.set_up(random.sample(board.stones, board.ply), board.to_move)
        assert (twin.tables(), twin.hash) == (board.tables(), board.hash)
        board.forbidden()  # which places and lifts stones
        board = board.copy()
        while seen:
            board.undo()
            assert (board.tables(), board.hash, board.to_move) == seen.pop()


def test_the_running_evaluation_equals_the_sum_of_its_entries():
    random = Random(1)
    tables = FIT.first_guess()
    values, ranks = (
        array("h", (random.randint(-9, 9) for n in tables if kind in n for _ in tables[n].flat))
        for kind in ("value", "rank")
    )
    evaluator = PatternEvaluator(values, ranks)
    for rule in RULES:
        board = Board(size=(12, 9), rule=rule)
        for _ in range(300):
            if board.over or random.random() < 0.2:
                board.undo(random.randint(0, min(board.ply, 4)))
            else:
                board.play(random.choice(board.legal_moves()))
            if random.random() < 0.4:
                entries = array("H", value_entries(board))
                assert evaluator.evaluate(board) == sum(values[entry] for entry in entries)
