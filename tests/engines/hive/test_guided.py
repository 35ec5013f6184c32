import json
from math import prod
from random import Random

import numpy as np
import pytest
from nnue_nets import model_of, plain_logit, random_tensors

from entrant.base.errors import InputError
from entrant.bots.hive.catalogue import make_builtin, make_search_bot
from entrant.bots.hive.guided import guided_evaluator, layout
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.core.nnue import KERNELS
from entrant.engines.hive.batches import (
    POLICY_TABLES,
    Games,
    guided_inputs_of,
    move_codes,
    move_inputs_of,
    require_legal,
)
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.contacts import CONTACT_SHAPES, GUIDED_INPUT_COUNT
from entrant.engines.hive.guided import POLICY_SHAPES
from entrant.engines.hive.inputs import BLANK_INPUT, INPUT_COUNT, inputs_of

SIDES = ["{}-", "{}/", "\\{}", "-{}", "/{}", "{}\\"]
QUEEN, SPIDER, BEETLE, GRASSHOPPER, ANT = range(5)
SLOTS = ["Q", "S1", "S2", "B1", "B2", "G1", "G2", "G3", "A1", "A2", "A3", "M", "L", "P"]
CONTACTS, REACHES, GATES, PLACING = 37, 51, 58, 63


@pytest.fixture(scope="module")
def tensors():
    return random_tensors(layout(64), 1)


def wander(seed, steps):
    """Yield one board again and again, after random moves and undos in each game type."""
    random = Random(seed)
    for board in map(Board, GAME_TYPES):
        for _ in range(steps):
            if board.over or (board.ply and random.random() < 0.1):
                board.undo(random.randint(1, min(board.ply, 8)))
            else:
                board.play(random.choice(board.legal_moves()))
            if not board.over:
                yield board


def named(feature):
    """Return a feature's table and its value on each axis."""
    if feature == BLANK_INPUT:
        return None
    feature -= INPUT_COUNT
    for name, shape in CONTACT_SHAPES.items():
        if feature < prod(shape):
            return name, *map(int, np.unravel_index(feature, shape))
        feature -= prod(shape)
    raise AssertionError(feature)


def whites(board):
    return [named(feature) for feature in guided_inputs_of(board)[board.to_move][CONTACTS:]]


@pytest.mark.parametrize("kernels", KERNELS)
def test_the_outputs_are_those_of_the_documented_arithmetic(tensors, kernels):
    evaluator = guided_evaluator(model_of("hive", tensors), kernels)
    rows = tensors["policy_rows"].astype(np.int64)
    rows[0] = 0
    for board in wander(2, 90):
        sums = (tensors["rows"][side].sum(0, np.int64) for side in guided_inputs_of(board))
        logit, hidden = plain_logit(tensors, *sums)
        assert evaluator.evaluate(board) == int(200 * logit / 2**23)
        swings = tensors["swing_weights"] @ hidden[:16] + tensors["swing_biases"].astype(int) * 8192
        assert evaluator.swings(board) == tuple((swings >> 17).clip(-64, 64))
        ranks = {}
        for move, inputs in move_inputs_of(board).items():
            product = rows[inputs[:14]].sum(0) @ rows[inputs[14:33]].sum(0).clip(0, 1024)
            ranks[move] = (product >> 14) + tensors["pair_ranks"][inputs[33]]
        assert evaluator.ranks(board) == (ranks or {"pass": 0})
        assert sorted(evaluator.ranks(board)) == sorted(board.legal_moves())


def test_the_tables_cover_the_rows_and_every_feature_lies_in_its_own():
    assert INPUT_COUNT + sum(map(prod, CONTACT_SHAPES.values())) == GUIDED_INPUT_COUNT
    assert 1 + sum(map(prod, POLICY_TABLES)) == POLICY_SHAPES["policy_rows"][0]
    seen = [set() for _ in range(27)]
    for board in wander(3, 300):
        for side, plain in zip(guided_inputs_of(board), inputs_of(board), strict=True):
            assert side[:CONTACTS] == plain
            for tables, feature in zip(seen, side[CONTACTS:], strict=True):
                tables.update((named(feature) or ())[:1])
    ground, climber = {"ring", "leaf"}, {"ring", "leaf", "stack"}
    assert seen == [
        {"escape"},
        *(climber if slot[0] in "BM" else ground for slot in SLOTS[1:]),
        *[{"climb"}] * 2,
        *[{"line"}] * 3,
        {"climb", "line", "throw"},
        {"throw"},
        *[{"gate"}] * 5,
        {"placing"},
    ]


