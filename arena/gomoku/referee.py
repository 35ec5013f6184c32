"""Referees Gomoku between Gomocup engines."""

from collections.abc import Sequence
from dataclasses import dataclass

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.arena.turns import TurnBasedReferee
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point
from entrant.protocol.channel import Channel
from entrant.protocol.gomoku.client import FOREIGN_PAUSE_SECONDS, GomocupClient
from entrant.protocol.gomoku.records.psq import write_psq
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.gomoku.records.sgf import write_sgf
from entrant.protocol.results import PATIENCE_SECONDS

RESULTS = {0: BLACK_WINS, 1: WHITE_WINS, None: DRAW}  # by the winner's colour


@dataclass
class GomokuReferee(TurnBasedReferee[GomocupClient, Board]):
    clock: Clock
    size: Point
    rule: str
    max_stones: int
    seats: int = 2
    results_of = "gomoku"

    def connect(self, channel: Channel, player: Player) -> GomocupClient:
        pause = 0.0 if player.ours else FOREIGN_PAUSE_SECONDS
        client = GomocupClient(channel, self.clock.start_seconds, pause)
        client.start(self.size, self.rule, self.clock.limits, player.options)
        return client

    def begin(self, seat: Seat[GomocupClient], board: Board) -> None:
        seat.client().start(self.size, self.rule, self.clock.limits, seat.player.options)

    def ask(self, client: GomocupClient, board: Board, clock: SeatClock) -> tuple[str, str | None]:
        move, seconds = client.best_move(board, clock.allowance, clock.limits.left)
        clock.charge(seconds)
        return move, client.last_score()

    def ending(self, board: Board) -> str:
        return str(board.ending)

    def play(self, number: int, setup: str, seats: Sequence[Seat[GomocupClient]]) -> Outcome:
        board = Board(setup, size=self.size, rule=self.rule)
        record = Record(size=self.size, rule=self.rule, milliseconds=[0] * board.ply)
        played = self.play_out(board, seats, self.max_stones)
        if board.over:  # an engine sees for itself only the end that its own move makes
            last = seats[board.stones[-1][1]]
            last.await_game_over(lambda client: client.ask(["ABOUT"], "name=.*", PATIENCE_SECONDS))
        for at, note in played.notes.items():
            record.milliseconds.append(max(round((note.seconds or 0) * 1000), 1))
            record.comments[at] = str(note)
        record.black, record.white = (seat.player.name for seat in seats)
        record.moves = [point for point, _ in board.stones]
        record.result, record.ending = RESULTS[played.winner], played.ending
        records = {".psq": write_psq(record), ".sgf": write_sgf(record)}
        size = "{}x{}".format(*self.size)
        return played.outcome(records, str(record.moves), size=size, rule=self.rule)
