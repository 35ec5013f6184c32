"""Referees Hive between UHP engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import IllegalMoveError
from entrant.engines.hive.board import Board
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.hive.client import UhpClient
from entrant.protocol.hive.records.pgn import write_pgn
from entrant.protocol.hive.records.record import Record
from entrant.protocol.notes import MoveNote

SURROUNDED, REPETITION, MOVE_CAP = "queen surrounded", "repetition", "move cap"
_POINTS = {"WhiteWins": [1.0, 0.0], "BlackWins": [0.0, 1.0], "Draw": [0.5, 0.5]}


@dataclass
class HiveReferee:
    clock: Clock
    max_plies: int
    seats: int = 2

    def connect(self, channel: Channel, player: Player) -> UhpClient:
        client = UhpClient(channel, self.clock.start_seconds, player.dialect)
        client.require(self.clock.limits)
        client.configure(player.options)
        return client

    def play(self, number: int, setup: str, seats: Sequence[Seat[UhpClient]]) -> Outcome:
        board = Board(setup, repetition_draws=True)
        clocks = [SeatClock(self.clock) for _ in seats]
        forfeits, comments = set(), {}
        acting = 0  # the seat that answers for whatever goes wrong
        try:
            for acting in range(2):
                seats[acting].client().new_game(setup if board.ply else board.game_type)
            while not board.over and board.ply < self.max_plies:
                acting = board.to_move
                client, clock = seats[acting].client(), clocks[acting]
                named, seconds = client.best_move(clock.limits, clock.allowance)
                clock.charge(seconds)
                move = board.canonical(named)
                note = MoveNote(max(seconds, 0.0), client.last_score(), clock.limits.left)
                board.play(move)
                comments[board.ply] = str(note)
                if not board.over:
                    for acting in range(2):
                        seats[acting].client().play(move)
        except (PeerError, IllegalMoveError) as error:
            fault = f"played {error}" if isinstance(error, IllegalMoveError) else error
            reason = f"forfeit at move {board.ply + 1}: {seats[acting].player.name} {fault}"
            state = "WhiteWins" if acting else "BlackWins"
            forfeits.add(acting)
            seats[acting].close()
        else:
            state = board.state if board.over else "Draw"
            reason = (
                (REPETITION if board.occurrences >= 3 else SURROUNDED) if board.over else MOVE_CAP
            )
        tags = {
            "Date": f"{date.today():%Y.%m.%d}",
            "Event": "entrant match",
            "Site": "",
            "Round": str(number),
            "White": seats[0].player.name,
            "Black": seats[1].player.name,
            "Termination": reason,
        }
        record = Record(1, board.game_type, board.history, state, tags=tags, comments=comments)
        times = [clock.move_seconds for clock in clocks]
        records = {".pgn": write_pgn(record)}
        return Outcome(_POINTS[state], reason, records, times, str(board), forfeits)