def test_the_contacts_of_a_straight_hive():
    # From west to east: wG1 wQ wS1 bS1 bQ wA1.
    board = Board("Base;;;wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wA1 -wQ;bA1 bQ/;wA1 bQ-;bA2 \\bA1;wG1 -wQ")
    found = whites(board)
    grasshopper, queen = found[SLOTS.index("G1")], found[SLOTS.index("Q")]
    # It hangs on its own queen, which would be free without it.
    assert grasshopper == ("leaf", GRASSHOPPER, 0, QUEEN, 0, 0)
    assert found[SLOTS.index("S1")][:3] == ("ring", SPIDER, 1)
    assert found[SLOTS.index("A1")][:3] == ("ring", ANT, 0)
    assert found[SLOTS.index("B1")] is None
    assert queen == ("escape", 2, 1, 1)
    # Four steps away in a straight line, but the cell beyond the queen is taken.
    assert found[REACHES - CONTACTS + 2] == ("line", 0, 0, 6, 0)
    gates = found[GATES - CONTACTS : PLACING - CONTACTS]
    assert [gate and gate[:2] for gate in gates] == [("gate", 3)] * 4 + [None]
    assert found[-1] == ("placing", 6, 6, 5)


def test_a_grasshopper_sees_the_gap_beyond_the_queen():
    board = Board("Base;;;wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wG1 -wQ")
    assert whites(board)[REACHES - CONTACTS + 2] == ("line", 0, 0, 6, 1)


def test_contacts_and_ranks_are_the_same_in_all_twelve_orientations(tensors):
    evaluator = guided_evaluator(model_of("hive", tensors))
    moves = [("bS1", 0, "wS1"), ("wQ", 3, "wS1"), ("bG1", 1, "bS1"), ("wA1", 1, "wQ")]
    moves += [("bA1", 5, "bS1"), ("wB1", 3, "wQ")]
    seen = set()
    for hand in 1, -1:
        for turn in range(6):
            board = Board("Base;;;wS1")
            for piece, way, beside in moves:
                board.play(f"{piece} {SIDES[(hand * way + turn) % 6].format(beside)}")
            seen.add((evaluator.evaluate(board), *sorted(evaluator.ranks(board).values())))
    assert len(seen) == 1


def test_a_batch_has_the_features_of_its_boards():
    board, boards, random = Board("Base+MLP"), [], Random(5)
    while board.ply < 40:
        boards.append(board.copy())
        board.play(random.choice(board.legal_moves()))
    number = GAME_TYPES.index("Base+MLP")
    rows = np.array([(code, ply, number) for ply, code in enumerate(move_codes(board))], np.uint16)
    games, picks = Games(rows), np.array([39, 0, 17], np.int32)
    games.inputs(picks, inputs := np.zeros((3, 2, 64), np.uint16))
    assert inputs.tolist() == [guided_inputs_of(boards[pick]) for pick in picks]
    summaries, pieces, cells, moves, sizes = map(np.asarray, games.choices(picks))
    summaries, pieces, cells = (
        summaries.reshape(3, 2, 8),
        pieces.reshape(-1, 6),
        cells.reshape(-1, 11),
    )
    listed = [
        [*summaries[at, 0], *pieces[piece], *summaries[at, 1], *cells[cell], pair]
        for at, piece, cell, pair in moves.reshape(-1, 4)
    ]
    wanted = [move_inputs_of(boards[pick]) for pick in picks]
    assert listed == [inputs for each in wanted for inputs in each.values()]
    played = [each[board.history[pick]] for each, pick in zip(wanted, picks, strict=True)]
    assert [listed[row] for row in sizes[2::3]] == played
    with pytest.raises(ValueError, match="not of a whole game"):
        Games(rows[5:]).inputs(picks[1:], inputs[1:])
    rows[5, 0] = rows[0, 0]
    with pytest.raises(InputError, match="move 6 of a game is not legal"):
        require_legal("Base+MLP", rows[:, 0].copy())


@pytest.mark.parametrize("extreme", [False, True])
def test_any_weights_search_legally_and_repeatably(tmp_path, extreme):
    model = model_of("hive", random_tensors(layout(64), 4, extreme))
    (path := tmp_path / "net.json").write_text(json.dumps(model))
    bot, board = make_search_bot(BotConfig(model=str(path))), Board("Base+MLP;;;wP;bL wP-")
    first = bot.analyse(board, Turn(nodes=3000))
    bot.analyse(Board("Base;;;wA1"), Turn(nodes=3000))
    bot.new_game()
    assert bot.analyse(board, Turn(nodes=3000)) == first
    threaded = make_builtin(BotConfig(model=str(path), threads=2))
    assert threaded.choose(board, Turn(nodes=3000)) in board.legal_moves()


def test_a_net_without_its_policy_is_refused(tensors, tmp_path):
    model = model_of("hive", tensors)
    del model["tensors"]["pair_ranks"]
    (path := tmp_path / "net.json").write_text(json.dumps(model))
    with pytest.raises(InputError, match="pair_ranks"):
        make_builtin(BotConfig(model=str(path)))
