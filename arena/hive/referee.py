"""Referees Hive between UHP engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.hive.openings import opening_board
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.arena.turns import TurnBasedReferee
from entrant.base.errors import InputError
from entrant.engines.hive.board import Board
from entrant.protocol.channel import Channel
from entrant.protocol.hive.client import UhpClient
from entrant.protocol.hive.endings import REPETITION as REPETITION
from entrant.protocol.hive.endings import SURROUNDED as SURROUNDED
from entrant.protocol.hive.endings import ending_of
from entrant.protocol.hive.records.pgn import write_pgn
from entrant.protocol.hive.records.record import Record

_STATES = {0: "WhiteWins", 1: "BlackWins", None: "Draw"}  # by the winner


@dataclass
class HiveReferee(TurnBasedReferee[UhpClient, Board]):
    clock: Clock
    max_plies: int
    seats: int = 2
    illegal_move = "played {}"
    results_of = "hive"

    def connect(self, channel: Channel, player: Player) -> UhpClient:
        client = UhpClient(channel, self.clock.start_seconds, player.dialect)
        client.require(self.clock.limits)
        client.configure(player.options)
        return client

    def begin(self, seat: Seat[UhpClient], board: Board) -> None:
        client = seat.client()
        try:
            client.set_up(board)
        except InputError as error:
            raise InputError(f"{seat.player.name} {error}") from None

    def ask(self, client: UhpClient, board: Board, clock: SeatClock) -> tuple[str, str | None]:
        named, seconds = client.best_move(clock.limits, clock.allowance)
        clock.charge(seconds)
        return board.canonical(named), client.last_score()

    def tell(self, client: UhpClient, move: str) -> None:
        client.play(move)

    def ending(self, board: Board) -> str:
        return ending_of(board)

    def play(self, number: int, setup: str, seats: Sequence[Seat[UhpClient]]) -> Outcome:
        board = opening_board(setup)
        played = self.play_out(board, seats, self.max_plies)
        state, comments = _STATES[played.winner], {at: str(n) for at, n in played.notes.items()}
        tags = {
            "Date": f"{date.today():%Y.%m.%d}",
            "Event": "entrant match",
            "Site": "",
            "Round": str(number),
            "White": seats[0].player.name,
            "Black": seats[1].player.name,
            "Termination": played.ending,
        }
        record = Record(1, board.game_type, board.history, state, tags=tags, comments=comments)
        return played.outcome({".pgn": write_pgn(record)}, str(board), variant=board.game_type)
