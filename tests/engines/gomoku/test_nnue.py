import json
from random import Random

import numpy as np
import pytest
from gomoku_games import MIDGAME, random_game
from gomoku_nnue import plain_outputs, random_net
from nnue_nets import model_of

from entrant.base.errors import InputError
from entrant.bots.gomoku.catalogue import DEFAULT_MODEL, load_model, make_builtin
from entrant.bots.gomoku.tensors import evaluators, net_evaluators
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.nnue import KERNELS
from entrant.engines.gomoku.board import DEAD_STONE, RULES, Board
from entrant.engines.gomoku.inputs import inputs_of, line_arms, move_code, replay_inputs
from entrant.engines.gomoku.notation import parse_point

DIRECTIONS = (1, 0), (0, 1), (1, 1), (-1, 1)


@pytest.mark.parametrize("kernels", KERNELS)
@pytest.mark.parametrize(
    ("width", "extreme", "linked"),
    [(64, False, False), (64, False, True), (128, False, True), (192, True, True)],
)
def test_the_incremental_outputs_are_the_full_ones_after_moves_and_undos(
    kernels, width, extreme, linked
):
    tensors, random = random_net(width, 1, extreme, linked), Random(width)
    evaluator, scores = net_evaluators(model_of("gomoku", tensors), kernels)(), set()
    for rule, size in zip(RULES, [(15, 15), (5, 32), (12, 9), (32, 6), (5, 5)], strict=True):
        board = Board(size=size, rule=rule)
        for _ in range(90):
            chance = random.random()
            if board.over or (board.ply and chance < 0.1):
                board.undo(random.randint(1, min(board.ply, 6)))
            elif chance < 0.13:
                point = parse_point(random.choice(board.legal_moves()))
                board.set_up([(point, DEAD_STONE)], random.randrange(2))
            elif chance < 0.2:  # the same stones, in another order
                stones, mover = random.sample(board.stones, board.ply), board.to_move
                (board := Board(size=size, rule=rule)).set_up(stones, mover)
            else:
                board.play(random.choice(board.legal_moves()))
            if random.random() < 0.6:  # the search does not evaluate every position either
                score, ranks, swings = plain_outputs(tensors, board)
                assert (evaluator.evaluate(board), evaluator.swings(board)) == (score, swings)
                assert {point: evaluator.rank_of(board, point) for point in ranks} == ranks
                scores.add(score)
    assert len(scores) > (0 if extreme else 20)


def test_the_greatest_board_can_fill_up_and_empty_again():
    tensors = random_net(64, 2, linked=True)
    evaluator, board = evaluators(model_of("gomoku", tensors))(), Board(size=32, rule="standard")
    points = Random(0).sample([(x, y) for x in range(32) for y in range(32)], 1024)
    for start in range(0, 1024, 256):
        board.set_up([(point, sum(point) % 2) for point in points[start : start + 256]], 0)
        assert evaluator.evaluate(board) == plain_outputs(tensors, board)[0]
    for stones in 1000, 992, 300, 269, 268, 20:  # the sums of links are kept for the last 32
        board = Board(size=32, rule="standard")
        board.set_up([(point, sum(point) % 2) for point in points[:stones]], 0)
        assert evaluator.evaluate(board) == plain_outputs(tensors, board)[0]


def test_a_line_row_names_the_stones_and_walls_within_four_cells():
    board, lines = random_game(Random(3), (9, 7), "freestyle", 25), line_arms()
    stones = dict(board.stones)

    def arm(x, y, dx, dy, colour):
        points = [(x + dx * i, y + dy * i) for i in range(1, 5)]
        inside = [(x, y) for x, y in points if 0 <= x < 9 and 0 <= y < 7]
        return [0 if p not in stones else 1 if stones[p] == colour else 2 for p in inside]

    cells = inputs_of(board)[1]
    assert len(cells) == 63 - 25
    for (x, y), record in cells.items():
        for rows, colour in (record[:4], board.to_move), (record[6:10], 1 - board.to_move):
            for row, (dx, dy) in zip(rows, DIRECTIONS, strict=True):
                expected = arm(x, y, dx, dy, colour), arm(x, y, -dx, -dy, colour)
                assert sorted(lines[row]) == sorted(expected)


def test_the_shipped_net_judges_all_eight_orientations_alike():
    evaluator, points = (
        evaluators(load_model(DEFAULT_MODEL))(),
        [p for p, _ in Board(MIDGAME).stones],
    )
    scores, ranks = set(), [set(), set()]
    for turn in range(8):
        points = [(y, x) if turn == 4 else (14 - y, x) for x, y in points]
        board = Board(" ".join(f"{x},{y}" for x, y in points[:-1]))
        scores.add(evaluator.evaluate(board))
        ranks[turn % 2].add(evaluator.rank_of(board, points[-1]))  # reply_ranks tells x from y
    assert len(scores) == len(ranks[0]) == len(ranks[1]) == 1


def test_the_shipped_net_expects_greater_swings_in_a_fight_than_among_scattered_stones():
    evaluator = evaluators(load_model(DEFAULT_MODEL))()
    fight, calm = (evaluator.swings(Board(moves)) for moves in (MIDGAME, "a1o15a15o1"))
    assert sum(fight) > sum(calm) + 16


def test_a_replayed_game_gives_the_boards_own_inputs():
    board = random_game(Random(4), (15, 15), "renju", 12)
    moves = np.array([move_code(point) for point, _ in board.stones], np.uint16)
    facts = np.array([[ply, RULES.index("renju"), 15, 0] for ply in range(12)], np.uint16)
    records, headers = np.zeros((450, 16), np.uint16), np.zeros((2, 3), np.uint16)
    used = replay_inputs(moves, facts, np.array([3, 11]), records, headers)
    board.undo()
    seats, cells = inputs_of(board)
    assert headers[1].tolist() == [*seats, len(cells)] and seats == [3, 2]
    assert records[headers[0, 2] : used].tolist() == list(cells.values())
    moves[5] = moves[0]
    with pytest.raises(InputError, match="a move that cannot be"):
        replay_inputs(moves, facts, np.array([3, 11]), records, headers)


def test_a_net_searches_alike_whatever_it_evaluated_before():
    bot, board = make_builtin(BotConfig(hash_mb=1)), Board(MIDGAME)
    first = bot.analyse(board, Turn(nodes=3000))
    bot.analyse(Board("a1b2", size=20, rule="caro"), Turn(nodes=3000))
    bot.new_game()
    assert bot.analyse(board, Turn(nodes=3000)) == first


@pytest.mark.parametrize(
    ("change", "bot", "cause"),
    [
        ({"width": 65}, "default", "net.json: .*multiple of 64"),
        ({"width": 128}, "mcts", "net.json: tensor rows"),
        ({}, "tables", "takes pattern tables, not the kind nnue"),
        ({}, "policy", "not the kind nnue"),
    ],
)
def test_a_net_that_does_not_fit_is_refused(tmp_path, change, bot, cause):
    (path := tmp_path / "net.json").write_text(
        json.dumps({**model_of("gomoku", random_net(64, 5)), **change})
    )
    with pytest.raises(InputError, match=cause):
        make_builtin(BotConfig(bot=bot, model=str(path)))
