"""Random Gomoku nets, and their arithmetic in plain numpy."""

import numpy as np
from nnue_nets import plain_logit, random_tensors

from entrant.bots.gomoku.tensors import linked_layout, net_layout
from entrant.engines.gomoku.inputs import ROW_COUNT, SEAT_COUNT, inputs_of, links_of


def random_net(width, seed, extreme=False, linked=False):
    return random_tensors((linked_layout if linked else net_layout)(width), seed, extreme)


def blend(shares, rows):
    return ((shares[:, None] * rows + 2**14) >> 15).sum(0)


def link_units(rows, board, count):
    sums, links = np.zeros((count, 32), np.int8), np.array(links_of(board), int).reshape(-1, 2)
    sent = rows[links[:, 1] % len(rows)]
    theirs = links[:, 1] >= len(rows)
    sent[theirs] = np.roll(sent[theirs], 16, 1)
    np.add.at(sums, links[:, 0], sent)
    return sums.clip(0, 31).astype(np.int64)


def plain_outputs(tensors, board):
    """The score, the rank of each listed cell, and the swings."""
    wide = {name: v.astype(np.int64) for name, v in tensors.items() if "_rows" not in name}
    seats, cells = inputs_of(board)
    records = np.array(list(cells.values()), int).reshape(-1, 16)
    sums = tensors["cell_rows"][records[:, :12].reshape(-1, 2, 6)].sum(2)
    sums += tensors["cell_rows"][np.add(seats, ROW_COUNT - SEAT_COUNT)]
    units = sums.astype(np.int16).clip(0, 1024) * records[:, 14, None, None]
    pooled = np.minimum(units.sum(0) // 16, 16384)
    sides = wide["rows"][seats] + np.concatenate([pooled, 0 * pooled], 1)
    if "link_rows" in tensors:
        linked = link_units(tensors["link_rows"], board, len(cells))
        shares = np.minimum(4 * linked.sum(0), 32767).reshape(2, 16)
        sides += [blend(each, wide["link_mix"]) for each in shares]
    logit, hidden = plain_logit(tensors, *sides)
    logit += 8 * int(pooled.ravel() @ wide["skip_weights"])
    weights = (blend(hidden, wide["policy_weights"]) + wide["policy_biases"]).astype(np.int16)
    products, swings = units.reshape(len(units), len(weights)) @ weights, np.zeros(2)
    if "link_rows" in tensors:
        weights = blend(hidden, wide["link_policy_weights"]) + wide["link_policy_biases"]
        products += 32 * linked @ weights.astype(np.int16)
        swings = (wide["swing_weights"] @ hidden + 8192 * wide["swing_biases"]) // 2**17
    products = products.astype(np.int32) >> 12
    ranks = products.clip(-30_000, 30_000) + wide["reply_ranks"].ravel()[records[:, 12:14]].sum(1)
    score = max(-6000, min(int(200 * logit / 2**23), 6000))
    return score, dict(zip(cells, ranks.tolist(), strict=True)), tuple(swings.clip(-64, 64))
