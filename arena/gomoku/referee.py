"""Referees Gomoku between Gomocup engines."""

from collections.abc import Sequence
from dataclasses import dataclass

from entrant.arena.gomoku.openings import deal
from entrant.arena.players import Player
from entrant.arena.referee import Clock, Outcome, Seat
from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.gomoku.client import GomocupClient
from entrant.protocol.gomoku.records.psq import write_psq
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.gomoku.records.sgf import write_sgf

MOVE_CAP = "move cap"
FOREIGN_PAUSE_SECONDS = 0.005
RESULTS = {0: BLACK_WINS, 1: WHITE_WINS, None: DRAW}  # by the winner's colour


@dataclass
class GomokuReferee:
    clock: Clock
    size: Point
    rule: str
    book: list[list[Point]]
    max_stones: int
    seats: int = 2

    def setups(self, count: int, seed: int) -> list[str]:
        setups = deal(self.book, self.size, self.rule, count, seed)
        longest = max(self._board(setup).ply for setup in set(setups))
        if longest >= self.max_stones:
            raise InputError(f"an opening has {longest} moves, so --max-moves must be more")
        return setups

    def connect(self, channel: Channel, player: Player) -> GomocupClient:
        pause = 0.0 if player.ours else FOREIGN_PAUSE_SECONDS
        client = GomocupClient(channel, self.clock.start_seconds, pause)
        client.start(self.size, self.rule, self.clock.limits, player.options)
        return client

    def play(self, number: int, setup: str, seats: Sequence[Seat[GomocupClient]]) -> Outcome:
        board = self._board(setup)
        record = Record(size=self.size, rule=self.rule, milliseconds=[0] * board.ply)
        record.black, record.white = (seat.player.name for seat in seats)
        times: list[list[float]] = [[], []]
        forfeits = set()
        acting = 0  # the seat that answers for whatever goes wrong
        try:
            for acting in range(2):
                options = seats[acting].player.options
                seats[acting].client().start(self.size, self.rule, self.clock.limits, options)
            while not board.over and board.ply < self.max_stones:
                acting = board.to_move
                move, seconds = seats[acting].client().best_move(board, self.clock.allowance)
                times[acting].append(seconds)
                board.play(move)
                record.milliseconds.append(max(round(seconds * 1000), 1))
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
        return Outcome(points, record.ending, records, times, forfeits)

    def _board(self, setup: str) -> Board:
        return Board(setup, size=self.size, rule=self.rule)
