"""Finds positions for Hive's self-play to start from: in records, and in its own games."""

from pathlib import Path

import numpy as np

from entrant.base.errors import naming
from entrant.engines.hive.batches import move_codes
from entrant.engines.hive.board import GAME_TYPES
from entrant.engines.hive.selfplay import RANDOM_MOVE, UNSEARCHED
from entrant.protocol.hive.records.reader import read_records
from entrant.training.labels import win_probability
from entrant.training.nnue.starts import Start
from entrant.training.run import Arrays

LATEST_PLY = 80  # which leaves a game room to play on
OVERTURN = 0.15  # of the mover's chance of winning


def read_starts(path: Path) -> list[Start]:
    """List the positions of a file's games, up to their ends or a first repetition."""
    starts = []
    for record in read_records(path):
        with naming(f"{path}: line {record.line}"):
            board = record.played()
        if record.queen_first:  # self-play keeps to the tournament rule
            continue
        codes = tuple(move_codes(board))
        plies: list[int] = []
        while board.ply:
            plies = [] if board.over or board.occurrences > 1 else [*plies, board.ply]
            board.undo()
        starts += [(record.game_type, codes[:ply]) for ply in plies if ply <= LATEST_PLY]
    return starts


def overturned(games: Arrays) -> list[Start]:
    """List the position in each game whose search was most overturned by the one two plies on."""
    starts, ends = [], games["lengths"].cumsum().tolist()
    for first, end, number in zip([0, *ends], ends, games["types"].tolist(), strict=False):
        moves, scores = (games[name][first:end][: LATEST_PLY + 3] for name in ("moves", "scores"))
        chances = np.array([win_probability(score) for score in scores.tolist()])
        chosen = (moves < RANDOM_MOVE) & (scores != UNSEARCHED)
        changes = np.abs(chances[2:] - chances[:-2]) * (chosen[:-2] & chosen[1:-1])
        if changes.max(initial=0) > OVERTURN:
            line = moves[: changes.argmax()] % RANDOM_MOVE
            starts.append((GAME_TYPES[number], tuple(line.tolist())))
    return starts
