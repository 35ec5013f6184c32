"""Hive's guided NNUE in floating point, with the feature factorisation of what it adds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Parameter
from torch.optim import Optimizer

from entrant.bots.hive.guided import KIND, UNITS
from entrant.bots.model import Model
from entrant.engines.core.nnue import LOGIT, SCALES
from entrant.engines.hive.batches import MOVE_WIDTH, Games
from entrant.engines.hive.contacts import CONTACT_SHAPES, GUIDED_INPUT_COUNT, GUIDED_INPUTS_PER_SIDE
from entrant.engines.hive.guided import GUIDE_SCALES, POLICY_SHAPES
from entrant.engines.hive.inputs import INPUT_COUNT
from entrant.training.hive.nnue_net import plain_factors, table_factors
from entrant.training.hive.policy_net import (
    Choices,
    choices_of,
    move_logits,
    move_loss,
    policy_factors,
)
from entrant.training.nnue.bags import as_tensor, row_summer
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.net import Export, FactorisedStudent, Layers, factorised, value_loss
from entrant.training.nnue.student import Losses, Step
from entrant.training.nnue.swings import SwingHead, swing_loss

POLICY_SHARE = 6  # the policy learns from one position in this many
LAYER_PACE = 8.0  # the learning rate of the layers, as a multiple of that of the terms
POLICY_PACE = 4.0  # and that of the policy
POLICY_DECAY = 0.1  # as a share of the terms' weight decay
POLICY_SPREAD = 0.04
CHECKED_MOVES = 8  # of each position, when an export is checked


class _Batch(NamedTuple):
    sums_of: Callable[[Tensor], Tensor]  # the value's features
    labels: Tensor
    scores: Tensor
    choices: Choices | None  # if any of the positions has a move to learn


class _Heads(SwingHead):
    def add_heads(self) -> None:
        self.add_swings()
        self.pair_ranks = Parameter(torch.zeros(POLICY_SHAPES["pair_ranks"]))


class _Net(Layers, _Heads):
    """Runs the net as it is exported."""

    hidden_units = UNITS

    def __init__(self, rows: Tensor, policy_rows: Tensor) -> None:
        super().__init__(rows.shape[1])
        self.add_heads()
        self.rows, self.policy_rows = Parameter(rows), Parameter(policy_rows)

    def forward(self, inputs: Tensor, moves: Tensor) -> tuple[Tensor, ...]:
        logits, hidden = self.judge(self.rows[inputs.long()].sum(2))
        policy = move_logits(self.policy_rows, self.pair_ranks, moves.long())
        return logits[:, None], policy, self.swings(hidden)


class GuidedStudent(FactorisedStudent, _Heads):
    """Trains a model of the kind ``guided-nnue``."""

    batch = 4096
    # Hundreds of terms make up a sum and move together, so a higher rate drives units out of range.
    rate = 0.0005
    warm_up = 200
    hidden_units = UNITS
    policy_base: Tensor
    scales = SCALES | GUIDE_SCALES

    def __init__(self, width: int, device: torch.device) -> None:
        factors = [*plain_factors(), *table_factors(CONTACT_SHAPES.values(), INPUT_COUNT)]
        super().__init__(width, (GUIDED_INPUT_COUNT, width), factors, device)
        self.add_heads()
        # The hidden units start at their bend. From inside their range they would stay linear.
        self.hidden_biases.data.zero_()
        self.output_bias.data.zero_()
        self.hidden_weights.data *= 3
        self.terms.data *= 0.4
        rows, units = POLICY_SHAPES["policy_rows"]
        self._policy_rows, count = factorised(list(policy_factors()), rows, device)
        self.policy_terms = Parameter(torch.randn(count, units) * POLICY_SPREAD)
        self.register_buffer("policy_base", torch.zeros(rows, units))
        self.to(device)

    def can_start_from(self, model: Model) -> bool:
        return bool(model["kind"] == KIND and model["width"] == 2 * len(self.biases))

    def start_from(self, model: Model) -> None:
        super().start_from(model)
        self.policy_terms.data.zero_()

    def weights_named(self, name: str) -> Tensor:
        return self.policy_base if name == "policy_rows" else super().weights_named(name)

    def optimiser(self) -> Optimizer:
        optimiser = super().optimiser()
        own, layers = [self.policy_terms, self.pair_ranks], optimiser.param_groups[1]["params"]
        layers[:] = [each for each in layers if all(each is not other for other in own)]
        optimiser.param_groups[1]["pace"] = LAYER_PACE
        optimiser.add_param_group({"params": own, "pace": POLICY_PACE})
        return optimiser

    def schedule(self, optimiser: Optimizer, step: Step) -> None:
        super().schedule(optimiser, step)
        decay = optimiser.param_groups[0]["weight_decay"] * POLICY_DECAY
        optimiser.param_groups[2]["weight_decay"] = decay / POLICY_PACE

    def policy_table(self) -> Tensor:
        """Return ``policy_rows``: each row's base plus its terms."""
        return self.policy_base + self._policy_rows.sums(self.policy_terms)

    def prepare(self, examples: Examples, picks: NDArray[Any]) -> _Batch:
        device = self.terms.device
        rows = _inputs(examples, picks).reshape(2 * len(picks), -1)
        chosen = picks[examples["chosen"][picks]][: -(-len(picks) // POLICY_SHARE)]
        return _Batch(
            row_summer(rows, GUIDED_INPUT_COUNT, device),
            as_tensor(examples["labels"][picks], device),
            as_tensor(examples["scores"][picks], device),
            choices_of(Games(examples["rows"].data), chosen, device) if len(chosen) else None,
        )

    def losses_of(self, batch: _Batch) -> Losses:
        logits, hidden = self.judge(batch.sums_of(self.table()).view(len(batch.labels), 2, -1))
        return {
            "loss": value_loss(logits, batch.labels),
            "move loss": move_loss(self.policy_table(), self.pair_ranks, batch.choices),
            "swing loss": swing_loss(self.swings(hidden), batch.scores - LOGIT * logits.detach()),
        }

    def exported(self, examples: Examples, picks: NDArray[Any]) -> Export:
        policy_rows = self.policy_table().detach().cpu()
        random = np.random.default_rng(0)
        moves = random.integers(len(self.pair_ranks), size=(len(picks), CHECKED_MOVES, MOVE_WIDTH))
        inputs: Examples = {"inputs": _inputs(examples, picks), "moves": moves}
        return Export(
            self.copied_to(lambda rows: _Net(rows, policy_rows)),
            {name: values.astype(np.float32) for name, values in inputs.items()},
            ["logit", "policy", "swings"],
            {"moves": {1: "moves"}, "policy": {1: "moves"}},
        )


def _inputs(examples: Examples, picks: NDArray[Any]) -> NDArray[np.uint16]:
    inputs = np.empty((len(picks), 2, GUIDED_INPUTS_PER_SIDE), np.uint16)
    Games(examples["rows"].data).inputs(picks.astype(np.int32).data, inputs.data)
    return inputs
