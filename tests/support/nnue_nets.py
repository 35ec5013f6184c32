"""Random integer nets, and the arithmetic of docs/design/nnue.md in plain numpy."""

import numpy as np

from entrant.bots.model import new_model, pack_tensor
from entrant.engines.core.nnue import SCALES

USUAL = {"rows": 120, "biases": 500, "hidden_biases": 8000, "output_weights": 1500}
USUAL |= {"cell_rows": 60, "skip_weights": 300, "policy_weights": 900, "policy_biases": 900}
USUAL |= {"link_rows": 9, "link_mix": 300, "link_policy_weights": 900, "link_policy_biases": 900}
USUAL |= {"swing_weights": 300, "swing_biases": 300, "policy_rows": 150}


def random_tensors(layout, seed, extreme=False):
    """Extreme ones make sums wrap, and reach every bound."""
    random, tensors = np.random.default_rng(seed), {}
    for name, (dtype, shape) in layout.items():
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
        name: pack_tensor(values.tobytes(), str(values.dtype), values.shape)
        for name, values in tensors.items()
    }
    kind = "linked-nnue" if "link_rows" in tensors else "nnue"
    kind = "guided-nnue" if "policy_rows" in tensors else kind
    return new_model(game, kind, "random", width=tensors["rows"].shape[1], tensors=packed)


def plain_logit(tensors, mover, waiter):
    """From both sides' sums: the logit, of which 2**23 is 1, and the hidden units."""
    wide = {name: tensors[name].astype(np.int64) for name in SCALES if name != "rows"}
    (a, b), (c, d) = np.split(mover, 2), np.split(waiter, 2)
    views = np.concatenate([a + d + wide["biases"], c + b + wide["biases"]]).astype(np.int16)
    active = (views.astype(np.int64).clip(0, 1024) ** 2 + 4096) // 8192
    hidden = (wide["hidden_weights"] @ active + wide["hidden_biases"]).clip(0, 8192)
    return int(hidden @ wide["output_weights"] + (wide["output_bias"][0] + views[0]) * 8192), hidden


def plain_score(tensors, mover, waiter):
    sums = (tensors["rows"][side].sum(0, np.int64) for side in (mover, waiter))
    return int(200 * plain_logit(tensors, *sums)[0] / 2**23)
