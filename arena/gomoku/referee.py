"""Referees Gomoku between Gomocup engines."""

from collections.abc import Sequence
from dataclasses import dataclass

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import IllegalMoveError
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.gomoku.client import FOREIGN_PAUSE_SECONDS, GomocupClient
from entrant.protocol.gomoku.records.psq import write_psq
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.gomoku.records.sgf import write_sgf
from entrant.protocol.notes import MoveNote

MOVE_CAP = "move cap"
RESULTS = {0: BLACK_WINS, 1: WHITE_WINS, None: DRAW}  # by the winner's colour


@dataclass
class GomokuReferee:
    clock: Clock
    size: Point
    rule: str
    max_stones: int
    seats: int = 2

    def connect(self, channel: Channel, player: Player) -> GomocupClient:
        pause = 0.0 if player.ours else FOREIGN_PAUSE_SECONDS
        client = GomocupClient(channel, self.clock.start_seconds, pause)
        client.start(self.size, self.rule, self.clock.limits, player.options)
        return client

    def play(self, number: int, setup: str, seats: Sequence[Seat[GomocupClient]]) -> Outcome:
        board = Board(setup, size=self.size, rule=self.rule)
        record = Record(size=self.size, rule=self.rule, milliseconds=[0] * board.ply)
        record.black, record.white = (seat.player.name for seat in seats)
        clocks = [SeatClock(self.clock) for _ in seats]
        forfeits = set()
        acting = 0  # the seat that answers for whatever goes wrong
        try:
            for acting in range(2):
                options = seats[acting].player.options
                seats[acting].client().start(self.size, self.rule, self.clock.limits, options)
            while not board.over and board.ply < self.max_stones:
                acting = board.to_move
                client, clock = seats[acting].client(), clocks[acting]
                move, seconds = client.best_move(board, clock.allowance, clock.limits.left)
                clock.charge(seconds)
                board.play(move)
                record.milliseconds.append(max(round(seconds * 1000), 1))
                note = MoveNote(max(seconds, 0.0), client.last_score(), clock.limits.left)
                record.comments[board.ply] = str(note)
        except (PeerError, IllegalMoveError) as error:
            fault = f"moved illegally: {error}" if isinstance(error, IllegalMoveError) else error
            record.ending = f"forfeit at move {board.ply + 1}: {seats[acting].player.name} {fault}"
            winner: int | None = 1 - acting
            forfeits.add(acting)
            seats[acting].close()
        else:
            winner, record.ending = board.winner, board.ending or MOVE_CAP
        record.moves, record.result = [point for point, _ in board.stones], RESULTS[winner]
        points = [0.5 if winner is None else float(seat == winner) for seat in range(2)]
        records = {".psq": write_psq(record), ".sgf": write_sgf(record)}
        times = [clock.move_seconds for clock in clocks]
        return Outcome(points, record.ending, records, times, str(record.moves), forfeits)
