"""Turns Gomoku's packed self-play games into labelled positions and the NNUE's inputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.bots.gomoku.scores import is_proven
from entrant.engines.gomoku.evaluator import PROVEN_SCORE
from entrant.engines.gomoku.inputs import RECORD_LENGTH, replay_inputs, replay_linked_inputs
from entrant.engines.gomoku.links import CELL_LINKS
from entrant.training.gomoku.selfplay import TD_LAMBDA
from entrant.training.labels import td_lambda_returns, win_probability
from entrant.training.nnue.examples import Examples
from entrant.training.run import Arrays

LEARNT = 1 << 15  # is added to the chosen move's code if the net is to learn the position


def examples_of(games: Arrays) -> Examples:
    """Label each position of the packed games by TD(lambda)."""
    moves, scores, choices = games["moves"], games["scores"], games["choices"] % LEARNT
    lengths, rules, sides = games["games"].astype(int).T
    starts = lengths.cumsum() - lengths
    labels: list[float] = []
    for span in map(slice, starts, starts + lengths):
        opinions = scores[span].tolist()
        after = None if is_proven(opinions[-1]) else 0.5  # it ended in a proof, or else a draw
        blunders = (moves[span] != choices[span]).tolist()
        labels += td_lambda_returns(
            list(map(win_probability, opinions)), blunders, after, TD_LAMBDA
        )
    plies = np.arange(len(moves)) - starts.repeat(lengths)
    chosen = np.where(scores > -PROVEN_SCORE, choices, 0)  # a lost position has no best move
    facts = np.stack([plies, rules.repeat(lengths), sides.repeat(lengths), chosen], 1)
    examples = {
        "moves": moves,
        "facts": facts.astype(np.uint16),
        "labels": np.array(labels, np.float32),
        "scores": scores,
        "kept": games["choices"] >= LEARNT,
    }
    replayed(examples, starts + lengths - 1)  # checks the games now, so an error can name the file
    return examples


def replayed(examples: Examples, picks: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Replay the picked positions, and return the records and headers of ``replay_inputs``."""
    arrays = *_, records, headers = _arrays_for(examples, picks)
    return records[: replay_inputs(*arrays)], headers


def replayed_with_links(examples: Examples, picks: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Do as ``replayed`` does, and return the links too."""
    arrays = *_, records, headers = _arrays_for(examples, picks)
    links = np.empty((len(records) * CELL_LINKS, 2), np.int32)
    used, linked = replay_linked_inputs(*arrays, links)
    return records[:used], headers, links[:linked]


def _arrays_for(
    examples: Examples, picks: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]:
    moves, facts = examples["moves"], examples["facts"]
    room = int(np.square(facts[picks, 2].astype(int)).sum())
    records = np.empty((room, RECORD_LENGTH), np.uint16)
    return moves, facts, picks.astype(np.int64), records, np.empty((len(picks), 3), np.uint16)
