"""Hive's part in matches."""

from collections.abc import Sequence
from functools import partial

from entrant.arena.clock import Clock
from entrant.arena.hive.openings import RANDOM_PLIES, deal, read_positions
from entrant.arena.hive.referee import HiveReferee
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.players import Player
from entrant.arena.referee import require_room
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.options import (
    Option,
    whole_number,
)
from entrant.engines.hive.board import Board, game_type_named
from entrant.protocol.hive.limits import DIALECTS

_TYPES = (
    "the game types to play in turn, such as Base,Base+MLP (default: those of --openings, or Base)"
)
_CAP = "a game is drawn after N moves, counting both sides' moves (default 300)"
_BOOK = (
    "start the games from the openings in this file of GameStrings, JSON lines, PGN "
    "or SGF (default: random openings)"
)
VARIANT = Option[list[str]]("variant", str, [], _TYPES, "TYPE[,TYPE...]")
OPENINGS = Option[str | None]("openings", str, None, _BOOK, "FILE")
MAX_MOVES = Option("max_moves", whole_number(1, MAX_GAME_PLIES), 300, _CAP, "N")


class HiveMatch(MatchRules):
    dialects = DIALECTS
    options = (VARIANT, OPENINGS, MAX_MOVES)

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> HiveReferee:
        return HiveReferee(clock, MAX_MOVES.of(spec.game_options))

    def setups(self, spec: MatchSpec) -> Setups:
        given = spec.game_options
        names = [game_type_named(name) for text in VARIANT.of(given) for name in text.split(",")]
        variants, path = list(dict.fromkeys(names)), OPENINGS.of(given)
        book = read_positions(path, variants) if path else []
        require_room(max((board.ply for board in book), default=RANDOM_PLIES), MAX_MOVES.of(given))
        return partial(deal, book, variants, spec.seed)

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        board = Board(setup, repetition_draws=True)
        require_room(board.ply, MAX_MOVES.of(spec.game_options), over=board.over)
        return str(board.normalised())

    def traits(self, spec: MatchSpec, setup: str) -> dict[str, str]:
        return {"variant": setup.partition(";")[0]}


MATCH = HiveMatch()
