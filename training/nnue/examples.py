"""The labelled positions that an NNUE learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.training import run
from entrant.training.run import Arrays

# Arrays with a row for each position, so that those of several files join end to end. The rows
# that ``kept`` marks are learnt from, and ``labels`` are the mover's expected results, 0 to 1.
Examples = Arrays


class Positions(NamedTuple):
    examples: Examples
    kept: NDArray[np.intp]  # the rows to learn from


def joined(files: Sequence[Examples]) -> Positions:
    examples = run.joined(files)
    return Positions(examples, np.flatnonzero(examples["kept"]))
