"""Gomoku's part in matches."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from entrant.arena.clock import Clock
from entrant.arena.gomoku.openings import deal, read_book
from entrant.arena.gomoku.referee import GomokuReferee
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.players import Player
from entrant.arena.referee import require_room
from entrant.arena.submissions import PREFER_FLAG
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.options import (
    BadValueError,
    Option,
    board_size,
    whole_number,
)
from entrant.bots.gomoku.balance import MAX_STONES
from entrant.bots.gomoku.catalogue import CATALOGUE
from entrant.bots.gomoku.sizes import USUAL_SIDE, fitting_size
from entrant.bots.user import is_class_spec
from entrant.engines.gomoku.board import RULES, SIZES, Board
from entrant.engines.gomoku.notation import Point
from entrant.protocol.gomoku.rules import RULE_CODES

RENJU_DRAW_STONES = 200  # as in the contest


def parse_rule(text: str) -> str:
    for name, code in RULE_CODES.items():
        if text.lower() in (name, str(code)):
            return name
    raise BadValueError(f"{quote(text)} is not one of {', '.join(RULES)}, or its number")


_BOOK = (
    "start the games from the openings in this file, which is a list of moves or "
    "any Gomoku record (default: random, balanced openings)"
)
_CUT = "use only the first N moves of each opening in --openings"
_CAP = (
    f"a game is drawn when it has N stones (default: a full board, or {RENJU_DRAW_STONES} in renju)"
)
RULE = Option(
    "rule", parse_rule, RULES[0], f"the rule to play by: {', '.join(RULES)} (default {RULES[0]})"
)
SIZE = Option[Point | None](
    "size",
    board_size(SIZES),
    None,
    "the board's size (default: 15, or the size that the players' nets are made for)",
    "N|WxH",
)
OPENINGS = Option[str | None]("openings", str, None, _BOOK, "FILE")
OPENING_MOVES = Option[int | None]("opening_moves", whole_number(1), None, _CUT, "N")
MAX_MOVES = Option[int | None]("max_moves", whole_number(1, MAX_GAME_PLIES), None, _CAP, "N")


class GomokuMatch(MatchRules):
    options = (RULE, SIZE, OPENINGS, OPENING_MOVES, MAX_MOVES)

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> GomokuReferee:
        """Make the referee.

        A zip may hold a program for each league, so it is told the rule and the size.
        """
        (side, _), rule, _ = _rules(spec)
        for player in players:
            if player.submission:
                player.command.append(f"{PREFER_FLAG}{rule}-{side},{rule},{side}")
        return GomokuReferee(clock, *_rules(spec))

    def fitted(self, spec: MatchSpec, players: Sequence[Player]) -> MatchSpec:
        size = SIZE.of(spec.game_options) or fitting_size(p.bot for p in players if p.bot)
        return replace(spec, game_options={**spec.game_options, SIZE.name: size})

    def doubt(self, player: Player) -> str | None:
        config = player.bot
        if config and config.model and not is_class_spec(config.bot):
            with suppress(InputError):  # whoever starts the bot reports that
                return CATALOGUE.doubt(config.model, config.model_options)
        return None

    def setups(self, spec: MatchSpec) -> Setups:
        (size, rule, max_stones), path = _rules(spec), OPENINGS.of(spec.game_options)
        if (length := OPENING_MOVES.of(spec.game_options)) and not path:
            raise InputError("--opening-moves cuts the games of --openings, so give that too")
        book = read_book(path, size, rule, length) if path else []
        require_room(max(map(len, book), default=MAX_STONES), max_stones)
        return partial(deal, book, size, rule, spec.seed)

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        size, rule, max_stones = _rules(spec)
        board = Board(setup, size=size, rule=rule)
        require_room(board.ply, max_stones, over=board.over)
        return str(board)

    def traits(self, spec: MatchSpec, setup: str) -> dict[str, str]:
        size, rule, _ = _rules(spec)
        return {"size": "{}x{}".format(*size), "rule": rule}


def _rules(spec: MatchSpec) -> tuple[Point, str, int]:
    """Return the size, the rule and the number of stones at which a game is drawn."""
    given = spec.game_options
    usual = RENJU_DRAW_STONES if RULE.of(given) == "renju" else MAX_GAME_PLIES
    size = SIZE.of(given) or (USUAL_SIDE, USUAL_SIDE)
    return size, RULE.of(given), MAX_MOVES.of(given) or usual


MATCH = GomokuMatch()
