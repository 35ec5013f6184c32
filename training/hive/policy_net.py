"""The policy of Hive's guided NNUE in floating point, with its feature factorisation."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from entrant.engines.hive.batches import MOVE_INPUTS, POLICY_TABLES, Games
from entrant.engines.hive.guided import POLICY_SHAPES
from entrant.training.factorisation import Factor
from entrant.training.hive.nnue_net import table_factors
from entrant.training.nnue.bags import as_tensor, row_summer

MAX_LOGIT = 60.0  # whose exponential a float can still add up

Summer = Callable[[Tensor], Tensor]


class Choices(NamedTuple):
    """Holds the legal moves of some positions."""

    summaries: Summer  # two vectors for each position: for its pieces, and for its cells
    pieces: Summer
    cells: Summer
    piece_owners: Tensor  # the position of each piece
    cell_owners: Tensor
    moves: Tensor  # four rows: each move's position, piece, cell and pair
    chosen: Tensor  # each position's move


def choices_of(games: Games, picks: NDArray[Any], device: torch.device) -> Choices:
    *lists, moves, sizes = map(np.asarray, games.choices(picks.astype(np.int32).data))
    *counts, chosen = sizes.reshape(-1, 3).T
    count = POLICY_SHAPES["policy_rows"][0]
    summaries, pieces, cells = (
        row_summer(rows.reshape(-1, MOVE_INPUTS[name]), count, device)
        for rows, name in zip(lists, ("summary", "piece", "cell"), strict=True)
    )
    owners = [np.repeat(np.arange(len(picks)), each) for each in counts]
    places = *owners, moves.reshape(-1, 4).T.copy(), chosen.copy()
    return Choices(summaries, pieces, cells, *(as_tensor(each, device).long() for each in places))


def move_loss(table: Tensor, pair_ranks: Tensor, choices: Choices | None) -> Tensor:
    """Return the cross-entropy of the chosen moves."""
    if choices is None:
        return table.new_zeros(())
    owners, piece, cell, pair = choices.moves
    for_pieces, for_cells = choices.summaries(table).view(len(choices.chosen), 2, -1).unbind(1)
    pieces = choices.pieces(table) + for_pieces.index_select(0, choices.piece_owners)
    cells = (choices.cells(table) + for_cells.index_select(0, choices.cell_owners)).clamp(0, 1)
    products = (pieces.index_select(0, piece) * cells.index_select(0, cell)).sum(1)
    logits = (products + pair_ranks.index_select(0, pair)).clamp(-MAX_LOGIT, MAX_LOGIT)
    totals = logits.new_zeros(len(choices.chosen)).index_add(0, owners, logits.exp())
    return (totals.log() - logits[choices.chosen]).mean()


def move_logits(table: Tensor, pair_ranks: Tensor, moves: Tensor) -> Tensor:
    """Return the logits of moves as the ONNX form takes them, with a row of inputs for each."""
    split = MOVE_INPUTS["summary"] + MOVE_INPUTS["piece"]
    pieces, cells = table[moves[:, :, :split]].sum(2), table[moves[:, :, split:-1]].sum(2)
    return (pieces * cells.clamp(0, 1)).sum(2) + pair_ranks[moves[:, :, -1]]


def policy_factors() -> Iterator[Factor]:
    return table_factors(POLICY_TABLES, 1)
