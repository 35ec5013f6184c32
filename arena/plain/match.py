"""The part in matches of a game that gives only its rules."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from entrant.arena.clock import Clock
from entrant.arena.match_spec import MatchRules, MatchSpec, Setups
from entrant.arena.plain.referee import PlainReferee
from entrant.arena.players import Player
from entrant.arena.referee import require_room
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.options import Option, whole_number
from entrant.engines.plain.board import Board

MAX_OPENING_PLIES = 12
_TRIES_FOR_A_NEW_ONE = 50
_CAP = "a game is drawn after N moves, counting both sides' moves (default 1000)"
MAX_MOVES = Option("max_moves", whole_number(1, MAX_GAME_PLIES), 1000, _CAP, "N")


class PlainMatch(MatchRules):
    options = (MAX_MOVES,)

    def referee(self, spec: MatchSpec, clock: Clock, players: Sequence[Player]) -> PlainReferee:
        return PlainReferee(spec.game, clock, MAX_MOVES.of(spec.game_options))

    def setups(self, spec: MatchSpec) -> Setups:
        most = min(MAX_OPENING_PLIES, MAX_MOVES.of(spec.game_options) - 1)
        return partial(deal, Board(spec.game), most, spec.seed)

    def check_setup(self, spec: MatchSpec, setup: str) -> str:
        board = Board(spec.game, setup)
        require_room(board.ply, MAX_MOVES.of(spec.game_options), over=board.over)
        return str(board)


def deal(start: Board, max_plies: int, seed: int) -> Iterator[str]:
    """Yield random openings without end. The shortest come first, since they decide least."""
    random = Random(seed)
    while True:
        dealt = set()
        for plies in range(1, max_plies + 1):
            misses = 0
            while misses < _TRIES_FOR_A_NEW_ONE:
                board, misses = start.copy(), misses + 1
                while board.ply < plies and not board.over:
                    board.push(random.choice(board.legal_moves()))
                if not board.over and str(board) not in dealt:
                    dealt.add(str(board))
                    misses = 0
                    yield str(board)
        if not dealt:
            yield str(start)


MATCH = PlainMatch()
