"""Hive's self-play for win rates: the openings and the draws of ``entrant match``."""

from entrant.arena.hive.match import MAX_MOVES
from entrant.arena.hive.openings import deal, opening_board
from entrant.bots.hive.catalogue import make_search_bot
from entrant.engines.hive.board import GAME_TYPES
from entrant.training.self_play_scores import Calibration

CALIBRATION = Calibration(
    variants=GAME_TYPES,
    usual_variants=("Base", "Base+MLP"),
    make_bot=make_search_bot,
    opening=lambda variant, seed: opening_board(next(deal([], [variant], seed))),
    max_plies=lambda variant: MAX_MOVES.default,
)
