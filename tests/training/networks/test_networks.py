import subprocess
import sys

import numpy as np
import pytest

from entrant.base.errors import CheckFailedError, InputError
from entrant.bots.onnx_net import OnnxNet
from entrant.training.run import Chart, Options, open_run

torch = pytest.importorskip("torch", reason="needs the extra train")
pytestmark = pytest.mark.train

from entrant.training.networks.checkpoint import restore_parts, save_parts  # noqa: E402
from entrant.training.networks.device import choose_device, start_torch  # noqa: E402
from entrant.training.networks.export import export_onnx  # noqa: E402
from entrant.training.networks.muon import Muon  # noqa: E402

EXAMPLES = {"x": np.random.default_rng(1).normal(size=(5, 3)).astype(np.float32)}


def learner(seed, width=4):
    start_torch(seed, 1, "cpu")
    net = torch.nn.Sequential(torch.nn.Linear(3, width), torch.nn.BatchNorm1d(width))
    return {"net": net, "optimiser": torch.optim.AdamW(net.parameters(), 0.1)}


def learn(parts):
    for _ in range(3):
        parts["optimiser"].zero_grad()
        (parts["net"](torch.randn(8, 3)) - torch.randn(8, 4)).square().mean().backward()
        parts["optimiser"].step()
    return {name: value.tolist() for name, value in parts["net"].state_dict().items()}


def test_a_restored_run_goes_on_exactly_as_the_first(tmp_path):
    opening, first = (Options(tmp_path), "test", {}, Chart("step", [])), learner(1)
    with open_run(*opening) as run:
        restore_parts(run, first)
        learn(first)
        save_parts(run, first, {"step": 3}, {"seen": np.arange(3)})
    expected, second = learn(first), learner(2)
    with open_run(*opening) as run:
        restore_parts(run, second)
        assert learn(second) == expected
        assert (run.state["step"], run.load_arrays()["seen"].tolist()) == (3, [0, 1, 2])
        with pytest.raises(InputError, match="its networks do not fit"):
            restore_parts(run, learner(1, width=5))


def test_an_export_holds_its_metadata_and_leaves_the_net_training(tmp_path):
    path, parts = tmp_path / "net.onnx", learner(1)
    learn(parts)
    assert export_onnx(path, parts["net"], EXAMPLES, ["y"], {"game": "halite"}) < 1e-5
    net = OnnxNet(str(path))
    assert net.metadata == {"format": "entrant-model", "version": "1", "game": "halite"}
    assert (net.input_shapes, net.output_shapes) == ([["batch", 3]], [["batch", 4]])
    assert parts["net"].training


@pytest.mark.parametrize(
    ("forward", "message"),
    [(lambda x: x * float(x.sum()), "y differs"), (lambda x: x / 0, "y is not finite")],
)
def test_an_export_that_disagrees_is_not_written(tmp_path, forward, message):
    net = type("Net", (torch.nn.Module,), {"forward": lambda self, x: forward(x)})()
    with pytest.raises(CheckFailedError, match=message):
        export_onnx(tmp_path / "net.onnx", net, EXAMPLES, ["y"], {})
    assert not list(tmp_path.iterdir())


def test_a_gpu_is_taken_when_there_is_one(monkeypatch):
    for name in ("cuda:99", "abacus", "meta"):
        with pytest.raises(InputError, match=f"cannot use the device '{name}'"):
            choose_device(name)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(size))
    assert choose_device("auto").type == "cuda"


def test_the_missing_extra_is_named():
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "from entrant.training.networks import require_torch; require_torch()"
    )
    result = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert result.stderr.endswith("pip install 'entrant[train]'\n")


def test_muon_moves_as_far_along_a_faint_gradient_as_along_a_strong_one():
    weight = torch.zeros(4, 2, 1, 1, requires_grad=True)
    weight.grad = torch.tensor([[20.0, 0], [0, -1], [0, 0], [0, 0]]).reshape(weight.shape)
    Muon([weight], 2.5).step()
    assert weight.flatten().tolist() == pytest.approx([-1, 0, 0, 1, 0, 0, 0, 0], abs=0.35)
