"""Random Gomoku nets, and their arithmetic in plain numpy."""

import numpy as np
from nnue_nets import plain_logit, random_tensors

from entrant.bots.gomoku.tensors import net_layout
from entrant.engines.gomoku.inputs import ROW_COUNT, SEAT_COUNT, inputs_of


def random_net(width, seed, extreme=False):
    return random_tensors(net_layout(width), seed, extreme)


def plain_outputs(tensors, board):
    """The score, and the rank of each listed cell."""
    wide = {name: v.astype(np.int64) for name, v in tensors.items() if name != "cell_rows"}
    seats, cells = inputs_of(board)
    records = np.array(list(cells.values()), int).reshape(-1, 16)
    sums = tensors["cell_rows"][records[:, :12].reshape(-1, 2, 6)].sum(2)
    sums += tensors["cell_rows"][np.add(seats, ROW_COUNT - SEAT_COUNT)]
    units = sums.astype(np.int16).clip(0, 1024) * records[:, 14, None, None]
    pooled = np.minimum(units.sum(0) // 16, 16384)
    sides = wide["rows"][seats] + np.concatenate([pooled, 0 * pooled], 1)
    logit, hidden = plain_logit(tensors, *sides)
    logit += 8 * int(pooled.ravel() @ wide["skip_weights"])
    weights = ((hidden[:, None] * wide["policy_weights"] + 2**14) >> 15).sum(0)
    weights = (weights + wide["policy_biases"]).astype(np.int16)
    products = (units.reshape(len(units), len(weights)) @ weights).astype(np.int32) >> 12
    ranks = products.clip(-30_000, 30_000) + wide["reply_ranks"].ravel()[records[:, 12:14]].sum(1)
    score = max(-6000, min(int(200 * logit / 2**23), 6000))
    return score, dict(zip(cells, ranks.tolist(), strict=True))
