from collections import Counter
from random import Random

import numpy as np
import pytest
from gomoku_games import MIDGAME, Manager, random_game, set_up, xy
from in_process import entrant
from onnx_nets import linear_net, plane_net

from entrant.base.errors import InputError
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import new_model, pack_tensor, save_model
from entrant.engines.gomoku.board import RULES, Board


def tree_bot(bot="mcts", model=None, **options):
    return make_bot("gomoku", BotConfig(bot, model and str(model), options, hash_mb=1))


def first_choice(model, board, **options):
    return tree_bot("default", model, **options).choose(board, Turn(nodes=1))


def rightward(side):
    """Dense weights that favour the cell to the right of each stone in the first plane."""
    weights = np.zeros((3 * side * side, side * side), np.float32)
    weights[: side * side] = 9 * np.eye(side * side, k=1)
    return weights


def dense_json(path, weights, **fields):
    """The same function with a hidden layer, whose second half ReLU must silence."""
    cells = weights.shape[1]
    matrices = [np.hstack([weights, -weights]), np.vstack([np.eye(cells)] * 2)]
    tensors = {}
    for n, matrix in enumerate(matrices, 1):
        tensors[f"weights_{n}"] = pack_tensor(matrix.ravel().tolist(), "float32", matrix.shape)
        tensors[f"biases_{n}"] = pack_tensor([0] * matrix.shape[1], "float32", matrix.shape[1:])
    fields = {"layers": [2 * cells, cells], "tensors": tensors, **fields}
    save_model(path, new_model("gomoku", "dense", "set directly") | fields)
    return path


@pytest.mark.parametrize("rule", RULES)
def test_no_guide_misses_a_five_or_a_forced_block(tmp_path, rule):
    net = plane_net(tmp_path / "net.onnx", [-9, -9, 9])
    bots = [tree_bot(), tree_bot("playouts"), tree_bot(model=net, temperature="500")]
    random, tested = Random(rule), 0
    for _ in range(60):
        board = random_game(random, (8, 8), rule, random.randint(20, 40))
        enemy = board.copy()
        enemy.set_up([], 1 - board.to_move)
        fives = [move for move in board.legal_moves() if board.winning_run(move)]
        blocks = [move for move in board.legal_moves() if enemy.winning_run(move)]
        if fives or (blocks and "caro" not in rule):
            tested += 1
            assert all(bot.choose(board, Turn(nodes=1)) in (fives or blocks) for bot in bots)
    assert tested > 10


@pytest.mark.parametrize("name", ["mcts", "playouts"])
def test_tree_search_beats_random_play(name):
    for colour in (0, 1):
        board, players = Board(size=9), [tree_bot(name), tree_bot("random")]
        while not board.over:
            board.play(players[board.to_move ^ colour].choose(board, Turn(nodes=300)))
        assert board.winner == colour


def test_the_tree_is_reused_and_a_full_one_is_thinned():
    bot, board, reports = tree_bot(), Board(MIDGAME), []
    move = bot.choose(board, Turn(nodes=20_000, report=reports.append))
    assert sum(bot.visits().values()) == 20_000  # far more than 1 MB holds
    assert bot.visits()[move] == max(bot.visits().values())
    for move in reports[-1].line[:2]:
        board.play(move)
    bot.choose(board, Turn(nodes=10))
    assert sum(bot.visits().values()) > 500
    bot.choose(Board("a1b2"), Turn(nodes=10))
    assert sum(bot.visits().values()) == 10


@pytest.mark.parametrize(("seconds", "simulations"), [(1.5, 0), (3.5, 2)])
def test_no_simulation_starts_that_would_end_late(monkeypatch, seconds, simulations):
    bot, board = tree_bot(), Board("h8")
    started = []

    def now():  # the root's evaluation and each simulation take a second
        started.append(True)
        return 1 + sum(bot.visits().values()) if started[1:] else 0

    monkeypatch.setattr("entrant.bots.gomoku.tree_bot.now", now)
    monkeypatch.setattr(Turn, "seconds_left", property(lambda _: 1 + seconds - now()))
    board.play(bot.choose(board, Turn()))
    assert sum(bot.visits().values()) == simulations


