"""Plays a search bot against itself as a match would, and keeps each position's score."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from entrant.base.registry import Part
from entrant.base.rules import TurnBoard
from entrant.bots.driver import SearchDriver
from entrant.bots.interface import BotConfig, Turn, points_for

HASH_MB = 4
MAX_GAMES = 1_000_000  # of a variant


class Calibration(NamedTuple):
    """Tells ``entrant train GAME calibrate`` how a game's self-play goes."""

    variants: Sequence[str]
    usual_variants: Sequence[str]
    make_bot: Callable[[BotConfig], SearchDriver[Any, Any]]
    opening: Callable[[str, int], TurnBoard]  # by variant and seed
    max_plies: Callable[[str], int]  # the length at which a variant's game counts as a draw


CALIBRATION = Part("calibration", Calibration, "entrant.training.{}.calibration", "win rates")


class Sample(NamedTuple):
    """Holds a position whose search found no proof. The win rate and the result are the mover's."""

    score: int
    ply: int
    mover: int
    win_rate: float | None
    result: float


def play_games(
    game: str, model: str, variant: str, nodes: int, seeds: Sequence[int]
) -> list[list[Sample]]:
    """Play one game for each seed. A game ends as soon as a search proves its result."""
    calibration = CALIBRATION.of(game)
    bots = [calibration.make_bot(BotConfig(model=model, hash_mb=HASH_MB)) for _ in range(2)]
    games = []
    for seed in seeds:
        board, samples, winner = calibration.opening(variant, seed), [], None
        for bot in bots:
            bot.new_game()
        while not board.over and board.ply < calibration.max_plies(variant):
            mover = board.to_move
            found = bots[mover].best_lines(board, Turn(nodes=nodes))[0]
            if found.win_in:
                winner = mover if found.win_in > 0 else 1 - mover
                break
            samples.append(Sample(found.score, board.ply, mover, found.win_rate, 0))
            board.play(found.line[0])
            winner = board.winner
        points = points_for(winner)
        games.append([sample._replace(result=points[sample.mover]) for sample in samples])
    return games
