"""Hive's part in ``entrant train hive nnue``."""

import json
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from entrant.bots.hive.catalogue import bot_of_model, load_model
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import GAME_TYPES
from entrant.engines.hive.inputs import INPUTS_PER_SIDE, replay_inputs
from entrant.engines.hive.search import WIN_SCORE
from entrant.engines.hive.selfplay import RANDOM_MOVE, UNSEARCHED, play_game, search_again
from entrant.training.hive.selfplay import EXPLORATION, GAME_TYPE_SHARES, OPENING_PLIES, TD_LAMBDA
from entrant.training.labels import td_lambda_returns, win_probability
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.method import Method
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.student import Student

MAX_PLIES = 120
GATE_OPENING_PLIES = 4


def _student(width: int, device: "torch.device") -> "Student":
    from entrant.training.hive.nnue_net import HiveStudent

    return HiveStudent(width, device)


def _bot(model: str) -> SearchBot:
    return bot_of_model(json.loads(model), BotConfig(model_options={"contempt": "0"}, hash_mb=1))


def _game_type(random: Random) -> str:
    return random.choices(list(GAME_TYPE_SHARES), list(GAME_TYPE_SHARES.values()))[0]


def _play(model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Play and pack games: each move and its score, and each game's length, type and result."""
    bot, games, types = _bot(model), [], []
    for random in map(Random, seeds):
        types.append(_game_type(random))
        games.append(
            play_game(
                types[-1],
                [bot.afresh(types[-1])] * 2,
                seed=random.getrandbits(64),
                nodes=nodes,
                opening_plies=random.randint(*OPENING_PLIES),
                max_plies=MAX_PLIES,
                exploration=EXPLORATION,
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
    bot, moves, scores, start = _bot(model), games["moves"].copy(), games["scores"].copy(), 0
    for length, number in zip(games["lengths"].tolist(), games["types"].tolist(), strict=True):
        span, name = slice(start, start := start + length), GAME_TYPES[number]
        moves[span], scores[span] = search_again(
            name, bot.afresh(name), moves[span].tolist(), scores[span].tolist(), nodes=nodes
        )
    return {**games, "moves": moves, "scores": scores}


def _examples(games: Arrays) -> Examples:
    """List each position's active features, and label it by TD(lambda)."""
    moves, scores = games["moves"], games["scores"]
    inputs = np.zeros((len(moves), 2, INPUTS_PER_SIDE), np.uint16)
    labels, start = np.zeros(len(moves), np.float32), 0
    rows = (games[name].tolist() for name in ("lengths", "types", "results"))
    for length, game_type, white_points in zip(*rows, strict=True):
        span = slice(start, start := start + length)
        replay_inputs(GAME_TYPES[game_type], moves[span].data, inputs[span].data)
        after = None if length >= MAX_PLIES else abs(length % 2 - white_points)
        chances = list(map(win_probability, scores[span].tolist()))
        labels[span] = td_lambda_returns(
            chances, (moves[span] >= RANDOM_MOVE).tolist(), after, TD_LAMBDA
        )
    # The search sees a win in one move without evaluating.
    kept = (scores != UNSEARCHED) & (scores != WIN_SCORE - 1)
    return {"inputs": inputs, "labels": labels, "kept": kept}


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


NNUE = Method("hive", _student, load_model, _play, _examples, _duel, _relabel)
