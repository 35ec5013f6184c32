"""Gomoku's part in ``entrant train gomoku nnue``."""

import json
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import naming
from entrant.bots.gomoku.balance import even_opening, scatter
from entrant.bots.gomoku.catalogue import bot_of_model, load_model
from entrant.bots.gomoku.scores import is_proven
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.tensors import SEARCHED_KINDS
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import Model, require_kind
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.evaluator import PROVEN_SCORE
from entrant.engines.gomoku.inputs import RECORD_LENGTH, move_code, replay_inputs
from entrant.engines.gomoku.notation import parse_point
from entrant.engines.gomoku.patterns import is_quiet
from entrant.training.gomoku.selfplay import LATER_WEIGHT, PLAIN_WIN_PLIES, play_on
from entrant.training.labels import chance_of, returns
from entrant.training.nnue.method import Examples, Method
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.net import Student

LEAGUE_SHARES = {
    ("freestyle", 15): 34,
    ("freestyle", 20): 16,
    ("standard", 15): 15,
    ("renju", 15): 24,
    ("caro", 15): 7,
    ("caro-overlines", 15): 1,
    ("freestyle", 11): 3,  # where boards fill up
}
MAX_STONES = 150
OPENING_MARGIN, GATE_MARGIN = 250, 150
GLANCE_NODES = 300
EARLY_START_CHANCE = 0.04  # of a game from one or two stones, however uneven
TRIVIAL_NODES = 30  # a search this short has found a run of fours, which needs no evaluation
LEARNT = 1 << 15  # a flag beside the chosen move's code


def _student(width: int, device: "torch.device") -> "Student":
    from entrant.training.gomoku.nnue_net import GomokuStudent

    return GomokuStudent(width, device)


def _load(path: str) -> Model:
    model = load_model(path)
    with naming(path):
        require_kind(model, "gomoku", SEARCHED_KINDS)
    return model


def _bot(model: str) -> SearchBot:
    return bot_of_model(json.loads(model), BotConfig(hash_mb=1))


def _opening(bot: SearchBot, margin: int, random: Random) -> Board:
    rule, side = random.choices(list(LEAGUE_SHARES), list(LEAGUE_SHARES.values()))[0]
    bot.new_game()
    if random.random() < EARLY_START_CHANCE:
        return scatter((side, side), rule, random.randint(1, 2), random)
    return even_opening(bot, (side, side), rule, margin, random, GLANCE_NODES)


def _play(model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Six bytes a move: it, the search's choice and its score. An opening has no choices."""
    bot, rows, games = _bot(model), [], []
    for random in map(Random, seeds):
        board = _opening(bot, OPENING_MARGIN, random)
        searches = play_on(bot, board, nodes, random, PLAIN_WIN_PLIES, MAX_STONES)
        game = [[move_code(point), 0, 0] for point, _ in board.stones]
        games.append((len(game), RULES.index(board.rule), board.size[0]))
        for row, found in zip(reversed(game), reversed(searches), strict=False):
            board.undo()
            learnt = is_quiet(board) and found.nodes > TRIVIAL_NODES
            row[1:] = move_code(parse_point(found.line[0])) | LEARNT * learnt, found.score
        rows += game
    moves, choices, scores = np.array(rows).T
    return {
        "moves": moves.astype(np.uint16),
        "choices": choices.astype(np.uint16),
        "scores": scores.astype(np.int16),
        "games": np.array(games, np.uint8),  # each one's length, rule and side
    }


def _examples(games: Arrays) -> Examples:
    moves, scores, choices = games["moves"], games["scores"], games["choices"] % LEARNT
    lengths, rules, sides = games["games"].astype(int).T
    starts = lengths.cumsum() - lengths
    labels: list[float] = []
    for span in map(slice, starts, starts + lengths):
        opinions = scores[span].tolist()
        after = None if is_proven(opinions[-1]) else 0.5  # it ended in a proof, or else a draw
        blunders = (moves[span] != choices[span]).tolist()
        labels += returns(list(map(chance_of, opinions)), blunders, after, LATER_WEIGHT)
    plies = np.arange(len(moves)) - starts.repeat(lengths)
    chosen = np.where(scores > -PROVEN_SCORE, choices, 0)  # in a lost game any move will do
    facts = np.stack([plies, rules.repeat(lengths), sides.repeat(lengths), chosen], 1)
    examples = {
        "moves": moves,
        "facts": facts.astype(np.uint16),
        "labels": np.array(labels, np.float32),
        "kept": games["choices"] >= LEARNT,
    }
    replayed(examples, starts + lengths - 1)  # a bad game is refused while its file is known
    return examples


def replayed(examples: Examples, picks: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The records and headers of ``replay_inputs``."""
    moves, facts = examples["moves"], examples["facts"]
    room = int(np.square(facts[picks, 2].astype(int)).sum())
    records = np.empty((room, RECORD_LENGTH), np.uint16)
    headers = np.empty((len(picks), 3), np.uint16)
    used = replay_inputs(moves, facts, picks.astype(np.int64), records, headers)
    return records[:used], headers


def _duel(first: str, second: str, nodes: int, seeds: Sequence[str]) -> list[float]:
    bots, means = (_bot(first), _bot(second)), []
    for random in map(Random, seeds):
        opening = _opening(bots[1], GATE_MARGIN, random)
        as_black, as_white = (_game(order, opening.copy(), nodes) for order in (bots, bots[::-1]))
        means.append((as_black + 1 - as_white) / 2)
    return means


def _game(bots: Sequence[SearchBot], board: Board, nodes: int) -> float:
    """Black's points. A proof ends it."""
    for bot in bots:
        bot.new_game()
    while not board.over and board.ply < MAX_STONES:
        found = bots[board.to_move].analyse(board, Turn(nodes=nodes))
        if is_proven(found.score):
            return float((found.score > 0) != board.to_move)
        board.play(found.line[0])
    return 0.5 if board.winner is None else float(board.winner == 0)


METHOD = Method("gomoku", _student, _load, _play, _examples, _duel)
