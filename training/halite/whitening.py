"""Runs Adam on a move net or a critic as if its inputs were whitened.

The features are correlated and far from centred, so a plain step would move some sums too far.
"""

import numpy as np

from entrant.training.halite.move_net import Floats, Shapes

DAMPING = 0.05  # added to each variance, so that a rare feature is not blown up
MEAN_RATE, SQUARE_RATE = 0.2, 0.01  # of Adam's moving averages


def whitening(moments: Floats, shapes: Shapes) -> Floats:
    """Return the matrix that turns a first layer for whitened inputs into one for plain inputs."""
    inputs = shapes["ship"][0] + shapes["move"][0]
    means = moments[-1, :inputs].astype(float)
    variances, axes = np.linalg.eigh(moments[:inputs, :inputs] - np.outer(means, means))
    matrix = np.eye(inputs + 1, dtype="f4")
    matrix[:-1, :-1] = axes / np.sqrt(variances + DAMPING) @ axes.T
    matrix[-1, :-1] = -means @ matrix[:-1, :-1]
    return matrix


def transformed(values: Floats, matrix: Floats, shapes: Shapes) -> Floats:
    """Return a net's flat values, with the first layer and its bias multiplied by a matrix."""
    (units,) = shapes["first_bias"]
    first, rest = np.split(values, [len(matrix) * units])
    return np.concatenate([(matrix @ first.reshape(-1, units)).ravel(), rest])


def adam_step(averages: Floats, gradient: Floats, matrix: Floats, shapes: Shapes) -> Floats:
    """Return the step for a rate of 1. ``averages`` has three rows, which begin as zeros."""
    mean, square, weight = averages
    gradient = transformed(gradient, matrix.T, shapes)
    mean += MEAN_RATE * (gradient - mean)
    square += SQUARE_RATE * (gradient * gradient - square)
    weight += SQUARE_RATE * (1 - weight)
    return transformed(mean / (np.sqrt(square / weight) + 1e-6), matrix, shapes)
