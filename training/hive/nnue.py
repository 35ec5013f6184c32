"""Hive's part in ``entrant train hive nnue``."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from entrant.bots.hive import guided
from entrant.bots.hive.catalogue import bot_of_model, load_model
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.interface import BotConfig
from entrant.engines.hive.batches import PASS_CODE, require_legal
from entrant.engines.hive.board import GAME_TYPES
from entrant.engines.hive.inputs import INPUTS_PER_SIDE, replay_inputs
from entrant.engines.hive.search import WIN_SCORE
from entrant.engines.hive.selfplay import RANDOM_MOVE, UNSEARCHED, play_game, search_again
from entrant.training.hive.selfplay import EXPLORATION, GAME_TYPE_SHARES, OPENING_PLIES, TD_LAMBDA
from entrant.training.hive.starts import overturned, read_starts
from entrant.training.labels import td_lambda_returns, win_probability
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.method import Method
from entrant.training.nnue.starts import Pool, Starter, start_from
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.student import Student

MAX_PLIES = 120
GATE_OPENING_PLIES = 4
GUIDED_TD_LAMBDA = 0.7  # its own searches are good enough to count for more


def _student(width: int, device: "torch.device") -> "Student":
    from entrant.training.hive.nnue_net import HiveStudent

    return HiveStudent(width, device)


def _guided_student(width: int, device: "torch.device") -> "Student":
    from entrant.training.hive.guided_net import GuidedStudent

    return GuidedStudent(width, device)


def _bot(model: str) -> SearchBot:
    options = {"contempt": "0", "book": "0"}
    return bot_of_model(json.loads(model), BotConfig(model_options=options, hash_mb=1))


def _game_type(random: Random) -> str:
    return random.choices(list(GAME_TYPE_SHARES), list(GAME_TYPE_SHARES.values()))[0]


def _play_from(pools: Sequence[Pool], model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Play and pack games: each move and its score, and each game's length, type and result."""
    bot, games, types = _bot(model), [], []
    for random in map(Random, seeds):
        game_type, start = start_from(pools, random) or (_game_type(random), ())
        types.append(game_type)
        games.append(
            play_game(
                game_type,
                [bot.afresh(game_type)] * 2,
                seed=random.getrandbits(64),
                # Games from the same start differ by their limits, as they have no random opening.
                nodes=random.randint(nodes - nodes // 3, nodes + nodes // 3) if start else nodes,
                opening_plies=0 if start else random.randint(*OPENING_PLIES),
                max_plies=MAX_PLIES,
                exploration=EXPLORATION,
                start=start,
            )
        )
    moves, scores, results = zip(*games, strict=True)
    return {
        "moves": np.concatenate(moves).astype(np.uint16),
        "scores": np.concatenate(scores).astype(np.int16),
        "lengths": np.array([len(game) for game in moves], np.int32),
        "types": np.array([GAME_TYPES.index(name) for name in types], np.uint8),
        "results": np.array(results, np.float32),
    }


def _relabel(model: str, nodes: int, games: Arrays) -> Arrays:
    """Search the positions of packed games again, and return the games with the new scores."""
    bot, moves, scores = _bot(model), games["moves"].copy(), games["scores"].copy()
    for span, name, _ in _spans(games):
        moves[span], scores[span] = search_again(
            name, bot.afresh(name), moves[span].tolist(), scores[span].tolist(), nodes=nodes
        )
    return {**games, "moves": moves, "scores": scores}


def _spans(games: Arrays) -> Iterator[tuple[slice, str, float]]:
    """Yield each packed game's rows, its type and White's points."""
    rows, start = (games[name].tolist() for name in ("lengths", "types", "results")), 0
    for length, number, white_points in zip(*rows, strict=True):
        yield slice(start, start := start + length), GAME_TYPES[number], white_points


def _labelled(games: Arrays, lookahead: float) -> Examples:
    """Label each position by TD(lambda)."""
    moves, scores = games["moves"], games["scores"]
    labels = np.zeros(len(moves), np.float32)
    for span, _, white_points in _spans(games):
        length = span.stop - span.start
        after = None if length >= MAX_PLIES else abs(length % 2 - white_points)
        chances = list(map(win_probability, scores[span].tolist()))
        labels[span] = td_lambda_returns(
            chances, (moves[span] >= RANDOM_MOVE).tolist(), after, lookahead
        )
    # The search sees a win in one move without evaluating.
    return {"labels": labels, "kept": (scores != UNSEARCHED) & (scores != WIN_SCORE - 1)}


def _replayable(games: Arrays) -> Examples:
    """Keep the moves, which a guided net's batches replay, and mark those for its policy."""
    moves, lengths = games["moves"], games["lengths"]
    plies = np.arange(len(moves)) - np.repeat(lengths.cumsum() - lengths, lengths)
    rows = np.stack([moves, plies, np.repeat(games["types"], lengths)], 1).astype(np.uint16)
    chosen = (moves < RANDOM_MOVE) & (moves != PASS_CODE)
    chosen[lengths.cumsum() - 1] = False  # a game that a proof ends has no last move
    return {"rows": rows, "scores": games["scores"], "chosen": chosen}


def _examples(games: Arrays) -> Examples:
    """Make examples that any net can learn from, with a plain net's active features."""
    moves = games["moves"]
    inputs = np.zeros((len(moves), 2, INPUTS_PER_SIDE), np.uint16)
    for span, game_type, _ in _spans(games):
        replay_inputs(game_type, moves[span].data, inputs[span].data)
    return {"inputs": inputs, **_replayable(games), **_labelled(games, TD_LAMBDA)}


def _guided_examples(games: Arrays) -> Examples:
    """Make examples of a tenth of that size, for a guided net."""
    for span, game_type, _ in _spans(games):
        require_legal(game_type, games["moves"][span].data)
    return {**_replayable(games), **_labelled(games, GUIDED_TD_LAMBDA)}


def _duel(first: str, second: str, nodes: int, seeds: Sequence[str]) -> list[float]:
    bots, means = (_bot(first), _bot(second)), []
    for random in map(Random, seeds):
        game_type, seed = _game_type(random), random.getrandbits(64)
        as_white, as_black = (
            play_game(
                game_type,
                [bot.afresh(game_type) for bot in order],
                seed=seed,
                nodes=nodes,
                opening_plies=GATE_OPENING_PLIES,
                max_plies=MAX_PLIES,
            )[2]
            for order in (bots, bots[::-1])
        )
        means.append((as_white + 1 - as_black) / 2)
    return means


NNUE = Method(
    "hive",
    _student,
    load_model,
    partial(_play_from, ()),
    _examples,
    _duel,
    _relabel,
    {guided.KIND: _guided_student},
    {guided.KIND: _guided_examples},
    Starter(read_starts, overturned, _play_from),
)
