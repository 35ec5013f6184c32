"""Small policies for the environments, as ONNX files that are made without PyTorch."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from entrant.bots.trained_file import KEY
from entrant.envs.games import ENVIRONMENT

HIDDEN = 4


def write_policy(path, env, *, inputs=None, version=1, **metadata):
    """Write a random linear policy, and return the function that gives its logits."""
    games, random = env.unwrapped.games, np.random.default_rng(0)
    shapes = games.environments[0].shapes
    shapes = {name: shapes[name] for name in inputs or shapes}
    weights = {n: random.normal(size=(np.prod(s), HIDDEN)) for n, s in shapes.items()}
    weights["out"] = random.normal(size=(HIDDEN, games.mask_size))
    nodes, total = [], None
    for name in shapes:
        nodes.append(helper.make_node("Flatten", [name], [f"flat_{name}"]))
        nodes.append(helper.make_node("MatMul", [f"flat_{name}", f"w_{name}"], [f"h_{name}"]))
        if total:
            nodes.append(helper.make_node("Add", [total, f"h_{name}"], [f"sum_{name}"]))
        total = f"sum_{name}" if total else f"h_{name}"
    nodes.append(helper.make_node("MatMul", [total, "w_out"], ["logits"]))
    graph = helper.make_graph(
        nodes,
        "policy",
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, *s]) for n, s in shapes.items()],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, games.mask_size])],
        [numpy_helper.from_array(w.astype(np.float32), f"w_{n}") for n, w in weights.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    spaces = json.dumps({"version": version, "options": games.options})
    own = ENVIRONMENT.of(games.game).metadata(games.options)
    helper.set_model_props(model, {"game": games.game, KEY: spaces, **own, **metadata})
    onnx.save(model, path)

    def logits(seen):
        seen = seen if isinstance(seen, dict) else dict.fromkeys(shapes, seen)
        return sum(seen[name].ravel() @ weights[name] for name in shapes) @ weights["out"]

    return logits


def likeliest(env, logits, mask):
    """The action that a trainer would call greedy."""
    choices = env.unwrapped.choices
    rows = np.where(mask, logits, -np.inf).reshape(-1, sum(choices))
    parts = np.split(rows, np.cumsum(choices)[:-1], axis=1)
    return np.stack([part.argmax(1) for part in parts], 1).reshape(env.action_space.shape)
