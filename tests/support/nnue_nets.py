"""Random integer nets, and the arithmetic of docs/nnue.md in plain numpy."""

import numpy as np

from entrant.bots.model import new_model, pack_tensor
from entrant.bots.nnue import layout

USUAL = {"rows": 120, "biases": 500, "hidden_biases": 8000, "output_weights": 1500}


def random_tensors(inputs, width, seed, extreme=False):
    """Extreme ones make sums wrap, and reach every bound."""
    random, tensors = np.random.default_rng(seed), {}
    for name, (dtype, shape) in layout(inputs, width).items():
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        if not extreme or name in ("hidden_biases", "output_bias"):
            least = -(most := USUAL.get(name, 40))
        values = random.integers(least, most, shape, endpoint=True)
        if extreme and name == "hidden_weights":
            values[:2] = [[least], [most]]
        tensors[name] = values.astype(dtype)
    return tensors


def model_of(game, tensors):
    packed = {
        name: pack_tensor(values.ravel().tolist(), str(values.dtype), values.shape)
        for name, values in tensors.items()
    }
    return new_model(game, "nnue", "random", width=tensors["rows"].shape[1], tensors=packed)


def plain_score(tensors, mover, waiter):
    wide = {name: values.astype(np.int64) for name, values in tensors.items()}
    (a, b), (c, d) = (np.split(wide["rows"][side].sum(0), 2) for side in (mover, waiter))
    views = np.concatenate([a + d + wide["biases"], c + b + wide["biases"]]).astype(np.int16)
    active = (views.astype(np.int64).clip(0, 1024) ** 2 + 4096) // 8192
    hidden = (wide["hidden_weights"] @ active + wide["hidden_biases"]).clip(0, 8192)
    total = hidden @ wide["output_weights"] + (wide["output_bias"][0] + views[0]) * 8192
    return int(200 * int(total) / 2**23)
