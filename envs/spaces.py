"""A game's observations and actions as Gymnasium's spaces."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.engines.core.environment import Environment


class MaskedMultiDiscrete(spaces.MultiDiscrete[np.int64]):
    """Samples under a mask that is one array, with the choices of all its parts end to end."""

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        if not isinstance(mask, np.ndarray) or probability is not None:
            return super().sample(mask, probability)
        ends = np.cumsum(self.nvec)
        if mask.size != ends[-1]:
            raise InputError(f"expected a mask of {ends[-1]} numbers, found {mask.size}")
        starts = ends - self.nvec.ravel()
        allowed = np.append(np.flatnonzero(mask != 0), ends[-1])
        first, last = np.searchsorted(allowed, (starts, ends))
        picked = allowed[first + self.np_random.integers(np.maximum(last - first, 1))]
        return np.where(last > first, picked - starts, 0).reshape(self.shape)


def observation_space(environment: Environment, low: float, high: float) -> spaces.Space[Any]:
    """Make the observation space: a Box if the game has one array, and otherwise a Dict."""
    boxes: dict[str, spaces.Space[Any]] = {
        name: spaces.Box(low, high, shape, np.float32) for name, shape in environment.shapes.items()
    }
    return spaces.Dict(boxes) if len(boxes) > 1 else boxes.popitem()[1]


def action_space(environment: Environment) -> spaces.Space[Any]:
    if environment.mover >= 0:
        return spaces.Discrete(environment.choices[0])
    return MaskedMultiDiscrete(list(environment.choices * environment.rows))


def batch_of_actions(single: Any, rows: int) -> MaskedMultiDiscrete:
    counts = single.n if isinstance(single, spaces.Discrete) else single.nvec
    return MaskedMultiDiscrete(np.broadcast_to(counts, (rows, *single.shape)))


def batch_of_observations(single: Any, rows: int) -> spaces.Space[Any]:
    """Make the space of a batch of observations, with bounds that take no memory.

    Gymnasium's own would keep four arrays of bounds, each as large as a whole batch.
    """
    if isinstance(single, spaces.Dict):
        return spaces.Dict({name: batch_of_observations(box, rows) for name, box in single.items()})
    box = spaces.Box(single.low[None], single.high[None], dtype=np.float32)
    box._shape = (rows, *single.shape)
    for name in "low", "high", "bounded_below", "bounded_above":
        setattr(box, name, np.broadcast_to(getattr(box, name), box.shape))
    return box
