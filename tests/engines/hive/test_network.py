import json
from random import Random

import numpy as np
import pytest
from nnue_nets import model_of, plain_score, random_tensors

from entrant.base.errors import InputError
from entrant.bots.hive.catalogue import make_builtin, make_search_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.nnue import layout, network_of
from entrant.engines.core.nnue import KERNELS
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.inputs import INPUT_COUNT, INPUTS_PER_SIDE, inputs_of, replay_inputs
from entrant.engines.hive.network import NetEvaluator
from entrant.engines.hive.selfplay import RANDOM_MOVE, UNSEARCHED, play_game


@pytest.fixture(scope="module")
def tensors():
    return random_tensors(layout(INPUT_COUNT, 64), 1)


@pytest.fixture(scope="module")
def model(tensors):
    return model_of("hive", tensors)


@pytest.mark.parametrize("kernels", KERNELS)
def test_the_incremental_value_is_the_full_one_after_moves_and_undos(tensors, model, kernels):
    evaluator, random = NetEvaluator(network_of(model, INPUT_COUNT, kernels)), Random(2)
    for board in map(Board, GAME_TYPES):
        for _ in range(250):
            if board.over or (board.ply and random.random() < 0.1):
                board.undo(random.randint(1, min(board.ply, 8)))
            else:
                board.play(random.choice(board.legal_moves()))
            if random.random() < 0.7:  # the search does not evaluate every position either
                assert evaluator.evaluate(board) == plain_score(tensors, *inputs_of(board))


def test_the_inputs_are_the_same_in_all_twelve_orientations():
    sides = ["{}-", "{}/", "\\{}", "-{}", "/{}", "{}\\"]
    moves = [("bS1", 0, "wS1"), ("wQ", 3, "wS1"), ("bG1", 1, "bS1"), ("wA1", 1, "wQ")]
    moves += [("bA1", 5, "bS1"), ("wB1", 3, "wQ")]
    seen = set()
    for hand in 1, -1:
        for turn in range(6):
            board = Board("Base;;;wS1")
            for piece, way, beside in moves:
                board.play(f"{piece} {sides[(hand * way + turn) % 6].format(beside)}")
            seen.add(repr(inputs_of(board)))
    assert len(seen) == 1
    board.undo()
    board.play(f"wB1 {sides[(hand * 4 + turn) % 6].format('wQ')}")
    assert repr(inputs_of(board)) not in seen


def test_a_net_searches_alike_whatever_it_evaluated_before(model, tmp_path):
    (path := tmp_path / "net.json").write_text(json.dumps(model))
    bot, board = make_search_bot(BotConfig(model=str(path))), Board("Base+MLP;;;wP;bL wP-")
    first = bot.analyse(board, Turn(nodes=3000))
    bot.analyse(Board("Base;;;wA1"), Turn(nodes=3000))
    bot.new_game()
    assert bot.analyse(board, Turn(nodes=3000)) == first
    threaded = make_builtin(BotConfig(model=str(path), threads=2))
    assert threaded.choose(board, Turn(nodes=3000)) in board.legal_moves()


@pytest.mark.parametrize(
    ("change", "cause"), [({"width": 65}, "multiple of 64"), ({"width": 128}, "tensor rows")]
)
def test_a_misshapen_net_is_refused(model, tmp_path, change, cause):
    (path := tmp_path / "net.json").write_text(json.dumps({**model, **change}))
    with pytest.raises(InputError, match=cause):
        make_builtin(BotConfig(model=str(path)))


def test_a_self_played_game_repeats_and_replays():
    def play():
        sides = [bot.afresh("Base+MLP")] * 2
        return play_game("Base+MLP", sides, seed=3, nodes=200, opening_plies=3, max_plies=30)

    bot = make_search_bot(BotConfig(hash_mb=1))
    moves, scores, _ = game = play()
    assert game == play()
    assert [move >= RANDOM_MOVE for move in moves[:5]] == [True] * 3 + [False] * 2
    assert [score == UNSEARCHED for score in scores[:5]] == [True] * 3 + [False] * 2
    codes, out = np.array(moves, np.uint16), np.zeros((len(moves), 2, INPUTS_PER_SIDE), np.uint16)
    replay_inputs("Base+MLP", codes, out)
    assert out[0].tolist() == inputs_of(Board("Base+MLP")) != out[-1].tolist()
    codes[5] = codes[0]
    with pytest.raises(InputError, match="move 6 of a game is not legal"):
        replay_inputs("Base+MLP", codes, out)
