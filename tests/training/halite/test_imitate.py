import json
import tracemalloc

import numpy as np
import pytest
from halite_games import play, position, short_game

from entrant.bots.halite.catalogue import CATALOGUE
from entrant.bots.halite.features import global_features, planes
from entrant.bots.halite.policy import PolicyBot
from entrant.cli.main import main
from entrant.engines.halite.start import new_game
from entrant.protocol.halite.hlt import pack_replay
from entrant.training.halite.batches import Sampler
from entrant.training.halite.examples import MOVE, NO_LABEL, performances
from entrant.training.halite.store import open_store

torch = pytest.importorskip("torch", reason="needs the extra train")
pytestmark = pytest.mark.train

from entrant.training.halite.hints import with_hints  # noqa: E402
from entrant.training.halite.imitate import judge  # noqa: E402
from entrant.training.halite.unet import UNet  # noqa: E402
from entrant.training.networks.export import export_onnx  # noqa: E402

SMALL = ["--width", "4", "--levels", "2", "--batch", "8", "--seed", "1", "--device", "cpu"]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    replays, out = tmp_path_factory.mktemp("replays"), tmp_path_factory.mktemp("examples")
    for seed in range(4):
        replay = play(short_game(side=8, seed=seed), "greedy", "greedy")
        (replays / f"{seed}.hlt").write_bytes(pack_replay(replay))
    assert main(["train", "halite", "gather", "--replays", str(replays), "--out", str(out)]) == 0
    return out


def imitate(examples, out, *flags):
    return main(["train", "halite", "imitate", str(examples), "--out", str(out), *SMALL, *flags])


def tensors(state):
    return torch.tensor(planes(state)[None]), torch.tensor(global_features(state)[None])


def test_the_loss_falls_and_the_engine_plays_the_export(examples, tmp_path, capsys):
    assert imitate(examples, tmp_path, "--steps", "100") == 0
    first, *_, last = json.loads((tmp_path / "checkpoint.json").read_text())["history"]
    assert last["held-out loss"] < 0.85 * first["held-out loss"]
    assert "held-out loss" in (tmp_path / "curves.svg").read_text()
    model = capsys.readouterr().out.splitlines()[-1]
    assert (
        "100 steps with seed 1, on 240 examples of greedy"
        in CATALOGUE.describe_model(model)["origin"]
    )
    match = ["match", "halite", model, "random", "--games=1", "--size=12x10", "--turn-limit=30"]
    assert main([*match, "--json"]) == 0
    said = capsys.readouterr()
    assert json.loads(said.out)["players"][0]["forfeits"] == 0 and "warning" not in said.err


def test_a_stopped_run_ends_in_the_same_file(examples, tmp_path, capsys):
    assert imitate(examples, tmp_path / "whole", "--steps", "6") == 0
    assert imitate(examples, tmp_path / "parts", "--minutes", "0") == 0
    assert imitate(examples, tmp_path / "parts", "--steps", "6") == 0
    whole, parts = ((tmp_path / name / "policy.onnx").read_bytes() for name in ("whole", "parts"))
    assert whole == parts
    assert imitate(examples, tmp_path / "parts", "--width", "8") == 2
    assert "width was '4'" in capsys.readouterr().err


def test_one_export_agrees_with_the_net_on_every_size(tmp_path):
    torch.manual_seed(1)
    net, path, sides = UNet(2, 3), tmp_path / "net.onnx", {1: "height", 2: "width"}
    board, extras = (each.numpy() for each in tensors(short_game()))
    inputs, free = {"board": board, "globals": extras}, {"board": sides, "actions": sides}
    export_onnx(path, net, inputs, ["actions"], {"padding": "none"}, free)
    bot = PolicyBot(str(path), {})
    for size in (4, 2), (10, 13), (56, 56), (72, 40):
        state = new_game(1, 2, size)
        state.step(["g", "g"])
        expected = net(*tensors(state))[0].log().detach().numpy()
        assert np.allclose(bot.logits(state), expected, atol=1e-3)
        x, y = size[0] - 1, 0
        trained = net.logits_at(*tensors(state), torch.tensor([[0, y, x]])).log_softmax(1)
        assert np.allclose(trained.detach().numpy()[0], expected[y, x], atol=1e-4)


def test_the_net_wraps_as_the_map_does():
    net, (board, extras) = UNet(2, 2), tensors(short_game())
    shifted = net(board.roll((4, 8), (1, 2)), extras)
    assert torch.allclose(shifted, net(board, extras).roll((4, 8), (1, 2)), atol=1e-5)


def test_the_hints_agree_with_the_rules():
    ships, cells = [(0, 5, 6, 9), (0, 15, 1, 9), (1, 7, 7, 0)], [(5, 6, 99), (15, 1, 100)]
    state = position(ships, cells, dropoffs=[(0, 9, 12), (1, 5, 5)], turn=300)
    steps, _, _, _, turns_left, _, _, stuck, *_ = with_hints(*tensors(state))[0, ..., 7:].unbind(-1)
    assert (16 * steps).tolist() == [
        [min(state.distance((x, y), port) for port in [(2, 2), (9, 12)]) for x in range(16)]
        for y in range(16)
    ]
    assert (200 * turns_left[0, 0].item(), stuck.nonzero().tolist()) == (100, [[1, 15]])


def test_the_loss_counts_each_own_unit_and_no_other_cell(examples):
    with open_store(examples) as store:
        batch = Sampler(store.games()).draw(np.random.default_rng(1), 4)
    logits = torch.zeros(4, 8, 8, 6, requires_grad=True)

    class Table:
        def logits_at(self, board, extras, places):
            return logits[tuple(places.T)]

    judge(Table(), batch, torch.device("cpu")).loss.backward()
    taught, moves = logits.grad.numpy(), batch.labels[..., MOVE]
    assert np.array_equal(taught.any(-1), moves != NO_LABEL)
    at_sea = (batch.board[..., 1] == 1) & (batch.board[..., 0] == 0)
    assert np.array_equal(taught[at_sea].argmin(-1), moves[at_sea]) and 0 in moves[at_sea]


def test_memory_does_not_grow_with_the_examples(tmp_path):
    found = performances(play(short_game(), "greedy", "greedy"), [0])
    with open_store(tmp_path, create=True) as store:
        for number in range(100):
            store.add(str(number), "", found)
        tracemalloc.start()
        sampler, random = Sampler(store.games()), np.random.default_rng(1)
        for _ in range(50):
            sampler.draw(random, 4)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 100 * sum(map(len, found[0].examples)) / 5
