"""The part in ``entrant analyse`` of a game that gives only its rules."""

from entrant.arena.plain.replay import ROLES
from entrant.arena.review import Reviewing
from entrant.engines.plain.board import Board

REVIEW = Reviewing(ROLES, Board.picture)
