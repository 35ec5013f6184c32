from random import Random

import numpy as np
import pytest
from nnue_nets import plain_score, random_tensors

from entrant.base.errors import InputError
from entrant.bots.nnue import layout
from entrant.engines.core.nnue import KERNELS, Network


def network(tensors, kernels=None):
    return Network(*(values.ravel() for values in tensors.values()), kernels)


@pytest.mark.parametrize("kernels", KERNELS)
@pytest.mark.parametrize("width", [64, 192, 512])
@pytest.mark.parametrize("extreme", [False, True])
def test_each_kernel_gives_the_plain_arithmetic(kernels, width, extreme):
    tensors, random = random_tensors(layout(100, width), width, extreme), Random(1)
    net, scores = network(tensors, kernels), set()
    for _ in range(50):
        sides = [random.choices(range(100), k=random.randint(0, 64)) for _ in range(2)]
        scores.add(score := net.score(*sides))
        assert score == plain_score(tensors, *sides)
    assert net.kernels == kernels and len(scores) > 25


def test_tensors_that_do_not_fit_are_refused():
    tensors = random_tensors(layout(10, 64), 0)
    for name, values in tensors.items():
        with pytest.raises(InputError):
            network({**tensors, name: np.append(values, values.flat[0])})
    with pytest.raises(InputError, match="only these kernels"):
        network(tensors, "abacus")
    with pytest.raises(ValueError, match="below 10"):
        network(tensors).score([10], [])
