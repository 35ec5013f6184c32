"""Trains a net's swings, which say how far a search is likely to move its score."""

import torch
from torch import Tensor
from torch.nn import Module, Parameter, functional

from entrant.engines.core.nnue import HIDDEN_UNITS, SWING_GAIN

# The swings learn how likely a search is to change the static eval by more than each of these.
CHANGES = (60, 120, 250, 500)
USUAL_CHANGE = 25  # at a swing of 0, half of all searches change it by more in that direction
ODDS_SLOPE = 0.83  # the logit of that chance falls by this for each doubling of the change
SWING_WEIGHT = 0.1  # of their loss, where the value loss has 1


class SwingHead(Module):
    """Gives a net the weights of its swings."""

    def add_swings(self) -> None:
        self.swing_weights = Parameter(torch.zeros(2, HIDDEN_UNITS))
        self.swing_biases = Parameter(torch.zeros(2))

    def swings(self, hidden: Tensor) -> Tensor:
        """Return each position's fall and rise, in doublings of the usual change."""
        first = hidden[:, :HIDDEN_UNITS]
        return SWING_GAIN * functional.linear(first, self.swing_weights, self.swing_biases)


def swing_loss(swings: Tensor, changes: Tensor) -> Tensor:
    """Return the loss of the ``swings``, where searches made these ``changes`` to the scores."""
    limits = changes.new_tensor(CHANGES)
    exceeded = torch.stack([-changes, changes], 1)[:, :, None] > limits
    logits = ODDS_SLOPE * (swings[:, :, None] - (limits / USUAL_CHANGE).log2())
    return SWING_WEIGHT * functional.binary_cross_entropy_with_logits(logits, exceeded.float())
