"""Hive's part in ``entrant analyse``."""

from entrant.arena.review import Reviewing
from entrant.arena.views.hive_board import draw_board

REVIEW = Reviewing(("White", "Black"), draw_board, gap="; ", suffixes=(".pgn", ".sgf"))
