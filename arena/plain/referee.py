"""Referees a game that gives only its rules, between engines that speak the line protocol."""

from collections.abc import Sequence
from dataclasses import dataclass

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.arena.turns import TurnBasedReferee
from entrant.engines.plain.board import RESULTS, Board
from entrant.protocol.channel import Channel
from entrant.protocol.moves import BY_THE_RULES
from entrant.protocol.plain.driver import LineDriver
from entrant.protocol.plain.record import SUFFIX, Record, record_text


@dataclass
class PlainReferee(TurnBasedReferee[LineDriver, Board]):
    game: str
    clock: Clock
    max_plies: int
    seats: int = 2

    def __post_init__(self) -> None:
        self.results_of = self.game

    def connect(self, channel: Channel, player: Player) -> LineDriver:
        client = LineDriver(self.game, channel, self.clock.start_seconds)
        client.configure(player.options)
        return client

    def begin(self, seat: Seat[LineDriver], board: Board) -> None:
        seat.client().new_game()

    def ask(self, client: LineDriver, board: Board, clock: SeatClock) -> tuple[str, str | None]:
        move, seconds = client.best_move(board, clock.limits, clock.allowance)
        clock.charge(seconds)
        return move, client.last_score()

    def ending(self, board: Board) -> str:
        return BY_THE_RULES

    def play(self, number: int, setup: str, seats: Sequence[Seat[LineDriver]]) -> Outcome:
        board = Board(self.game, setup)
        played = self.play_out(board, seats, self.max_plies)
        record = Record(
            self.game,
            board.history,
            [seat.player.name for seat in seats],
            RESULTS[played.winner],
            played.ending,
            played.forfeit,
            self.max_plies,
            [str(played.notes.get(ply + 1, "")) for ply in range(board.ply)],
        )
        return played.outcome({SUFFIX: record_text(record)}, str(board))
