"""Gomoku's self-play for win rates: the openings and the draws of ``entrant match``, on 15x15."""

from entrant.arena.gomoku.match import RENJU_DRAW_STONES
from entrant.arena.gomoku.openings import deal
from entrant.bots.gomoku.catalogue import make_search_bot
from entrant.bots.gomoku.search_bot import CALIBRATED_SIDE as SIDE
from entrant.engines.gomoku.board import RULES, Board
from entrant.training.self_play_scores import Calibration

CALIBRATION = Calibration(
    variants=RULES,
    usual_variants=RULES,
    make_bot=make_search_bot,
    opening=lambda rule, seed: Board(next(deal([], (SIDE, SIDE), rule, seed)), rule=rule),
    max_plies=lambda rule: RENJU_DRAW_STONES if rule == "renju" else SIDE * SIDE,
)