def test_a_temperature_samples_moves_by_their_visits():
    bot, board = tree_bot(temperature="100"), Board("h8")
    bot.choose(board, Turn(nodes=3000))
    drawn = Counter(bot.choose(board, Turn(nodes=1)) for _ in range(400))
    move, visits = next(iter(bot.visits().items()))
    assert len(drawn) > 2 and drawn[move] / 400 == pytest.approx(visits / 3400, abs=0.1)


def test_planes_of_a_convolutional_net(tmp_path):
    board = set_up("c3", "f2", to_move=1, size=(9, 6))
    net = plane_net(tmp_path / "net.onnx", [9, 0, 0])
    assert first_choice(net, board) == xy("d3")
    assert first_choice(net, board, view="mover") == xy("g2")
    named = plane_net(tmp_path / "named.onnx", [9, 0, 0], metadata={"planes": "mover,waiter,empty"})
    assert first_choice(named, board) == xy("g2")
    assert first_choice(named, board, view="black") == xy("d3")
    signed = plane_net(tmp_path / "1.onnx", [-9])
    assert first_choice(signed, board, planes="signed") == xy("d3")
    marked = plane_net(
        tmp_path / "4.onnx", [0, 0, 0, 9], metadata={"planes": "ones,mover,empty,last"}
    )
    assert first_choice(marked, board) == xy("g2")


@pytest.mark.parametrize(("value", "sign"), [("mover", -1), ("black", 1)])
def test_whose_value_it_is(tmp_path, value, sign):
    net, reports = plane_net(tmp_path / "net.onnx", [9, 0, 0], value=0.5), []
    tree_bot(model=net, value=value).choose(Board("c3g7"), Turn(nodes=1, report=reports.append))
    assert reports[-1].score == sign * 220


def test_dense_nets_in_onnx_and_json(tmp_path):
    board = set_up("b2", "d5", to_move=1, size=7)
    for model in [
        linear_net(tmp_path / "soft.onnx", rightward(7), then="Softmax"),
        linear_net(tmp_path / "raw.onnx", rightward(7) - 1),
        linear_net(tmp_path / "pass.onnx", np.pad(rightward(7), [(0, 0), (0, 1)])),
        dense_json(tmp_path / "net.json", rightward(7)),
    ]:
        assert first_choice(model, board) == xy("c2")
        manager = Manager(model=str(model))
        assert "fits 7x7 boards, not 15x15" in manager.say("START 15")[0]
        bot = manager.session.thinker._bot
        assert manager.say("START 7", "INFO hash_size 4096", "TURN 1,1")[0] == "OK"
        assert manager.session.thinker._bot is bot and not manager.warnings  # it is not reloaded
        assert entrant("model", "info", model).stdout.startswith("game: gomoku")
    relative = dense_json(tmp_path / "mover.json", rightward(7), view="Mover")
    assert first_choice(relative, board) == xy("e5")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda p: linear_net(p, np.ones((10, 4))), r"expected one input .* found .*10"),
        (lambda p: linear_net(p, np.ones((75, 24))), r"a number per cell .* found .*24"),
        (lambda p: linear_net(p, np.full((75, 25), np.nan)), "not finite"),
        (lambda p: plane_net(p, [1] * 6), "its 6 planes hold"),
        (lambda p: plane_net(p, [1] * 3, size=(40, 40)), "found .*40, 40"),
        (lambda p: dense_json(p, rightward(5), layers=[50, 24]), "square board, found 24"),
        (lambda p: dense_json(p, rightward(5), layers=[7, 25]), r"expected float32 \[75, 7\]"),
        (lambda p: dense_json(p, rightward(5), layers="two"), "must list the widths"),
        (lambda p: dense_json(p, rightward(5), game="hive"), "found one for 'hive'"),
        (lambda p: dense_json(p, rightward(5), kind="patterns"), "weights_1"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(tmp_path, make, cause):
    with pytest.raises(InputError, match=cause):
        tree_bot(model=make(tmp_path / "model"))
