import json
import signal
import subprocess
from random import Random

import numpy as np
import pytest
from engine_process import ENTRANT, entrant
from gomoku_games import Manager

from entrant.bots.gomoku.catalogue import NET_MODEL, load_model
from entrant.bots.gomoku.network import policy_value_net
from entrant.cli.main import main
from entrant.engines.gomoku.planes import Planes
from entrant.training.gomoku.examples import Examples, SearchTarget, Variant, game_rows
from entrant.training.gomoku.net_games import QPlay, self_play

DQN = (
    "dqn --hidden 64 --learning-rate 0.002 --train-every 1000 --refresh-every 10000 --seed 1"
    " --test-games 2 --simulations 20"
)
ALPHAZERO = (
    "alphazero --size 7 --blocks 1 --channels 8 --teacher-rounds 2 --teacher-games 10 --seed 1"
    " --teacher-nodes 200 --games 2 --gate-games 2 --simulations 10 --steps 40 --batch 16"
)


@pytest.fixture
def train(tmp_path):
    pytest.importorskip("torch", reason="needs the extra train")

    def run(flags, folder="run"):
        out = tmp_path / folder
        assert not main(["train", "gomoku", *flags.split(), "--device=cpu", f"--out={out}"])
        return out, json.loads((out / "checkpoint.json").read_text())["history"]

    return run


def assert_both_files_play(out, size):
    moves = []
    for name in ("model.onnx", "model.json"):
        manager = Manager(bot="policy", model=str(out / name))
        moves.append(manager.say(f"START {size}", "TURN 2,2")[-1])
        assert not manager.warnings
    assert moves[0] == moves[1] != "2,2" and all(int(n) < size for n in moves[0].split(","))
    assert "<svg" in (out / "curves.svg").read_text()


@pytest.mark.train
def test_dqn_learns_to_beat_its_untrained_self(train):
    out, history = train(f"{DQN} --steps 20000")
    tested = [row for row in history if "against tree search" in row]
    assert [row["at"] for row in tested] == [10000, 20000]
    assert tested[-1]["against untrained"] > 0.65
    assert_both_files_play(out, 9)


@pytest.mark.train
def test_alphazero_learns_and_a_killed_run_ends_as_an_unbroken_one(train, tmp_path):
    out, history = train(f"{ALPHAZERO} --rounds 4")
    assert history[1]["policy loss"] < history[0]["policy loss"] - 0.2
    assert ["gate score" in row for row in history] == [False, False, True, True]
    passed = [row["at"] for row in history if row.get("gate score", 1) >= 0.55]
    assert load_model(str(out / "model.json"))["origin"].endswith(f"round {passed[-1]}")
    assert_both_files_play(out, 7)
    flags = [*ALPHAZERO.split(), "--rounds=99", "--device=cpu", f"--out={tmp_path / 'killed'}"]
    with subprocess.Popen([*ENTRANT, "train", "gomoku", *flags], stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith(b"round 2"))
        process.send_signal(signal.SIGKILL)
    resumed, again = train(f"{ALPHAZERO} --rounds 4", "killed")
    assert again == history
    assert (resumed / "model.json").read_text() == (out / "model.json").read_text()


@pytest.mark.train
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize("dynamo", [False, True])
def test_a_plain_pytorch_export_converts(tmp_path, dynamo):
    torch = pytest.importorskip("torch", reason="needs the extra train")
    if dynamo:
        pytest.importorskip("onnxscript", reason="this exporter needs onnxscript")
    nn = torch.nn

    def conv(inputs, outputs, side):
        layer = nn.Conv2d(inputs, outputs, side, padding=side // 2, bias=False)
        return nn.Sequential(layer, nn.BatchNorm2d(outputs))

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.stem, self.block, self.head = conv(3, 8, 3), conv(8, 8, 3), conv(8, 2, 1)
            self.policy = nn.Sequential(nn.BatchNorm1d(162), nn.Dropout(), nn.Linear(162, 81))
            self.value = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 1))

        def forward(self, x):
            x = self.stem(x).relu()
            x = nn.functional.silu(x + self.block(x))
            logits = self.policy(self.head(x).relu().view(x.size(0), -1))
            return logits.log_softmax(1), self.value(x).tanh().squeeze(1)

    torch.manual_seed(0)
    net, path = Net(), str(tmp_path / "net.onnx")
    net(torch.rand(4, 3, 9, 9))  # gives batch norm something to undo
    batch = {} if dynamo else {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
    torch.onnx.export(net.eval(), (torch.zeros(1, 3, 9, 9),), path, dynamo=dynamo, **batch)
    board, planes = Variant(9, "freestyle").board(), torch.zeros(1, 3, 9, 9)
    board.play("2,5")
    planes[0, 2] = 1
    planes[0, :, 5, 2] = torch.tensor([1, 0, 0])
    logits, value = policy_value_net(load_model(path)).judge(board)
    wanted, worth = net(planes)
    assert torch.allclose(torch.tensor(logits).log_softmax(0), wanted[0], atol=1e-4)
    assert value == pytest.approx(worth.item(), abs=1e-4)


@pytest.mark.train
def test_a_net_too_large_to_play_is_refused_at_once(train, tmp_path, capsys):
    assert (
        main(["train", "gomoku", "dqn", "--hidden=30000,30000", f"--out={tmp_path / 'big'}"]) == 2
    )
    assert "the limit is 24,000,000" in capsys.readouterr().err
    assert not (tmp_path / "big").exists()


def test_examples_come_in_all_eight_symmetries_with_their_moves():
    rows = game_rows(["0,1", "4,4", "0,2"], [SearchTarget({"0,2": 3, "0,3": 1}, 0.9)], 5)
    examples = Examples([rows], Variant(5, "freestyle"), Planes(["mover"]))
    batch = examples.draw(100, np.random.default_rng(0))
    assert len(examples) == 1 and len(np.unique(batch["planes"], axis=0)) == 8
    for planes, policy in zip(batch["planes"], batch["policy"], strict=True):
        stone = np.argwhere(planes[..., 0])[0]
        moves = [np.argwhere(policy.reshape(5, 5) == share)[0] for share in (0.75, 0.25)]
        assert [np.abs(move - stone).sum() for move in moves] == [1, 2]


def test_targets_are_the_result_discounted_and_self_play_credits_the_winner():
    model, variant = load_model(NET_MODEL), Variant(15, "freestyle")
    net = policy_value_net(model)
    targets = QPlay(variant, model, model, 1, 0.3, 0.95).game(net, net, Random(1))["target"]
    assert abs(targets[-1]) == 1 and targets[:-1] == pytest.approx(0.95 * targets[1:])
    (game,) = self_play(variant, model, 4, ["a"])
    assert game["chance"][-1] == 1 and game["chance"][-2] < 0.1


def test_a_bad_setting_is_refused_before_anything_is_written(tmp_path):
    result = entrant("train", "gomoku", "dqn", "--out", tmp_path / "run", "--discount", "nan")
    assert result.returncode == 2 and "from 0 to 1" in result.stderr
    assert not (tmp_path / "run").exists()
