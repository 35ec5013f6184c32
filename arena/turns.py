"""The loop that the referees of all turn-based games share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import IllegalMoveError
from entrant.bots.interface import Bot, Turn, points_for, result_for
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError
from entrant.protocol.limits import per_move
from entrant.protocol.moves import TurnBoard
from entrant.protocol.notes import MoveNote

Client = TypeVar("Client")
Board = TypeVar("Board", bound=TurnBoard)

MOVE_CAP = "move cap"


class Played(NamedTuple):
    """How a game went, beside the moves on its board."""

    winner: int | None
    ending: str
    forfeit: int | None  # the seat
    notes: dict[int, MoveNote]  # by move, from 1; an opening's moves have none
    move_seconds: list[list[float]]

    def outcome(self, records: Mapping[str, str], transcript: str, **traits: str) -> Outcome:
        points = points_for(self.winner)
        forfeits = set() if self.forfeit is None else {self.forfeit}
        return Outcome(
            points, self.ending, records, self.move_seconds, transcript, forfeits, traits=traits
        )


class DirectSeat(NamedTuple):
    """Seats a trusted bot that the referee calls itself, for games of very short searches.

    It saves the protocol and the watchdog, which take about a millisecond a move. So it has no
    fallback and is never late: what the bot raises, the referee raises. Whoever made the bot tells
    it of new games.
    """

    bot: Bot[Any, str]

    def ask(self, board: TurnBoard, clock: SeatClock) -> tuple[str, None]:
        limits, start = per_move(clock.limits), now()
        turn = Turn(depth=limits.depth, nodes=limits.nodes, seconds=limits.seconds)
        move = self.bot.choose(board.copy(), turn)
        clock.charge(now() - start)
        return move, None


class TurnBasedReferee(ABC, Generic[Client, Board]):
    """Runs the clocks and calls forfeits. A game's referee says how to talk to its engines."""

    clock: Clock
    illegal_move = "moved illegally: {}"
    results_of: str | None = None  # the game's name, if its engine can tell a class the result

    @abstractmethod
    def begin(self, seat: Seat[Client], board: Board) -> None:
        """Tell an engine of a new game."""

    @abstractmethod
    def ask(self, client: Client, board: Board, clock: SeatClock) -> tuple[str, str | None]:
        """Get a move and its score, and charge the clock for it."""

    def tell(self, client: Client, move: str) -> None:
        """Tell an engine of a move, if its protocol needs that."""

    @abstractmethod
    def ending(self, board: Board) -> str:
        """Say why a game is over."""

    def play_out(
        self, board: Board, seats: Sequence[Seat[Client] | DirectSeat], max_plies: int
    ) -> Played:
        """Play on the board until the game is over, is drawn at ``max_plies``, or is forfeited."""
        played = self._play_moves(board, seats, max_plies)
        for number, seat in enumerate(seats):
            if self.results_of and isinstance(seat, Seat):
                result = result_for(number, points_for(played.winner), played.ending, board)
                seat.tell_result(self.results_of, result)
        return played

    def _play_moves(
        self, board: Board, seats: Sequence[Seat[Client] | DirectSeat], max_plies: int
    ) -> Played:
        clocks, notes = [SeatClock(self.clock) for _ in seats], dict[int, MoveNote]()
        times = [clock.move_seconds for clock in clocks]
        engines = {number: seat for number, seat in enumerate(seats) if isinstance(seat, Seat)}
        acting = 0  # the seat that answers for whatever goes wrong
        try:
            for acting in engines:
                self.begin(engines[acting], board)
                if self.results_of:
                    engines[acting].promise_result()
                engines[acting].forbid_fallback()
            while not board.over and board.ply < max_plies:
                acting, clock = board.to_move, clocks[board.to_move]
                if isinstance(seat := seats[acting], Seat):
                    move, score = self.ask(seat.client(), board, clock)
                    seat.forbid_fallback()
                else:
                    move, score = seat.ask(board, clock)
                board.play(move)
                notes[board.ply] = MoveNote(clock.move_seconds[-1], score, clock.limits.left)
                for acting in () if board.over else engines:
                    self.tell(engines[acting].client(), move)
        except (PeerError, IllegalMoveError) as error:
            if acting not in engines:
                raise
            fault = error if isinstance(error, PeerError) else self.illegal_move.format(error)
            ending = f"forfeit at move {board.ply + 1}: {engines[acting].player.name} {fault}"
            engines[acting].close()
            return Played(1 - acting, ending, acting, notes, times)
        return Played(
            board.winner, self.ending(board) if board.over else MOVE_CAP, None, notes, times
        )
