"""Gomoku's part in ``entrant train gomoku nnue``."""

import json
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from entrant.base.errors import naming
from entrant.bots.gomoku.balance import even_opening, scatter
from entrant.bots.gomoku.catalogue import bot_of_model, load_model
from entrant.bots.gomoku.scores import is_proven
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.tensors import LINKED_KIND, SEARCHED_KINDS
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.model import Model, require_kind
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.inputs import move_code
from entrant.engines.gomoku.notation import parse_point, spell
from entrant.engines.gomoku.patterns import is_quiet
from entrant.training.gomoku.nnue_examples import LEARNT, examples_of
from entrant.training.gomoku.selfplay import PLAIN_WIN_PLIES, play_on
from entrant.training.nnue.method import Method
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.student import Student

LEAGUE_SHARES = {
    ("freestyle", 15): 34,
    ("freestyle", 20): 16,
    ("standard", 15): 15,
    ("renju", 15): 24,
    ("caro", 15): 7,
    ("caro-overlines", 15): 1,
    ("freestyle", 11): 3,  # so that the net also sees crowded boards
}
MAX_STONES = 150
OPENING_MARGIN, GATE_MARGIN = 250, 150
GLANCE_NODES = 300
EARLY_START_CHANCE = 0.04  # of a game from one or two stones, however uneven
TRIVIAL_NODES = 30  # a search this short has found a win by fours, and evaluated nothing


def _student(width: int, device: "torch.device") -> "Student":
    from entrant.training.gomoku.nnue_net import GomokuStudent

    return GomokuStudent(width, device)


def _linked_student(width: int, device: "torch.device") -> "Student":
    from entrant.training.gomoku.nnue_links import LinkedStudent

    return LinkedStudent(width, device)


def _load(path: str) -> Model:
    model = load_model(path)
    with naming(path):
        require_kind(model, "gomoku", SEARCHED_KINDS)
    return model


def _bot(model: str) -> SearchBot:
    bot = bot_of_model(json.loads(model), BotConfig(hash_mb=1))
    bot.plays_out = False
    return bot


def _opening(bot: SearchBot, margin: int, random: Random) -> Board:
    rule, side = random.choices(list(LEAGUE_SHARES), list(LEAGUE_SHARES.values()))[0]
    bot.new_game()
    if random.random() < EARLY_START_CHANCE:
        return scatter((side, side), rule, random.randint(1, 2), random)
    return even_opening(bot, (side, side), rule, margin, random, GLANCE_NODES)


def _play(model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Play and pack games: each move, the search's choice (none in an opening) and its score."""
    bot, rows, games = _bot(model), [], []
    for random in map(Random, seeds):
        board = _opening(bot, OPENING_MARGIN, random)
        searches = play_on(bot, board, nodes, random, PLAIN_WIN_PLIES, MAX_STONES)
        game = [[move_code(point), 0, 0] for point, _ in board.stones]
        games.append((len(game), RULES.index(board.rule), board.size[0]))
        for row, found in zip(reversed(game), reversed(searches), strict=False):
            board.undo()
            row[1:] = _choice(board, found), found.score
        rows += game
    moves, choices, scores = np.array(rows).T
    return {
        "moves": moves.astype(np.uint16),
        "choices": choices.astype(np.uint16),
        "scores": scores.astype(np.int16),
        "games": np.array(games, np.uint8),  # each one's length, rule and side
    }


def _choice(board: Board, found: Progress) -> int:
    """Pack the search's move, with a flag if the net is to learn from the position."""
    learnt = is_quiet(board) and found.nodes > TRIVIAL_NODES
    return move_code(parse_point(found.line[0])) | LEARNT * learnt


def _relabel(model: str, nodes: int, games: Arrays) -> Arrays:
    """Search the positions of packed games again. Openings and proofs stay as they are."""
    bot, choices, scores, start = _bot(model), games["choices"].copy(), games["scores"].copy(), 0
    for length, rule, side in games["games"].tolist():
        points = [(x, y) for x in range(side) for y in range(side)]
        spellings = {move_code(point): spell(point) for point in points}
        board = Board(size=side, rule=RULES[rule])
        bot.new_game()
        for row in range(start, start := start + length):
            if choices[row] and not is_proven(int(scores[row])):
                found = bot.analyse(board, Turn(nodes=nodes))
                choices[row], scores[row] = _choice(board, found), found.score
            board.play(spellings[games["moves"][row]])
    return {**games, "choices": choices, "scores": scores}


def _duel(first: str, second: str, nodes: int, seeds: Sequence[str]) -> list[float]:
    bots, means = (_bot(first), _bot(second)), []
    for random in map(Random, seeds):
        opening = _opening(bots[1], GATE_MARGIN, random)
        as_black, as_white = (_game(order, opening.copy(), nodes) for order in (bots, bots[::-1]))
        means.append((as_black + 1 - as_white) / 2)
    return means


def _game(bots: Sequence[SearchBot], board: Board, nodes: int) -> float:
    """Play until a search proves the result, and return Black's points."""
    for bot in bots:
        bot.new_game()
    while not board.over and board.ply < MAX_STONES:
        found = bots[board.to_move].analyse(board, Turn(nodes=nodes))
        if is_proven(found.score):
            return float((found.score > 0) != board.to_move)
        board.play(found.line[0])
    return 0.5 if board.winner is None else float(board.winner == 0)


NNUE = Method(
    "gomoku", _student, _load, _play, examples_of, _duel, _relabel, {LINKED_KIND: _linked_student}
)
