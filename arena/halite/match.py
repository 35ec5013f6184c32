"""Halite III's part in matches."""

from collections.abc import Sequence
from functools import partial

from entrant.arena.clock import Clock
from entrant.arena.halite.referee import HaliteReferee
from entrant.arena.halite.setups import deal, parse_setup
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.players import Player
from entrant.base.options import (
    Option,
    board_size,
    whole_number,
)
from entrant.engines.halite.constants import MAX_SIDE, MAX_TURNS
from entrant.engines.halite.maps import Point, tile_size
from entrant.protocol.halite.constants_file import load_constants
from entrant.protocol.halite.frames import TURN_SECONDS

_SIZES = "the map's size (default: each map's seed picks one from 32 to 64)"
SIZE = Option[Point | None]("size", board_size(range(1, MAX_SIDE + 1)), None, _SIZES, "N|WxH")
TURN_LIMIT = Option[int | None](
    "turn_limit",
    whole_number(1, MAX_TURNS),
    None,
    "end a game after N turns (default: the contest's number for the map's size)",
    "N",
)
CONSTANTS = Option[str | None](
    "constants_file",
    str,
    None,
    "a JSON file that changes the game's constants, under their official names",
    "FILE",
)


class HaliteMatch(MatchRules):
    seats = (2, 4, 1)
    move_seconds = TURN_SECONDS
    options = (SIZE, TURN_LIMIT, CONSTANTS)

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> HaliteReferee:
        spec.require_plain_clock()
        given = spec.game_options
        constants = load_constants(CONSTANTS.of(given), TURN_LIMIT.of(given))
        return HaliteReferee(clock, constants, spec.seats)

    def setups(self, spec: MatchSpec) -> Setups:
        if size := SIZE.of(spec.game_options):
            tile_size(size, spec.seats)
        return partial(deal, spec.seed, size)

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        parsed = parse_setup(setup)
        if size := parsed.size or SIZE.of(spec.game_options):
            tile_size(size, spec.seats)
        return str(parsed._replace(size=size))

    def traits(self, spec: MatchSpec, setup: str) -> dict[str, str]:
        return parse_setup(setup).traits()


MATCH = HaliteMatch()
