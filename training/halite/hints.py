"""Works out further input planes by fixed arithmetic, inside the net's own graph.

They hold nothing new. They spare a small net from learning to read bits and to count steps.
"""

import torch
from torch import Tensor

from entrant.bots.halite.features import PLANES, SHIP_BITS, TURN_BITS
from entrant.engines.halite.constants import DEFAULTS, game_length

HINTED_PLANES = PLANES + 10
_BANK = TURN_BITS + SHIP_BITS
_FAR = 200.0  # more steps than on any map
_SMALL, _LARGE = 32, 64  # between these sides, a game's length grows evenly


def with_hints(board: Tensor, extras: Tensor) -> Tensor:
    """Append the hints to the board's planes. The axes are example, y, x and plane."""
    ports, halite, cargo = board[..., 0], 100 * board[..., 4] ** 2, 500 * board[..., 5]
    ones = torch.ones_like(halite)
    ys, xs = ones[0, :, 0].cumsum(0), ones[0, 0].cumsum(0)
    steps = _spread(_spread(_FAR * (1 - ports), xs).transpose(1, 2), ys).transpose(1, 2)
    turns_left = _turns(torch.maximum(ys[-1], xs[-1])) - _turn(extras)[:, None, None]
    mean = halite.mean((1, 2), keepdim=True)
    hints = [
        steps / 16,
        (steps.roll(1, 1) - steps.roll(-1, 1)) / 2,  # the direction to the nearest port
        (steps.roll(1, 2) - steps.roll(-1, 2)) / 2,
        1 - ((turns_left - steps) / 32).clamp(0, 1),  # how urgent it is to go home
        ones * turns_left / 200,
        ones * (mean / 100).sqrt(),
        ((halite + 10) / (mean + 10)).log(),
        # The ships that cannot pay for a move.
        (halite / 10 - cargo > 0.95).float() * (board[..., 1] + board[..., 3]),
        # The number of ships, which the globals give only modulo 64.
        ones * board[..., 1].sum((1, 2), keepdim=True) / 32,
        ones * 4 * (extras[:, _BANK, None, None] - 1),  # the bank, for the cells that can spend it
    ]
    return torch.cat([board, torch.stack(hints, -1)], -1)


def _spread(steps: Tensor, places: Tensor) -> Tensor:
    """Run a distance transform along the last axis, which wraps."""
    apart = (places[:, None] - places).abs()
    return (steps[..., None, :] + torch.minimum(apart, places[-1] - apart)).amin(-1)


def _turn(extras: Tensor) -> Tensor:
    values = extras.new_tensor([1 << place for place in reversed(range(TURN_BITS))])
    return (extras[:, :TURN_BITS] * values).sum(-1)


def _turns(side: Tensor) -> Tensor:
    """Return a game's length under the contest's constants, since the inputs do not tell it."""
    least, most = (game_length(dict(DEFAULTS), each) for each in (_SMALL, _LARGE))
    return least + (most - least) * ((side - _SMALL) / (_LARGE - _SMALL)).clamp(0, 1)
