import json

import numpy as np
import pytest

from entrant.bots.games import catalogue
from entrant.training.nnue.method import NNUE

pytestmark = pytest.mark.train


@pytest.mark.parametrize("game", ["hive", "gomoku"])
def test_a_learner_starts_as_its_teacher_if_that_is_a_net_of_its_width(game, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the extra train")
    from entrant.training.nnue.examples import Positions
    from entrant.training.nnue.learner import Learner

    method = NNUE.of(game)
    teacher = method.load(catalogue(game).default_model)
    examples = method.examples(method.play(json.dumps(teacher), 100, ["a"]))
    positions = Positions(examples, np.flatnonzero(examples["kept"]))
    path, cpu = tmp_path / "net.onnx", torch.device("cpu")

    Learner(method, teacher, teacher["width"], cpu).export(path, positions, "a test")
    assert method.load(str(path))["tensors"] == teacher["tensors"]
    wider = Learner(method, teacher, teacher["width"] + 64, cpu)
    assert not wider.parts["net"].base.any()
