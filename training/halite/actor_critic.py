"""Finds the gradients of the move net and of its critic in one game.

Each ship is an agent with its own rewards, so one game holds tens of thousands of samples.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.engines.halite.planner import NET_SHAPES
from entrant.training.halite.move_net import CRITIC_SHAPES, Floats, run_net, tensors_of
from entrant.training.halite.practice import MOVES, Episode, Practice, play

DISCOUNT = 0.997
TRACE = 0.9  # the lambda of generalised advantage estimation
ENTROPY = 0.003  # the weight of the bonus that keeps the net exploring
INTEREST = 0.00012  # in the net's units, for each halite and turn, on cargo that could buy ships
LEAST_SCALE = 20  # halite. Rewards are scaled to the map's richness, but a wreck is never cheap
CRITIC_SPAN = 10  # the scaled reward that an output of 1 from the critic stands for
SETTLED = 0.99  # a decision that is this certain teaches too little to pay for its gradient
BATCH = 512  # few enough rows for the processor's cache
SAMPLE_EVERY = 16  # rows, for the moments of the features


class Lesson(NamedTuple):
    net: Floats  # each of these two is a gradient to climb
    critic: Floats
    moments: Floats  # the mean products of the ship's features, the move's features and 1
    measures: dict[str, float]


def lesson_from(critic: Floats, practice: Practice) -> Lesson:
    """Play a game, and return what it teaches."""
    episodes = play(practice)
    net_gradient, critic_gradient = np.zeros_like(practice.net), np.zeros_like(critic)
    entropy = error = 0.0
    for episode in episodes:
        advantages = _criticise(critic, episode, critic_gradient)
        entropy += _reinforce(practice.net, episode.decisions, advantages, net_gradient)
        error += float(advantages @ advantages)
    rows = max(sum(len(episode.decisions) for episode in episodes), 1)
    score = sum(episode.score for episode in episodes) / len(episodes)
    sample = np.concatenate([episode.decisions[::SAMPLE_EVERY] for episode in episodes])
    measures = {"score": score, "entropy": entropy / rows, "critic's loss": error / rows}
    return Lesson(net_gradient, critic_gradient, _moments(sample), measures)


def advantages_of(episode: Episode, rewards: Floats, values: Floats) -> Floats:
    """Estimate how much better than its value each row turned out."""
    following = episode.credits["next"].astype(int)
    later = np.where(following < 0, episode.credits["kept"] * values, DISCOUNT * values[following])
    advantages = np.append(rewards + later - values, np.float32(0))  # row -1 adds nothing
    for end, start in pairwise(reversed(episode.turns)):
        advantages[start:end] += DISCOUNT * TRACE * advantages[following[start:end]]
    return advantages[:-1]


def _batches(count: int) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, count, BATCH)]


def _criticise(critic: Floats, episode: Episode, gradient: Floats) -> Floats:
    """Add to the critic's gradient, and return the scaled advantages."""
    decisions, credits, net = episode.decisions, episode.credits, tensors_of(critic, CRITIC_SHAPES)
    scale, values, runs = decisions["unit"] + LEAST_SCALE, np.zeros(len(decisions), "f4"), []
    for rows in _batches(len(decisions)):
        outputs, backward = run_net(net, decisions["ship"][rows], decisions["moves"][rows, :1, :0])
        values[rows] = outputs[:, 0] * CRITIC_SPAN * scale[rows]
        runs.append((rows, backward))
    interest = INTEREST * credits["cargo"] * decisions["unit"] * decisions["growing"]
    advantages: Floats = advantages_of(episode, credits["reward"] - interest, values) / scale
    for rows, backward in runs:
        gradient += backward(advantages[rows])
    return advantages


def _reinforce(
    values: Floats, decisions: NDArray[np.void], advantages: Floats, gradient: Floats
) -> float:
    """Add to the move net's gradient, and return the sum of the decisions' entropies."""
    logits = decisions["logits"].T.copy()
    logits = np.maximum(logits - logits.max(0), -30)
    logits -= np.log(np.exp(logits).sum(0))
    chances = np.exp(logits)
    entropies = -(chances * logits).sum(0)
    drawn = np.arange(MOVES)[:, None] == decisions["chosen"]
    slopes = ((drawn - chances) * advantages - ENTROPY * chances * (logits + entropies)).T
    unsettled = np.flatnonzero((decisions["chosen"] >= 0) & (chances.max(0) < SETTLED))
    net = tensors_of(values, NET_SHAPES)
    for batch in _batches(len(unsettled)):
        rows = unsettled[batch]
        _, backward = run_net(net, decisions["ship"][rows], decisions["moves"][rows])
        gradient += backward(slopes[rows])
    return float(entropies.sum())


def _moments(decisions: NDArray[np.void]) -> Floats:
    ships, moves = np.repeat(decisions["ship"], MOVES, 0), decisions["moves"]
    ones = np.ones(len(ships), "f4")
    inputs = np.column_stack([ships, moves.reshape(len(ships), moves.shape[2]), ones])
    moments: Floats = inputs.T @ inputs / max(len(inputs), 1)
    return moments
